"""A season's finished matches, each figure from the best source that has it."""

from collections.abc import Iterator
from typing import TypeVar

from inference.records import Appearance, Match, Side
from training.joining.fixtures import played_at
from training.joining.lineups import Lineup, Lineups
from training.joining.people import Identities
from training.joining.season import Pairing, SeasonRows
from training.warehouse.tables import Tally

T = TypeVar("T")


def matches_of(rows: SeasonRows, identities: Identities) -> Iterator[Match]:
    lineups = Lineups(rows, identities)
    for pairing in rows.results.keys() | rows.games.keys() | rows.listed.keys():
        if not (kickoff := played_at(rows, pairing)):
            continue
        result = rows.results.get(pairing)
        home, away = lineups.of(pairing)
        yield Match(
            rows.season,
            result.division if result else 1,
            kickoff,
            _side(rows, pairing, True, home),
            _side(rows, pairing, False, away),
            result.pre_match if result else None,
            result.closing if result else None,
        )


def _side(rows: SeasonRows, pairing: Pairing, is_home: bool, lineup: Lineup) -> Side:
    index = 0 if is_home else 1
    goals = next(rows.tallies(pairing))[index].goals
    result, figures = rows.results.get(pairing), rows.full_time_figures(pairing)
    counted = result.tallies[index] if result else Tally(goals)
    measured = figures[index] if figures else Tally(goals)
    log = rows.logs.get((*pairing, is_home))
    logged_formation = log.formation if log else None
    return Side(
        pairing[index],
        goals,
        _first(measured.xg, _players_xg(lineup), counted.xg),
        _first(counted.shots, measured.shots),
        _first(counted.shots_on_target, measured.shots_on_target),
        _first(counted.red_cards, measured.red_cards),
        _first(measured.possession, _logged_possession(rows, pairing, is_home)),
        lineup.formation or logged_formation,
        lineup.formation is None and logged_formation is not None,
        tuple(sorted(lineup.appearances, key=_team_sheet_order)),
    )


def _first(*values: T | None) -> T | None:
    return next((value for value in values if value is not None), None)


def _players_xg(lineup: Lineup) -> float | None:
    shares = [entry.statistics["xg"] for entry in lineup.appearances if "xg" in entry.statistics]
    return round(sum(shares), 2) if shares else None


def _logged_possession(rows: SeasonRows, pairing: Pairing, is_home: bool) -> float | None:
    own, other = rows.logs.get((*pairing, is_home)), rows.logs.get((*pairing, not is_home))
    if own and own.possession:
        return own.possession
    return 100 - other.possession if other and other.possession else None


def _team_sheet_order(entry: Appearance) -> tuple[bool, bool, int]:
    return not entry.started, entry.slot is None, entry.slot or 0
