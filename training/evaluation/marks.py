"""Marks each backtested forecast, and each baseline's, against what happened.

A mark is a row for each match, with a column for each side where sides are marked apart. It is
NaN where there is nothing to mark.
"""

from collections.abc import Callable, Sequence

import numpy as np

from inference.forecast import OFFENSIVE_POSSESSION, SideForecast
from inference.formations import Formation
from inference.league.habits import readings
from inference.records import Side
from inference.scores import Floats
from training.evaluation.baselines import Lately
from training.evaluation.walk import Key, Trial, key

Marker = Callable[[Side, SideForecast, Lately], tuple[float, float]]
UNMARKED = np.nan, np.nan


def mark_sides(
    trials: Sequence[Trial], latelies: dict[Key, tuple[Lately, Lately]], marker: Marker
) -> tuple[Floats, Floats]:
    """The first and the second of the marker's two marks."""
    marks = np.array(
        [
            [
                marker(trial.match.home, trial.forecast.club, latelies[key(trial.match)][0]),
                marker(trial.match.away, trial.forecast.opponent, latelies[key(trial.match)][1]),
            ]
            for trial in trials
        ],
        dtype=float,
    )
    return marks[..., 0], marks[..., 1]


def formation(side: Side, forecast: SideForecast, lately: Lately) -> tuple[float, float]:
    return _formation(side, forecast, lately.last)


def stale_formation(side: Side, forecast: SideForecast, lately: Lately) -> tuple[float, float]:
    return _formation(side, forecast, lately.last_of_previous_season)


def style(side: Side, forecast: SideForecast, lately: Lately) -> tuple[float, float]:
    if side.possession is None:
        return UNMARKED
    offensive = side.possession >= OFFENSIVE_POSSESSION
    habit = lately.possession >= OFFENSIVE_POSSESSION
    return (forecast.offensive >= 0.5) == offensive, habit == offensive


def possession(side: Side, forecast: SideForecast, lately: Lately) -> tuple[float, float]:
    if side.possession is None:
        return UNMARKED
    return abs(forecast.possession - side.possession), abs(lately.possession - side.possession)


def starters(side: Side, forecast: SideForecast, lately: Lately) -> tuple[float, float]:
    if len(side.starters) != 11:
        return UNMARKED
    named = {pick.player.code for pick in forecast.lineup.picks}
    last = set(lately.last.starters if lately.last else ())
    return len(named.intersection(side.starters)), len(last.intersection(side.starters))


def later_starters(side: Side, forecast: SideForecast, lately: Lately) -> tuple[float, float]:
    """Leaves out a club's first match of a season, whose squad is a guess without a list."""
    return (
        UNMARKED
        if lately.last is lately.last_of_previous_season
        else starters(side, forecast, lately)
    )


def formation_confidence(side: Side, forecast: SideForecast, _: Lately) -> tuple[float, float]:
    """How sure the top choice was, and whether it was right; coarse labels cannot say."""
    if side.formation is None or len(readings(side)) > 1:
        return UNMARKED
    choice = forecast.lineup.formation
    return forecast.formations[choice], choice is side.formation


def style_confidence(side: Side, forecast: SideForecast, lately: Lately) -> tuple[float, float]:
    return max(forecast.offensive, 1 - forecast.offensive), style(side, forecast, lately)[0]


def _formation(side: Side, forecast: SideForecast, last: Side | None) -> tuple[float, float]:
    if side.formation is None:
        return UNMARKED
    habit = readings(last) if last and last.formation else (Formation.F4231,)
    return forecast.lineup.formation in readings(side), not set(habit).isdisjoint(readings(side))
