"""The buttons that several features offer: to pick a score, and to open a player's page."""

from datetime import datetime

from bot.core.reply import Call, Choice, Value
from bot.core.scorelines import scoreline, versus
from inference.football.records import Fixture, Player

PICK = "pick"
ROUND_BUTTON = Choice("Make my picks", Call(PICK, options={"round": "next"}), "round", private=True)


def pick_buttons(
    fixture: Fixture | None, now: datetime, score: tuple[int, int] | None = None
) -> list[Choice]:
    """A button that picks the score (home side first) or opens the form, if the match is open."""
    if fixture is None or fixture.candidates or not fixture.is_to_come(now):
        return []
    options: dict[str, Value] = {"match": fixture.id}
    label, words = "Pick the score", versus(fixture)
    if score:
        options["score"] = "{}-{}".format(*score)
        words = f"{fixture.home} {options['score']} {fixture.away}"
        label = f"Pick {scoreline(fixture.clubs, score)}"
    return [Choice(label, Call(PICK, options=options), words, private=True)]


def player_choice(label: str, player: Player) -> Choice:
    return Choice(label, Call("player", options={"player": player.code}), player.full_name)
