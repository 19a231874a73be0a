"""Reads picks as fans type them: one, or a pasted list, with either club first."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.core.errors import RefusalError, UsageError
from bot.core.request import Request
from bot.core.scorelines import versus
from bot.features.picks.calendar import Calendar
from bot.features.picks.league import asked_at
from bot.language.entities import SOFT_JOINERS, Entity, EntityKind, find_entities, own_club
from bot.language.match_words import IS_HOME_WIN
from inference.errors import AmbiguousNameError, TouchlineError, UnknownNameError
from inference.football.records import Fixture
from inference.football.ties import Score

FAULTS = (RefusalError, UnknownNameError, AmbiguousNameError)  # Those of one line, not of ours.
MOST_GOALS = 19
MOST_LINES = 60
PLAIN_SCORE = re.compile(r"([0-9])-([0-9])")  # Nearly every form, which so needs no reading.
LOOSE_SCORE = re.compile(r"(?<![\d:])(\d)(?: ?(?:x|×|vs?|_|/) ?|[.,])(\d)(?![\d/])", re.IGNORECASE)
NEXT_PICK = re.compile(r"[,;|]|\s/\s")
SIDES = (EntityKind.CLUB, EntityKind.US)
AGAINST = (EntityKind.VERSUS, *SOFT_JOINERS)
STRANGERS = (EntityKind.UNKNOWN, EntityKind.PLAYER, EntityKind.NATION)
VERDICTS = (EntityKind.WIN, EntityKind.LOSE)
FAVOURING = ("to", "for")


@dataclass(frozen=True, slots=True)
class TypedPick:
    fixture: Fixture
    score: Score | None  # Home side first; None if only the match was named.
    is_doubtful: bool = False  # Nothing but custom says which way round the score is.


def read_picks(
    text: str, request: Request, calendar: Calendar
) -> Iterator[TypedPick | TouchlineError]:
    """A line that cannot be read costs only itself; one with no club or score is passed over."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_LINES:
        raise UsageError(f"That is too long: I read up to {MOST_LINES} lines of picks.")
    parts = [part for line in lines for part in _parts(_entities(line, request))]
    parts = [part for part in parts if _of_kind(part, *SIDES, EntityKind.DERBY, EntityKind.SCORE)]
    if not parts:
        raise UsageError(f"I see no club or score in “{text}”.")
    for part in parts:
        try:
            fixture = _fixture(part, request, calendar, is_alone=len(parts) == 1)
            yield _pick(part, fixture, own_club(request))
        except FAULTS as error:
            yield error


def read_score(text: str, fixture: Fixture, request: Request) -> TypedPick:
    """For a match that is already known. The home side is first, unless the words say not."""
    if plain := PLAIN_SCORE.fullmatch(text):
        return TypedPick(fixture, (int(plain[1]), int(plain[2])))
    entities = _entities(text, request)
    playing = {fixture.home, fixture.away}
    is_elsewhere = any(playing.isdisjoint(each.values) for each in _of_kind(entities, SIDES[0]))
    if is_elsewhere or not _of_kind(entities, EntityKind.SCORE):
        raise RefusalError(f"“{text}” is not a score for {versus(fixture)}. Write it like 2-1.")
    own = own_club(request)
    is_ours = own in playing and _of_kind(entities, EntityKind.US, EntityKind.THEM, *VERDICTS)
    return replace(_pick(entities, fixture, own if is_ours else fixture.home), is_doubtful=False)


def _entities(line: str, request: Request) -> list[Entity]:
    tidy = " ".join(unicodedata.normalize("NFKC", line).split())
    entities = find_entities(tidy, request)
    if _of_kind(entities, EntityKind.SCORE):
        return entities
    return find_entities(LOOSE_SCORE.sub(r"\1-\2", tidy), request)


def _of_kind(entities: Sequence[Entity], *kinds: EntityKind) -> list[Entity]:
    return [each for each in entities if each.kind in kinds]


def _quoted(entities: Sequence[Entity]) -> str:
    words = (each.before * bool(place) + each.typed for place, each in enumerate(entities))
    return f"“{''.join(words)}”"


def _parts(entities: Sequence[Entity]) -> list[Sequence[Entity]]:
    """A line with several scores is cut at its commas, or else after every second club."""
    scores = len(_of_kind(entities, EntityKind.SCORE))
    if scores < 2:
        return [entities]
    cuts = [
        place
        for place, each in enumerate(entities)
        if place and (NEXT_PICK.search(each.before) or each.words == "and")
    ]
    named = [
        place for place, each in enumerate(entities) if each.kind in (*SIDES, EntityKind.SCORE)
    ]
    if len(cuts) != scores - 1 and len(named) == 3 * scores:
        cuts = named[3::3]
    return [entities[start:end] for start, end in pairwise([0, *cuts, len(entities)])]


