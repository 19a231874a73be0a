"""Gives each finished fixture its scorers, red cards and figures."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from inference.football.events import (
    AWAY,
    HOME,
    SIDES,
    EventKind,
    MatchEvent,
    PlayFigures,
    goals_in,
    red_cards_in,
)
from inference.football.records import Fixture, Match, Player, Side
from training.sources.tables import EventRow
from training.warehouse.joining.season import SeasonRows
from training.warehouse.joining.squads import player_of


def with_events(
    fixtures: Iterable[Fixture],
    matches: Iterable[Match],
    listed: Mapping[str, Sequence[MatchEvent]],
    players: Mapping[int, Player],
) -> list[Fixture]:
    """`listed` is by match id. Players' statistics name the scorers whom it lacks."""
    played = {match.id: match for match in matches}
    return [
        _described(fixture, played[fixture.id], listed.get(fixture.id, ()), players)
        if fixture.id in played
        else fixture
        for fixture in fixtures
    ]


def listed_events(
    rows: SeasonRows, events: Iterable[EventRow], fixtures: Iterable[Fixture]
) -> dict[str, list[MatchEvent]]:
    """By match id."""
    by_game = defaultdict(list)
    for row in events:
        person = rows.people.get(row.fantasy_id or 0)
        code, name = (person.code, player_of(person).name) if person else (None, row.name)
        side = HOME if row.is_home else AWAY
        by_game[row.match_id].append(MatchEvent(row.kind, side, row.minute, code, name))
    return {
        fixture.id: by_game[game.match_id]
        for fixture in fixtures
        if (game := rows.games.get((fixture.home, fixture.away)))
    }


def _described(
    fixture: Fixture, match: Match, listed: Sequence[MatchEvent], players: Mapping[int, Player]
) -> Fixture:
    events = red_cards_in(listed)
    for side, part in zip(SIDES, (match.home, match.away), strict=True):
        timed = [goal for goal in goals_in(listed) if goal.side == side]
        events += _goals(side, part, timed, players)
    events.sort(key=lambda event: (event.minute is None, event.minute or ()))
    return replace(fixture, events=tuple(events), figures=_figures(match.home, match.away))


def _goals(
    side: int, part: Side, timed: list[MatchEvent], players: Mapping[int, Player]
) -> list[MatchEvent]:
    """A list with more than the side scored is wrong, and we cannot say where."""
    if len(timed) > part.goals:
        timed = []
    known = [goal.player for goal in timed]
    others = [
        MatchEvent(EventKind.GOAL, side, None, entry.player, players[entry.player].name)
        for entry in part.appearances
        if entry.player in players
        for _ in range(int(entry.statistics.get("goals", 0)) - known.count(entry.player))
    ]
    return timed + others if len(timed) + len(others) <= part.goals else timed


def _figures(home: Side, away: Side) -> PlayFigures | None:
    if home.possession is None:
        return None
    shots = None if home.shots is None or away.shots is None else (home.shots, away.shots)
    xg = None if home.xg is None or away.xg is None else (home.xg, away.xg)
    return PlayFigures(home.possession, shots, xg)
