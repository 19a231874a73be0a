"""Forecasts every World Cup match since 2010 with our ratings and with plain Elo."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inference.scores import Floats
from training.nations.editions import Edition
from training.nations.elo import Elo, Tuning
from training.nations.fit import fit_goal_model, tuning_rows
from training.nations.plain_elo import PlainElo, fit_logistic, logistic_chances
from training.nations.results import WORLD_CUP, International, before


@dataclass(frozen=True, slots=True, eq=False)
class Forecasts:
    """Win, draw and loss for each match."""

    plain: Floats
    ours: Floats  # Allowing for extra time in knockout matches.
    ours_without_extra_time: Floats  # Told no more than plain Elo is.


@dataclass(frozen=True, slots=True, eq=False)
class Backtest:
    years: NDArray[np.int64]
    outcomes: NDArray[np.int64]  # After extra time.
    updated: Forecasts  # The ratings take in the tournament's earlier matches.
    frozen: Forecasts  # The ratings stay as they were on its eve.


def backtest(
    results: Sequence[International], editions: dict[int, Edition], tuning: Tuning
) -> Backtest:
    matches = [match for edition in editions.values() for match in _finals(results, edition)]
    is_knockout = np.array(
        [[match.day >= editions[match.day.year].knockout_day] for match in matches]
    )
    plain_gaps, *plain_tested = _gaps(PlainElo(), results, editions)
    our_gaps, *our_tested = _gaps(Elo(results, tuning), results, editions)
    rows = tuning_rows(results)
    link = fit_logistic(plain_gaps[rows], [results[row].outcome for row in rows])
    goals = fit_goal_model(results, our_gaps, tuning)

    def forecasts(plain: Floats, ours: Floats) -> Forecasts:
        normal_time = goals.after_normal_time(ours)
        as_played = np.where(is_knockout, goals.after_extra_time(ours), normal_time)
        return Forecasts(logistic_chances(link, plain), as_played, normal_time)

    years = np.array([match.day.year for match in matches])
    outcomes = np.array([match.outcome for match in matches])
    return Backtest(years, outcomes, *map(forecasts, plain_tested, our_tested))


def _finals(results: Sequence[International], edition: Edition) -> list[International]:
    year = edition.opening_day.year
    return [match for match in results if match.tournament == WORLD_CUP and match.day.year == year]


def _gaps(
    elo: Elo | PlainElo, results: Sequence[International], editions: dict[int, Edition]
) -> tuple[Floats, Floats, Floats]:
    """The gap before every match; and before each World Cup match, updated and then frozen."""
    gaps: list[float] = []
    frozen: dict[International, float] = {}
    for edition in editions.values():
        gaps.extend(elo.replay(before(results, edition.opening_day)[len(gaps) :]))
        frozen |= {match: elo.gap(match) for match in _finals(results, edition)}
    gaps.extend(elo.replay(results[len(gaps) :]))
    updated = [gap for match, gap in zip(results, gaps, strict=True) if match in frozen]
    return np.array(gaps), np.array(updated), np.array(list(frozen.values()))
