"""Turns `with`, `without` and `in` into what is fixed for each side."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from bot.core.errors import UsageError
from bot.core.markup import listed
from bot.core.request import TypedText
from bot.language.grammar import Clause, ClauseKind
from inference.errors import ImpossibleMatchError, UnknownNameError
from inference.football.formations import Formation
from inference.football.names import (
    NameIndex,
    clubs_called,
    clubs_matching,
    find_club,
    find_formation,
    fold,
    player_index,
)
from inference.football.records import Player
from inference.forecast import Plan
from inference.predictor import Predictor

MAX_CLAUSES = 60
MAX_WORDS = 30  # In a line-up that has only spaces between its names.
PRONOUNS = ({"us", "we"}, {"them", "they", "opponent", "opponents", "the opponent"})
POSSESSIVE = re.compile(r"(.+?)(?:['’]s|(?<=s)['’]) +(?=\w)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class WhatIf:
    """What the asker has fixed for one side."""

    starters: tuple[Player, ...] = ()
    absent: tuple[Player, ...] = ()
    formation: Formation | None = None

    def __bool__(self) -> bool:
        return bool(self.starters or self.absent or self.formation)

    @property
    def plan(self) -> Plan:
        starters = frozenset(player.code for player in self.starters)
        return Plan(starters, frozenset(player.code for player in self.absent), self.formation)

    def dropping(self, player: Player) -> "WhatIf":
        starters = tuple(starter for starter in self.starters if starter != player)
        return replace(self, starters=starters, absent=(*self.absent, player))


def squad_players(predictor: Predictor, clubs: Sequence[str]) -> NameIndex[Player]:
    return player_index(tuple(player for club in clubs for player in predictor.squad(club)))


def read_what_ifs(
    clauses: Sequence[Clause],
    clubs: Sequence[str],
    predictor: Predictor,
    codes: Sequence[tuple[int, ClauseKind]] = (),
) -> list[WhatIf]:
    """The what-if for each of one or two clubs; a player's go to whichever he plays for.

    `codes` are the players whom a button names.
    """
    if len(clauses) > MAX_CLAUSES:
        raise ImpossibleMatchError("That is far too many players: a side starts with eleven.")
    what_ifs = {club: WhatIf() for club in clubs}
    squads_of = cache(lambda *clubs: squad_players(predictor, clubs))  # Not once for every name.
    has_early = any(clause.is_early for clause in clauses)
    named_side = None
    for clause in _without_benches(_parting_headings(clauses, clubs, predictor), clubs, predictor):
        implied = clubs[0 if clause.is_early else -1] if has_early else None
        if clause.kind in (ClauseKind.IN, ClauseKind.FACING):
            spare = next((club for club in clubs if not what_ifs[club].formation), clubs[0])
            club = clubs[-1] if clause.kind is ClauseKind.FACING else named_side or implied or spare
            what_ifs[club] = _in_formation(what_ifs[club], club, find_formation(clause.subject))
        elif side := _side_named(clause.subject, clubs, predictor):
            named_side = side
        else:
            typed, owners = _owned(clause.subject, clubs, predictor)
            side, squads = named_side or implied, squads_of(*owners)
            own = squads_of(side) if side in owners else squads
            for player in _players(typed, own, squads, owners, predictor):
                club = str(predictor.club_of(player.code))
                what_ifs[club] = _with_player(what_ifs[club], player, clause.kind)
    for code, kind in codes:
        player, club = predictor.state.squads.career(code).player, str(predictor.club_of(code))
        if club not in clubs:  # He has moved since the button was made.
            raise _elsewhere(player.name, [player], clubs, predictor)
        what_ifs[club] = _with_player(what_ifs[club], player, kind)
    return list(what_ifs.values())


def _parting_headings(
    clauses: Sequence[Clause], clubs: Sequence[str], predictor: Predictor
) -> Iterator[Clause]:
    """Parts “Saka Chelsea XI:” in two: a slash option loses a pasted line-up's line breaks."""
    for clause in clauses:
        typed = clause.subject
        if not typed:
            raise UsageError("Who is out? Name the players after `without`.")
        starts = [word.start() for word in re.finditer(r"\S+", typed)][:MAX_WORDS]
        start = next((at for at in starts if _side_named(typed[at:], clubs, predictor)), None)
        if start is None and clause.is_heading:
            raise UsageError(f"Whose line-up is “{typed}”? Head it with {listed(clubs, 'or')}.")
        if start and not squad_players(predictor, clubs).spelled(typed):
            yield replace(clause, subject=typed.part(0, start).trimmed())
            yield replace(clause, subject=typed.part(start))
        else:
            yield clause


