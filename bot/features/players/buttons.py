"""The button that opens a player's page, which several replies offer."""

from bot.core.reply import Call, Choice
from inference.football.records import Player


def player_choice(label: str, player: Player) -> Choice:
    return Choice(label, Call("player", options={"player": player.code}), player.full_name)
