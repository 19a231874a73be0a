"""`!lineup`: a club's likely XI, its close calls and its absentees."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.forecasts.freshness import staleness_warning
from bot.forecasts.matchup import read_matchup, read_side
from bot.forecasts.options import MATCH_OPTIONS
from bot.forecasts.reply import with_notes
from bot.forecasts.wording import formation_line
from bot.messages.command import Command, Option, Section
from bot.messages.completion import complete_club
from bot.messages.markup import percent, plain
from bot.messages.reply import Choice, Field, Reply
from bot.messages.request import Request
from bot.tactics.notes import little_known
from inference.forecast import Absentee, Forecast, Pick, Plan, SideForecast, Venue
from inference.records import Status
from inference.seasons import long_date

if TYPE_CHECKING:
    from inference.predictor import Predictor
    from inference.tactics.team_news import CloseCall

CLOSE_CALLS = 4
ABSENTEES = 6
SLASH_OPTIONS = ("opponent", "with", "without", "formation")


def lineup(request: Request) -> Reply:
    from bot.pictures.lineup import draw_team_sheet
    from inference.tactics.team_news import close_calls

    predictor = request.predictor
    forecast, plan, opponent = _read(request, predictor)
    side, occasion = _with_starters_fit(forecast.club), _occasion(opponent, forecast.venue)
    club, calls = side.club, close_calls(predictor.state, side)[:CLOSE_CALLS]
    sections = {
        "Chances of starting": "\n".join(map(_starter, side.lineup.picks)),
        "Close calls": "\n".join(map(_close_call, calls)) or "Nobody is pressing a starter hard.",
        "Out or doubtful": "\n".join(map(_absentee, side.absentees[:ABSENTEES])),
    }
    shape = formation_line(side, is_asked=bool(plan.formation))
    listed_at = predictor.state.squads.listed_at or predictor.as_of
    reply = Reply(
        f"{staleness_warning(predictor, request.now)}\n\n{shape}".strip(),
        title=f"{club}: likely XI {occasion}",
        fields=[Field(name, lines) for name, lines in sections.items() if lines],
        footer=f"Team news as of {long_date(listed_at)}",
        picture=draw_team_sheet(side, occasion, calls),
        data=_data(side, opponent, calls),
        buttons=[Choice(f"Scout {each}", f"scout {each}") for each in (club, opponent) if each],
    )
    notes = [] if opponent else [f"I have no coming fixture for {club}."]
    return with_notes(reply, *notes, *little_known(side))


def _read(request: Request, predictor: "Predictor") -> tuple[Forecast, Plan, str | None]:
    """The forecast, what was wished for the club, and its opponent unless that is a stand-in."""
    from inference.tactics.team_news import next_match

    side = read_side(request, predictor)
    if side is None:
        matchup = read_matchup(request, predictor)
        return matchup.forecast(predictor, request.now), matchup.plan, matchup.opponent
    club, plan = side
    forecast = next_match(predictor, club, request.now, plan)
    return forecast, plan, forecast.opponent.club if forecast.fixture else None


def _with_starters_fit(side: SideForecast) -> SideForecast:
    """Whoever is in the XI is not also out, though he may be doubtful."""
    starters = {pick.player for pick in side.lineup.picks}
    absentees = tuple(
        absentee
        for absentee in side.absentees
        if absentee.player not in starters or absentee.status is Status.DOUBTFUL
    )
    return replace(side, absentees=absentees)


def _occasion(opponent: str | None, venue: Venue) -> str:
    if opponent is None:
        return "against a mid-table side"
    return f"{'at home to' if venue is Venue.HOME else 'away to'} {opponent}"


def _chance(pick: Pick) -> str:
    return f"{plain(pick.player.name)} {percent(pick.chance)}"


def _starter(pick: Pick) -> str:
    return f"`{pick.slot.spot:<3}` {_chance(pick)} · {pick.role.name}"


def _close_call(call: "CloseCall") -> str:
    return f"{call.starter.slot.spot}: {_chance(call.starter)} or {_chance(call.rival)}"


def _absentee(absentee: Absentee) -> str:
    return f"{plain(absentee.player.name)}: {plain(absentee.news) or absentee.status}"


def _data(
    side: SideForecast, opponent: str | None, calls: Sequence["CloseCall"]
) -> dict[str, object]:
    return {
        "club": side.club,
        "opponent": opponent,
        "formation": side.lineup.formation.value,
        "lineup": [
            {"name": pick.player.name, "spot": pick.slot.spot.value, "chance": pick.chance}
            for pick in side.lineup.picks
        ],
        "close_calls": [[call.starter.player.name, call.rival.player.name] for call in calls],
        "absentees": [
            {"name": absentee.player.name, "status": absentee.status, "news": absentee.news}
            for absentee in side.absentees
        ],
    }


COMMAND = Command(
    "lineup",
    lineup,
    Section.TACTICS,
    "A club’s likely XI, with close calls and absentees.",
    usage="[club] [vs <opponent>] [with <players>] [without <players>] [in <formation>]",
    examples=["lineup", "lineup Arsenal", "lineup Liverpool without Van Dijk in 352"],
    details=(
        "The XI is for the club’s next match, unless you name an opponent. Each chance of starting "
        "comes from recent selection, team news and the player’s rivals for his place."
    ),
    aliases=["xi", "line-up", "lineups"],
    options=[
        Option("club", "Which club; yours by default", complete=complete_club),
        *(option for option in MATCH_OPTIONS if option.name in SLASH_OPTIONS),
    ],
)
