"""Tells a channel that the kick-off which we gave it no longer holds."""

from bot.matchday.kinds import PostKind
from bot.matchday.rules import Due
from bot.messages.markup import timestamp
from bot.messages.reply import Reply
from inference.records import Fixture


def notice(fixture: Fixture, due: Due) -> Reply:
    was = timestamp(due.follows[-1].kickoff)
    if due.kind is PostKind.POSTPONED:
        text = f"The match on {was} is off. I will pick it up again once it has a new date."
    elif due.kickoff == due.follows[-1].kickoff:
        text = f"It is back on, for **{was}**."
    else:
        text = f"It now kicks off on **{timestamp(due.kickoff)}**, not {was}."
    data = {"home": fixture.home, "away": fixture.away, "kickoff": fixture.kickoff}
    return Reply(text, title=due.kind.headline(fixture), data={"post": due.kind.value, **data})
