"""`!lineup`: a club's likely XI, its close calls and its absentees."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.forecasts.freshness import staleness_warning
from bot.forecasts.matchup import read_side
from bot.forecasts.options import MATCH_OPTIONS
from bot.forecasts.reply import with_notes
from bot.messages.command import Command, Option, Section
from bot.messages.completion import complete_club
from bot.messages.markup import listed, percent, plain
from bot.messages.reply import Choice, Field, Reply
from bot.messages.request import Request
from bot.tactics.notes import little_known
from inference.forecast import Absentee, Forecast, Pick, Plan, SideForecast, Venue

if TYPE_CHECKING:
    from inference.tactics.team_news import CloseCall

CLOSE_CALLS = 4
ABSENTEES = 6
OTHER_FORMATIONS = 2
WORTH_NAMING = 0.05


def lineup(request: Request) -> Reply:
    from bot.pictures.lineup import draw_team_sheet
    from inference.tactics.team_news import close_calls, next_match

    predictor = request.predictor
    club, plan = read_side(request, predictor)
    forecast = next_match(predictor, club, request.now, plan)
    side, occasion = forecast.club, _occasion(forecast)
    calls = close_calls(predictor.state, side)[:CLOSE_CALLS]
    sections = {
        "Chances of starting": "\n".join(map(_starter, side.lineup.picks)),
        "Close calls": "\n".join(map(_close_call, calls)) or "None: the XI looks settled.",
        "Out or doubtful": "\n".join(map(_absentee, side.absentees[:ABSENTEES])),
    }
    listed_at = predictor.state.squads.listed_at or predictor.as_of
    reply = Reply(
        f"{staleness_warning(predictor, request.now)}\n\n{_shape(side, plan, occasion)}".strip(),
        title=f"{club}: likely XI",
        fields=[Field(name, lines) for name, lines in sections.items() if lines],
        footer=f"Team news as of {listed_at.day} {listed_at:%B %Y}",
        picture=draw_team_sheet(side, occasion, calls),
        data=_data(forecast, calls),
        buttons=[Choice(f"Scout {club}", f"scout {club}")],
    )
    notes = [] if forecast.fixture else [f"I have no coming fixture for {club}."]
    return with_notes(reply, *notes, *little_known(side))


def _occasion(forecast: Forecast) -> str:
    if forecast.fixture is None:
        return "against a mid-table side"
    where = "at home to" if forecast.venue is Venue.HOME else "away to"
    return f"{where} {forecast.opponent.club}"


def _shape(side: SideForecast, plan: Plan, occasion: str) -> str:
    chosen = side.lineup.formation
    if plan.formation:
        return f"**{side.club} in a {chosen}**, as you asked, {occasion}."
    others = [
        f"a {formation} ({percent(chance)})"
        for formation, chance in side.formations.items()
        if formation is not chosen and chance >= WORTH_NAMING
    ]
    otherwise = f" Otherwise {listed(others[:OTHER_FORMATIONS], 'or')}." if others else ""
    return f"**Most likely a {chosen}** ({percent(side.formations[chosen])}) {occasion}.{otherwise}"


def _chance(pick: Pick) -> str:
    return f"{plain(pick.player.name)} {percent(pick.chance)}"


def _starter(pick: Pick) -> str:
    return f"`{pick.slot.spot:<3}` {_chance(pick)} · {pick.role.name}"


def _close_call(call: "CloseCall") -> str:
    return f"{call.starter.slot.spot}: {_chance(call.starter)} or {_chance(call.rival)}"


def _absentee(absentee: Absentee) -> str:
    return f"{plain(absentee.player.name)}: {plain(absentee.news) or absentee.status}"


def _data(forecast: Forecast, calls: Sequence["CloseCall"]) -> dict[str, object]:
    side = forecast.club
    return {
        "club": side.club,
        "opponent": forecast.opponent.club if forecast.fixture else None,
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
    usage="[club] [with <players>] [without <players>] [in <formation>]",
    examples=["lineup", "lineup Arsenal", "lineup Liverpool without Van Dijk in 352"],
    details=(
        "The XI is for the club’s next match. Each chance of starting comes from recent "
        "selection, team news and the player’s rivals for his place."
    ),
    aliases=["xi", "line-up", "lineups"],
    options=[
        Option("club", "Which club; yours by default", complete=complete_club),
        *(option for option in MATCH_OPTIONS if option.name in ("with", "without", "formation")),
    ],
)