def _fixture(
    entities: Sequence[Entity], request: Request, calendar: Calendar, *, is_alone: bool
) -> Fixture:
    own = own_club(request)
    named = [_clubs(each, own) for each in _of_kind(entities, *SIDES)]
    for derby in _of_kind(entities, EntityKind.DERBY):
        named += [(club,) for pair in derby.values[:1] for club in pair]
    sides = list(dict.fromkeys(named))
    if len(sides) < 2:
        _refuse_strangers(entities)
    if len(sides) > 2 or (not sides and not is_alone):
        raise RefusalError(f"I cannot tell which match {_quoted(entities)} is for.")
    if not sides or (len(sides) == 1 and own not in sides[0] and _implies_us(entities)):
        sides.insert(0, (own,))
    if len(sides) == 1 and len(sides[0]) > 1:
        sides = [(_of_kind(entities, EntityKind.CLUB)[0].value,)]  # It asks which.
    fixture = calendar.match_meant(asked_at(request), *sides)
    if fixture is None:
        which = f"between {sides[0][0]} and {sides[1][0]}" if sides[1:] else f"for {sides[0][0]}"
        raise RefusalError(f"I know of no coming match {which}.")
    return fixture


def _clubs(entity: Entity, own: str) -> tuple[str, ...]:
    return (own,) if entity.kind is EntityKind.US else entity.values


def _refuse_strangers(entities: Sequence[Entity]) -> None:
    """Passed over, the “Barnt” of “Barnt 2-1 Arsenal” would leave a win for Arsenal."""
    solid = [each for each in entities if each.kind is not EntityKind.WORD]
    for pair in pairwise(solid):
        for name, beside in (pair, pair[::-1]):
            if name.kind in STRANGERS and beside.kind in (EntityKind.SCORE, *AGAINST, *VERDICTS):
                raise RefusalError(f"I don’t know a club called “{name.typed}”.")


def _implies_us(entities: Sequence[Entity]) -> bool:
    """As in “2-1 vs Leeds”, or “beat Leeds 2-1”."""
    return _of_kind(entities, *SIDES, *AGAINST, *VERDICTS)[0].kind not in SIDES


def _pick(entities: Sequence[Entity], fixture: Fixture, own: str) -> TypedPick:
    scores = _of_kind(entities, EntityKind.SCORE)
    if not scores:
        if any(each.words.isdecimal() for each in entities[1:]):
            raise RefusalError(f"I see no score in {_quoted(entities)}. Write it like 2-1.")
        return TypedPick(fixture, None)
    if len(scores) > 1:
        raise RefusalError(f"{_quoted(entities)} has more than one score.")
    score: Score = scores[0].value
    if max(score) > MOST_GOALS:
        raise RefusalError(f"I take up to {MOST_GOALS} goals a side, not “{scores[0].typed}”.")
    others = (fixture.home if own == fixture.away else fixture.away,)
    entities = [
        replace(each, kind=EntityKind.CLUB, values=others) if each.kind is EntityKind.THEM else each
        for each in entities
    ]
    named = _of_kind(entities, *SIDES)
    if (winner := _winner(entities, fixture, own)) is not None:
        high, low = max(score), min(score)
        return TypedPick(fixture, (high, low) if winner else (low, high))
    if named and not _implies_us(entities):
        is_home_first = _is_home(named[0], fixture, own)
    else:
        is_home_first = own != fixture.away or bool(_of_kind(entities, EntityKind.DERBY))
    is_doubtful = len(named) < 2 and not is_home_first and score[0] != score[1]
    return TypedPick(fixture, score if is_home_first else score[::-1], is_doubtful)


def _is_home(side: Entity, fixture: Fixture, own: str) -> bool:
    return fixture.home in _clubs(side, own)


def _word_before(entity: Entity, entities: Sequence[Entity]) -> str:
    return next((one.words for one, other in pairwise(entities) if other is entity), "")


def _winner(entities: Sequence[Entity], fixture: Fixture, own: str) -> bool | None:
    """Whether the words have the home side winning, or None if they name no winner."""
    solid = _of_kind(entities, *SIDES, *AGAINST, *VERDICTS, EntityKind.SCORE)
    named = _of_kind(entities, *SIDES)
    if said := [each.words for each in entities if each.words in IS_HOME_WIN]:
        return IS_HOME_WIN[said[0]]
    for place, cue in enumerate(solid):
        if cue.kind in VERDICTS:
            before = solid[place - 1] if place else cue
            if before.kind in SIDES or (named and not _implies_us(entities)):
                is_home = _is_home(before if before.kind in SIDES else named[0], fixture, own)
            else:
                is_home = own != fixture.away
            return is_home == (cue.kind is EntityKind.WIN)
    for score, side in pairwise(solid):
        if score.kind is EntityKind.SCORE and side.kind in SIDES:
            is_home = _is_home(side, fixture, own)
            is_again = sum(_is_home(each, fixture, own) == is_home for each in named) > 1
            if len(named) == 1 or is_again or _word_before(side, entities) in FAVOURING:
                return is_home
    return None
