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
from training.sources.collector import DAY, NO_REST, Collector, Reader, season_end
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
NEAR = timedelta(days=7)  # A list with a match to come this soon is asked about at each sync.
NEAR_GAMEWEEKS = 2  # Ahead; the ties of later ones are asked about weekly.
UPDATE_GAP = timedelta(hours=8)  # Upstream is updated three times a day.
RECENT = timedelta(days=2)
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
    clubs = partial(pull, address(season, "teams"), partial(files.read_clubs, season=season))
    clubs(rest=DAY if collector.holds(address(season, "teams")) else NO_REST, optional=True)
    if not collector.holds_season(season):
        return
    pull(address(season, "players"), partial(files.read_players, season=season, gameweek=LATEST))
    changed = _collect_matches(collector, season)
    if changed and collector.has_rested(address(season, "teams")):
        clubs(optional=True)
    gameweeks = _stored_gameweeks(collector, season)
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
            _collect_line_ups(collector, season, gameweek, rows, gameweek in changed)
    if any(gameweeks.values()):
        _collect_ties(collector, season, gameweeks, max(begun, default=0))


def _collect_matches(collector: Collector, season: int) -> set[int]:
    """The gameweeks that changed. A match may move between them, so then none is left to rest."""
    stored, now = _stored_gameweeks(collector, season), collector.now
    read = partial(files.read_matches, season=season)
    urls = {gameweek: league_address(season, gameweek, "matches") for gameweek in GAMEWEEKS}
    pull = partial(collector.pull, read=read, season=season, optional=True)
    open_weeks = [each for each in GAMEWEEKS if not _is_played(stored[each])]
    changed = set()
    for gameweek, url in urls.items():
        rows = stored[gameweek]
        settles = season_end(season) if gameweek in open_weeks else _settles(rows, season)
        is_awaited = gameweek in open_weeks[:1] or any(is_near(row, now) for row in rows)
        if pull(url, settles=settles, rest=NO_REST if is_awaited else _rest_after(rows, now)):
            changed.add(gameweek)
    if changed:
        changed |= {week for week, url in urls.items() if collector.has_rested(url) and pull(url)}
    return changed


def is_near(match: MatchRow, now: datetime) -> bool:
    """Whether its list is asked about at each sync, where other lists to come rest for a day."""
    return not match.figures and match.kickoff is not None and match.kickoff < now + NEAR


def _stored_gameweeks(collector: Collector, season: int) -> dict[int | None, list[MatchRow]]:
    gameweeks = defaultdict(list)
    for row in collector.rows(MatchRow, season):
        if row.competition == PREMIER_LEAGUE.key:
            gameweeks[row.gameweek].append(row)
    return gameweeks


def _collect_team_news(collector: Collector, season: int, begun: Mapping[int, datetime]) -> None:
    """Upstream rewrites a gameweek's lists until the next one begins, however long the break."""
    for gameweek in begun:
        following = [start for later, start in begun.items() if later > gameweek]
        settles = following[0] + SETTLES_AFTER if following else season_end(season)
        pull = partial(collector.pull, season=season, settles=settles, optional=True)
        url = partial(league_address, season, gameweek)
        is_current = not following or collector.now < following[0] + UPDATE_GAP
        read: Reader = partial(files.read_team_news, season=season, gameweek=gameweek)
        has_news = (season, gameweek) != FALSE_TEAM_NEWS and pull(
            url("playerstats"), read, rest=NO_REST if is_current else DAY
        )
        read = partial(files.read_players, season=season, gameweek=gameweek)
        pull(url("players"), read, rest=NO_REST if has_news else DAY)
    if not any(collector.holds(league_address(season, each, "playerstats")) for each in begun):
        read = partial(files.read_team_news, season=season, gameweek=LATEST)
        collector.pull(address(season, "playerstats"), read, season, optional=True)


def _collect_friendlies(collector: Collector, season: int, begun: Mapping[int, datetime]) -> None:
    if season >= PRE_SEASON_FROM:
        url = address(season, "By Tournament/Friendlies/GW0/playermatchstats")
        read = partial(files.read_friendlies, season=season)
        collector.pull(url, read, season, settles=min(begun.values(), default=None), optional=True)


def _collect_line_ups(
    collector: Collector, season: int, gameweek: int, rows: Sequence[MatchRow], has_changed: bool
) -> None:
    pull = partial(collector.pull, season=season, optional=True)
    if not has_changed:
        pull = partial(pull, settles=_settles(rows, season), rest=_rest_after(rows, collector.now))
    url = partial(league_address, season, gameweek)
    pull(url("playermatchstats"), partial(files.read_performances, season=season, league=True))
    pull = partial(pull, expected=False)  # Only some seasons have these.
    pull(url("lineups"), partial(files.read_selections, season=season))
    pull(url("incidents"), partial(read_events, season=season))
    pull(url("shots"), partial(read_shots, season=season))


def _collect_ties(
    collector: Collector, season: int, league: Mapping[int | None, list[MatchRow]], current: int
) -> None:
    """A midweek tie is filed under the gameweek before or after it; a pre-season final, under 0."""
    folders = {f"By Gameweek/GW{gameweek}": gameweek for gameweek in GAMEWEEKS if league[gameweek]}
    if season >= PRE_SEASON_FROM:
        folders |= {f"By Tournament/{name}/GW0": 0 for name in PRE_SEASON_FINALS}

    def pull(folder: str, name: str, read: Callable[..., Iterable[Row]], is_due: bool) -> bool:
        gameweek = folders[folder]
        own = [tie for tie in ties if tie.gameweek == gameweek]
        settles = _settles([*league[gameweek or GAMEWEEKS[0]], *own], season)
        if gameweek > current + NEAR_GAMEWEEKS:
            settles = season_start(season)
        rest = UPDATE_GAP if gameweek == current else _rest_after(own, collector.now)
        return collector.pull(
            address(season, f"{folder}/{name}"),
            partial(read, season=season, gameweek=gameweek),
            season,
            settles=None if folder in changed else settles,
            rest=NO_REST if is_due else rest,
            optional=True,
            expected=name != "lineups",
        )

    ties = collector.rows(TieRow, season)
    awaited = {current + 1, *(tie.gameweek for tie in ties if is_near(tie, collector.now))}
    changed: set[str] = set()
    for folder, gameweek in folders.items():
        if pull(folder, "matches", read_ties, gameweek in awaited):
            changed.add(folder)
    ties = collector.rows(TieRow, season)
    played = {tie.gameweek for tie in ties if tie.figures}
    for folder in (folder for folder, gameweek in folders.items() if gameweek in played):
        pull(folder, "playermatchstats", read_tie_minutes, folder in changed)
        pull(folder, "lineups", read_tie_selections, folder in changed)


def _is_played(rows: Sequence[MatchRow]) -> bool:
    return bool(rows) and all(row.figures for row in rows)


def _rest_after(rows: Sequence[MatchRow], now: datetime) -> timedelta:
    """A match's statistics may come a few updates after its score."""
    is_recent = any(row.kickoff and now - RECENT < row.kickoff <= now for row in rows)
    return UPDATE_GAP if is_recent else DAY


def _settles(rows: Sequence[MatchRow], season: int) -> datetime:
    kickoffs = [row.kickoff for row in rows if row.kickoff]
    return max(kickoffs) + SETTLES_AFTER if kickoffs else season_end(season)
