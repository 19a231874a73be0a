"""The picture of a forecast: the chances, above both XIs on a pitch or else the likely scores."""

from bot.core.markup import percent, percents
from bot.core.reply import Picture
from bot.drawing import charts, theme
from bot.drawing.canvas import Align, Box, Canvas
from bot.drawing.kits import Kit, kits_for
from bot.drawing.pitch import (
    FOOT,
    HALF_HEIGHT,
    describe_lineup,
    draw_foot,
    draw_half,
    draw_lineup,
    draw_pitch,
)
from bot.drawing.stencils import letter
from bot.features.forecast.wording import style_name
from inference.football.clubs import club_named
from inference.football.live import LiveMatch
from inference.football.scores import ScoreGrid
from inference.forecast import Forecast, SideForecast

HEIGHT = 1344
HEADER = 212
LEFT, CENTRE, RIGHT = theme.MARGIN, theme.WIDTH / 2, theme.WIDTH - theme.MARGIN
CLUBS_ROW, CHANCES_ROW, DETAILS_ROW = 46, 104, 184
CLUB_ROOM = CENTRE - LEFT - 64  # Leaves a gap either side of the "v" or the score.
BAR = Box(LEFT, 132, RIGHT, 156)
PITCH = Box(0, HEADER, theme.WIDTH, HEIGHT - FOOT)
AWAY_HALF = Box(14, PITCH.top + 16, theme.WIDTH - 14, PITCH.centre[1] - 6)
HOME_HALF = Box(14, PITCH.centre[1] + 10, theme.WIDTH - 14, PITCH.bottom - 18)
PLATE_WIDTH, PLATE_HEIGHT = 264, 72
PLATED = PITCH.inset(22, 20)
AWAY_PLATES, HOME_PLATES = (
    [
        Box(left, top, left + PLATE_WIDTH, top + PLATE_HEIGHT)
        for left in (PLATED.left, PLATED.right - PLATE_WIDTH)
    ]
    for top in (PLATED.top, PLATED.bottom - PLATE_HEIGHT)
)
GOALS_SHOWN = 5  # Each side's, from none.
SCORES_HEIGHT = (GOALS_SHOWN + 1) * charts.ROW_HEIGHT + 64
CAPTION = 56


def draw_forecast(forecast: Forecast, live: LiveMatch | None = None) -> Picture:
    """The home side is on the left of the bar and at the foot of the pitch, attacking upward."""
    home, away = forecast.sides
    kits = kits_for(home.club, away.club)
    if home.has_squad and away.has_squad:
        canvas = Canvas(HEIGHT)
        draw_pitch(canvas, PITCH)
        _draw_plates(canvas, away, AWAY_PLATES, kits[1])
        _draw_plates(canvas, home, HOME_PLATES, kits[0])
        draw_lineup(canvas, AWAY_HALF, away.lineup, upward=False, kit=kits[1])
        draw_lineup(canvas, HOME_HALF, home.lineup, kit=kits[0])
        draw_foot(canvas, is_by_shape=True)
    else:
        canvas = _with_scores(forecast, kits)
    _draw_chances(canvas, forecast, kits, live)
    return canvas.finish("forecast", _describe(forecast))


def _with_scores(forecast: Forecast, kits: tuple[Kit, Kit]) -> Canvas:
    """For a match with an unknown squad: the scores, and the other side's XI if we have it."""
    known = [pair for pair in zip(forecast.sides, kits, strict=True) if pair[0].has_squad]
    bottom = HEADER + SCORES_HEIGHT
    canvas = Canvas(bottom + (CAPTION + HALF_HEIGHT if known else FOOT))
    _draw_scores(
        canvas, forecast.home_grid, *(club_named(side.club).label for side in forecast.sides)
    )
    for side, kit in known:
        caption = f"{side.club} · {side.lineup.formation} · {style_name(side.offensive)}"
        canvas.text((LEFT, bottom + CAPTION / 2), caption, bold=True, width=RIGHT - LEFT)
        draw_half(canvas, side.lineup, kit=kit)
    if not known:
        canvas.footer("I know neither squad, so there are no XIs.")
    return canvas


