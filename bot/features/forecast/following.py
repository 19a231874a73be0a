"""Which match a question is about, and how it follows that match in play and for a day after."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta

from bot.core.request import Request
from inference.football.live import LiveMatch
from inference.football.records import Fixture, MatchStatus, Player

RESULT_LEADS = timedelta(hours=26)  # After kick-off: a day from the final whistle.


def about_his_club(request: Request, player: Player | None) -> Request:
    """A question about a player that names no club of his is about his club's match."""
    club = request.predictor.club_of(player.code) if player else None
    if club is None or club == request.options.get("opponent"):
        return request
    return replace(request, options={"club": club, **request.options})


def in_play(request: Request, fixture: Fixture | None) -> LiveMatch | None:
    match = request.live.of(fixture) if fixture else None
    return match if match and match.status is MatchStatus.IN_PLAY else None


def state_of_play(request: Request, clubs: Collection[str]) -> str:
    """What must be read before anything else about these two clubs; usually nothing."""
    begun = [
        each
        for each in request.predictor.all_fixtures
        if each.home in clubs
        and each.away in clubs
        and each.kickoff
        and timedelta() <= request.now - each.kickoff <= RESULT_LEADS
    ]
    for fixture in request.live.apply(begun[-1:]):
        if match := in_play(request, fixture):
            return f"🔴 **{_scoreline(fixture, match.score)}**, {match.clock}."
        if fixture.score:
            return f"**Full time: {_scoreline(fixture, fixture.score)}.**"
        return f"**{fixture.home} vs {fixture.away} has kicked off**, and I have no score."
    for fixture in request.predictor.fixtures:
        if fixture.is_off and fixture.home in clubs and fixture.away in clubs:
            return f"**{fixture.home} vs {fixture.away} is {fixture.status}**, with no new date."
    return ""


def _scoreline(fixture: Fixture, score: tuple[int, int]) -> str:
    return f"{fixture.home} {score[0]}–{score[1]} {fixture.away}"
