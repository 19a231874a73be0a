"""A message's entities, with the context that says who “they” and “he” are."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.errors import RefusalError
from bot.core.reply import Value
from bot.core.request import Request
from bot.language.entities import Entity, EntityKind, own_club
from bot.language.match_words import them
from bot.language.options import choose_player
from inference.football.records import Line, Player

Options = dict[str, Value | None]

PRONOUNS = {"he", "hes", "him", "his"}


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
