"""Works out what each entity is to a match: its sides, its ground and a score."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.core.errors import RefusalError, UsageError
from bot.core.request import Request, TypedText
from bot.language.dates import SOON
from bot.language.entities import (
    RESULTS,
    SOFT_JOINERS,
    WORDS,
    Entity,
    EntityKind,
    is_break,
    joined,
    next_opponent,
    own_club,
    run_from,
)
from inference.football.competitions import COMPETITIONS
from inference.football.formations import Spot
from inference.football.names import fold
from inference.football.records import Fixture, Player
from inference.forecast import Strength, Venue
from inference.predictor import STAYS_NEXT_FOR

LONGEST_QUOTE = 30  # Words of a name that we do not know.

SIDES = (EntityKind.CLUB, EntityKind.NATION, EntityKind.US, EntityKind.THEM)
VENUES = {
    EntityKind.HOME: Venue.HOME,
    EntityKind.HOSTING: Venue.HOME,
    EntityKind.AWAY: Venue.AWAY,
    EntityKind.NEUTRAL: Venue.NEUTRAL,
}
OTHER_TIMES = {"after", "before", "playing"}  # What follows is not the match that is asked about.
OPPOSING = {"stop", "contain", "counter", "exploit", "nullify", "frustrate", "outplay", "hurt"}
ARTICLES = {"a", "an", "the", "both", "either"}
IS_HOME_WIN = {"home win": True, "away win": False}


class ClauseKind(Enum):
    WITH = auto()
    WITHOUT = auto()
    BENCH = auto()
    IN = auto()
    FACING = auto()  # The opponent's formation.


@dataclass(frozen=True, slots=True)
class Clause:
    kind: ClauseKind
    subject: TypedText  # A player or a formation.
    players: tuple[Player, ...] = ()  # Those who have just that name.
    side: int | None = None  # Whose it seems to be: 0 for the first club's, 1 for the other's.
    owner: TypedText | None = None  # The club that he was said to play for.
    spot: Spot | None = None
    is_firm: bool = True  # Whether it can only be a name, so that not knowing it is an error.
    bench: int = 0  # Which list of substitutes it is in.


@dataclass(slots=True)
class MatchWords:
    """Each side is its canonical name where that is beyond doubt, else as it was typed."""

    club: TypedText = field(default_factory=TypedText)
    opponent: TypedText = field(default_factory=TypedText)
    has_versus: bool = False
    venue: Venue | None = None
    score: tuple[int, int] | None = None
    clauses: list[Clause] = field(default_factory=list)
    strength: Strength | None = None
    strength_side: int = 0


def name_of(entity: Entity, request: Request) -> TypedText:
    """Of a club or a nation."""
    if entity.kind is EntityKind.US:
        return TypedText(own_club(request), entity.typed.start)
    is_sure = entity.kind is EntityKind.CLUB and len(entity.values) == 1 and not entity.is_guess
    return TypedText(entity.values[0], entity.typed.start) if is_sure else entity.typed


def them(request: Request) -> str | None:
    """The other side of the match that is being talked about, or of the asker's next."""
    own = own_club(request)
    others = (club for club in request.earlier_clubs if club != own)
    return next(others, None) or next_opponent(own, request)


def with_unknown_sides(entities: Sequence[Entity], text: str, *, is_due: bool) -> list[Entity]:
    """Words that we do not know are a club's name beside “vs”, or where nothing else is named."""
    found, whole = list(entities), TypedText(text)
    sides = [each for each in found if each.kind in (*SIDES, EntityKind.DERBY)]
    joiners = [each for each in entities if each.kind is EntityKind.VERSUS]
    for entity in joiners[:1] if len(sides) < 2 else ():
        place = found.index(entity)
        for step in (1, -1):
            run = run_from(found, place + step, LONGEST_QUOTE, step)
            is_taken = any(step * (each.typed.start - entity.typed.start) > 0 for each in sides)
            is_named = run and (run[0] is found[0] or run[-1].typed.istitle())
            if not is_taken and (step > 0 or is_named):
                found = _as_club(found, run, whole)
    kinds = {each.kind for each in found}
    if is_due and found and kinds <= {*WORDS, *VENUES}:
        found = _as_club(found, run_from(found, 0, LONGEST_QUOTE), whole)
    match found:
        case [*_, Entity(kind=EntityKind.CLUB) as club, Entity(kind=EntityKind.UNKNOWN) as last]:
            is_one_name = last.before == " " and last.typed.istitle() and club.typed.istitle()
            if is_one_name and is_unheard_of(last):  # As in “Leeds Rhinos”.
                found[-2:] = [joined(found[-2:], whole, EntityKind.CLUB, values=())]
    return found


