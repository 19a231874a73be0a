"""Resolves one option of a call, whether it is canonical already or was typed into a slash box."""

from collections.abc import Callable, Sequence
from datetime import date

from bot.core.command import Option
from bot.core.errors import UsageError
from bot.core.request import Request
from bot.language.entities import Entity, EntityKind, find_entities, next_opponent, own_club
from bot.language.index import index_of
from bot.language.match_words import name_of, them
from bot.language.what_ifs import departed, only_player, players_called
from inference.errors import UnknownNameError
from inference.football.clubs import CLUBS
from inference.football.competitions import COMPETITIONS, Competition
from inference.football.names import NameIndex, find_any_club, fold, player_index
from inference.football.records import Line, Player

COMPETITION_OPTION = Option(
    "competition",
    "One league or cup",
    choices=[each.name for each in COMPETITIONS.values() if each.has_table or not each.tier],
)


def club_called(typed: str, request: Request) -> str:
    """Any club that we know, or “us” or “them”; context settles a name that several share."""
    league = request.predictor.clubs
    if typed in league or typed in CLUBS or typed in request.predictor.state.europe.domestic.clubs:
        return str(typed)
    for fixture in request.predictor.fixtures:  # A cup may bring a club that is in no table.
        for side in (fixture.home, fixture.away):
            if side not in CLUBS and fold(side) == fold(typed):
                return side
    match find_entities(typed, request):
        case [Entity(kind=EntityKind.THEM)] if opponent := them(request):
            return opponent
        case [Entity(kind=EntityKind.US | EntityKind.CLUB) as club] if len(club.values) < 2:
            return find_any_club(name_of(club, request), league)
    return find_any_club(typed, league)


def match_club(typed: str, request: Request) -> str:
    """One side of a match to forecast; the asker's, if none was typed."""
    return club_called(typed or own_club(request), request)


def read_club(request: Request, option: str = "club") -> str | None:
    typed = str(request.options.get(option, ""))
    return club_called(typed, request) if typed else None


def read_clubs(request: Request) -> list[str]:
    """For a `club` option that may hold several."""
    typed = request.options.get("club", "")
    names = typed if isinstance(typed, tuple) else (typed,)
    return list(dict.fromkeys(club_called(str(name), request) for name in names if name))


def read_players(request: Request, option: str = "player") -> list[Player]:
    predictor, typed = request.predictor, request.options.get(option)
    if not isinstance(typed, str):
        players = [predictor.state.squads.career(code).player for code in request.numbers(option)]
        for player in players:
            if predictor.club_of(player.code) not in predictor.clubs:
                raise departed(player)
        return players
    entities = find_entities(typed, request)
    names = [each for each in entities if each.kind is EntityKind.PLAYER]
    clubs = [each.values[0] for each in entities if each.kind is EntityKind.CLUB]
    if not names:
        return [choose_player(typed, (), (), request)]
    return [choose_player(each.typed, each.values, clubs, request) for each in names]


def players_like(typed: str, request: Request) -> list[Player]:
    """Where a name is due. One who has left is no misspelling of one who has not."""
    index = index_of(request)
    found = players_called(typed, index.league, index) or player_index(index.former).named(typed)
    return found or [
        player
        for player in index.league_players.matches(typed)
        if not _is_other_first_name(fold(typed), player)
    ]


def _is_other_first_name(typed: str, player: Player) -> bool:
    """“Ronaldo” is not Ronald Araujo."""
    first = fold(player.full_name).split()[0]
    return first != fold(player.name) and typed.startswith(first) and " " not in typed


def choose_player(
    typed: str,
    named: Sequence[Player],
    clubs: Sequence[str],
    request: Request,
    *,
    is_outfield: bool = False,
) -> Player:
    """Of several: one at the clubs spoken of, else at the asker's, else at their next opponents."""
    index, own = index_of(request), request.chosen_club
    found = list(named) or players_like(typed, request)
    if not found:
        raise UnknownNameError(f"I don’t know a Premier League player called “{typed}”.")
    if found[0].code not in index.club_of:
        raise departed(found[0])

    def at(*these: object) -> Callable[[Player], bool]:
        return lambda player: index.club_of.get(player.code) in these

    for fits in (
        at(*clubs),
        at(*request.earlier_clubs),
        at(own),
        lambda player: not is_outfield or player.line is not Line.KEEPER,
        at(own and len(found) > 1 and next_opponent(own, request)),
    ):
        found = [player for player in found if fits(player)] or found
    return only_player(typed, found)


def read_competition(request: Request) -> Competition | None:
    typed = str(request.options.get("competition", ""))
    if not typed or typed in COMPETITIONS:
        return COMPETITIONS.get(typed)
    for entity in find_entities(typed, request):
        if entity.kind is EntityKind.COMPETITION:
            return COMPETITIONS[entity.value]
    names = {each: [each.name, *each.nicknames] for each in COMPETITIONS.values()}
    return NameIndex(names, "competition").find(typed)


def own_other_league(request: Request) -> Competition | None:
    """The asker's club's league, if that is not the Premier League and we keep its table."""
    league = request.predictor.league_of(own_club(request))
    return league if league and league.has_table and not league.has_squads else None


def read_day(request: Request, *, past: bool = False) -> date | None:
    """In London. With `past`, a bare weekday is the last one, not the next."""
    day = _read(request, "day", EntityKind.DAY, "a day, such as `tomorrow` or `5 December`")
    return day.values[-past] if day else None


def read_month(request: Request) -> date | None:
    """Its first day."""
    month = _read(request, "month", EntityKind.MONTH, "a month, such as `March`")
    return month.values[0] if month else None


def read_round(request: Request) -> int | str | None:
    """Its number, or "next"."""
    typed = str(request.options.get("round", ""))
    if typed.lower() == "next" or (typed.isdecimal() and len(typed) <= 2):
        return int(typed) if typed.isdecimal() else "next"
    found = _read(request, "round", EntityKind.ROUND, "a round, such as `27` or `next`")
    return found.values[0] if found else None


def _read(request: Request, option: str, kind: EntityKind, wanted: str) -> Entity | None:
    if not (typed := str(request.options.get(option, ""))):
        return None
    for entity in find_entities(typed, request):
        if entity.kind is kind and entity.values:
            return entity
    raise UsageError(f"“{typed}” is not {wanted}.")
