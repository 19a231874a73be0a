"""Invented forecasts, for drawing without a model."""

from datetime import UTC, datetime

import numpy as np

from inference.forecast import Forecast, Lineup, Pick, SideForecast, Venue
from inference.records import Player
from inference.roles.role import Role
from inference.scores import ScoreGrid, poisson_grids

NAMES = [
    "Højgaard", "Okonkwo", "Van der Molen", "Şahinoğlu", "Groß", "Ashworth-Palmer",
    "Białek", "Ruiz", "Petrović", "Diallo", "Fairweather",
]  # fmt: skip


def invented_lineup(formation, names=NAMES):
    picks = tuple(
        Pick(Player(code, name, name), slot, Role(slot.spot.position, code % 2, "role"), 0.8, 0, 0)
        for code, (name, slot) in enumerate(zip(names, formation.slots, strict=True))
    )
    return Lineup(formation, picks)


def invented_forecast(lineup, opponent_lineup, rates=(1.6, 1.1), venue=Venue.HOME):
    sides = (
        SideForecast(club, xi, {xi.formation: 1.0}, possession / 100, possession, (), (), False)
        for club, xi, possession in (("Northbridge", lineup, 56), ("Southam", opponent_lineup, 44))
    )
    grid = ScoreGrid(poisson_grids(np.array(rates)))
    return Forecast(*sides, venue, None, grid, (), datetime(2026, 5, 24, tzinfo=UTC))
