"""The chart of each result's chance through a match, whether simulated or real."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.core.markup import percents
from bot.core.reply import Picture
from bot.drawing import charts, palette, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import Axes, Key
from bot.drawing.kits import BLACK, KITS, NAVY, kits_for
from bot.drawing.stencils import MarkerShape
from bot.drawing.theme import Colour
from inference.football.scores import Floats

HEIGHT = 660
PLOT = Box(100, 212, theme.WIDTH - theme.MARGIN - 8, 528)
LEGEND_TOP = theme.HEADING + 16
COLUMN = 2  # Pixels.
COLUMNS = round(PLOT.width / COLUMN)
PLAIN_COLOURS = (theme.MINT, theme.CORAL)
TOO_DARK = (BLACK, NAVY)  # To fill half of a dark picture.
MARKER = 22
TICK_MINUTES = {0: "0'", 15: "15'", 30: "30'", 45: "HT", 60: "60'", 75: "75'"}


class Mark(NamedTuple):
    time: float
    side: int
    score: tuple[int, int] | None  # After a goal; None for a red card.


@dataclass(frozen=True, eq=False)
class Momentum:
    """Times are in any unit, and run from nought to the final whistle."""

    teams: tuple[str, str]
    times: Floats
    outcomes: Floats  # Home win, draw and loss, at each of those times.
    ticks: Sequence[float]  # The time of each of TICK_MINUTES.
    marks: Sequence[Mark]
    played: float = np.inf  # Beyond this time it shows what happens if nothing does.


def draw_momentum(momentum: Momentum, name: str, headings: tuple[str, str], note: str) -> Picture:
    home, away = momentum.teams
    win, draw, loss = percents(momentum.outcomes[0].tolist())
    colours = _colours(home, away)
    canvas = Canvas(HEIGHT)
    canvas.heading(*headings)
    keys = [Key(home, colours[0]), Key("Draw", theme.SLATE), Key(away, colours[1])]
    charts.legend(canvas, (theme.MARGIN, LEGEND_TOP), keys)
    full_time = float(momentum.times[-1])
    axes = Axes(PLOT, (0, full_time), (0, 1))
    ticks: Mapping[float, str] = dict(zip(momentum.ticks, TICK_MINUTES.values(), strict=True))
    axes.draw(canvas, {**ticks, full_time: "FT"}, {0: "0%", 0.5: "50%", 1: "100%"})
    _draw_bands(canvas, momentum, colours)
    _draw_marks(canvas, axes, momentum.marks)
    canvas.footer(f"Circles are goals, squares red cards. {note}".strip())
    alt = (
        f"{headings[0]}. {headings[1]}, from {home} {win}, draw {draw} and {away} {loss} at "
        "kick-off."
    )
    return canvas.finish(name, alt)


def _colours(home: str, away: str) -> tuple[Colour, Colour]:
    """The two shirts, if we know them and they show."""
    hosts, guests = (kit.shirt for kit in kits_for(home, away))
    is_clear = home in KITS and away in KITS and hosts not in TOO_DARK and guests not in TOO_DARK
    return (hosts, guests) if is_clear else PLAIN_COLOURS


def _draw_bands(canvas: Canvas, momentum: Momentum, colours: tuple[Colour, Colour]) -> None:
    """The home side's chance stands on the bottom, and the away side's hangs from the top."""
    times = np.linspace(0, momentum.times[-1], COLUMNS)
    win, _, loss = momentum.outcomes[np.searchsorted(momentum.times, times)].T
    home, away = colours
    shades = [theme.SLATE, away, home], [theme.PANEL, theme.faded(away), theme.faded(home)]
    places = np.array([list(map(palette.place_of, each)) for each in shades], np.uint8)
    draws, losses, wins = places[(times > momentum.played).astype(int)].T
    depths = np.arange(PLOT.height)[:, None]
    bands = np.where(depths < np.round(loss * PLOT.height), losses, draws)
    bands = np.where(depths >= np.round((1 - win) * PLOT.height), wins, bands)
    canvas.paste(bands.repeat(COLUMN, axis=1), PLOT.left, PLOT.top)


def _draw_marks(canvas: Canvas, axes: Axes, marks: Sequence[Mark]) -> None:
    """Each goal has the new score above it, unless that would cover a later one."""
    clear_until = float(theme.WIDTH)
    for time, side, score in reversed(marks):
        x, _ = axes.point(time, 0)
        canvas.rectangle(PLOT._replace(left=x - 1, right=x + 1), theme.BACKGROUND)
        shape = MarkerShape.CIRCLE if score else MarkerShape.SQUARE
        at = (x, (PLOT.bottom, PLOT.top)[side])
        canvas.marker(at, MARKER + 8, theme.BACKGROUND, shape)
        canvas.marker(at, MARKER, theme.TEXT, shape)
        if score and x <= clear_until:
            text = "{}–{}".format(*score)
            label = canvas.text((x, PLOT.top - 32), text, theme.SMALL, align="centre")
            clear_until = label.left - label.width / 2 - charts.GAP
