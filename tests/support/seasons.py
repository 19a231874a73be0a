"""Invented seasons, played out from known club strengths."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import permutations

import numpy as np

from inference.football.records import Fixture
from tests.support.league import League

OPENING_DAY = datetime(2026, 8, 22, 14, tzinfo=UTC)


@cache
def trainable_league():
    """Its six seasons before 2026-27 have 336 matches, which is just enough to fit a model on."""
    return League(seasons=range(2020, 2027))


def invented_season(clubs, played, season=2026, seed=0):
    """Every fixture, of which the first `played` have a score; earlier clubs are stronger."""
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(list(permutations(range(len(clubs)), 2))).tolist()
    fixtures = []
    for day, (home, away) in enumerate(pairs):
        gap = (away - home) / len(clubs)
        score = tuple(rng.poisson(1.4 * np.exp([gap, -gap])).tolist()) if day < played else None
        kickoff = OPENING_DAY.replace(year=season) + timedelta(days=day * 270 / len(pairs))
        fixtures.append(Fixture(season, clubs[home], clubs[away], kickoff, score=score))
    return tuple(fixtures)


def serve(talk, monkeypatch, **parts):
    """Has the conversation's predictor changed in these parts."""
    predictor = replace(talk.app.models.predictor(), **parts)
    monkeypatch.setattr(talk.app.models, "predictor", lambda: predictor)
