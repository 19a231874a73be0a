"""`!fixtures`: the coming matches, in each reader's time zone."""

from bot.matchday.completion import complete_club_or_all
from bot.matchday.freshness import fixture_list_fault
from bot.matchday.subscriptions import EVERY_CLUB
from bot.messages.command import Command, Option, Section
from bot.messages.errors import RefusalError
from bot.messages.markup import listed, timestamp
from bot.messages.reply import Choice, Field, Menu, Reply
from bot.messages.request import Request
from inference.records import Fixture

SHOWN = 10  # A whole round.


def fixtures(request: Request) -> Reply:
    predictor = request.predictor
    club = None if request.text.lower() in ("", EVERY_CLUB) else request.club(request.text)
    if not predictor.fixtures:
        raise RefusalError(
            "I have no fixture list yet; it comes with my first sync (`touchline sync`). "
            f"Until then, `{request.prefix}predict` takes any two clubs."
        )
    coming = predictor.upcoming(request.now, club)[:SHOWN]
    undated = [
        each
        for each in predictor.fixtures
        if club in (None, each.home, each.away) and each.kickoff is None and each.score is None
    ]
    fault = fixture_list_fault(request.services)
    lines = [f"⚠️ These may have changed, as {fault}.\n"] if fault else []
    lines += [_line(each) for each in coming] or ["No more matches have a date this season."]
    choices = [Choice(_pair(each), f"predict {_pair(each)} home") for each in coming]
    return Reply(
        "\n".join(lines),
        title=f"{club or 'Premier League'} fixtures",
        fields=[Field("Postponed", listed([_pair(each) for each in undated]))] if undated else [],
        menus=[Menu("Forecast a match", choices)] if choices else [],
        data={"club": club, "fixtures": [_as_data(each) for each in (*coming, *undated)]},
    )


def _pair(fixture: Fixture) -> str:
    return f"{fixture.home} vs {fixture.away}"


def _line(fixture: Fixture) -> str:
    assert fixture.kickoff
    if fixture.time_is_set:
        return f"**{_pair(fixture)}** · {timestamp(fixture.kickoff)}"
    return f"**{_pair(fixture)}** · around {timestamp(fixture.kickoff, 'D')}, time to be set"


def _as_data(fixture: Fixture) -> dict[str, object]:
    keys = ("home", "away", "kickoff", "time_is_set", "gameweek")
    return {key: getattr(fixture, key) for key in keys}


COMMAND = Command(
    "fixtures",
    fixtures,
    Section.MATCHDAY,
    "The coming matches, in your time zone.",
    usage="[club]",
    examples=["fixtures", "fixtures Arsenal"],
    aliases=["fixture", "schedule", "matches"],
    options=[Option("club", "One club’s; the league’s by default", complete=complete_club_or_all)],
)