def is_unheard_of(entity: Entity) -> bool:
    """Whether it is not even a slip in an everyday word."""
    return entity.kind is EntityKind.UNKNOWN and entity.words == fold(entity.typed)


def _as_club(entities: list[Entity], run: Sequence[Entity], text: TypedText) -> list[Entity]:
    unknown = [place for place, each in enumerate(run) if is_unheard_of(each)]
    if not unknown:
        return entities
    run = run[unknown[0] : unknown[-1] + 1]
    start = entities.index(run[0])
    club = joined(run, text, EntityKind.CLUB)
    return [*entities[:start], club, *entities[start + len(run) :]]


def read_sides(entities: Sequence[Entity], request: Request) -> MatchWords:
    """The first club named is the one whose side we take, unless it follows a word such as “vs”."""
    words = MatchWords()
    for place, entity in enumerate(entities):
        if entity.kind is EntityKind.DERBY and not (words.club and words.opponent):
            if not entity.values:
                raise UsageError("Which derby? Name the two clubs.")
            first = _first_club(words, request)
            pair = sorted(entity.values[0], key=lambda club: club != first)
            words.club, words.opponent = (TypedText(club, entity.typed.start) for club in pair)
        elif entity.kind in SIDES[:-1] and not is_owner(entities, place, words):
            name = name_of(entity, request)
            if name in (words.club, words.opponent) and not follows_versus(entities, place):
                continue
            if not words.opponent and (words.club or follows_joiner(entities, place)):
                words.opponent = name
            elif not words.club:
                words.club = name
    before = (each.kind for each in entities if each.typed.start < words.opponent.start)
    if not words.club and EntityKind.THEM in before:
        words.club = TypedText(them(request) or "")
    is_hanging = bool(entities) and entities[-1].kind is EntityKind.VERSUS
    words.has_versus = bool(words.opponent) or is_hanging
    return words


def is_owner(entities: Sequence[Entity], place: int, words: MatchWords) -> bool:
    following = entities[place + 1 : place + 2]
    is_before_player = bool(following) and following[0].kind is EntityKind.PLAYER
    return entities[place].is_possessive and is_before_player and bool(words.club or words.opponent)


def word_before(entities: Sequence[Entity], place: int) -> Entity | None:
    """Passing over “a” and “the”."""
    earlier = (each for each in reversed(entities[:place]) if each.words not in ARTICLES)
    return next(earlier, None)


def follows_versus(entities: Sequence[Entity], place: int) -> bool:
    previous = word_before(entities, place)
    return bool(previous and previous.kind is EntityKind.VERSUS)


def follows_joiner(entities: Sequence[Entity], place: int) -> bool:
    previous = word_before(entities, place)
    if previous is None or is_break(previous.after):
        return False
    if previous.words in ("to", "with", "over"):  # As in “lose 2-1 to Hull”.
        return any(each.kind in RESULTS for each in entities[:place])
    if previous.words in OPPOSING:
        return True
    is_result = previous.kind in RESULTS and not previous.words.startswith("w")
    return is_result or previous.kind in (EntityKind.VERSUS, *SOFT_JOINERS)


def read_venue(entities: Sequence[Entity], words: MatchWords, request: Request) -> None:
    venues = {VENUES[each.kind] for each in entities if each.kind in VENUES}
    for place, entity in enumerate(entities):
        previous = word_before(entities, place)
        if entity.kind is EntityKind.GROUND:
            sides = (_first_club(words, request), words.opponent)
            host = next((club for club in sides if club in entity.values), entity.values[0])
        elif entity.kind in SIDES[:2] and previous and previous.kind is EntityKind.VISITING:
            host = name_of(entity, request)
        else:
            continue
        if host == _first_club(words, request):
            venues.add(Venue.HOME)
        elif host and words.opponent in ("", host):
            words.opponent, words.has_versus = words.opponent or TypedText(host), True
            venues.add(Venue.AWAY)
        else:
            venues.add(Venue.NEUTRAL)
    if Venue.NEUTRAL in venues:
        venues = {Venue.NEUTRAL}
    if len(venues) > 1:
        raise UsageError("That says both home and away. Which is it?")
    words.venue = next(iter(venues), None)
    _read_cup(entities, words, request)


