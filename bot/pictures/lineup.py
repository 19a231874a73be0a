"""The picture of one club's likely XI, with each player's chance of starting."""

from collections.abc import Sequence

from bot.messages.markup import percent
from bot.pictures import theme
from bot.pictures.canvas import Canvas
from bot.pictures.picture import Picture
from bot.pictures.pitch import HALF_HEIGHT, draw_half
from inference.forecast import SideForecast
from inference.records import Status
from inference.tactics.team_news import CloseCall

NEWS_LINE = 40
LABEL_WIDTH = 130
NAMED = 4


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
    doubts = [each for each in side.absentees if each.status is Status.DOUBTFUL]
    groups = {
        "Pushing": [f"{call.rival.player.name} {percent(call.rival.chance)}" for call in calls],
        "Doubtful": [absentee.player.name for absentee in doubts],
        "Out": [absentee.player.name for absentee in side.absentees if absentee not in doubts],
    }
    return {label: _some(names) for label, names in groups.items() if names}


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMED} more" if len(names) > NAMED else ""
    return ", ".join(names[:NAMED]) + more
