"""Walks forward through past seasons, forecasting each match as users would have had it."""

import copy
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import groupby

import numpy as np
from msgspec import structs

from inference.football.formations import PLAYERS
from inference.football.records import History, Listing, Match, Side
from inference.football.scores import Floats
from inference.football.seasons import season_start
from inference.forecast import Forecast, Plan, Venue
from inference.forecast.model import Model
from inference.predictor import Predictor
from inference.state.league import LeagueState
from training.replay import between, caught_up, known_at, replay

ODDS_DELAY = timedelta(days=7)
COUNTED_SHARES = 0.2, 0.8  # Of a round's final transfers: the range that the live source has shown.

Models = dict[datetime, Model]  # Each under the moment before which it was fitted.
MatchKey = tuple[int, str, str]


@dataclass(frozen=True, slots=True)
class Trial:
    match: Match
    forecast: Forecast  # From the home side.


def refit_dates(seasons: Sequence[int]) -> list[datetime]:
    """Before each season, and again at its New Year."""
    return [
        moment
        for season in seasons
        for moment in (season_start(season), datetime(season + 1, 1, 1, tzinfo=UTC))
    ]


def key(match: Match) -> MatchKey:
    return match.season, match.home.club, match.away.club


def trial(models: Models, state: LeagueState, match: Match, *, with_names: bool = False) -> Trial:
    model = models[max(moment for moment in models if moment <= match.kickoff)]
    plans = Plan(), Plan()
    if with_names:
        plans = _named(match.home), _named(match.away)
    clubs = match.home.club, match.away.club
    return Trial(match, Predictor(model, state).forecast(clubs, Venue.HOME, match.kickoff, plans))


def outcomes_in(trials: Sequence[Trial]) -> Floats:
    """The chances of a home win, a draw and an away win, with a row for each trial."""
    return np.array([each.forecast.outcome for each in trials])


def opening_states(history: History, seasons: Sequence[int]) -> Iterator[LeagueState]:
    """The state before each of these seasons in turn; it moves on when the next is asked for."""
    state, since = LeagueState(), None
    for start in map(season_start, seasons):
        yield caught_up(state, between(history, since, start))
        since = start


def walk(
    history: History,
    season: int,
    degrade: Callable[[History], History] = lambda during: during,
    opening: LeagueState | None = None,
) -> Iterator[tuple[LeagueState, Match]]:
    """The state at each of a season's kick-offs, having seen the season's news degraded."""
    state = own_opening(history, season, opening)
    during = between(history, season_start(season), season_start(season + 1))
    real = {key(match): match for match in during.matches}
    for match in replay(state, degrade(during)):
        yield state, real[key(match)]


def walk_with_late_odds(
    history: History, season: int, opening: LeagueState | None = None
) -> Iterator[tuple[LeagueState, Match]]:
    """Each day's state is rebuilt with no odds for the matches of the week before."""
    during = between(history, season_start(season), season_start(season + 1))
    league = [match for match in during.matches if match.league.has_squads]
    settled, settled_until = own_opening(history, season, opening), season_start(season)
    for _, day in groupby(league, lambda match: match.kickoff.date()):
        today = {key(match): match for match in day}
        last = max(today.values(), key=known_at)
        cutoff = last.kickoff - ODDS_DELAY
        caught_up(settled, between(history, settled_until, cutoff))
        settled_until = cutoff
        week = between(history, cutoff, known_at(last) + timedelta(seconds=1))
        state = copy.deepcopy(settled)
        for match in replay(state, without_odds(week)):
            if key(match) in today:
                yield state, today[key(match)]


def own_opening(history: History, season: int, opening: LeagueState | None) -> LeagueState:
    """A state before the season that may be changed: a copy of `opening`, if there is one."""
    return copy.deepcopy(opening) if opening else next(opening_states(history, [season]))


def without_odds(history: History) -> History:
    matches = (replace(match, pre_match=None, closing=None) for match in history.matches)
    return replace(history, matches=tuple(matches))


def without_formations(history: History) -> History:
    matches = (
        replace(match, home=_unplaced(match.home), away=_unplaced(match.away))
        for match in history.matches
    )
    return replace(history, matches=tuple(matches))


def without_transfers(history: History) -> History:
    return _with_transfers(history, lambda _: None)


def with_thinned_transfers(history: History) -> History:
    """Each count keeps a share of its own, drawn at random, as before a deadline."""
    rng = random.Random(0)
    least, most = COUNTED_SHARES
    return _with_transfers(
        history, lambda share: share * rng.uniform(least, most) * 2 / (least + most)
    )


def _with_transfers(history: History, change: Callable[[float], float | None]) -> History:
    def changed(listing: Listing) -> Listing:
        if listing.bought is None or listing.sold is None:
            return listing
        return structs.replace(listing, bought=change(listing.bought), sold=change(listing.sold))

    lists = (
        replace(squads, listings=tuple(map(changed, squads.listings)))
        for squads in history.squad_lists
    )
    return replace(history, squad_lists=tuple(lists))


def _unplaced(side: Side) -> Side:
    appearances = tuple(structs.replace(entry, slot=None) for entry in side.appearances)
    return structs.replace(side, formation=None, appearances=appearances)


def _named(side: Side) -> Plan:
    return Plan(starters=frozenset(side.starters)) if len(side.starters) == PLAYERS else Plan()
