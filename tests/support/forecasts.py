"""Invented forecasts, for drawing without a model."""

from datetime import UTC, datetime

import numpy as np

from inference.football.records import Player
from inference.football.scores import ScoreGrid, poisson_grids
from inference.forecast import Forecast, Lineup, PickedPlayer, SideForecast, Style, Venue
from inference.roles.archetypes import Role

NAMES = [
    "Højgaard", "Okonkwo", "Van der Molen", "Şahinoğlu", "Groß", "Ashworth-Palmer",
    "Białek", "Ruiz", "Petrović", "Diallo", "Fairweather",
]  # fmt: skip


def invented_lineup(formation, names=NAMES):
    picks = tuple(
        PickedPlayer(Player(code, name, name), slot, Role(slot.spot.position, code % 2), 0.8, 0, 0)
        for code, (name, slot) in enumerate(zip(names, formation.slots, strict=True))
    )
    return Lineup(formation, picks)


def invented_forecast(lineup, opponent_lineup, rates=(1.6, 1.1), venue=Venue.HOME):
    sides = (
        SideForecast(club, xi, {xi.formation: 1.0}, Style(possession / 100, possession))
        for club, xi, possession in (("Northbridge", lineup, 56), ("Southam", opponent_lineup, 44))
    )
    grid = ScoreGrid(poisson_grids(np.array(rates)))
    return Forecast(*sides, venue, None, grid, (), datetime(2026, 5, 24, tzinfo=UTC))
