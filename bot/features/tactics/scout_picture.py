"""Draws a scouting report: form, traits against the league's average, and results by setting."""

from bot.core.reply import Picture
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import ROW_HEIGHT, BarSegment, Column
from bot.features.tactics.picture import LEAST_SCALE, SIDE_COLOURS, draw_figure
from bot.features.tactics.wording import record, shots_name
from inference.analysis.scouting import FormSplit, ScoutingReport
from inference.analysis.traits import Phase
from inference.state.form import FormTally

RESULT_COLOURS = {"W": theme.MINT, "D": theme.SLATE, "L": theme.CORAL}
TRAIT_TITLES = {Phase.ATTACK: "They take, a match", Phase.DEFENCE: "They allow, a match"}
CHIP = 46
SECTION_GAP = 20
FOOT = 48
SPLIT_COLUMNS = (
    Column("", 32, "left"),
    Column("Ball", 10),
    Column("Goals", 15),
    Column("Won, drawn, lost", 33),
)


def draw_report(report: ScoutingReport, period: str) -> Picture:
    """`period` says which Premier League matches it covers."""
    splits, club = _splits(report), report.side.club
    sections = [len(rows) for rows in (*report.traits.values(), splits) if rows]
    body = sum((rows + 1) * ROW_HEIGHT + SECTION_GAP for rows in sections)
    canvas = Canvas(theme.HEADING + body + FOOT)
    room = theme.WIDTH - 2 * theme.MARGIN - len(report.form.letters) * (CHIP + charts.GAP)
    canvas.text((theme.MARGIN, 46), club, theme.TITLE, bold=True, width=room)
    canvas.heading("", f"Number {report.rank} in the league by rated strength")
    _draw_form(canvas, report.form.letters)
    top = _draw_traits(canvas, report)
    if splits:
        boxes = charts.table(canvas, top, SPLIT_COLUMNS, [_cells(split) for split in splits])
        for split, cells in zip(splits, boxes, strict=True):
            _draw_results(canvas, cells[-1].inset(8, 7), split.tally)
    tick = ". The tick is the average" * any(report.traits.values())
    canvas.footer(period + tick if period else "No recent Premier League matches")
    told = [f"{split.name}: {record(split.tally)}" for split in splits]
    opening = f"Scouting report on {club}, rated number {report.rank}"
    return canvas.finish("scout", ". ".join([opening, *told]) + ".")


def _splits(report: ScoutingReport) -> list[FormSplit]:
    below = [FormSplit("Promotion season", report.promotion)] * report.is_thin
    return [split for split in (*below, *report.venues, *report.levels) if split.tally.played]


def _draw_form(canvas: Canvas, form: str) -> None:
    if not form:
        return
    right = theme.WIDTH - theme.MARGIN
    for age, result in enumerate(reversed(form)):
        at, colour = (right - CHIP / 2 - age * (CHIP + charts.GAP), 46), RESULT_COLOURS[result]
        canvas.marker(at, CHIP, colour)
        canvas.text(at, result, theme.SMALL, theme.ink_on(colour), bold=True, align="centre")
    canvas.text((right, 92), "Form, latest last", theme.SMALL, theme.MUTED, align="right")


def _draw_traits(canvas: Canvas, report: ScoutingReport) -> float:
    """Gives the height at which they end."""
    ratios = (each.rate / each.league_rate for rows in report.traits.values() for each in rows)
    top, scale = theme.HEADING, max([LEAST_SCALE, *ratios])
    for (phase, traits), colour in zip(report.traits.items(), SIDE_COLOURS, strict=True):
        if not traits:
            continue
        columns = Column(TRAIT_TITLES[phase], 47, "left"), Column("", 10, "right"), Column("", 33)
        rows = [
            (shots_name(each.kind, phase).capitalize(), f"{each.rate:.1f}", "") for each in traits
        ]
        for each, cells in zip(traits, charts.table(canvas, top, columns, rows), strict=True):
            draw_figure(canvas, cells[-1].inset(8, 15), each.rate / each.league_rate, scale, colour)
        top += (len(rows) + 1) * ROW_HEIGHT + SECTION_GAP
    return top


def _cells(split: FormSplit) -> list[str]:
    tally = split.tally
    ball = tally.possession.value
    goals = f"{tally.scored.value:.1f}–{tally.conceded.value:.1f}"
    return [split.name, "–" if ball is None else f"{ball:.0f}%", goals, ""]


def _draw_results(canvas: Canvas, box: Box, tally: FormTally) -> None:
    counts = zip((tally.wins, tally.draws, tally.losses), RESULT_COLOURS.values(), strict=True)
    segments = [BarSegment(count, colour, f"{count:.0f}") for count, colour in counts if count]
    charts.split_bar(canvas, box, segments, theme.SMALL)
