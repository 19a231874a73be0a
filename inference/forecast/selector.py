"""The inputs of the selector, the network that gives each player odds of starting."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inference.football.formations import Spot
from inference.football.records import Line
from inference.football.scores import Floats
from inference.state.career import (
    IN_SQUAD,
    LAST_MATCH,
    MEDIUM,
    SIGNALS,
    SLOW,
    STARTED,
    SWITCHED,
    TRACE_RATES,
    Career,
)
from inference.state.crowd import Crowd
from inference.state.placement import SPOTS

SUMMARY_FEATURES = 36  # Those between a player's traces and his transfers.
TRADE_FEATURES = 8  # They come last.
SELECTOR_FEATURES = SIGNALS * len(TRACE_RATES) + SUMMARY_FEATURES + TRADE_FEATURES
SPECIALISTS = [SPOTS.index(spot) for spot in (Spot.GK, Spot.CB, Spot.ST)]
LINES = dict(zip(Line, np.eye(len(Line)), strict=True))
LEAST_PRESENCE = 1e-6  # Keeps a newcomer's share of starts from dividing by zero.
FRINGE_WEIGHT = 0.1  # In a club's average, beside a regular's 1.

# Each input is scaled to vary by about one; bans and doubts are rare, so theirs are made larger.
RARE_SCALE = 3
USUAL_CHURN = 5  # Changes to an XI, counting those who come in and those who go out.
LOG_UNIT = 2
TRADE_UNIT = 1.5
RANK_UNIT = 4  # Rivals.
USUAL_PAUSE, LEAST_PAUSE = 7, 2  # Days.


class Occasion(NamedTuple):
    """What bears on the whole squad's selection for one match."""

    pause: float  # Days since the club's last league match.
    is_opener: bool
    is_next: bool  # A ban or a tiring cup tie bears on no later match.
    has_fresh_list: bool  # Its transfers were made with this match in mind.
    has_fitness_news: bool
    played: int
    stakes: float
    strength: float
    opponent_strength: float
    last_result: float


class SelectorInputs:
    """A squad's. What holds for any match is worked out once, and the rest for each."""

    def __init__(self, careers: Sequence[Career], traces: Floats, affinity: Floats) -> None:
        shares = traces[:, STARTED] / np.maximum(traces[:, IN_SQUAD], LEAST_PRESENCE)
        self._spots = affinity / affinity.sum(axis=1, keepdims=True)
        self._history = np.column_stack([traces.reshape(len(careers), -1), shares[:, SLOW:]])
        self._starts = traces[:, STARTED, [LAST_MATCH, MEDIUM]]
        self._churn = traces[:, SWITCHED, [LAST_MATCH, SLOW]].sum(axis=0) / USUAL_CHURN - 1
        self._own = np.array(
            [(each.standing, each.threat, math.log1p(each.nineties) / LOG_UNIT) for each in careers]
        )
        self._held_back = np.array(
            [(RARE_SCALE * each.is_banned, each.midweek) for each in careers]
        )
        crowds = [career.known_crowd for career in careers]
        self._reputation = _Reputation(careers, crowds, self._spots)
        self._trade = _trade(careers, crowds, traces[:, STARTED, MEDIUM])

    def for_match(self, demand: Floats, available: Floats, match: Occasion) -> Floats:
        spots = self._spots
        fielded = spots.T @ (self._starts * available[:, None])
        setting = [
            math.log(max(match.pause, LEAST_PAUSE) / USUAL_PAUSE),
            min(match.pause / USUAL_PAUSE, 1),
            math.log1p(match.played) / LOG_UNIT,
            *(match.is_opener, match.has_fitness_news, match.stakes, match.last_result),
            *(match.strength, match.opponent_strength),
            *self._churn,
        ]
        return np.column_stack(
            [
                self._history,
                spots @ (fielded - demand[:, None]),  # How crowded his spots are.
                spots[:, SPECIALISTS],
                RARE_SCALE * (1 - available),
                self._own,
                self._held_back * match.is_next,
                np.full((len(spots), len(setting)), setting),
                *self._reputation.columns(available),
                self._trade * match.has_fresh_list,
            ]
        )


class _Reputation:
    """Price and ownership: as they are, against his line's, and how many fit rivals lead him."""

    def __init__(self, careers: Sequence[Career], crowds: Sequence[Crowd], spots: Floats) -> None:
        values = np.array(
            [(math.asinh(each.premium), each.following / LOG_UNIT) for each in crowds]
        )
        lines = np.array([LINES[career.player.line or Line.MIDFIELD] for career in careers])
        same_line = lines @ lines.T
        is_behind = values.T[:, None, :] > values.T[:, :, None]
        self._values = values, values - same_line @ values / same_line.sum(axis=1, keepdims=True)
        self._behind_in_line = is_behind * same_line
        self._behind_in_spot = is_behind * (spots @ spots.T)
        self._others = np.array([career.following_lost for career in careers]), lines[:, 1:]

    def columns(self, available: Floats) -> list[Floats]:
        in_line, in_spot = self._behind_in_line @ available, self._behind_in_spot @ available
        return [*self._values, in_line.T / RANK_UNIT, in_spot.T, *self._others]


def _trade(careers: Sequence[Career], crowds: Sequence[Crowd], regularity: Floats) -> Floats:
    """Purchases, sales and their balance: as they are, and against the club's regulars'."""
    trades = [crowd.trade for crowd in crowds]
    is_known = np.array([trade is not None for trade in trades])
    if not is_known.any():
        return np.zeros((len(careers), TRADE_FEATURES))
    bought, sold = np.array([trade or (0, 0) for trade in trades]).T / TRADE_UNIT
    values = np.column_stack([bought, sold, bought - sold])
    weights = is_known * (regularity + FRINGE_WEIGHT)
    is_spent = [career.has_played_since_list for career in careers]
    columns = [values, values - weights @ values / weights.sum(), is_known, is_spent]
    return np.asarray(np.column_stack(columns) * is_known[:, None])
