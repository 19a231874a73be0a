"""FPL-Core-Insights: which of its files to ask for, from 2024-25 on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from statistics import median_low
from urllib.parse import quote

from inference.football.competitions import PREMIER_LEAGUE
from inference.football.seasons import season_start
from training.sources import fpl_files as files
from training.sources.collector import Collector, Reader, season_end
from training.sources.fpl_incidents import read_events
from training.sources.fpl_shots import read_shots
from training.sources.fpl_ties import read_tie_minutes, read_tie_selections, read_ties
from training.sources.tables import LATEST, MatchRow, Row, TieRow

NAME = files.NAME
BASE = "https://raw.githubusercontent.com/olbauday/FPL-Core-Insights/main/data"
FIRST_SEASON = 2024  # It has one file of each kind, and no gameweek folders.
PRE_SEASON_FROM = 2026
PRE_SEASON_FINALS = ("Community Shield", "Uefa Super Cup")
GAMEWEEKS = range(1, 39)
FALSE_TEAM_NEWS = (2025, 1)  # A copy of gameweek 15's.
DEADLINE_BEFORE = timedelta(minutes=90)  # A gameweek's first match.
GAMEWEEK_SPREAD = timedelta(days=5)  # A match further before its gameweek's middle one is astray.
NEAR_GAMEWEEKS = 2  # Ahead, whose ties are asked about at each sync; those of later ones, weekly.
SETTLES_AFTER = timedelta(days=14)  # Statistics, and corrections to them, come late.


def address(season: int, path: str) -> str:
    return f"{BASE}/{season}-{season + 1}/{quote(path)}.csv"


def league_address(season: int, gameweek: int, name: str) -> str:
    return address(season, f"By Tournament/Premier League/GW{gameweek}/{name}")


def deadline(kickoffs: Iterable[datetime | None]) -> datetime | None:
    """When a gameweek with these kick-offs begins, and the last one's team news is final."""
    dated = list(filter(None, kickoffs))
    if not dated:
        return None
    earliest = median_low(dated) - GAMEWEEK_SPREAD
    return min(kickoff for kickoff in dated if kickoff > earliest) - DEADLINE_BEFORE


def collect(collector: Collector) -> None:
    seasons = collector.seasons(FIRST_SEASON)
    for done, season in enumerate(seasons, 1):
        if season == FIRST_SEASON:
            _collect_first_season(collector)
        else:
            _collect_season(collector, season)
        collector.on_progress(done / len(seasons))


def _collect_first_season(collector: Collector) -> None:
    season = FIRST_SEASON
    readers: dict[str, Reader] = {
        "teams": partial(files.read_clubs, season=season),
        "players": partial(files.read_players, season=season, gameweek=LATEST),
        "matches": partial(files.read_matches, season=season),
        "playermatchstats": partial(files.read_performances, season=season, league=True),
    }
    for name, read in readers.items():
        url = address(season, f"{name}/{name}")
        collector.pull(url, read, season, settles=season_end(season), optional=name == "teams")
        if not collector.holds_season(season):
            return


def _collect_season(collector: Collector, season: int) -> None:
    pull = partial(collector.pull, season=season, settles=season_end(season))
    pull(address(season, "teams"), partial(files.read_clubs, season=season), optional=True)
    if not collector.holds_season(season):
        return
    pull(address(season, "players"), partial(files.read_players, season=season, gameweek=LATEST))
    read = partial(files.read_matches, season=season)
    changed = {
        gameweek
        for gameweek in GAMEWEEKS
        if pull(league_address(season, gameweek, "matches"), read, optional=True)
    }
    gameweeks = defaultdict(list)
    for row in collector.rows(MatchRow, season):
        if row.competition == PREMIER_LEAGUE.key:
            gameweeks[row.gameweek].append(row)
    begun = {
        gameweek: start
        for gameweek in GAMEWEEKS
        if (start := deadline(row.kickoff for row in gameweeks[gameweek]))
        and start <= collector.now
    }
    # The folder is named from the date, so until it has fixtures it may hold last season's squads.
    if any(gameweeks.values()):
        _collect_team_news(collector, season, begun)
        _collect_friendlies(collector, season, begun)
    for gameweek in GAMEWEEKS:
        rows = gameweeks[gameweek]
        if any(row.figures for row in rows):
            settles = None if gameweek in changed else _settles(rows, season)
            _collect_line_ups(collector, season, gameweek, settles)
    if any(gameweeks.values()):
        _collect_ties(collector, season, gameweeks, max(begun, default=0) + NEAR_GAMEWEEKS)


