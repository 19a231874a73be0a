"""`!preview`: the next match's preview, as subscribers will get it."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import UsageError
from bot.core.reply import Reply
from bot.core.request import Request
from bot.core.scorelines import versus
from bot.features.forecast.following import state_of_play
from bot.features.matchday import posts
from bot.features.matchday.freshness import FixtureFreshness
from bot.features.matchday.ledger import PostKind
from bot.features.matchday.subscriptions import EVERY_CLUB, Subscriptions
from bot.features.matchday.terms import can_follow
from bot.features.matchday.writer import MatchView, PostWriter
from bot.language.entities import own_club
from bot.language.matchup import match_words, read_matchup
from bot.language.options import club_called
from inference.football.records import Fixture
from inference.predictor import Predictor

SAMPLE_OPPONENTS = ("Everton", "Fulham")


def complete_club_or_all(request: Request, options: Mapping[str, str]) -> list[str]:
    everything = [EVERY_CLUB] if EVERY_CLUB.startswith(request.text.lower()) else []
    clubs = complete_club(request, options)
    return everything + [each for each in clubs if can_follow(each, request.predictor)]


def _coming(predictor: Predictor, now: datetime, club: str | None) -> list[Fixture]:
    return [each for each in predictor.upcoming(now, club) if not each.has_begun]


def _preview(
    writer: PostWriter, subscriptions: Subscriptions, freshness: FixtureFreshness, request: Request
) -> Reply:
    predictor = request.predictor
    club, opponent = _asked(request, predictor, subscriptions)
    fixtures = _coming(predictor, request.now, club)
    fixture = next((each for each in fixtures if opponent in (None, each.home, each.away)), None)
    state = state_of_play(request, (club, opponent)) if club and opponent else ""
    lead = state and f"{state}\n\n"
    if fixture is None:
        sample = _sample(request, predictor, club or request.club(), opponent)
        return replace(sample, text=lead + sample.text)
    reply = writer.build_up(MatchView(predictor, fixture, request.now), PostKind.PREVIEW, None)
    fault = "" if fixture.is_reported_late else freshness.fault()
    warning = f"⚠️ This may be out of date, as {fault}.\n\n" if fault else ""
    # Under a scheduled post's title, it could be taken for one that was in doubt.
    title = f"Coming up: {versus(fixture)}"
    return replace(reply, title=title, text=warning + lead + reply.text)


def _asked(
    request: Request, predictor: Predictor, subscriptions: Subscriptions
) -> tuple[str | None, str | None]:
    """The club, or None for any; and the opponent, if one was named."""
    typed = request.text_of("club")
    if typed.lower() == EVERY_CLUB:
        return None, None
    words = match_words(request, request.text)
    if words.clauses or words.venue or words.score:
        raise UsageError(f"For a what-if, ask `{request.prefix}predict`.")
    if words.has_versus:
        matchup = read_matchup(request, predictor, words)
        return matchup.club, matchup.opponent
    following = subscriptions.in_channel(request.origin.channel)
    clubs = [each.club for each in following if can_follow(each.club, predictor)]
    if clubs and not typed and request.chosen_club not in clubs:
        return clubs[0], None
    return club_called(typed or own_club(request), request), None


def _sample(request: Request, predictor: Predictor, club: str, opponent: str | None) -> Reply:
    league = predictor.league_of(club)
    rivals = predictor.league(league.key).clubs if league and league.has_table else ()
    others = [each for each in rivals if each != club] or list(predictor.clubs)
    opponent = opponent or next((each for each in SAMPLE_OPPONENTS if each in others), others[0])
    forecast = predictor.predict(club, opponent, now=request.now)
    title = f"Sample preview: {club} vs {opponent}"
    reply = posts.preview_post(title, forecast, predictor, request.now)
    lack = "no such match to come" if predictor.fixtures else "no fixture list yet"
    text = f"I have {lack}, so this is a sample of what subscribers get.\n\n{reply.text}"
    return replace(reply, text=text, data={**reply.data, "sample": True})


def preview_command(
    writer: PostWriter, subscriptions: Subscriptions, freshness: FixtureFreshness
) -> Command:
    return Command(
        "preview",
        partial(_preview, writer, subscriptions, freshness),
        Section.MATCHDAY,
        "Show the next match’s preview now.",
        usage="[club|all]",
        examples=["preview", "preview Arsenal", "preview Arsenal vs Chelsea"],
        details="It pings nobody, and the scheduled preview still comes.",
        options=[Option("club", "Whose next match", complete=complete_club_or_all)],
    )
