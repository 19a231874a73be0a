"""Chooses what a message asks for, from the words that are left once its entities are masked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.core.request import Request, TypedText
from bot.language import dates
from bot.language.entities import TIMES, WORDS, Entity, EntityKind, joined, run_from
from bot.language.index import index_of
from bot.language.match_words import SIDES, is_unheard_of
from bot.language.options import players_like
from inference.intents.model import Intent, IntentGuess, IntentModel

MOST_TRIALS = 3  # Of words that may be names.
LONGEST_TRIAL = 3  # Words.
KNOWN_GAIN = -0.15  # What reading a word as a name must add to the margin, if it is like one.
UNKNOWN_GAIN = 0.2  # And if it is not.
MOST_PARTS = 6  # Of a long message, the last so many are tried alone.
PART_MARGIN = 0.1  # Higher than a whole message needs, as a remark's parts have several tries.

PAUSE = re.compile(r"[,;?!\n]|\.\s|\s[-–—]\s")
CHATTER = {Intent.OTHER, Intent.GREETING, Intent.THANKS, Intent.NAMES}
MASKS = {
    kind: f"{{{kind}}}"
    for kind in (
        *(EntityKind.CLUB, EntityKind.US, EntityKind.PLAYER, EntityKind.NATION),
        *(EntityKind.COMPETITION, EntityKind.GROUND, EntityKind.DERBY, EntityKind.FORMATION),
        *(EntityKind.SPOT, EntityKind.STRENGTH, EntityKind.SCORE, EntityKind.TOTAL),
        *(EntityKind.MONTH, EntityKind.ROUND),
    )
} | {EntityKind.THEM: "{club}"}
BEFORE_NAME = {"about", "for", "of", "is", "at", "on", "against", "play", "beat", "and", "or"}
BEFORE_SUBJECT = {"is", "will", "does", "did", "has", "can"}
ABOUT_PLAYERS = {Intent.INJURIES, Intent.PLAYER, Intent.SCORER, Intent.FIRST_SCORER, Intent.LINEUP}
NOT_ABOUT_NAMES = {Intent.NEWS, Intent.FANTASY, Intent.GREETING, Intent.THANKS}
ABOUT_CLUBS = {
    *(Intent.FORECAST, Intent.LINEUP, Intent.LAST_LINEUP, Intent.INJURIES, Intent.MEETINGS),
    *(Intent.FIXTURES, Intent.NEXT_FIXTURE, Intent.SCORES, Intent.TABLE, Intent.TITLE),
    *(Intent.TOP_FOUR, Intent.RELEGATION, Intent.SCOUT, Intent.FORM, Intent.TACTICS, Intent.CLUB),
    *(Intent.TOP_SCORERS, Intent.CLEAN_SHEET),
}


@dataclass(frozen=True, slots=True)
class IntentReader:
    model: IntentModel
    request: Request

    def guess(self, entities: Sequence[Entity]) -> IntentGuess:
        return self.model.guess(self._masked(entities))

    def read(self, entities: Sequence[Entity]) -> tuple[IntentGuess, Sequence[Entity]]:
        """Of a message that is unclear as a whole, the one part that clearly asks something."""
        whole = self.guess(entities)
        starts = [at for at, each in enumerate(entities) if at and PAUSE.search(each.before)]
        if not starts or (whole.is_sure and whole.intent not in CHATTER):
            return whole, entities
        parts = [entities[start:end] for start, end in pairwise([0, *starts, len(entities)])]
        guesses = [(self.guess(part), part) for part in parts[-MOST_PARTS:] if len(part) > 1]
        asking = [
            (guess, part)
            for guess, part in guesses
            if guess.is_sure and guess.margin > PART_MARGIN and guess.intent not in CHATTER
        ]
        if len({guess.intent for guess, _ in asking}) != 1:
            return whole, entities
        guess, part = asking[-1]
        is_whole = any(each.kind in (*SIDES, EntityKind.PLAYER) for each in part)
        return guess, [
            each for each in entities if not (is_whole and each.kind in TIMES) or each in part
        ]

    def with_names_where_due(self, entities: list[Entity]) -> list[Entity]:
        """A word is taken for a name if a name is expected there, and makes better sense."""
        index, text = index_of(self.request), TypedText(self.request.text)
        place = trials = 0
        while place < len(entities) and trials < MOST_TRIALS:
            run = run_from(entities, place, LONGEST_TRIAL)
            unknown = [each.kind is EntityKind.UNKNOWN for each in run]
            run = run[: [*unknown, False].index(False)] or run[:1]
            if any(unknown[:1]) or (run and index.players_named(run[0].words)):
                trials += 1
                entities = self._tried(entities, place, run, text)
                if run[1:] and entities[place] is run[0]:
                    entities = self._tried(entities, place, run[:1], text)
            place += 1
        return entities

    def _tried(
        self, entities: list[Entity], place: int, run: Sequence[Entity], text: TypedText
    ) -> list[Entity]:
        readings, plain = [], self.guess(entities)
        is_strange = all(map(is_unheard_of, run))
        previous = entities[place - 1].words if place else ""
        is_inside = place + len(run) < len(entities) or previous in BEFORE_NAME
        for kind, intents in ((EntityKind.PLAYER, ABOUT_PLAYERS), (EntityKind.CLUB, ABOUT_CLUBS)):
            name = joined(run, text, kind)
            tried = [*entities[:place], name, *entities[place + len(run) :]]
            words, guess = self._masked(tried), self.guess(tried)
            is_expected = self.model.expects(words, len(self._masked(tried[:place])))
            if not (is_expected and guess.is_sure):
                continue
            gain = guess.margin - plain.margins[guess.intent]
            players = (
                self._players(name, guess.intent, is_strange) if kind is EntityKind.PLAYER else ()
            )
            if players and gain > KNOWN_GAIN:
                return [*tried[:place], replace(name, values=players), *tried[place + 1 :]]
            is_first = not any(each.kind is kind for each in entities)
            is_name = (
                run[0].kind is EntityKind.UNKNOWN
                and is_inside
                and is_first
                and guess.intent in intents
            )
            is_name = is_name and not (plain.is_sure and plain.intent in NOT_ABOUT_NAMES)
            is_name = is_name and (previous != "the" or name.typed.istitle())
            is_subject = kind is EntityKind.PLAYER and previous in BEFORE_SUBJECT
            if is_name and gain > (0 if is_subject else UNKNOWN_GAIN):
                readings.append((guess.margin, tried))
        return max(readings, key=lambda each: each[0])[1] if readings else entities

    def _players(self, name: Entity, intent: Intent, is_strange: bool) -> tuple[object, ...]:
        if intent in ABOUT_PLAYERS and is_strange:
            return tuple(players_like(name.typed, self.request))
        if intent in (*ABOUT_PLAYERS, Intent.NAMES):
            return tuple(index_of(self.request).league_players.spelled(name.typed))
        return ()  # A forecast's are left to its clauses.

    def _masked(self, entities: Sequence[Entity]) -> list[str]:
        """The command's name, if one was typed, is the first word."""
        words = self.request.command.split()
        for entity in entities:
            if entity.kind is EntityKind.DAY:
                words.append(self._day_mask(entity))
            elif entity.kind in WORDS and entity.words.isdecimal() and len(entity.words) == 4:
                words.append("{year}")
            else:
                words += MASKS.get(entity.kind, entity.words).split()
        return words

    def _day_mask(self, day: Entity) -> str:
        if len(day.values) != 1:
            return "{weekday}"
        today = dates.day_of(self.request.now)
        if day.values[0] == today:
            return "{today}"
        return "{past}" if day.values[0] < today else "{future}"