def _without_benches(
    clauses: Iterable[Clause], clubs: Sequence[str], predictor: Predictor
) -> Iterator[Clause]:
    """Passes over the substitutes, whose list ends at the next club's heading."""
    ended = 0
    owners: dict[int, set[str | None]] = defaultdict(set)
    for clause in clauses:
        if _side_named(clause.subject, clubs, predictor):
            ended = clause.bench
        if clause.bench in (0, ended) or clause.kind is not ClauseKind.WITH:
            yield clause
            continue
        found = squad_players(predictor, clubs).spelled(clause.subject)
        owners[clause.bench].update(predictor.club_of(each.code) for each in found if not found[1:])
        if len(owners[clause.bench]) > 1:
            raise UsageError(
                f"Where do the substitutes end? Head each line-up with {listed(clubs, 'or')}."
            )


def _owned(
    typed: TypedText, clubs: Sequence[str], predictor: Predictor
) -> tuple[TypedText, Sequence[str]]:
    """A player's name, and the clubs that he may play for: one, for “Chelsea’s Palmer”."""
    possessive = POSSESSIVE.match(typed)
    if possessive is None:
        return typed, clubs
    owner = typed.part(*possessive.span(1))
    owners = [club for club in clubs_matching(owner, predictor.clubs) if club in clubs]
    if not owners:
        raise ImpossibleMatchError(f"{find_club(owner, predictor.clubs)} are not in this match.")
    return typed.part(possessive.end()), owners


def _side_named(typed: str, clubs: Sequence[str], predictor: Predictor) -> str | None:
    words, named = fold(typed), clubs_called(typed, predictor.clubs)
    for club, pronouns in zip(clubs, PRONOUNS, strict=False):
        if words in pronouns or named == [club]:
            return club
    return None


def _in_formation(what_if: WhatIf, club: str, formation: Formation) -> WhatIf:
    if what_if.formation not in (None, formation):
        raise ImpossibleMatchError(f"{club} cannot play both {what_if.formation} and {formation}.")
    return replace(what_if, formation=formation)


def _with_player(what_if: WhatIf, player: Player, kind: ClauseKind) -> WhatIf:
    same, other = what_if.starters, what_if.absent
    if kind is ClauseKind.WITHOUT:
        same, other = other, same
    if player in same:
        raise ImpossibleMatchError(f"You have named {player.name} twice.")
    if player in other:
        raise ImpossibleMatchError(f"{player.name} cannot both start and be left out.")
    if kind is ClauseKind.WITHOUT:
        return what_if.dropping(player)
    return replace(what_if, starters=(*what_if.starters, player))


def _players(
    typed: TypedText,
    own: NameIndex[Player],
    squads: NameIndex[Player],
    clubs: Sequence[str],
    predictor: Predictor,
) -> list[Player]:
    """A right spelling from anywhere in the league comes before a near miss from these clubs."""
    found = own.spelled(typed) or squads.spelled(typed)
    if not found:
        league = squad_players(predictor, predictor.clubs)
        former = _former_players(predictor)
        found = league.spelled(typed) or former.named(typed)
        found = found or squads.matches(typed) or league.matches(typed) or former.matches(typed)
    if not found:
        return list(_run_together(typed, squads, clubs))
    if predictor.club_of(found[0].code) not in clubs:
        raise _elsewhere(typed, found, clubs, predictor)
    return [squads.only(typed, found)]


def _former_players(predictor: Predictor) -> NameIndex[Player]:
    league, careers = predictor.clubs, predictor.state.squads.careers.values()
    return player_index(tuple(career.player for career in careers if career.club not in league))


def _run_together(
    typed: TypedText, squads: NameIndex[Player], clubs: Sequence[str]
) -> Iterator[Player]:
    """Reads “Porro Romero van de Ven”, taking the longest whole name at each step."""
    words = list(re.finditer(r"\S+", typed))[:MAX_WORDS]
    while words:
        runs = (typed.part(words[0].start(), last.end()) for last in reversed(words))
        name = next((run for run in runs if squads.named(run)), None)
        if name is None:
            rest = typed[words[0].start() :]
            raise UnknownNameError(f"I can’t find “{rest}” in the {listed(clubs, 'or')} squad.")
        yield squads.only(name, squads.named(name))
        words = words[len(name.split()) :]


def _elsewhere(
    typed: str, found: Sequence[Player], clubs: Sequence[str], predictor: Predictor
) -> ImpossibleMatchError:
    ours = listed(clubs, "or")
    if len(found) > 1:
        return ImpossibleMatchError(f"I know several called “{typed}”, but none at {ours}.")
    club = predictor.club_of(found[0].code)
    if club not in predictor.clubs:
        return ImpossibleMatchError(f"{found[0].full_name} is no longer in a Premier League squad.")
    return ImpossibleMatchError(f"{found[0].full_name} plays for {club}, not {ours}.")
