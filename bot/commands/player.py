"""`!player`: a player's role, why it is his, and who else plays like him."""

from bot.messages.command import Command, Option, Section
from bot.messages.completion import complete_player
from bot.messages.errors import UsageError
from bot.messages.reply import Reply
from bot.messages.request import Request


def player(request: Request) -> Reply:
    from bot.roles.player import player_reply
    from inference.roles.roster import Roster

    if not request.text.strip():
        raise UsageError("Which player?")
    predictor = request.predictor
    roster = Roster(predictor.state, predictor.clubs, predictor.segmenter)
    return player_reply(roster.find(request.text), roster, predictor.as_of)


COMMAND = Command(
    "player",
    player,
    Section.TACTICS,
    "A player’s role, why it is his, and who plays like him.",
    usage="<name>",
    examples=["player Saka", "player van dijk"],
    details="Roles describe how a player plays, not how well. They come from his statistics per "
    "90 minutes, with recent matches counting most.",
    options=[Option("name", "Which player", required=True, complete=complete_player)],
)
