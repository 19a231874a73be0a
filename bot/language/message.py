"""A message's entities, with the context that says who “they” and “he” are."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.errors import RefusalError
from bot.core.reply import Value
from bot.core.request import Request
from bot.language.entities import TIMES, Entity, EntityKind, own_club
from bot.language.match_words import SIDES, them
from bot.language.options import choose_player
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.records import MATCH_LENGTH, Line, Player

Options = dict[str, Value | None]

PRONOUNS = {"he", "hes", "him", "his"}
HOME_OR_AWAY = (EntityKind.HOME, EntityKind.AWAY)


def codes_of(players: Sequence[Player]) -> Value:
    """As the value of a `player` option."""
    return players[0].code if len(players) == 1 else tuple(player.code for player in players)


@dataclass(frozen=True, slots=True)
class Message:
    entities: Sequence[Entity]
    request: Request

    def of_kind(self, *kinds: EntityKind) -> list[Entity]:
        return [entity for entity in self.entities if entity.kind in kinds]

    def first(self, kind: EntityKind) -> Value | None:
        return next((entity.value for entity in self.of_kind(kind)), None)

    @property
    def asks_where(self) -> bool:
        """As “are we at home tomorrow?” does, rather than for a match that is."""
        kinds = [
            each.kind for each in self.entities if each.kind not in TIMES and each.words != "next"
        ]
        is_question = bool(kinds) and self.entities[0].words in ("are", "is")
        return is_question and len(kinds) == 3 and kinds[1] in SIDES and kinds[2] in HOME_OR_AWAY

    def round(self) -> Value | None:
        """Its number, or "next". Once a league round has begun, “next week” is the one after."""
        request, rounds = self.request, self.of_kind(EntityKind.ROUND)
        if not rounds or "next" not in rounds[0].words.split() or self._is_of_another_competition():
            return self.first(EntityKind.ROUND)
        league = request.predictor.league(PREMIER_LEAGUE.key).fixtures
        left = (
            each for each in league if each.kickoff and each.kickoff + MATCH_LENGTH > request.now
        )
        number = next((each.gameweek for each in left if not each.score), None)
        has_begun = any(
            each.gameweek == number and not each.is_to_come(request.now) for each in league
        )
        return number + 1 if number and has_begun else rounds[0].value

    def _is_of_another_competition(self) -> bool:
        if competition := self.first(EntityKind.COMPETITION):
            return competition != PREMIER_LEAGUE.key
        named = [club for each in self.of_kind(EntityKind.CLUB) for club in each.values]
        return set(self.request.predictor.clubs).isdisjoint(named or [own_club(self.request)])

    def them(self) -> str:
        if club := them(self.request):
            return club
        raise RefusalError(f"I have no coming fixture for {own_club(self.request)}. Name a club.")

    def players(self) -> list[Player]:
        """Those named; else, for “he”, whoever was being talked about."""
        named = [self.player(each) for each in self.of_kind(EntityKind.PLAYER)]
        code = self.request.earlier_options.get("player")
        is_him = any(each.words in PRONOUNS for each in self.entities)
        if not named and is_him and isinstance(code, int):
            return [self.request.predictor.state.squads.career(code).player]
        return list(dict.fromkeys(named))

    def player(self, entity: Entity, *, is_scoring: bool = False) -> Player:
        clubs = [club for each in self.of_kind(EntityKind.CLUB) for club in each.values]
        others = [each for each in self.of_kind(EntityKind.PLAYER) if len(each.values) == 1]
        is_outfield = is_scoring or any(each.value.line is not Line.KEEPER for each in others)
        return choose_player(
            entity.typed, entity.values, clubs, self.request, is_outfield=is_outfield
        )
