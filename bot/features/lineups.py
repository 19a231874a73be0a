"""`!lineup`: a club's likely XI, its close calls and its absentees."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.command import Command, Option, Section, complete_club
from bot.core.markup import percent, plain
from bot.core.reply import Field, Picture, Reply, choice
from bot.core.request import Request
from bot.drawing import theme
from bot.drawing.canvas import Canvas
from bot.drawing.pitch import HALF_HEIGHT, draw_half
from bot.features.forecast.predict import with_notes
from bot.features.forecast.wording import formation_line, little_known
from bot.language.matchup import MATCH_OPTIONS, read_matchup, read_side
from inference.analysis.team_news import CloseCall, close_calls, next_match
from inference.football.records import PlayerStatus
from inference.football.seasons import long_date
from inference.forecast import Absentee, Forecast, PickedPlayer, Plan, SideForecast, Venue
from inference.predictor import Predictor

CLOSE_CALLS = 4
ABSENTEES = 6
SLASH_OPTIONS = ("opponent", "with", "without", "formation")

NEWS_LINE = 40
LABEL_WIDTH = 130
NAMED = 4


def lineup(request: Request) -> Reply:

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
        shape,
        title=f"{club}: likely XI {occasion}",
        fields=[Field(name, lines) for name, lines in sections.items() if lines],
        footer=f"Team news as of {long_date(listed_at)}",
        picture=draw_team_sheet(side, occasion, calls),
        data=_data(side, opponent, calls),
        buttons=[choice(f"Scout {each}", "scout", club=each) for each in (club, opponent) if each],
        rests_on_results=True,
    )
    notes = [] if opponent else [f"I have no coming fixture for {club}."]
    return with_notes(reply, *notes, *little_known(side))


def _read(request: Request, predictor: Predictor) -> tuple[Forecast, Plan, str | None]:
    """The forecast, what was fixed for the club, and its opponent unless that is a stand-in."""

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
        if absentee.player not in starters or absentee.status is PlayerStatus.DOUBTFUL
    )
    return replace(side, absentees=absentees)


def _occasion(opponent: str | None, venue: Venue) -> str:
    if opponent is None:
        return "against a mid-table side"
    return f"{'at home to' if venue is Venue.HOME else 'away to'} {opponent}"


def _chance(pick: PickedPlayer) -> str:
    return f"{plain(pick.player.name)} {percent(pick.chance)}"


def _starter(pick: PickedPlayer) -> str:
    return f"`{pick.slot.spot:<3}` {_chance(pick)} · {pick.role.name}"


def _close_call(call: CloseCall) -> str:
    return f"{call.starter.slot.spot}: {_chance(call.starter)} or {_chance(call.rival)}"


def _absentee(absentee: Absentee) -> str:
    return f"{plain(absentee.player.name)}: {plain(absentee.news) or absentee.status}"


def _data(
    side: SideForecast, opponent: str | None, calls: Sequence[CloseCall]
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


def draw_team_sheet(side: SideForecast, occasion: str, calls: Sequence[CloseCall]) -> Picture:
    news = _news(side, calls)
    canvas = Canvas(theme.HEADING + NEWS_LINE * len(news) + HALF_HEIGHT)
    lineup = side.lineup
    canvas.heading(f"{side.club} · {lineup.formation}", f"Chances of starting {occasion}")
    room = theme.WIDTH - 2 * theme.MARGIN - LABEL_WIDTH
    for number, (label, names) in enumerate(news.items()):
        middle = theme.HEADING + 12 + number * NEWS_LINE
        canvas.text((theme.MARGIN, middle), label, theme.SMALL, theme.MUTED)
        canvas.text((theme.MARGIN + LABEL_WIDTH, middle), names, width=room)
    chances = [percent(pick.chance) for pick in lineup.picks]
    draw_half(canvas, lineup, chances)
    players = "; ".join(
        f"{pick.slot.spot} {pick.player.name} {chance}"
        for pick, chance in zip(lineup.picks, chances, strict=True)
    )
    alt = f"{side.club} in a {lineup.formation}, with chances of starting {occasion}: {players}."
    alt += "".join(f" {label}: {names}." for label, names in news.items())
    return canvas.finish("lineup", alt)


def _news(side: SideForecast, calls: Sequence[CloseCall]) -> dict[str, str]:
    doubts = [each for each in side.absentees if each.status is PlayerStatus.DOUBTFUL]
    groups = {
        "Pushing": [f"{call.rival.player.name} {percent(call.rival.chance)}" for call in calls],
        "Doubtful": [absentee.player.name for absentee in doubts],
        "Out": [absentee.player.name for absentee in side.absentees if absentee not in doubts],
    }
    return {label: _some(names) for label, names in groups.items() if names}


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMED} more" if len(names) > NAMED else ""
    return ", ".join(names[:NAMED]) + more


LINEUP = Command(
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
