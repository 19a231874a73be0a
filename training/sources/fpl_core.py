"""FPL-Core-Insights: which of its files to ask for, from 2024-25 on."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import IO
from urllib.parse import quote

from msgspec.structs import replace

from training.sources import fpl_files as files
from training.sources.collector import LEAST_SHARE_KEPT, Collector, Reader, season_end
from training.sources.reading import FormatError
from training.sources.tables import LATEST, GameRow, TeamNewsRow

NAME = "FPL-Core-Insights"
BASE = "https://raw.githubusercontent.com/olbauday/FPL-Core-Insights/main/data"
FIRST_SEASON = 2024  # It has one file of each kind, and no gameweek folders.
GAMEWEEKS = range(1, 39)
FALSE_BULLETIN = (2025, 1)  # A copy of gameweek 15's.
OPENS_BEFORE = timedelta(hours=2)  # A gameweek's deadline is 90 minutes before its first match.
SETTLES_AFTER = timedelta(days=14)  # From its last match; statistics and cup ties come late.


def address(season: int, path: str) -> str:
    return f"{BASE}/{season}-{season + 1}/{quote(path)}.csv"


def league_address(season: int, gameweek: int, name: str) -> str:
    return address(season, f"By Tournament/Premier League/GW{gameweek}/{name}")


def collect(collector: Collector) -> None:
    seasons = collector.seasons(FIRST_SEASON)
    for done, season in enumerate(seasons):
        if season == FIRST_SEASON:
            _collect_first_season(collector)
            continue
        for gameweek in _collect_season(collector, season):
            collector.on_progress((done + gameweek / len(GAMEWEEKS)) / len(seasons))


def _collect_first_season(collector: Collector) -> None:
    season = FIRST_SEASON
    readers: dict[str, Reader] = {
        "teams": partial(files.read_teams, season=season),
        "players": partial(files.read_people, season=season, gameweek=LATEST),
        "matches": partial(files.read_games, season=season, league=True),
        "playermatchstats": partial(files.read_performances, season=season, league=True),
    }
    for name, read in readers.items():
        url = address(season, f"{name}/{name}")
        collector.pull(url, read, settles=season_end(season), optional=name == "teams")
        if not collector.holds(address(season, "teams/teams")):
            return


def _collect_season(collector: Collector, season: int) -> Iterator[int]:
    pull = partial(collector.pull, settles=season_end(season))
    pull(address(season, "teams"), partial(files.read_teams, season=season), optional=True)
    if not collector.holds(address(season, "teams")):
        return
    pull(address(season, "players"), partial(files.read_people, season=season, gameweek=LATEST))
    games = collector.warehouse.rows(GameRow, season)
    for gameweek in GAMEWEEKS:
        read = partial(_read_schedule, season=season, stored=_of_gameweek(games, gameweek))
        is_new = pull(league_address(season, gameweek, "matches"), read, optional=True)
        if is_new:
            games = collector.warehouse.rows(GameRow, season)
        _collect_gameweek(collector, season, gameweek, _of_gameweek(games, gameweek), is_new)
        yield gameweek
    # The folder is named from the date, so until it has fixtures it may hold last season's squads.
    if games and not any(_has_opened(game, collector.now) for game in games if game.is_league):
        read_bulletin = partial(_read_bulletin, collector, season, LATEST)
        pull(address(season, "playerstats"), read_bulletin, optional=True)


def _of_gameweek(games: Sequence[GameRow], gameweek: int) -> list[GameRow]:
    return [game for game in games if game.is_league and game.gameweek == gameweek]


def _read_schedule(file: IO[bytes], season: int, stored: Sequence[GameRow]) -> list[GameRow]:
    """A gameweek's matches; one that has left it is postponed until another gameweek lists it."""
    games = list(files.read_games(file, season, league=True))
    listed = {game.match_id for game in games}
    gone = [game for game in stored if game.match_id not in listed and not game.tallies]
    return games + [replace(game, is_postponed=True) for game in gone if games]


def _read_bulletin(
    collector: Collector, season: int, gameweek: int, file: IO[bytes]
) -> Iterator[TeamNewsRow]:
    for bulletin in files.read_bulletin(file, season, gameweek):
        for stored in collector.warehouse.rows(TeamNewsRow, season, gameweek):
            if len(bulletin.players) < LEAST_SHARE_KEPT * len(stored.players):
                raise FormatError(f"has shrunk from {len(stored.players)} players, as if cut short")
        yield bulletin


def _has_opened(game: GameRow, now: datetime) -> bool:
    return bool(game.tallies or (game.kickoff and game.kickoff - OPENS_BEFORE <= now))


def _collect_gameweek(
    collector: Collector, season: int, gameweek: int, games: Sequence[GameRow], is_new: bool
) -> None:
    if not any(_has_opened(game, collector.now) for game in games):
        return
    settles = None if is_new else _settles(games, season)
    pull = partial(collector.pull, settles=settles, optional=True)
    league = partial(league_address, season, gameweek)
    if (season, gameweek) != FALSE_BULLETIN:
        pull(league("playerstats"), partial(_read_bulletin, collector, season, gameweek))
    pull(league("players"), partial(files.read_registration, season=season, gameweek=gameweek))
    if not any(game.tallies for game in games):
        return
    pull(league("playermatchstats"), partial(files.read_performances, season=season, league=True))
    pull(league("lineups"), partial(files.read_selections, season=season))
    for name, read in (
        ("matches", files.read_games),
        ("playermatchstats", files.read_performances),
    ):
        url = address(season, f"By Gameweek/GW{gameweek}/{name}")
        pull(url, partial(read, season=season, league=False))


def _settles(games: Sequence[GameRow], season: int) -> datetime:
    kickoffs = [game.kickoff for game in games if game.kickoff and not game.is_postponed]
    return max(kickoffs) + SETTLES_AFTER if kickoffs else season_end(season)
