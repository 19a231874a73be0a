"""Marks each forecast against what happened, beside what a fan would have said instead.

A marker gives two marks for one side of a match: ours and the baseline's, or NaN if there is
nothing to mark.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from statistics import fmean

import numpy as np

from inference.football.formations import PLAYERS, Formation
from inference.football.records import History, Match, Side
from inference.football.scores import EVEN_POSSESSION, Floats
from inference.forecast import OFFENSIVE_POSSESSION, SideForecast
from inference.state.habits import formation_mask, possible_formations
from inference.state.placement import ALL_FORMATIONS, SAME_JOB, SPOTS
from training.evaluation.walk import MatchKey, Trial, key
from training.fit.examples import outcome_index

RECENT = 10  # Matches.
DIXON_COLES_DECAY = 0.0018  # Per day, as in Dixon and Coles's paper.
DIXON_COLES_WINDOW = timedelta(days=4 * 365)
COMMONEST_FORMATION = Formation.F4231


@dataclass(frozen=True, slots=True)
class RecentMatches:
    """A club's last Premier League matches before one that is being forecast."""

    sides: Sequence[Side]  # Oldest first.
    before_season: Sequence[Side]  # The last few before this season began.
    star: int | None  # Its dearest fantasy player, by the last list before the match.

    @property
    def last_of_previous_season(self) -> Side | None:
        return self.before_season[-1] if self.before_season else None

    @property
    def last(self) -> Side | None:
        return self.sides[-1] if self.sides else None

    @property
    def possessions(self) -> list[float]:
        return [side.possession for side in self.sides if side.possession is not None]

    @property
    def possession(self) -> float:
        return fmean(self.possessions or [EVEN_POSSESSION])


RecentForms = dict[MatchKey, tuple[RecentMatches, RecentMatches]]
Marker = Callable[[Side, SideForecast, RecentMatches], tuple[float, float]]
UNMARKED = np.nan, np.nan


def usual_outcomes(matches: Sequence[Match]) -> Floats:
    """The shares of home wins, draws and away wins."""
    return np.bincount([outcome_index(match) for match in matches], minlength=3) / len(matches)


def recent_forms(history: History) -> RecentForms:
    past: dict[str, list[tuple[int, Side]]] = defaultdict(list)
    found, stars, lists = {}, {}, deque(history.squad_lists)
    for match in history.matches:
        if match.league.has_squads:
            while lists and lists[0].known_at < match.kickoff:
                priced = (each for each in lists.popleft().listings if each.price)
                by_price = sorted(priced, key=lambda each: (each.price, each.ownership or 0))
                stars = {each.club: each.player.code for each in by_price}
            home, away = (
                _recent_form(past[side.club], match, stars.get(side.club))
                for side in (match.home, match.away)
            )
            found[key(match)] = home, away
            for side in (match.home, match.away):
                if side.appearances:
                    past[side.club].append((match.season, side))
    return found


def _recent_form(past: list[tuple[int, Side]], match: Match, star: int | None) -> RecentMatches:
    end = bisect_left(past, match.season, key=lambda entry: entry[0])
    earlier = [side for _, side in past[max(end - RECENT, 0) : end]]
    return RecentMatches([side for _, side in past[-RECENT:]], earlier, star)


def mark_sides(
    trials: Sequence[Trial], forms: RecentForms, marker: Marker
) -> tuple[Floats, Floats]:
    """The marker's first and second marks, each with a row for a match and a column for a side."""
    rows = []
    for trial in trials:
        match, forecast = trial.match, trial.forecast
        sides = zip((match.home, match.away), forecast.sides, forms[key(match)], strict=True)
        rows.append(
            [marker(side, said, form) if said.has_squad else UNMARKED for side, said, form in sides]
        )
    marks = np.array(rows, dtype=float)
    return marks[..., 0], marks[..., 1]


