"""The chances of a win, draw and loss as a simulated match goes on."""

import numpy as np

from bot.messages.markup import percents
from bot.pictures import charts, theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import Axes, Key
from bot.pictures.picture import Picture
from bot.pictures.shapes import Shape
from inference.commentary.actions import GOALS, Action
from inference.simulator.incidents import Clock
from inference.simulator.match import PlayedMatch

HEIGHT = 660
PLOT = Box(100, 212, theme.WIDTH - theme.MARGIN - 8, 528)
LEGEND_TOP = theme.HEADING + 16
COLUMN = 2  # Pixels.
SIDE_COLOURS = (theme.MINT, theme.CORAL)
MARKER = 22
TICKS = (Clock(0, 0), Clock(0, 15), Clock(0, 30), Clock(1, 0), Clock(1, 15), Clock(1, 30))
TICK_LABELS = ("0'", "15'", "30'", "HT", "60'", "75'")


def draw_momentum(match: PlayedMatch, seed: int) -> Picture:
    home, away = (team.name for team in match.contest.teams)
    result = "{} {}–{} {}".format(home, *match.score, away)
    win, draw, loss = percents(match.outcomes[0].tolist())
    canvas = Canvas(HEIGHT)
    canvas.heading(result, "Simulation: the chance of each result, minute by minute")
    keys = [Key(home, theme.MINT), Key("Draw", theme.SLATE), Key(away, theme.CORAL)]
    charts.legend(canvas, (theme.MARGIN, LEGEND_TOP), keys)
    full_time = sum(match.lengths)
    axes = Axes(PLOT, (0, full_time), (0, 1))
    ticks = {match.time_of(clock): label for clock, label in zip(TICKS, TICK_LABELS, strict=True)}
    axes.draw(canvas, {**ticks, full_time: "FT"}, {0: "0%", 0.5: "50%", 1: "100%"})
    _draw_bands(canvas, match)
    _mark_incidents(canvas, axes, match)
    canvas.footer(f"Circles are goals, squares red cards. Seed {seed}.")
    alt = (
        f"Simulated match: {result}. A chart of each result’s chance through the match, from "
        f"{home} {win}, draw {draw} and {away} {loss} at kick-off."
    )
    return canvas.finish("simulation", alt)


def _draw_bands(canvas: Canvas, match: PlayedMatch) -> None:
    """The home side's chance stands on the bottom, and the away side's hangs from the top."""
    lefts = np.arange(PLOT.left, PLOT.right, COLUMN)
    steps = np.searchsorted(match.times, np.linspace(0, match.times[-1], len(lefts)))
    canvas.rectangle(PLOT, theme.SLATE)
    for left, (win, _, loss) in zip(lefts.tolist(), match.outcomes[steps].tolist(), strict=True):
        column = PLOT._replace(left=left, right=left + COLUMN)
        canvas.rectangle(column._replace(bottom=PLOT.top + loss * PLOT.height), theme.CORAL)
        canvas.rectangle(column._replace(top=PLOT.bottom - win * PLOT.height), theme.MINT)


def _mark_incidents(canvas: Canvas, axes: Axes, match: PlayedMatch) -> None:
    """Each goal has the new score above it, unless that would cover a later one."""
    clear_until = float(theme.WIDTH)
    for incident in reversed(match.incidents):
        x, _ = axes.point(match.time_of(incident.clock), 0)
        colour = SIDE_COLOURS[incident.side]
        if incident.action in GOALS or incident.action is Action.RED_CARD:
            canvas.rectangle(PLOT._replace(left=x - 1, right=x + 1), theme.BACKGROUND)
            shape = Shape.CIRCLE if incident.action in GOALS else Shape.SQUARE
            at = (x, (PLOT.bottom, PLOT.top)[incident.side])
            canvas.marker(at, MARKER + 8, theme.BACKGROUND, shape)
            canvas.marker(at, MARKER, theme.TEXT, shape)
        if incident.action in GOALS and x <= clear_until:
            score = "{}–{}".format(*incident.score)
            label = canvas.text((x, PLOT.top - 32), score, theme.SMALL, colour, align="centre")
            clear_until = label.left - label.width / 2 - charts.GAP
