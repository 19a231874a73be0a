"""What a fan, or the best open library, would have said instead."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from statistics import fmean

import numpy as np

from inference.football.formations import Formation
from inference.football.records import History, Match, Side
from inference.football.scores import Floats
from inference.forecast import OFFENSIVE_POSSESSION, SideForecast
from inference.state.habits import possible_formations
from training.evaluation.walk import MatchKey, Trial, key
from training.fit.examples import outcome_index

RECENT = 10
DIXON_COLES_DECAY = 0.0018  # Per day, as in Dixon and Coles's paper.
DIXON_COLES_WINDOW = timedelta(days=4 * 365)


@dataclass(frozen=True, slots=True)
class RecentForm:
    """A club's last Premier League matches before one that is being forecast."""

    last: Side | None
    last_of_previous_season: Side | None
    possession: float


Marker = Callable[[Side, SideForecast, RecentForm], tuple[float, float]]
UNMARKED = np.nan, np.nan


def recent_forms(history: History) -> dict[MatchKey, tuple[RecentForm, RecentForm]]:
    past: dict[str, list[tuple[int, Side]]] = defaultdict(list)
    found = {}
    for match in history.matches:
        if match.division == 1:
            home, away = (_recent_form(past[side.club], match) for side in (match.home, match.away))
            found[key(match)] = home, away
            for side in (match.home, match.away):
                if side.appearances:
                    past[side.club].append((match.season, side))
    return found


def _recent_form(past: list[tuple[int, Side]], match: Match) -> RecentForm:
    earlier = next((side for season, side in reversed(past) if season < match.season), None)
    shares = [side.possession for _, side in past[-RECENT:] if side.possession is not None]
    return RecentForm(past[-1][1] if past else None, earlier, fmean(shares or [50]))


def dixon_coles(history: History, matches: Sequence[Match]) -> Floats:
    """penaltyblog's model, refitted each week; it cannot rate a club that it has never seen."""
    from penaltyblog.models import DixonColesGoalModel

    outcomes = []
    for _, group in groupby(matches, lambda match: match.kickoff.isocalendar()[:2]):
        week = list(group)
        start = week[0].kickoff
        known = [
            match
            for match in history.matches
            if match.division == 1 and timedelta() < start - match.kickoff < DIXON_COLES_WINDOW
        ]
        model = DixonColesGoalModel(
            np.array([match.home.goals for match in known]),
            np.array([match.away.goals for match in known]),
            np.array([match.home.club for match in known]),
            np.array([match.away.club for match in known]),
            np.exp([-DIXON_COLES_DECAY * (start - match.kickoff).days for match in known]),
        )
        model.fit()
        rated = {side.club for match in known for side in (match.home, match.away)}
        usual = np.bincount([outcome_index(match) for match in known], minlength=3) / len(known)
        for match in week:
            clubs = match.home.club, match.away.club
            outcomes.append(model.predict(*clubs).home_draw_away if rated >= {*clubs} else usual)
    return np.array(outcomes)


def mark_sides(
    trials: Sequence[Trial], latelies: dict[MatchKey, tuple[RecentForm, RecentForm]], marker: Marker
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


def formation(side: Side, forecast: SideForecast, lately: RecentForm) -> tuple[float, float]:
    return _formation(side, forecast, lately.last)


def stale_formation(side: Side, forecast: SideForecast, lately: RecentForm) -> tuple[float, float]:
    return _formation(side, forecast, lately.last_of_previous_season)


def style(side: Side, forecast: SideForecast, lately: RecentForm) -> tuple[float, float]:
    if side.possession is None:
        return UNMARKED
    offensive = side.possession >= OFFENSIVE_POSSESSION
    habit = lately.possession >= OFFENSIVE_POSSESSION
    return (forecast.offensive >= 0.5) == offensive, habit == offensive


def possession(side: Side, forecast: SideForecast, lately: RecentForm) -> tuple[float, float]:
    if side.possession is None:
        return UNMARKED
    return abs(forecast.possession - side.possession), abs(lately.possession - side.possession)


def starters(side: Side, forecast: SideForecast, lately: RecentForm) -> tuple[float, float]:
    if len(side.starters) != 11:
        return UNMARKED
    named = {pick.player.code for pick in forecast.lineup.picks}
    last = set(lately.last.starters if lately.last else ())
    return len(named.intersection(side.starters)), len(last.intersection(side.starters))


def later_starters(side: Side, forecast: SideForecast, lately: RecentForm) -> tuple[float, float]:
    """Leaves out a club's first match of a season, whose squad is a guess without a list."""
    return (
        UNMARKED
        if lately.last is lately.last_of_previous_season
        else starters(side, forecast, lately)
    )


def formation_confidence(side: Side, forecast: SideForecast, _: RecentForm) -> tuple[float, float]:
    """How sure the top choice was, and whether it was right; coarse labels cannot say."""
    if side.formation is None or len(possible_formations(side)) > 1:
        return UNMARKED
    choice = forecast.lineup.formation
    return forecast.formations[choice], choice is side.formation


def style_confidence(side: Side, forecast: SideForecast, lately: RecentForm) -> tuple[float, float]:
    return max(forecast.offensive, 1 - forecast.offensive), style(side, forecast, lately)[0]


def _formation(side: Side, forecast: SideForecast, last: Side | None) -> tuple[float, float]:
    if side.formation is None:
        return UNMARKED
    habit = possible_formations(last) if last and last.formation else (Formation.F4231,)
    return forecast.lineup.formation in possible_formations(side), not set(habit).isdisjoint(
        possible_formations(side)
    )
