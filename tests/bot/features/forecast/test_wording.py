from dataclasses import replace

import numpy as np
import pytest

from bot.features.forecast import wording
from inference.football.formations import Formation
from inference.football.scores import ScoreGrid, scaled_grids
from inference.forecast import Venue
from tests.support.forecasts import invented_forecast, invented_lineup

XI = invented_lineup(Formation.F442, "ABCDEFGHIJK")


def with_outcome(venue, outcome):
    grid = ScoreGrid(scaled_grids(np.array([1.5, 1.1]), np.array(outcome)))
    return replace(invented_forecast(XI, XI, venue=venue), grid=grid)


@pytest.mark.parametrize("venue", [Venue.HOME, Venue.AWAY])
@pytest.mark.parametrize(
    ("outcome", "ending"),
    [
        ((0.504, 0.2535, 0.2425), "goes from 55% to **51%**."),  # As the three must total 100.
        ((0.544, 0.25, 0.206), "but only by 0.4%."),
        ((0.5481, 0.25, 0.2019), "no difference."),
    ],
)
def test_a_what_if_agrees_with_the_chances_beneath_it(venue, outcome, ending):
    baseline, forecast = with_outcome(venue, (0.548, 0.25, 0.202)), with_outcome(venue, outcome)
    club = forecast.club.club
    assert wording.change(forecast, baseline, club).endswith(ending)
    assert (f"{club} win **51%**" in wording.chances(forecast)) == ("51%" in ending)