def _collect_team_news(collector: Collector, season: int, begun: Mapping[int, datetime]) -> None:
    """Upstream rewrites a gameweek's lists until the next one begins, however long the break."""
    for gameweek in begun:
        following = [start for later, start in begun.items() if later > gameweek]
        settles = following[0] + SETTLES_AFTER if following else season_end(season)
        pull = partial(collector.pull, season=season, settles=settles, optional=True)
        url = partial(league_address, season, gameweek)
        pull(url("players"), partial(files.read_players, season=season, gameweek=gameweek))
        if (season, gameweek) != FALSE_TEAM_NEWS:
            read = partial(files.read_team_news, season=season, gameweek=gameweek)
            pull(url("playerstats"), read)
    if not any(collector.holds(league_address(season, each, "playerstats")) for each in begun):
        read = partial(files.read_team_news, season=season, gameweek=LATEST)
        collector.pull(address(season, "playerstats"), read, season, optional=True)


def _collect_friendlies(collector: Collector, season: int, begun: Mapping[int, datetime]) -> None:
    if season >= PRE_SEASON_FROM:
        url = address(season, "By Tournament/Friendlies/GW0/playermatchstats")
        read = partial(files.read_friendlies, season=season)
        collector.pull(url, read, season, settles=min(begun.values(), default=None), optional=True)


def _collect_line_ups(
    collector: Collector, season: int, gameweek: int, settles: datetime | None
) -> None:
    pull = partial(collector.pull, season=season, settles=settles, optional=True)
    url = partial(league_address, season, gameweek)
    pull(url("playermatchstats"), partial(files.read_performances, season=season, league=True))
    pull(url("lineups"), partial(files.read_selections, season=season))
    pull(url("incidents"), partial(read_events, season=season))
    pull(url("shots"), partial(read_shots, season=season))


def _collect_ties(
    collector: Collector, season: int, league: Mapping[int | None, list[MatchRow]], near: int
) -> None:
    """A midweek tie is filed under the gameweek before or after it; a pre-season final, under 0."""
    folders = {f"By Gameweek/GW{gameweek}": gameweek for gameweek in GAMEWEEKS if league[gameweek]}
    if season >= PRE_SEASON_FROM:
        folders |= {f"By Tournament/{name}/GW0": 0 for name in PRE_SEASON_FINALS}

    def pull(folder: str, name: str, read: Callable[..., Iterable[Row]]) -> None:
        gameweek = folders[folder]
        matches = [*league[gameweek or GAMEWEEKS[0]], *(t for t in ties if t.gameweek == gameweek)]
        settles = _settles(matches, season) if gameweek <= near else season_start(season)
        reader = partial(read, season=season, gameweek=gameweek)
        url = address(season, f"{folder}/{name}")
        collector.pull(url, reader, season, settles=settles, optional=True)

    ties = collector.rows(TieRow, season)
    for folder in folders:
        pull(folder, "matches", read_ties)
    ties = collector.rows(TieRow, season)
    played = {tie.gameweek for tie in ties if tie.figures}
    for folder in (folder for folder, gameweek in folders.items() if gameweek in played):
        pull(folder, "playermatchstats", read_tie_minutes)
        pull(folder, "lineups", read_tie_selections)


def _settles(rows: Sequence[MatchRow], season: int) -> datetime:
    kickoffs = [row.kickoff for row in rows if row.kickoff]
    return max(kickoffs) + SETTLES_AFTER if kickoffs else season_end(season)