def _read_cup(entities: Sequence[Entity], words: MatchWords, request: Request) -> None:
    """A named cup picks out a Premier League club's next tie in it."""
    cups = [
        COMPETITIONS[each.value]
        for place, each in enumerate(entities)
        if each.kind is EntityKind.COMPETITION and not COMPETITIONS[each.value].tier
        if not ((previous := word_before(entities, place)) and previous.words in OTHER_TIMES)
    ]
    predictor, club = request.predictor, _first_club(words, request)
    if not cups or words.venue or club not in predictor.clubs:
        return
    for tie in predictor.upcoming(request.now - STAYS_NEXT_FOR, club):
        if tie.competition == cups[0].key and words.opponent in ("", *tie.clubs):
            other = tie.opponent_of(club)
            words.opponent, words.has_versus = words.opponent or TypedText(other, -1), True
            words.venue = Venue.HOME if tie.home == club else Venue.AWAY
            words.venue = Venue.NEUTRAL if tie.is_neutral else words.venue
            return
    if not words.opponent:
        raise RefusalError(f"I know of no {cups[0].name} opponents for {club} yet, so name some.")


def result_in(entities: Sequence[Entity], words: MatchWords, request: Request) -> EntityKind | None:
    """The last win, draw or loss that is spoken of, from the first club's side."""
    for place, entity in reversed(list(enumerate(entities))):
        if entity.kind in RESULTS:
            sides = [each for each in entities[:place] if each.kind in SIDES]
            is_theirs = bool(sides) and side_of(sides[-1], words, request) == 1
            is_after_pair = len(sides) == 2 and entities[place - 1] is not sides[-1]
            is_after_pair = is_after_pair and entities[place - 1].words not in ("to", "will")
            if is_theirs and not is_after_pair and entity.kind is not EntityKind.DRAW:
                return EntityKind.LOSE if entity.kind is EntityKind.WIN else EntityKind.WIN
            return entity.kind
    return None


def side_of(entity: Entity, words: MatchWords, request: Request) -> int | None:
    first, own = _first_club(words, request), own_club(request)
    if entity.kind is EntityKind.THEM:
        return int(first == own)
    name = name_of(entity, request)
    if name == first or first in entity.values:
        return 0
    return 1 if name == words.opponent or words.opponent in ("", *entity.values) else None


def read_score(entities: Sequence[Entity], words: MatchWords, request: Request) -> None:
    place = next((at for at, each in enumerate(entities) if each.kind is EntityKind.SCORE), None)
    if place is None:
        return
    words.score = entities[place].value
    low, high = sorted(entities[place].value)
    following = [each for each in entities[place + 1 :] if each.words not in ("to", "the")][:1]
    named = [each for each in following if each.kind in SIDES and not is_break(each.before)]
    previous = word_before(entities, place)
    result = result_in(entities, words, request)
    if said := [each.words for each in entities if each.words in IS_HOME_WIN]:
        fixture = _coming_match(words, request)
        is_away = words.venue is Venue.AWAY or (
            not words.venue and fixture is not None and fixture.away == _first_club(words, request)
        )
        words.score = (low, high) if IS_HOME_WIN[said[0]] == is_away else (high, low)
    elif result and not re.search(r"\bwho\b", " ".join(each.words for each in entities[:place])):
        if (low == high) != (result is EntityKind.DRAW):
            raise UsageError(
                f"{high}-{low} is {'a' if low == high else 'no'} draw. Which do you mean?"
            )
        words.score = (low, high) if result is EntityKind.LOSE else (high, low)
    elif named and previous and previous.typed.start == words.club.start and previous.kind in SIDES:
        fixture = _coming_match(words, request)
        is_visiting_soon = bool(
            fixture
            and fixture.kickoff
            and fixture.away == words.club
            and fixture.kickoff - request.now < SOON
        )
        if named[0] is entities[place + 1] and not is_visiting_soon:
            words.venue = words.venue or Venue.HOME  # Results are written home side first.
    elif named:  # As in “3-1 Arsenal”.
        words.score = (low, high) if side_of(named[0], words, request) else (high, low)


def _first_club(words: MatchWords, request: Request) -> str:
    return words.club or own_club(request)


def _coming_match(words: MatchWords, request: Request) -> Fixture | None:
    club, opponent = _first_club(words, request), words.opponent or None
    return request.predictor.next_fixture(request.now, club, opponent)
