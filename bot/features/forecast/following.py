"""Which match a question is about, and how it follows that match in play and for a day after."""

from dataclasses import replace
from datetime import timedelta

from bot.core.markup import timestamp
from bot.core.reply import Reply, choice
from bot.core.request import Request
from bot.core.scorelines import describe_ending, scoreline, versus
from inference.football.live import LiveMatch
from inference.football.records import Fixture, MatchStatus, Player
from inference.forecast import Forecast

RESULT_LEADS = timedelta(hours=26)  # After kick-off: a day from the final whistle.


def about_his_club(request: Request, player: Player | None) -> Request:
    """A question about a player that names no club of his is about his club's match."""
    club = request.predictor.club_of(player.code) if player else None
    if club is None or club == request.options.get("opponent"):
        return request
    return replace(request, options={"club": club, **request.options})


def after_undecided(reply: Reply, forecast: Forecast, request: Request) -> Reply:
    """A club's next match cannot be forecast without an opponent, so the reply owns up to it."""
    club, shown = forecast.club.club, forecast.fixture and forecast.fixture.kickoff
    tie = request.predictor.next_undecided(request.now, club)
    if (
        "opponent" in request.options
        or not (tie and tie.kickoff)
        or (shown and shown <= tie.kickoff)
    ):
        return reply
    others = tie.candidates or ()
    against = " or ".join(others) or "a side yet to be decided"
    line = f"First comes the {tie.billing}, {timestamp(tie.kickoff)}, against {against}."
    buttons = [choice(f"vs {each}", request.command, club=club, opponent=each) for each in others]
    return replace(reply, text=f"{line}\n{reply.text}", buttons=[*buttons[:2], *reply.buttons])


def in_play(request: Request, fixture: Fixture | None) -> LiveMatch | None:
    match = request.live.of(fixture) if fixture else None
    return match if match and match.status is MatchStatus.IN_PLAY else None


def state_of_play(request: Request, clubs: tuple[str, str]) -> str:
    """What must be read before anything else about these two clubs; usually nothing."""
    begun = [
        each
        for each in request.predictor.fixtures_of(clubs[0])
        if each.home in clubs
        and each.away in clubs
        and each.kickoff
        and timedelta() <= request.now - each.kickoff <= RESULT_LEADS
    ]
    for fixture in request.live.apply(begun[-1:]):
        if match := in_play(request, fixture):
            return f"🔴 **{scoreline(fixture.clubs, match.score)}**, {match.clock}."
        if fixture.score:
            ending = describe_ending(fixture)
            return f"**Full time: {scoreline(fixture.clubs, fixture.score)}.** {ending}".strip()
        return f"**{versus(fixture)} has kicked off**, and I have no score."
    for fixture in request.predictor.fixtures:
        if fixture.home in clubs and fixture.away in clubs and fixture.is_off:
            return f"**{versus(fixture)} is {fixture.status}**, with no new date."
    return ""
