"""Reads the warehouse as one `History`."""

from dataclasses import replace
from pathlib import Path

from inference.football.records import (
    CupTie,
    Fixture,
    History,
    Match,
    Player,
    PlayerSeason,
    SquadList,
)
from training.sources import fpl_core, premier_league, tables, understat
from training.warehouse.joining.matches import fixtures_of, matches_of
from training.warehouse.joining.season import SeasonRows
from training.warehouse.joining.squads import (
    PlayerCodes,
    cup_ties,
    player_of,
    player_seasons,
    squad_lists,
)
from training.warehouse.store import WAREHOUSE, UnusableWarehouseError, Warehouse, open_warehouse

SEASONAL = (tables.ResultRow, tables.ClubRow, tables.FeedMatchRow, tables.SeasonTotalsRow)


def load_history(path: Path | str, since: int | None = None) -> History:
    """All that the warehouse knows of the seasons from `since` on."""
    matches: list[Match] = []
    fixtures: list[Fixture] = []
    lists: list[SquadList] = []
    ties: list[CupTie] = []
    campaigns: list[PlayerSeason] = []
    with open_warehouse(Path(path), snapshot=True) as warehouse:
        identities = PlayerCodes(warehouse.rows(tables.PlayerIdRow))
        players = _players(warehouse)
        feed_is_fresh = _feed_is_fresh(warehouse)
        for season in warehouse.seasons(*SEASONAL):
            if since is not None and season < since:
                continue
            rows = SeasonRows(warehouse, season)
            schedule = fixtures_of(rows, feed_is_fresh)
            fixtures += schedule
            matches += matches_of(rows, identities)
            lists += squad_lists(rows, schedule, players)
            ties += cup_ties(rows)
            campaigns += player_seasons(warehouse.rows(tables.SeasonTotalsRow, season), identities)
    return History(
        tuple(sorted(matches, key=lambda match: (match.kickoff, match.home.club))),
        tuple(fixtures),
        tuple(sorted(lists, key=lambda squads: squads.known_at)),
        tuple(sorted(ties, key=lambda tie: (tie.kickoff, tie.club))),
        tuple(campaigns),
        players,
    )


def _players(warehouse: Warehouse) -> dict[int, Player]:
    """Everyone under his latest name; the feed names those whom the fantasy game has missed.

    His line is the one from the first season that has line-ups: a later one would tell a replay
    where he went on to play.
    """
    sheets = warehouse.rows(tables.TeamSheetRow)
    announced = {player.code: player for sheet in sheets for player in sheet.starters}
    people = warehouse.rows(tables.PlayerRow)
    latest = {person.code: person for person in people}
    lines = {row.code: row.line for row in reversed(people) if row.season >= understat.FIRST_SEASON}
    return announced | {
        code: replace(player_of(person), line=lines.get(code, person.line))
        for code, person in latest.items()
    }


def _feed_is_fresh(warehouse: Warehouse) -> bool:
    """Whether the feed's fixture list has been read since FPL-Core last had news."""
    changes = {status.name: status.last_change for status in warehouse.rows(tables.SourceStatus)}
    last_change = changes.get(fpl_core.NAME)
    lists = {
        premier_league.list_address(season) for season in warehouse.seasons(tables.FeedMatchRow)
    }
    read_at = [visit.at for visit in warehouse.rows(tables.Visit) if visit.url in lists]
    return bool(read_at) and (last_change is None or max(read_at) >= last_change)


def stored_history(home: Path, since: int | None = None) -> History:
    """Empty until a sync has made a sound warehouse."""
    try:
        return load_history(home / WAREHOUSE, since)
    except UnusableWarehouseError:
        return History()
