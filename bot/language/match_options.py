"""The options of a call about one match, from what a message says and what it follows on from."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.errors import UsageError
from bot.core.request import Request, TypedText
from bot.language import dates
from bot.language.clauses import read_clauses
from bot.language.entities import Entity, EntityKind, next_opponent, own_club
from bot.language.index import index_of
from bot.language.match_words import (
    SIDES,
    Clause,
    ClauseKind,
    MatchWords,
    follows_versus,
    read_score,
    read_sides,
    read_venue,
    word_before,
)
from bot.language.matchup import FORMATION_OPTIONS, coded_clauses, with_what_ifs
from bot.language.message import Message, Options, codes_of
from bot.language.options import club_called
from inference.football.records import Player
from inference.forecast import Strength, Venue
from inference.intents.model import Intent

SCORING = (Intent.SCORER, Intent.FIRST_SCORER)
ABOUT_A_PLAYER = (*SCORING, Intent.CLEAN_SHEET, Intent.LINEUP)
ASKING = {"will", "is", "are", "do", "does", "would", "can", "should", "who", "chance", "chances"}
ASKING |= {"think", "reckon"}
SUPPOSING = (EntityKind.IF, EntityKind.WITHOUT)  # As in “will Eze start if Saka is out”.
MOST_RIVALS = 3  # Players in one question of who starts; more are a line-up.


@dataclass(frozen=True, slots=True)
class MatchReader:
    intent: Intent
    message: Message

    @property
    def _request(self) -> Request:
        return self.message.request

    @property
    def _is_lineup(self) -> bool:
        return self.intent is Intent.LINEUP

    @property
    def _is_by_side(self) -> bool:
        """Whether it matters which of a match's clubs comes first."""
        return self.intent in (Intent.LINEUP, Intent.CLEAN_SHEET)

    def options(self) -> Options:
        request = self._request
        players, entities = self._subjects()
        words = read_sides(entities, request)
        is_same_match = self._complete_sides(words, next(iter(players), None))
        read_venue(entities, words, request)
        if not self._is_lineup:
            read_score(entities, words, request)
        read_clauses(entities, request.text, words, request)
        if is_same_match:
            self._carry_over(words)
        if not words.opponent and entities and entities[-1].kind is EntityKind.VERSUS:
            raise UsageError("Against whom?")
        options = with_what_ifs(words, self._clubs(words), words.venue, request).options()
        if not words.opponent and not options.keys() & {"with", "without", "placed"}:
            options.pop("opponent", None)
        return {**options, **self._question(players)}

    def whole_round(self) -> Options:
        """The whole round, if no match is singled out."""
        kinds = (*SIDES, EntityKind.DERBY, EntityKind.PLAYER, EntityKind.GROUND, EntityKind.SCORE)
        if self.intent not in (Intent.FORECAST, Intent.ROUND) or self.message.of_kind(*kinds):
            return {}
        request, days = self._request, self.message.of_kind(EntityKind.DAY)
        fixture = request.predictor.next_fixture(request.now, own_club(request))
        is_ours = fixture and fixture.kickoff and dates.day_of(fixture.kickoff)
        is_others_day = (
            any(is_ours not in day.values for day in days) and not self._request.earlier_options
        )
        number = self.message.round()
        competition = self.message.first(EntityKind.COMPETITION)
        if number or competition or is_others_day or self.intent is Intent.ROUND:
            return {"round": number or "next", "competition": competition}
        return {}

    def _resolved(self, name: str) -> str:
        """A nation is left as typed, for `!simulate`."""
        is_nation = any(each.typed == name for each in self.message.of_kind(EntityKind.NATION))
        return name if is_nation else club_called(name, self._request)

    def _subjects(self) -> tuple[list[Player], Sequence[Entity]]:
        """The players whom the question is about, and the other entities."""
        entities = self.message.entities
        named = [at for at, each in enumerate(entities) if each.kind is EntityKind.PLAYER]
        if self.intent not in ABOUT_A_PLAYER:
            return [], entities
        if not named:
            return self.message.players(), entities
        if self._is_supposed(named):
            return [], entities
        if not self._is_lineup:
            first = entities[named[0]]
            rest = [each for each in entities if each is not first]
            return [self.message.player(first, is_scoring=self.intent in SCORING)], rest
        supposing = (at for at, each in enumerate(entities) if each.kind in SUPPOSING)
        end = next((at for at in supposing if named[0] < at < named[-1]), len(entities))
        players = [self.message.player(entities[at]) for at in named if at < end]
        unwanted = (EntityKind.PLAYER, EntityKind.OUT)
        rest = [each for each in entities[:end] if each.kind not in unwanted]
        return list(dict.fromkeys(players)), [*rest, *entities[end:]]

    def _is_supposed(self, named: Sequence[int]) -> bool:
        """Whether the first player is part of a what-if, as in “the XI without Saka”."""
        entities, place = self.message.entities, named[0]
        previous = word_before(entities, place)
        if previous and previous.kind in (EntityKind.IF, EntityKind.WITHOUT, EntityKind.NOT):
            return True
        is_replaced = previous and previous.kind is EntityKind.INSTEAD and previous.words != "for"
        if is_replaced or (previous and previous.words in ("with", "w")):
            return True
        if not self._is_lineup:
            return False
        is_question = any(each.words in ASKING for each in entities[:place])
        following = {each.kind for each in entities[place + 1 : place + 3]}
        if any(each.words in ("or", "both") for each in entities[place : named[-1] + 2]):
            return len(named) > MOST_RIVALS
        is_fixed = bool(named[1:] or following & {EntityKind.OUT, EntityKind.SPOT})
        return len(named) > MOST_RIVALS or (is_fixed and not is_question)

    def _complete_sides(self, words: MatchWords, player: Player | None) -> bool:
        """Fills in the sides that context gives; true if it is the match that was talked about."""
        request, pair = self._request, self._request.earlier_clubs
        index = index_of(request)
        named = {name for name in (words.club, words.opponent) if name}
        club = player and index.club_of.get(player.code)
        is_new = len(named) > 1 or (words.opponent and len(pair) < 2)
        is_same = bool(pair) and not is_new and named | set(filter(None, [club])) <= set(pair)
        if is_same and self._is_about_them():
            club = self.message.them()
        if is_same:
            first = (club or words.club) if self._is_by_side else None
            pair.sort(key=lambda side: side != first)
            sides = [TypedText(name, -1) for name in (*pair, "")]
            starts = {name: name for name in named}
            words.club, words.opponent = (starts.get(side, side) for side in sides[:2])
        elif club and club not in named and len(named) < 2:
            words.club, words.opponent = TypedText(club, -1), next(iter(named), TypedText())
        elif club and (club == words.opponent and (not words.club or self._is_lineup)):
            words.club, words.opponent = words.opponent, words.club
        elif not named and self._is_about_them():
            words.club = TypedText(self.message.them(), -1)
        elif not named and (host := self._host()):
            words.club = TypedText(host, -1)
        elif (
            words.club
            and not words.opponent
            and isinstance(self.message.first(EntityKind.ROUND), int)
        ):
            self._find_in_round(words)
        return is_same

    def _host(self) -> str | None:
        """With no side named, “at Anfield” is the match about to be played there, if one is."""
        request = self._request
        for ground in () if request.command else self.message.of_kind(EntityKind.GROUND):
            club = ground.values[0]
            fixture = club and request.predictor.next_fixture(request.now, club)
            if fixture and fixture.home == club:
                return str(club)
        return None

    def _is_about_them(self) -> bool:
        entities, named = self.message.entities, self.message.of_kind(EntityKind.THEM)
        if not (named and self._is_by_side):
            return False
        return not follows_versus(entities, entities.index(named[0]))

    def _find_in_round(self, words: MatchWords) -> None:
        club, number = self._resolved(words.club), self.message.first(EntityKind.ROUND)
        for fixture in self._request.predictor.upcoming(self._request.now, club):
            if fixture.gameweek == number:
                words.opponent = TypedText(fixture.opponent_of(club), -1)
                words.venue = Venue.HOME if fixture.home == club else Venue.AWAY

    def _carry_over(self, words: MatchWords) -> None:
        """Keeps what the earlier message fixed, unless this one changes it."""
        earlier = self._request.earlier_options
        is_turned = words.club != earlier.get("club")
        if "venue" in earlier and not words.venue:
            venue = Venue(str(earlier["venue"]))
            words.venue = venue.opposite if is_turned else venue
        if "strength" in earlier and not words.strength:
            words.strength, words.strength_side = Strength(str(earlier["strength"])), is_turned
        named = {player for clause in words.clauses for player in clause.players}
        kept = coded_clauses(earlier, self._request.predictor)
        clauses = [clause for clause in kept if named.isdisjoint(clause.players)]
        if not self.message.of_kind(EntityKind.FORMATION):
            clauses += (
                Clause(ClauseKind.IN, TypedText(str(earlier[name])), side=side ^ is_turned)
                for side, name in enumerate(FORMATION_OPTIONS)
                if name in earlier
            )
        words.clauses[:0] = clauses

    def _clubs(self, words: MatchWords) -> list[str]:
        """Those whose players may be named. If none is named, the players say which."""
        request = self._request
        club = self._resolved(words.club) if words.club else own_club(request)
        if words.opponent:
            return [club, self._resolved(words.opponent)]
        opponent, club_of = next_opponent(club, request), index_of(request).club_of
        theirs = [{club_of.get(each.code) for each in clause.players} for clause in words.clauses]
        other = set().union(*(clubs for clubs in theirs if len(clubs) == 1))
        if not words.club and len(other) == 1:
            is_elsewhere = other.isdisjoint([club, None] + [opponent] * (not self._is_lineup))
            club = str(other.pop()) if is_elsewhere else club
            opponent = next_opponent(club, request)
        is_needed = any(
            clause.kind is ClauseKind.FACING or clause.side == 1 or not clause.players
            for clause in words.clauses
        )
        is_needed = is_needed or words.strength_side > 0 or any(club not in each for each in theirs)
        is_fixed = words.venue in (None, Venue.NEUTRAL)
        return [club, opponent] if opponent and is_needed and is_fixed else [club]

    def _question(self, players: Sequence[Player]) -> Options:
        for total in self.message.of_kind(EntityKind.TOTAL):
            if self.intent not in (Intent.LINEUP, Intent.TACTICS, Intent.SIMULATE):
                return dict(zip(("question", "goals"), total.value, strict=True))
        if not players or self.intent is Intent.CLEAN_SHEET:
            return {}
        about: Options = {"player": codes_of(players)}
        return {**about, "question": "scorer"} if self.intent is Intent.SCORER else about
