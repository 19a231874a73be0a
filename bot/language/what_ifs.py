"""Turns a message's clauses into what is fixed for each side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.core.errors import UsageError
from bot.core.markup import listed
from bot.language.index import EntityIndex
from bot.language.match_words import Clause, ClauseKind
from inference.errors import (
    AmbiguousNameError,
    ImpossibleMatchError,
    UnknownNameError,
    UnknownSquadError,
)
from inference.football.formations import Formation, Spot
from inference.football.names import (
    MAX_CANDIDATES,
    MIN_PREFIX,
    find_any_club,
    find_formation,
    fold,
    player_index,
)
from inference.football.records import Player
from inference.forecast import Plan

MAX_CLAUSES = 80  # Two squads.


@dataclass(frozen=True, slots=True)
class WhatIf:
    """What the asker has fixed for one side."""

    starters: tuple[Player, ...] = ()
    absent: tuple[Player, ...] = ()
    formation: Formation | None = None
    placed: tuple[tuple[Player, Spot], ...] = ()  # Some of the starters.

    def __bool__(self) -> bool:
        return bool(self.starters or self.absent or self.formation)

    @property
    def plan(self) -> Plan:
        starters = frozenset(player.code for player in self.starters)
        placed = tuple((player.code, spot) for player, spot in self.placed)
        absent = frozenset(player.code for player in self.absent)
        return Plan(starters, absent, self.formation, placed=placed)

    def dropping(self, player: Player) -> "WhatIf":
        starters = tuple(starter for starter in self.starters if starter != player)
        placed = tuple(each for each in self.placed if each[0] != player)
        return replace(self, starters=starters, absent=(*self.absent, player), placed=placed)


def read_what_ifs(
    clauses: Sequence[Clause], clubs: Sequence[str], index: EntityIndex, own: str | None
) -> list[WhatIf]:
    """The what-if for each of one or two clubs; a player's go to whichever he plays for.

    `own` is the asker's club, whose player is meant by a name that both sides have.
    """
    if len(clauses) > MAX_CLAUSES:
        raise ImpossibleMatchError("That is far too many players: a side starts with eleven.")
    what_ifs = {club: WhatIf() for club in clubs}
    _check_benches(clauses, clubs, index)
    for clause in clauses:
        side = None if clause.side is None else clubs[min(clause.side, len(clubs) - 1)]
        if clause.kind in (ClauseKind.IN, ClauseKind.FACING):
            spare = next((club for club in clubs if not what_ifs[club].formation), clubs[0])
            club = clubs[-1] if clause.kind is ClauseKind.FACING else side or spare
            what_ifs[club] = _in_formation(what_ifs[club], club, find_formation(clause.subject))
        elif clause.kind is not ClauseKind.BENCH:
            owners = _owners(clause, clubs, index)
            listed_with = _club_of_neighbours(clause, clauses, clubs, index)
            if player := _player(clause, owners, side or listed_with or own, index):
                club = index.club_of[player.code]
                what_ifs[club] = _with_player(what_ifs[club], player, clause)
    return list(what_ifs.values())


def _sure_club(clause: Clause, clubs: Sequence[str], index: EntityIndex) -> str | None:
    found = {index.club_of.get(player.code) for player in clause.players}.intersection(clubs)
    return found.pop() if len(found) == 1 else None


def _club_of_neighbours(
    clause: Clause, clauses: Sequence[Clause], clubs: Sequence[str], index: EntityIndex
) -> str | None:
    """In a line-up, a name that both clubs have goes with those on either side of it."""
    if _sure_club(clause, clubs, index):
        return None
    place = clauses.index(clause)
    near = [*clauses[max(place - 2, 0) : place], *clauses[place + 1 : place + 3]]
    found = [club for each in near if (club := _sure_club(each, clubs, index))]
    return found[0] if len(found) > 1 and len(set(found)) == 1 else None


def _check_benches(clauses: Sequence[Clause], clubs: Sequence[str], index: EntityIndex) -> None:
    owners: dict[int, set[str]] = defaultdict(set)
    for clause in clauses:
        if clause.kind is ClauseKind.BENCH and (club := _sure_club(clause, clubs, index)):
            owners[clause.bench].add(club)
    if any(len(each) > 1 for each in owners.values()):
        raise UsageError(
            f"Where do the substitutes end? Head each line-up with {listed(clubs, 'or')}."
        )


def _owners(clause: Clause, clubs: Sequence[str], index: EntityIndex) -> Sequence[str]:
    """The clubs that a player may play for: one, for “Chelsea’s Palmer”."""
    if clause.owner is None:
        return clubs
    if (owner := find_any_club(clause.owner, index.league)) not in clubs:
        raise ImpossibleMatchError(f"{owner} are not in this match.")
    return [owner]


def _in_formation(what_if: WhatIf, club: str, formation: Formation) -> WhatIf:
    if what_if.formation not in (None, formation):
        raise ImpossibleMatchError(f"{club} cannot play both {what_if.formation} and {formation}.")
    return replace(what_if, formation=formation)


def _with_player(what_if: WhatIf, player: Player, clause: Clause) -> WhatIf:
    same, other = what_if.starters, what_if.absent
    if clause.kind is ClauseKind.WITHOUT:
        same, other = other, same
    if player in same and not clause.is_firm:
        return what_if
    if player in same:
        raise ImpossibleMatchError(f"You have named {player.name} twice.")
    if player in other:
        raise ImpossibleMatchError(f"{player.name} cannot both start and be left out.")
    if clause.kind is ClauseKind.WITHOUT:
        return what_if.dropping(player)
    placed = (*what_if.placed, (player, clause.spot)) if clause.spot else what_if.placed
    return replace(what_if, starters=(*what_if.starters, player), placed=placed)


def _player(
    clause: Clause, clubs: Sequence[str], likeliest: str | None, index: EntityIndex
) -> Player | None:
    """A right spelling from anywhere in the league comes before a near miss from these clubs."""
    typed = clause.subject
    found = [player for player in clause.players if index.club_of.get(player.code) in clubs]
    if not found and len(clause.players) != 1:
        found = players_called(typed, clubs, index)
    if not found and not clause.is_firm:
        is_slip = not clause.players and len(fold(typed)) > MIN_PREFIX + 1
        found = index.players(clubs).matches(typed) if is_slip else []
        return found[0] if len(found) == 1 else None
    found = found or list(clause.players) or index.league_players.spelled(typed)
    found = found or index.players(clubs).matches(typed) or index.league_players.matches(typed)
    found = found or player_index(index.former).matches(typed)
    is_theirs = bool(found) and index.club_of.get(found[0].code) in clubs
    if not is_theirs and (unknown := [club for club in clubs if club not in index.league]):
        known = [club for club in clubs if club not in unknown]
        sought = [f"I can’t find “{typed}” in the {club} squad." for club in known]
        raise UnknownNameError(" ".join([*sought, str(UnknownSquadError(unknown[0]))]))
    if not found:
        raise UnknownNameError(f"I can’t find “{typed}” in the {listed(clubs, 'or')} squad.")
    if not is_theirs:
        raise _elsewhere(typed, found, clubs, index)
    return only_player(typed, [p for p in found if index.club_of[p.code] == likeliest] or found)


def players_called(typed: str, clubs: Sequence[str], index: EntityIndex) -> list[Player]:
    """Those with this name; else with these words in one, or a first name that starts so."""
    names, start = index.players(clubs), fold(typed)
    if named := names.named(typed):
        return named
    starting = names.suggest(typed) if len(start) >= MIN_PREFIX else []
    given = [each for each in starting if fold(each.full_name).startswith(start)]
    spelled = names.spelled(typed)
    return list(dict.fromkeys([*spelled, *given])) if spelled else []


def only_player(typed: str, found: Sequence[Player]) -> Player:
    if len(found) > 1:
        raise AmbiguousNameError(typed, [each.full_name for each in found[:MAX_CANDIDATES]])
    return found[0]


def _elsewhere(
    typed: str, found: Sequence[Player], clubs: Sequence[str], index: EntityIndex
) -> ImpossibleMatchError:
    ours = listed(clubs, "or")
    if len(found) > 1:
        return ImpossibleMatchError(f"I know several called “{typed}”, but none at {ours}.")
    if (club := index.club_of.get(found[0].code)) is None:
        return departed(found[0])
    return ImpossibleMatchError(f"{found[0].full_name} plays for {club}, not {ours}.")


def departed(player: Player) -> ImpossibleMatchError:
    return ImpossibleMatchError(f"{player.full_name} is no longer in a Premier League squad.")
