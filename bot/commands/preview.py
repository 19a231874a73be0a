"""`!preview`: the next match's preview, now."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.forecasts.grammar import parse_match
from bot.forecasts.matchup import read_matchup
from bot.matchday import build_up
from bot.matchday.completion import complete_club_or_all
from bot.matchday.freshness import fixture_list_fault
from bot.matchday.kinds import PostKind
from bot.matchday.newsroom import Edition, Newsroom
from bot.matchday.subscriptions import EVERY_CLUB, Subscriptions
from bot.messages.command import Command, Option, Section
from bot.messages.errors import UsageError
from bot.messages.reply import Reply
from bot.messages.request import Request

if TYPE_CHECKING:
    from inference.predictor import Predictor

SAMPLE_OPPONENTS = ("Everton", "Fulham")


def preview(request: Request) -> Reply:
    predictor = request.predictor
    club, opponent = _asked(request, predictor)
    fixtures = predictor.upcoming(request.now, club)
    fixture = next((each for each in fixtures if opponent in (None, each.home, each.away)), None)
    if fixture is None or fixture.kickoff is None:
        return _sample(request, predictor, club or request.club(), opponent)
    edition = Edition(predictor, fixture, fixture.kickoff, request.now)
    reply = request.services.shared(Newsroom).build_up(edition, PostKind.PREVIEW, None)
    fault = fixture_list_fault(request.services)
    warning = f"⚠️ This may be out of date, as {fault}.\n\n" if fault else ""
    # Under a scheduled post's title, it could be taken for one that was in doubt.
    title = f"Coming up: {fixture.home} vs {fixture.away}"
    return replace(reply, title=title, text=warning + reply.text)


def _asked(request: Request, predictor: "Predictor") -> tuple[str | None, str | None]:
    """The club, or None for any; and the opponent, if one was named."""
    if request.text.lower() == EVERY_CLUB:
        return None, None
    words = parse_match(request.text)
    if words.clauses or words.venue or words.score:
        raise UsageError(f"For a what-if, ask `{request.prefix}predict`.")
    if words.has_versus:
        matchup = read_matchup(request, predictor)
        return matchup.club, matchup.opponent
    following = Subscriptions(request.services.store).in_channel(request.origin.channel)
    clubs = [each.club for each in following if each.club in predictor.clubs]
    if clubs and not request.text and request.chosen_club not in clubs:
        return clubs[0], None
    return request.club(request.text), None


def _sample(request: Request, predictor: "Predictor", club: str, opponent: str | None) -> Reply:
    others = [each for each in predictor.clubs if each != club]
    opponent = opponent or next((each for each in SAMPLE_OPPONENTS if each in others), others[0])
    forecast = predictor.predict(club, opponent, now=request.now)
    title = f"Sample preview: {club} vs {opponent}"
    reply = build_up.preview(title, forecast, predictor, request.now)
    lack = "no such match on my fixture list" if predictor.fixtures else "no fixture list yet"
    text = f"I have {lack}, so this is a sample of what subscribers get.\n\n{reply.text}"
    return replace(reply, text=text, data={**reply.data, "sample": True})


COMMAND = Command(
    "preview",
    preview,
    Section.MATCHDAY,
    "Show the next match’s preview now.",
    usage="[club|all]",
    examples=["preview", "preview Arsenal", "preview Arsenal vs Chelsea"],
    details="It pings nobody, and the scheduled preview still comes.",
    options=[Option("club", "Whose next match", complete=complete_club_or_all)],
)
