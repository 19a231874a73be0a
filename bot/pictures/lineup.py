"""The picture of one club's likely XI, with each player's chance of starting."""

from bot.messages.markup import percent
from bot.pictures import theme
from bot.pictures.canvas import Canvas
from bot.pictures.picture import Picture
from bot.pictures.pitch import HALF_HEIGHT, draw_half
from inference.forecast import SideForecast


def draw_team_sheet(side: SideForecast, occasion: str) -> Picture:
    canvas = Canvas(theme.HEADING + HALF_HEIGHT)
    lineup = side.lineup
    canvas.heading(f"{side.club} · {lineup.formation}", f"Chances of starting {occasion}")
    chances = [percent(pick.chance) for pick in lineup.picks]
    draw_half(canvas, lineup, chances)
    players = "; ".join(
        f"{pick.slot.spot} {pick.player.name} {chance}"
        for pick, chance in zip(lineup.picks, chances, strict=True)
    )
    alt = f"{side.club} in a {lineup.formation}, with chances of starting {occasion}: {players}."
    return canvas.finish("lineup", alt)
