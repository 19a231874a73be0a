from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from inference.bundles.bundle import STARTER, Bundle
from inference.football.leagues import CupResult, CupStage
from inference.football.records import History, Market, Match, Outcome, Side
from inference.football.scores import ScoreGrid
from training.evaluation.europe import PairingTrial, europe_tables, walk_europe
from training.warehouse.joining.europe import EuropeanSeason

START = datetime(2023, 9, 1, 12, tzinfo=UTC)
EVENS, FAVOURED = Market(Outcome(0.4, 0.3, 0.3)), Market(Outcome(0.6, 0.25, 0.15))


def match(hours):
    kickoff = START + timedelta(hours=hours)
    return Match(2023, "la-liga", kickoff, Side("Betis", 1), Side("Elche", 1), closing=EVENS)


@pytest.fixture(scope="module")
def walked():
    models = {START: Bundle(STARTER).model}
    return lambda *results: list(
        walk_europe([EuropeanSeason(2023, list(results))], History(), models, [2023])
    )


def test_a_forecast_knows_earlier_days_but_not_its_own_odds_or_result(walked):
    surprise = replace(match(0), home=Side("Betis", 5), closing=FAVOURED)
    later = replace(match(5), closing=None)
    usual, changed = (
        [trial.grid.outcome.win for trial in walked(first, later, match(48))]
        for first in (match(0), surprise)
    )
    assert changed[:2] == usual[:2]
    assert changed[2] > usual[2] + 0.05


def test_qualifiers_teach_but_are_not_forecast(walked):
    def tie(days, stage):
        clubs, kickoff = ("Molde", "Brann"), START + timedelta(days=days)
        return CupResult(2023, "champions-league", kickoff, clubs, 2 * ("Norway",), (5, 0), stage)

    (alone,) = walked(tie(9, CupStage.NEUTRAL))
    (taught,) = walked(tie(0, CupStage.QUALIFYING), tie(9, CupStage.NEUTRAL))
    assert alone.grid.outcome.win == pytest.approx(alone.grid.outcome.loss)
    assert taught.grid.outcome.win > alone.grid.outcome.win + 0.05


def test_the_tables_give_the_textbook_figures():
    chances = np.zeros((13, 13))
    chances[1, 0], chances[0, 0], chances[0, 1] = 0.5, 0.3, 0.2
    trials = [
        PairingTrial(2023, "la-liga", ScoreGrid(chances), (0, 0), EVENS),
        PairingTrial(2023, "fa-cup", ScoreGrid(chances), (0, 2), tiers_apart=-1),
    ]
    accuracy, cups = (
        list(zip(*(column.cells for column in table.columns), strict=True))
        for table in europe_tables(trials)
    )
    assert accuracy[0][:4] == ("La Liga", "1", "0.1450", "0.1250")
    assert cups[1][:4] == ("One apart", "1", "20.0%", "100.0%")
