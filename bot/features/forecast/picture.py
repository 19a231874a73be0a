"""The picture of a forecast: the chances, above both XIs on a pitch."""

from bot.core.markup import percents
from bot.core.reply import Picture
from bot.drawing import charts, theme
from bot.drawing.canvas import Align, Box, Canvas
from bot.drawing.charts import BarSegment
from bot.drawing.pitch import FOOT, describe_lineup, draw_foot, draw_lineup, draw_pitch
from bot.drawing.theme import Colour
from bot.features.forecast.wording import style_name
from inference.forecast import Forecast, SideForecast, Venue

HEIGHT = 1344
LEFT, CENTRE, RIGHT = theme.MARGIN, theme.WIDTH / 2, theme.WIDTH - theme.MARGIN
CLUBS_ROW, CHANCES_ROW, DETAILS_ROW = 46, 104, 184
CLUB_ROOM = CENTRE - LEFT - 48  # Leaves a gap either side of the "v" or "at".
BAR = Box(LEFT, 132, RIGHT, 156)
PITCH = Box(0, 212, theme.WIDTH, HEIGHT - FOOT)
OPPONENT_HALF = Box(14, PITCH.top + 16, theme.WIDTH - 14, PITCH.centre[1] - 6)
CLUB_HALF = Box(14, PITCH.centre[1] + 10, theme.WIDTH - 14, PITCH.bottom - 18)
PLATE_WIDTH, PLATE_HEIGHT = 264, 72
PLATED = PITCH.inset(22, 20)
OPPONENT_PLATES, CLUB_PLATES = (
    [
        Box(left, top, left + PLATE_WIDTH, top + PLATE_HEIGHT)
        for left in (PLATED.left, PLATED.right - PLATE_WIDTH)
    ]
    for top in (PLATED.top, PLATED.bottom - PLATE_HEIGHT)
)


def draw_forecast(forecast: Forecast) -> Picture:
    """The named club is on the left of the bar and at the foot of the pitch, attacking upward."""
    canvas = Canvas(HEIGHT)
    _draw_chances(canvas, forecast)
    draw_pitch(canvas, PITCH)
    _draw_plates(canvas, forecast.opponent, OPPONENT_PLATES, theme.CORAL)
    _draw_plates(canvas, forecast.club, CLUB_PLATES, theme.MINT)
    draw_lineup(canvas, OPPONENT_HALF, forecast.opponent.lineup, upward=False)
    draw_lineup(canvas, CLUB_HALF, forecast.club.lineup)
    draw_foot(canvas)
    return canvas.finish("forecast", _describe(forecast))


def _draw_chances(canvas: Canvas, forecast: Forecast) -> None:
    win, draw, loss = percents(forecast.outcome)
    columns: tuple[tuple[float, Align, Colour, str, str], ...] = (
        (LEFT, "left", theme.MINT, forecast.club.club, f"{win} win"),
        (CENTRE, "centre", theme.MUTED, _versus(forecast), f"{draw} draw"),
        (RIGHT, "right", theme.CORAL, forecast.opponent.club, f"{loss} win"),
    )
    for x, align, colour, name, chance in columns:
        ink = colour if align == "centre" else theme.TEXT
        canvas.text((x, CLUBS_ROW), name, theme.TITLE, ink, bold=True, align=align, width=CLUB_ROOM)
        canvas.text((x, CHANCES_ROW), chance, theme.LARGE, colour, bold=True, align=align)
    shares = zip(forecast.outcome, (theme.MINT, theme.SLATE, theme.CORAL), strict=True)
    charts.split_bar(canvas, BAR, [BarSegment(share, colour) for share, colour in shares])
    canvas.text((LEFT, DETAILS_ROW), _occasion(forecast), theme.SMALL, theme.MUTED)
    scored, conceded = forecast.grid.expected_goals
    goals = f"Expected goals {scored:.1f} – {conceded:.1f}"
    canvas.text((RIGHT, DETAILS_ROW), goals, theme.SMALL, theme.MUTED, align="right")


def _draw_plates(canvas: Canvas, side: SideForecast, plates: list[Box], colour: Colour) -> None:
    """Either side of the keeper: whose half it is, and how they should play."""
    style = style_name(side.offensive).capitalize()
    words = ((side.club, side.lineup.formation.value), (style, _possession(side)))
    for plate, (title, detail) in zip(plates, words, strict=True):
        canvas.rectangle(plate, theme.BACKGROUND, charts.RADIUS)
        room = PLATE_WIDTH - 2 * charts.PADDING
        canvas.text(plate.at(0.5, 0.28), title, colour=colour, align="centre", width=room)
        canvas.text(plate.at(0.5, 0.72), detail, align="centre", width=room)


def _versus(forecast: Forecast) -> str:
    return "v" if forecast.venue is Venue.HOME else "at"


def _possession(side: SideForecast) -> str:
    return f"{side.possession:.0f}% of the ball"


def _occasion(forecast: Forecast) -> str:
    kickoff = forecast.fixture.kickoff if forecast.fixture else None
    if kickoff:
        return f"Forecast for {kickoff:%a} {kickoff.day} {kickoff:%b %Y}"
    return f"Forecast from results to {forecast.as_of.day} {forecast.as_of:%b %Y}"


def _describe(forecast: Forecast) -> str:
    win, draw, loss = percents(forecast.outcome)
    club, opponent = forecast.club.club, forecast.opponent.club
    sides = (
        f"{side.club}, {side.lineup.formation}, {style_name(side.offensive)}, "
        f"{_possession(side)}: {describe_lineup(side.lineup)}."
        for side in (forecast.club, forecast.opponent)
    )
    return (
        f"{club} {_versus(forecast)} {opponent}, both XIs on a pitch. "
        f"{club} win {win}, draw {draw}, {opponent} win {loss}. {' '.join(sides)}"
    )
