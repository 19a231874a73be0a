"""Joins the warehouse's rows into one `History`, and says how far each source can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from inference.bundles.europe import first_replayed_season
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.records import (
    CupTie,
    Fixture,
    History,
    Match,
    Player,
    PlayerSeason,
    SquadList,
)
from training.fetch import short_address
from training.sources import fpl_core, tables, understat
from training.warehouse.joining.europe import EuropeanSeason, european_seasons
from training.warehouse.joining.events import listed_events, with_events
from training.warehouse.joining.matches import (
    fixtures_confirmed_at,
    fixtures_of,
    matches_of,
    stalled_sources,
)
from training.warehouse.joining.season import SeasonRows, latest_listings
from training.warehouse.joining.shots import with_shots
from training.warehouse.joining.squads import (
    PlayerCodes,
    player_of,
    player_seasons,
    squad_lists,
)
from training.warehouse.joining.ties import SeasonTies
from training.warehouse.store import WAREHOUSE, UnusableWarehouseError, Warehouse, open_warehouse


@dataclass
class JoinedWarehouse:
    history: History = field(default_factory=History)
    set_aside: list[str] = field(default_factory=list)  # A sentence on each bad row.
    stalled: dict[str, datetime] = field(default_factory=dict)  # In the latest season.
    fixtures_confirmed_at: dict[int, datetime | None] = field(default_factory=dict)  # By season.
    whole_sources: set[str] = field(default_factory=set)  # Those once read without a failure.
    europe: list[EuropeanSeason] = field(default_factory=list)  # Only what serving replays.


def load_history(path: Path | str, since: int | None = None) -> History:
    """All that the warehouse knows of the seasons from `since` on."""
    with open_warehouse(Path(path), frozen=True) as warehouse:
        return _join(warehouse, since or 0).history


def stored_history(home: Path, since: int | None = None) -> History:
    return join_stored(home, since).history


def join_stored(home: Path, since: int | None = None) -> JoinedWarehouse:
    """Empty until a sync has made a sound warehouse."""
    try:
        with open_warehouse(home / WAREHOUSE, frozen=True) as warehouse:
            joined = _join(warehouse, since or 0)
            first = min(first_replayed_season(), max(warehouse.seasons(tables.MatchRow), default=0))
            joined.europe = list(european_seasons(warehouse, first, joined.set_aside))
            return joined
    except UnusableWarehouseError:
        return JoinedWarehouse()


def _join(warehouse: Warehouse, since: int) -> JoinedWarehouse:
    joined = JoinedWarehouse()
    joined.whole_sources = {each.name for each in warehouse.statuses() if each.last_success}
    joined.set_aside = [
        f"{short_address(visit.url)} {fault}."
        for visit in warehouse.visits()
        if visit.season >= since
        for fault in visit.faults
    ]
    codes, players = PlayerCodes(warehouse.rows(tables.PlayerIdRow)), _players(warehouse)
    matches: list[Match] = []
    fixtures: list[Fixture] = []
    lists: list[SquadList] = []
    ties: list[CupTie] = []
    cup_fixtures: list[Fixture] = []
    totals: list[PlayerSeason] = []
    deductions = {}
    for season in warehouse.seasons(tables.MatchRow, tables.SeasonTotalsRow):
        if season < since:
            continue
        rows = SeasonRows(warehouse, season)
        if schedule := fixtures_of(rows):
            joined.stalled = stalled_sources(rows, schedule)
            joined.fixtures_confirmed_at[season] = fixtures_confirmed_at(rows, schedule)
        lists += squad_lists(rows, schedule, players, joined.stalled.get(fpl_core.NAME))
        shots = warehouse.rows(tables.ShotsRow, season)
        played = list(with_shots(rows, shots, matches_of(rows, codes)))
        listed = listed_events(rows, warehouse.rows(tables.EventRow, season), schedule)
        fixtures += with_events(schedule, played, listed, players)
        matches += played
        cups = SeasonTies(warehouse, rows)
        ties += cups.parts
        cup_fixtures += cups.fixtures
        totals += player_seasons(warehouse.rows(tables.SeasonTotalsRow, season), codes)
        if lost := _deductions(warehouse, season, {fixture.home for fixture in schedule}):
            deductions[season] = lost
        joined.set_aside += rows.claims.set_aside
    joined.history = History(
        tuple(sorted(matches, key=lambda match: (match.kickoff, match.home.club))),
        tuple(fixtures),
        tuple(sorted(lists, key=lambda squads: squads.known_at)),
        tuple(sorted(ties, key=lambda tie: (tie.kickoff, tie.club))),
        tuple(totals),
        players,
        deductions,
        tuple(cup_fixtures),
    )
    return joined


def _players(warehouse: Warehouse) -> dict[int, Player]:
    """Everyone under his latest name; the feed names those whom the fantasy game has missed.

    His line is the one from the first season that has line-ups: a later one would tell a replay
    where he went on to play.
    """
    sheets = warehouse.rows(tables.TeamSheetRow)
    announced = {player.code: player for sheet in sheets for player in sheet.starters}
    people = latest_listings(warehouse.rows(tables.PlayerRow))
    latest = {person.code: person for person in people}
    lines = {row.code: row.line for row in reversed(people) if row.season >= understat.FIRST_SEASON}
    return announced | {
        code: replace(player_of(person), line=lines.get(code, person.line))
        for code, person in latest.items()
    }


def _deductions(warehouse: Warehouse, season: int, clubs: set[str]) -> Mapping[str, int]:
    """The feed's standings know of an appeal sooner than our own data does."""
    rows = warehouse.rows(tables.DeductionRow, season)
    official = {row.club: row.points for row in rows if row.club in clubs}
    lost = {**PREMIER_LEAGUE.deductions.get(season, {}), **official}
    return {club: lost[club] for club in sorted(lost) if lost[club]}