def _draw_scores(canvas: Canvas, grid: ScoreGrid, home: str, away: str) -> None:
    goals, likeliest = range(GOALS_SHOWN), grid.likeliest(1)[0].chance
    canvas.text((LEFT, HEADER + 24), "The chance of each score", theme.SMALL, theme.MUTED)
    canvas.text((RIGHT, HEADER + 24), f"{away} goals →", theme.SMALL, theme.MUTED, align="right")
    columns = [charts.Column(f"{home} ↓", 3, "left"), *(charts.Column(str(n), 2) for n in goals)]
    rows = [
        [
            charts.Cell(str(scored)),
            *(
                charts.Cell(percent(chance), theme.MINT, (chance / likeliest) ** 2 or 0.001)
                for chance in grid.chances[scored, :GOALS_SHOWN].tolist()
            ),
        ]
        for scored in goals
    ]
    charts.table(canvas, HEADER + 48, columns, rows)


def _heading(club: str) -> str:
    """Its short name, if the whole would be cut off."""
    fitted = letter(club, theme.TITLE, bold=True).fitted(CLUB_ROOM)
    return club_named(club).label if fitted.text.endswith("…") else club


def _draw_chances(
    canvas: Canvas,
    forecast: Forecast,
    kits: tuple[Kit, Kit],
    live: LiveMatch | None,
) -> None:
    (home, away), grid = forecast.sides, forecast.home_grid
    win, draw, loss = percents(grid.outcome)
    columns: tuple[tuple[float, Align, str, str], ...] = (
        (LEFT, "left", _heading(home.club), f"{win} win"),
        (CENTRE, "centre", "{}–{}".format(*live.score) if live else "v", f"{draw} draw"),
        (RIGHT, "right", _heading(away.club), f"{loss} win"),
    )
    for x, align, name, chance in columns:
        ink = theme.MUTED if align == "centre" else theme.TEXT
        heading = theme.AMBER if live and align == "centre" else ink
        canvas.text(
            (x, CLUBS_ROW), name, theme.TITLE, heading, bold=True, align=align, width=CLUB_ROOM
        )
        canvas.text((x, CHANCES_ROW), chance, theme.LARGE, ink, bold=True, align=align)
    charts.outcome_bar(canvas, BAR, grid.outcome, kits)
    when = f"Chances now: {live.clock}" if live else _occasion(forecast)
    canvas.text((LEFT, DETAILS_ROW), when, theme.SMALL, theme.MUTED)
    goals = "Expected goals {:.1f} – {:.1f}".format(*grid.expected_goals)
    canvas.text((RIGHT, DETAILS_ROW), goals, theme.SMALL, theme.MUTED, align="right")


def _draw_plates(canvas: Canvas, side: SideForecast, plates: list[Box], kit: Kit) -> None:
    """Either side of the keeper: whose half it is, in their colours, and how they should play."""
    style = style_name(side.offensive).capitalize()
    words = ((side.club, side.lineup.formation.value), (style, _possession(side)))
    for plate, (title, detail), ground in zip(
        plates, words, (kit.shirt, theme.BACKGROUND), strict=True
    ):
        canvas.rectangle(plate, ground, charts.RADIUS)
        room, ink = PLATE_WIDTH - 2 * charts.PADDING, theme.ink_on(ground)
        canvas.text(plate.at(0.5, 0.28), title, colour=ink, bold=True, align="centre", width=room)
        canvas.text(plate.at(0.5, 0.72), detail, colour=ink, align="centre", width=room)


def _possession(side: SideForecast) -> str:
    return f"{side.possession:.0f}% of the ball"


def _occasion(forecast: Forecast) -> str:
    kickoff = forecast.fixture.kickoff if forecast.fixture else None
    if kickoff:
        return f"Forecast for {kickoff:%a} {kickoff.day} {kickoff:%b %Y}"
    return f"Forecast from results to {forecast.as_of.day} {forecast.as_of:%b %Y}"


def _describe(forecast: Forecast) -> str:
    home, away = forecast.sides
    win, draw, loss = percents(forecast.home_grid.outcome)
    best = forecast.home_grid.likeliest(1)[0]
    sides = (
        f"{side.club}, {side.lineup.formation}, {style_name(side.offensive)}, "
        f"{_possession(side)}: {describe_lineup(side.lineup)}."
        if side.has_squad
        else f"{side.club}: XI unknown."
        for side in (home, away)
    )
    return (
        f"{home.club} v {away.club}. {home.club} win {win}, draw {draw}, {away.club} win {loss}. "
        f"Likeliest score {best.scored}–{best.conceded}. {' '.join(sides)}"
    )
