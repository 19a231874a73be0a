"""Plays history through the league state in the order in which it became known."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby

from inference.bundles.bundle import Bundle, Snapshot
from inference.football.leagues import playing_order
from inference.football.records import (
    MATCH_LENGTH,
    CupTie,
    Fixture,
    History,
    Match,
    PlayerSeason,
    SquadList,
)
from inference.football.seasons import season_start
from inference.state.league import LeagueState

News = Match | SquadList | CupTie | tuple[PlayerSeason, ...]

NAMES_KEPT = timedelta(days=7)  # After a tie, for its posts. Most are other leagues' players.


def known_at(news: News) -> datetime:
    if isinstance(news, Match | CupTie):
        return news.kickoff + MATCH_LENGTH
    return news.known_at if isinstance(news, SquadList) else news[0].known_at


def between(history: History, start: datetime | None, end: datetime | None) -> History:
    """What became known from `start` until just before `end`."""

    def holds(moment: datetime) -> bool:
        return (start is None or start <= moment) and (end is None or moment < end)

    return replace(
        history,
        matches=tuple(match for match in history.matches if holds(known_at(match))),
        squad_lists=tuple(squads for squads in history.squad_lists if holds(squads.known_at)),
        cup_ties=tuple(tie for tie in history.cup_ties if holds(known_at(tie))),
        player_seasons=tuple(row for row in history.player_seasons if holds(row.known_at)),
    )


def replay(state: LeagueState, history: History) -> Iterator[Match]:
    """Pauses at each Premier League kick-off, when the state knows only what came before it."""
    totals = [tuple(rows) for _, rows in groupby(history.player_seasons, lambda row: row.season)]
    all_news: list[News] = [*history.matches, *totals, *history.cup_ties, *history.squad_lists]
    timeline = [(known_at(news), False, news) for news in all_news]
    timeline += [
        (match.kickoff, True, match) for match in history.matches if match.league.has_squads
    ]
    for _, is_kickoff, news in sorted(timeline, key=lambda entry: (entry[0], not entry[1])):
        match news:
            case Match() if is_kickoff:
                for side in (news.home, news.away):
                    state.enter(side.club, news.season, news.league)
                    state.squads.meet(side.starters, history.players, news.kickoff)
                yield news
            case Match():
                state.observe(news, history.players)
            case SquadList():
                state.observe_list(news)
            case CupTie():
                state.rotation.observe(news, state.squads.of(news.club))
                state.squads.observe_cup(news)
            case _:
                state.profiles.observe_season(news)


def caught_up(state: LeagueState, history: History) -> LeagueState:
    for _ in replay(state, history):
        pass
    return state


def season_fixtures(history: History, season: int) -> tuple[Fixture, ...]:
    """The league's matches and its clubs' ties, in playing order."""
    listed = (each for each in history.fixtures + history.cup_fixtures if each.season == season)
    return tuple(sorted(listed, key=playing_order))


def rebuild_snapshot(bundle: Bundle, history: History) -> Snapshot:
    """Today's state: the bundle's checkpoint, and all that has happened since."""
    since = season_start(bundle.provenance.checkpoint_season)
    state = caught_up(bundle.checkpoint(), between(history, since, None))
    fixtures = season_fixtures(history, state.season)
    for fixture in fixtures:
        if fixture.is_league:
            state.enter(fixture.home, fixture.season)
            state.enter(fixture.away, fixture.season)
        elif fixture.kickoff and fixture.kickoff < state.as_of - NAMES_KEPT:
            continue
        for sheet in filter(None, (fixture.home_sheet, fixture.away_sheet)):
            state.squads.meet(sheet.starters, history.players, fixture.kickoff or since)
    return Snapshot(state, fixtures, history.deductions.get(state.season, {}))