def formation(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    return _formation(side, forecast, form.last)


def stale_formation(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    return _formation(side, forecast, form.last_of_previous_season)


def formation_log_loss(
    side: Side, forecast: SideForecast, form: RecentMatches
) -> tuple[float, float]:
    """The baseline is each formation's share of the recent matches, and of one that is unknown."""
    masks = [np.ones(len(ALL_FORMATIONS)), *map(formation_mask, form.sides)]
    habit = np.mean([mask / mask.sum() for mask in masks], axis=0)
    chances = np.array([[forecast.formations[shape] for shape in ALL_FORMATIONS], habit])
    ours, theirs = -np.log(chances @ formation_mask(side))
    return ours, theirs


def style(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    if side.possession is None:
        return UNMARKED
    offensive = side.possession >= OFFENSIVE_POSSESSION
    habit = form.possession >= OFFENSIVE_POSSESSION
    return (forecast.offensive >= 0.5) == offensive, habit == offensive


def style_brier(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    """The baseline is the style's share of the recent matches, and of one more in each style."""
    if side.possession is None:
        return UNMARKED
    offensive = side.possession >= OFFENSIVE_POSSESSION
    habit = fmean([True, False, *(share >= OFFENSIVE_POSSESSION for share in form.possessions)])
    return (forecast.offensive - offensive) ** 2, (habit - offensive) ** 2


def possession(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    if side.possession is None:
        return UNMARKED
    return abs(forecast.possession - side.possession), abs(form.possession - side.possession)


def starters(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    if len(side.starters) != PLAYERS:
        return UNMARKED
    named = {pick.player.code for pick in forecast.lineup.picks}
    last = set(form.last.starters if form.last else ())
    return len(named.intersection(side.starters)), len(last.intersection(side.starters))


def missed_starters(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    ours, theirs = starters(side, forecast, form)
    return PLAYERS - ours, PLAYERS - theirs


def later_starters(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    return UNMARKED if form.last is form.last_of_previous_season else starters(side, forecast, form)


def opening_starters(
    side: Side, forecast: SideForecast, form: RecentMatches
) -> tuple[float, float]:
    return starters(side, forecast, form) if form.last is form.last_of_previous_season else UNMARKED


def positions(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    return _positions(side, forecast, form.sides)


def stale_positions(side: Side, forecast: SideForecast, form: RecentMatches) -> tuple[float, float]:
    return _positions(side, forecast, form.before_season)


def lacks_star(side: Side, form: RecentMatches) -> bool:
    return len(side.starters) == PLAYERS and form.star not in (None, *side.starters)


def _positions(side: Side, forecast: SideForecast, past: Sequence[Side]) -> tuple[float, float]:
    """Of the starters whom we named, the share drawn in the job and on the flank that they had."""
    drawn = {pick.player.code: SPOTS.index(pick.slot.spot) for pick in forecast.lineup.picks}
    real = {player: spot for player, spot in _spots(side).items() if player in drawn}
    last = {player: spot for each in past for player, spot in _spots(each).items()}
    if not real:
        return UNMARKED
    ours, theirs = (
        fmean(player in spots and SAME_JOB[spots[player], spot] for player, spot in real.items())
        for spots in (drawn, last)
    )
    return ours, theirs


def _spots(side: Side) -> dict[int, int]:
    return {
        entry.player: SPOTS.index(side.formation.slots[entry.slot].spot)
        for entry in side.appearances
        if side.formation and entry.slot is not None
    }


def formation_confidence(
    side: Side, forecast: SideForecast, _: RecentMatches
) -> tuple[float, float]:
    """How sure the top choice was, and whether it was right; coarse labels cannot say."""
    if side.formation is None or len(possible_formations(side)) > 1:
        return UNMARKED
    choice = forecast.lineup.formation
    return forecast.formations[choice], choice is side.formation


def style_confidence(
    side: Side, forecast: SideForecast, form: RecentMatches
) -> tuple[float, float]:
    return max(forecast.offensive, 1 - forecast.offensive), style(side, forecast, form)[0]


def _formation(side: Side, forecast: SideForecast, last: Side | None) -> tuple[float, float]:
    if side.formation is None:
        return UNMARKED
    habit = possible_formations(last) if last and last.formation else (COMMONEST_FORMATION,)
    played = possible_formations(side)
    return forecast.lineup.formation in played, not set(habit).isdisjoint(played)


def dixon_coles(history: History, matches: Sequence[Match]) -> Floats:
    """penaltyblog's model, refitted each week; it cannot rate a club that it has never seen."""
    from penaltyblog.models import DixonColesGoalModel  # An optional dependency.

    outcomes = []
    for _, group in groupby(matches, lambda match: match.kickoff.isocalendar()[:2]):
        week = list(group)
        start = week[0].kickoff
        known = [
            match
            for match in history.matches
            if match.league.has_squads and timedelta() < start - match.kickoff < DIXON_COLES_WINDOW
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
        usual = usual_outcomes(known)
        for match in week:
            clubs = match.home.club, match.away.club
            outcomes.append(model.predict(*clubs).home_draw_away if rated >= {*clubs} else usual)
    return np.array(outcomes)
