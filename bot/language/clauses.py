"""Gives each player, formation and strength in a message the part that the cues beside it name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.core.errors import UsageError
from bot.core.request import Request, TypedText
from bot.language.entities import (
    LONGEST_NAME,
    WORDS,
    Entity,
    EntityKind,
    find_entities,
    is_break,
    joined,
    run_from,
)
from bot.language.index import index_of
from bot.language.match_words import (
    ARTICLES,
    SIDES,
    Clause,
    ClauseKind,
    MatchWords,
    follows_joiner,
    is_owner,
    name_of,
    side_of,
    word_before,
)
from inference.football.formations import Spot

MAX_RULED_OUT = 4  # A longer list before “out” may be a line-up, with only its last name out.
LIST = 3  # So many names in a row are a line-up, whatever stands around them.
REACH = 3  # Words between a name and the cue that follows it.

NAMES = (*WORDS, EntityKind.PLAYER)
OPENERS = (
    *(EntityKind.WITH, EntityKind.WITHOUT, EntityKind.OUT, EntityKind.NOT),
    *(EntityKind.INSTEAD, EntityKind.LOSE, EntityKind.MEETS),
)
CLOSERS = (EntityKind.OUT, EntityKind.STARTS, EntityKind.INSTEAD)
FIRM_OPENERS = {"with", "without", "w o", "minus", "drop", "instead of", "in for"}
LINKS = ARTICLES | {"and", "or", "plus", "also", "c", "vc", "capt", "captain", "n"}
LABELS = {"def", "mid", "att", "fwd", "fw", "am", "defence", "attack", "xi"}
BEFORE_SPOT = ARTICLES | {"at", "as", "in", "on", "to", "into", "out", "back", "is"}
BEFORE_SPOT |= {"playing", "plays", "starts", "starting", "moved", "moves"}


def read_clauses(
    entities: Sequence[Entity], text: str, words: MatchWords, request: Request
) -> None:
    """Adds them to `words`, which has the sides."""
    turn = words.opponent.start if words.club and words.opponent.start > words.club.start else None
    _WhatIfReader(entities, TypedText(text), words, request, turn).read()


def listed_players(
    text: str, kind: ClauseKind, words: MatchWords, request: Request
) -> list[Clause]:
    """A list of names or a pasted line-up, as it would be read after `with` or `without`."""
    cue = EntityKind.WITH if kind is ClauseKind.WITH else EntityKind.WITHOUT
    entities = [Entity(cue, TypedText(), cue), *find_entities(text, request)]
    known = replace(words, clauses=[])
    _WhatIfReader(entities, TypedText(text), known, request, None).read()
    return known.clauses


@dataclass(slots=True)
class _WhatIfReader:
    entities: Sequence[Entity]
    text: TypedText
    words: MatchWords
    request: Request
    turn: int | None  # Where the text passes from the first club to the other.
    side: int | None = None  # As the last heading said.
    bench: int = 0
    used: int = -1  # The last cue that followed a list, and so does not open the next.
    last_kind: ClauseKind | None = None

    def read(self) -> None:
        entities, place = self._with_players_where_due(), 0
        self.entities = entities
        while place < len(entities):
            entity = entities[place]
            if entity.kind is EntityKind.PLAYER:
                place = self._take_list(place)
                continue
            self._take(place, entity)
            place += 1
        for place, entity in enumerate(entities):
            following = {each.kind for each in entities[place + 1 : place + 2 + REACH]}
            is_empty = entity.words == "without" and EntityKind.PLAYER not in following
            is_idiom = entities[place - 1].words in ("go", "goes", "going")
            if is_empty or (entity.words == "with" and not following and not is_idiom):
                raise UsageError("Name the players after `with` or `without`.")
        kinds = [each.kind for each in entities[-3:]]
        if kinds == [EntityKind.VERSUS, EntityKind.CLUB, EntityKind.OUT]:
            raise UsageError("Who is out? Name the players after `without`.")

    def _take(self, place: int, entity: Entity) -> None:
        words, previous = self.words, word_before(self.entities, place)
        if entity.kind in SIDES and not is_owner(self.entities, place, words):
            self.bench = 0
            is_first_mention = entity.typed.start in (words.club.start, words.opponent.start)
            if not is_first_mention or entity.kind is EntityKind.THEM or self.turn is None:
                is_opponent = follows_joiner(self.entities, place)
                self.side = None if is_opponent else side_of(entity, words, self.request)
        elif entity.kind is EntityKind.SUBS or (entity.words == "bench" and ":" in entity.after):
            self.bench = place + 1
        elif entity.kind is EntityKind.FORMATION:
            is_facing = previous and previous.kind is EntityKind.VERSUS
            kind = ClauseKind.FACING if is_facing else ClauseKind.IN
            words.clauses.append(Clause(kind, entity.typed, side=self._side_at(entity)))
        elif entity.kind is EntityKind.STRENGTH:
            words.strength, words.strength_side = entity.value, self._side_at(entity) or 0

    def _side_at(self, entity: Entity) -> int | None:
        """After “vs”, a clause is the other club's only if the first club has had its own."""
        if self.side is not None or self.turn is None:
            return self.side
        if entity.typed.start < self.turn:
            return 0
        return 1 if any(each.subject.start < self.turn for each in self.words.clauses) else None

    def _with_players_where_due(self) -> list[Entity]:
        """After `with` or `without`, before `out` and within a list, any word may be a player."""
        entities, place = list(self._without_staff()), 0
        while place < len(entities):
            run = run_from(entities, place, LONGEST_NAME)
            name = next((each for each in (run, run[:1]) if each and self._could_be(each)), None)
            if name and (is_firm := self._is_due(entities, place, name)) is not None:
                player = joined(name, self.text, EntityKind.PLAYER, is_guess=not is_firm)
                entities[place : place + len(name)] = [player]
            place += 1
        return entities

    def _without_staff(self) -> Iterator[Entity]:
        is_staff = False
        for entity in self.entities:
            is_staff = is_staff and not re.search(r"[\n;|]", entity.before)
            is_staff = is_staff and entity.kind not in (*SIDES, EntityKind.SUBS)
            is_staff = is_staff or (entity.kind is EntityKind.STAFF and ":" in entity.after)
            if not is_staff:
                yield entity

    def _could_be(self, run: Sequence[Entity]) -> bool:
        if run[0].is_initial:
            return False
        if len(run) == 1 and index_of(self.request).players_named(run[0].words):
            return True
        return all(each.kind is EntityKind.UNKNOWN for each in run) and ":" not in run[-1].after

    def _is_due(self, entities: Sequence[Entity], start: int, run: Sequence[Entity]) -> bool | None:
        """True where only a name can stand, false where one may, and None elsewhere."""
        end = start + len(run)
        last = next((each for each in reversed(entities[:start]) if not _is_link(each)), None)
        later = (each for each in entities[end:] if not _is_link(each) and each.words != "is")
        following = next(later, None)
        is_item = start == 0 or is_break(run[0].before) or entities[start - 1].kind not in NAMES
        is_whole = end == len(entities) or is_break(run[-1].after)
        is_whole = is_whole or entities[end].kind not in NAMES or entities[end].words in LINKS
        is_item = is_item or entities[start - 1].words in LINKS
        is_unknown = run[0].kind is EntityKind.UNKNOWN
        if last and last.kind in OPENERS and "\n" not in run[0].before:
            return last.words in FIRM_OPENERS and is_whole and is_unknown
        if last and last.is_possessive and last.kind is EntityKind.CLUB:
            return False
        if following and following.kind in CLOSERS and not is_break(run[-1].after):
            return following.kind is EntityKind.OUT and is_item and is_unknown
        is_after = bool(last and last.kind is EntityKind.PLAYER)
        is_before = bool(following and following.kind is EntityKind.PLAYER)
        if is_after and is_before:
            is_beside_long = any(" " in each.words for each in (last, following) if each)
            return is_unknown and ((is_item and is_whole) or not is_beside_long)
        if is_after:
            is_listed = re.search(r"[,;&]", run[0].before) or entities[start - 1].words == "and"
            return bool(is_unknown and is_listed and is_whole)
        return False if is_before and is_item else None

    def _take_list(self, start: int) -> int:
        """Returns the place after its last name."""
        entities = self.entities
        opener = self._opener(start)
        places = self._list_from(start, opener)
        names, end = [entities[place] for place in places], places[-1] + 1
        kind, closer = self._closer(end)
        if kind is ClauseKind.WITHOUT and len(names) > 1:
            is_with = bool(opener and opener.kind is EntityKind.WITH)
            gaps = "".join(each.before for each in entities[start + 1 : end])
            if len(names) > MAX_RULED_OUT or re.search("[,;\n]" if is_with else "[;\n]", gaps):
                raise UsageError("Put those who start after `with`, and the rest after `without`.")
        if opener and (opener.words != "for" or self.last_kind is ClauseKind.WITH):
            is_out = opener.kind not in (EntityKind.WITH, EntityKind.MEETS)
            if is_out or kind is None:
                kind = ClauseKind.WITHOUT if is_out else ClauseKind.WITH
            self.bench = 0
        elif self.bench:
            kind = ClauseKind.BENCH
        elif kind is None and (len(names) >= LIST or self._stands_alone(start, end)):
            kind = ClauseKind.WITH
        self.used, self.last_kind = closer, kind
        if kind:
            self.words.clauses += (self._clause(kind, place) for place in places)
        return end

    def _opener(self, start: int) -> Entity | None:
        for place in range(start - 1, self.used, -1):
            entity = self.entities[place]
            if entity.kind in OPENERS:
                is_label = entity.words == "bench" and ":" in entity.after
                is_apart = entity.kind is not EntityKind.WITH and re.search(r"[,.?!]", entity.after)
                return None if is_label or is_apart else entity
            is_whose = entity.kind in SIDES and (entity.is_possessive or entity.words == "our")
            if not (is_whose or _is_link(entity)):
                break
        return self._opener_before_adjectives(start)

    def _opener_before_adjectives(self, start: int) -> Entity | None:
        """As in “without poor old Saka”."""
        adjectives = run_from(self.entities, start - 1, REACH - 1, -1)
        place = start - len(adjectives) - 1
        if place < 0 or any(is_break(each.after) for each in self.entities[place:start]):
            return None
        return self.entities[place] if self.entities[place].words in ("with", "without") else None

    def _list_from(self, start: int, opener: Entity | None) -> list[int]:
        """The names after “Out:” end with their line, if they begin on it."""
        is_one_line = opener and opener.kind is EntityKind.OUT and "\n" not in opener.after
        places: list[int] = []
        for place, entity in enumerate(self.entities[start:], start):
            if places and is_one_line and "\n" in entity.before:
                break
            if entity.kind is EntityKind.PLAYER:
                places.append(place)
            elif not (_is_link(entity) or is_owner(self.entities, place, self.words)):
                break
        return places

    def _closer(self, end: int) -> tuple[ClauseKind | None, int]:
        """What the words after a list say of it, and the place of the last that does."""
        is_denied = False
        for place, entity in enumerate(self.entities[end : end + REACH + 1], end):
            following = self.entities[place + 1 : place + 2]
            opens_list = following and following[0].kind is EntityKind.PLAYER
            if is_break(entity.before.replace("(", "")) or ":" in entity.after:
                break
            if self._spot_after(end - 1) or (entity.kind is EntityKind.INSTEAD and opens_list):
                return ClauseKind.WITH, end - 1
            if entity.kind is EntityKind.NOT and not opens_list:
                is_denied = True
            elif entity.kind in (*CLOSERS, EntityKind.WITH, EntityKind.MEETS):
                is_formation = any(
                    each.kind is EntityKind.FORMATION
                    for each in self.entities[place + 1 : place + 3]
                )
                if entity.words in ("with", "for") or (entity.words == "in" and is_formation):
                    break
                is_out = (entity.kind is EntityKind.OUT) != is_denied
                is_opener_too = opens_list and entity.kind is EntityKind.INSTEAD
                kind = ClauseKind.WITHOUT if is_out else ClauseKind.WITH
                return kind, place - bool(is_opener_too)
            elif entity.kind not in WORDS:
                break
        return (ClauseKind.WITHOUT, end) if is_denied else (None, end - 1)

    def _stands_alone(self, start: int, end: int) -> bool:
        """Whether the names are not part of some remark."""
        before, after = self.entities[start - 1 : start], self.entities[end : end + 1]
        return all(
            each.kind not in WORDS or is_break(each.after) or _is_link(each) for each in before
        ) and all(each.kind not in WORDS or is_break(each.before) for each in after)

    def _spot_after(self, place: int) -> Spot | None:
        for entity in self.entities[place + 1 : place + 2 + REACH]:
            if is_break(entity.before) or ":" in entity.after:
                break
            if entity.kind is EntityKind.SPOT:
                spot: Spot = entity.value
                return spot
            if entity.words not in BEFORE_SPOT:
                break
        return None

    def _clause(self, kind: ClauseKind, place: int) -> Clause:
        entity, previous = self.entities[place], self.entities[place - 1]
        is_owned = place > 0 and previous.kind is EntityKind.CLUB and previous.is_possessive
        return Clause(
            kind,
            entity.typed,
            entity.values,
            self._side_at(entity),
            name_of(previous, self.request) if is_owned else None,
            self._spot_after(place) if kind is ClauseKind.WITH else None,
            is_firm=not entity.is_guess and not self._is_name_ending(place),
            bench=self.bench,
        )

    def _is_name_ending(self, place: int) -> bool:
        """As the last word of “Gabriel Martinelli Silva” may be, though another has that name."""
        entity, previous = self.entities[place], self.entities[place - 1]
        is_after_name = place > 0 and previous.kind is EntityKind.PLAYER
        return is_after_name and entity.before == " " and " " in previous.words


def _is_link(entity: Entity) -> bool:
    """Whether it may stand between two names of one list: “and”, a shirt number or a label."""
    if entity.kind is EntityKind.SPOT:
        return is_break(entity.before) or is_break(entity.after) or entity.typed.isupper()
    is_word = entity.kind in WORDS
    is_label = entity.words in LABELS or (entity.kind is EntityKind.UNKNOWN and ":" in entity.after)
    return is_word and (
        entity.words in LINKS or entity.words.isdecimal() or is_label or entity.is_initial
    )
