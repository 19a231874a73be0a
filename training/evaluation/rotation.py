"""How many of a cup tie's starters we name, beside naming those of the club's last league match."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from rich.table import Table

from inference.football.competitions import COMPETITIONS
from inference.football.records import History, SquadList
from inference.football.seasons import season_start
from inference.forecast import Venue
from inference.forecast.model import Model
from inference.predictor import Predictor
from inference.state.league import LeagueState
from training.evaluation.measures import paired_interval
from training.evaluation.tables import text_table
from training.fit.model import SEED
from training.replay import between, caught_up, known_at

A_MOMENT = timedelta(seconds=1)


class StartersNamed(NamedTuple):
    """Of one club's XI in one tie."""

    competition: str
    ours: int
    unrotated: int  # By our XI for a league match on that day.
    last_league: int


def tie_trials(
    history: History, season: int, model: Model, opening: LeagueState
) -> Iterator[StartersNamed]:
    """From the model and the state as they were before the season."""
    start, end = season_start(season), season_start(season + 1)
    during = between(history, start, end)
    if not any(tie.starters for tie in during.cup_ties):
        return
    during = replace(during, squad_lists=tuple(_once_final(during)))
    state, seen = copy.deepcopy(opening), start
    for tie in during.cup_ties:
        earlier = (each for each in reversed(during.matches) if known_at(each) < tie.kickoff)
        sides = (side for match in earlier for side in (match.home, match.away))
        last = next((side for side in sides if side.club == tie.club), None)
        if not (tie.fixture and tie.starters and last):
            continue
        caught_up(state, between(during, seen, tie.kickoff))
        seen, fixture = tie.kickoff, tie.fixture
        clubs = tie.club, fixture.opponent_of(tie.club)
        forecasts = (
            Predictor(model, state).forecast(clubs, Venue.NEUTRAL, tie.kickoff, fixture=each)
            for each in (fixture, None)
        )
        named = [[pick.player.code for pick in each.club.lineup.picks] for each in forecasts]
        counts = (len(set(tie.starters).intersection(xi)) for xi in (*named, last.starters))
        yield StartersNamed(fixture.competition, *counts)


def _once_final(season: History) -> Iterator[SquadList]:
    """A gameweek's list is rewritten until the next begins, so it knows of the midweek's ties."""
    kickoffs = [match.kickoff for match in season.matches if match.league.has_squads]
    for squads in season.squad_lists:
        written = squads.confirmed_at or squads.known_at
        following = next((kickoff for kickoff in kickoffs if kickoff > written), None)
        yield replace(squads, known_at=following - A_MOMENT) if following else squads


def rotation_table(trials: Sequence[StartersNamed]) -> Table:
    groups = defaultdict(list)
    for trial in trials:
        groups[COMPETITIONS[trial.competition].name].append(trial)
    rng, rows = np.random.default_rng(SEED), []
    for name, group in (*sorted(groups.items()), ("All", trials)):
        ours, _, last = counts = np.array([trial[1:] for trial in group]).T
        interval = " to ".join(f"{end:+.2f}" for end in paired_interval(ours - last, rng))
        rows.append([name, str(len(group)), *(f"{each.mean():.2f}" for each in counts), interval])
    headings = "Competition", "Sides", "Ours", "Unrotated", "Last league XI", "Our lead, 95%"
    return text_table("Cup ties: starters named", headings, rows)
