"""The buttons by which other features lead into the prediction league, which builds on them."""

from datetime import datetime

from bot.core.reply import Call, Choice, Value
from inference.football.records import Fixture, MatchStatus

PICK = "pick"
ROUND_BUTTON = Choice("Make my picks", Call(PICK, options={"round": "next"}), "round", private=True)


def is_open(fixture: Fixture, moment: datetime) -> bool:
    """Whether its score can be picked; a match with no date can be, until it gets one."""
    if fixture.status in (MatchStatus.IN_PLAY, MatchStatus.FINISHED):
        return False
    return fixture.kickoff is None or moment < fixture.kickoff


def pick_buttons(
    fixture: Fixture | None, now: datetime, score: tuple[int, int] | None = None
) -> list[Choice]:
    """A button that picks the score (home side first) or opens the form, if the match is open."""
    if fixture is None or fixture.candidates or not is_open(fixture, now):
        return []
    options: dict[str, Value] = {"match": fixture.id}
    label, words = "Pick the score", f"{fixture.home} vs {fixture.away}"
    if score:
        options["score"] = "{}-{}".format(*score)
        words = f"{fixture.home} {options['score']} {fixture.away}"
        label = "Pick {} {}–{} {}".format(fixture.home, *score, fixture.away)
    return [Choice(label, Call(PICK, options=options), words, private=True)]
