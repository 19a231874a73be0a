"""The picture of a scouting report: form, how a club plays in each setting, and its key players."""

from bot.pictures import charts, theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import ROW_HEIGHT, Cell, Column, Segment
from bot.pictures.picture import Picture
from bot.pictures.pitch import ROLE_KEYS
from inference.league.scouting import Tally
from inference.seasons import season_name
from inference.tactics.report import Report, Split

RESULT_COLOURS = {"W": theme.MINT, "D": theme.SLATE, "L": theme.CORAL}
LATELY = "Lately"
CHIP = 46
SECTION_GAP = 24
FOOT = 64
SPLIT_COLUMNS = (
    Column("", 25, "left"),
    Column("Shape", 13),
    Column("Ball", 8),
    Column("Goals", 13),
    Column("Won, drawn, lost", 25),
)
PLAYER_COLUMNS = (
    Column("Key players", 25, "left"),
    Column("", 27, "left"),
    Column("", 3),
    Column("Role", 29, "left"),
)


def draw_report(report: Report) -> Picture:
    splits = _splits(report)
    top = theme.HEADING + 12
    players_top = top + (max(len(splits), 1) + 1) * ROW_HEIGHT + SECTION_GAP
    players_height = (len(report.key_players) + 1) * ROW_HEIGHT if report.key_players else 0
    canvas = Canvas(players_top + players_height + FOOT)
    side = report.side
    canvas.heading(side.club, f"Number {report.rank} in the league by rated strength")
    _draw_form(canvas, report.form)
    if splits:
        _draw_splits(canvas, top, splits)
    else:
        middle = (theme.WIDTH / 2, top + ROW_HEIGHT)
        canvas.text(middle, "No recent league matches to go on", align="centre")
    canvas.footer(_basis(report))
    if report.key_players:
        _draw_key_players(canvas, players_top, report)
    return canvas.finish("scout", _describe(report))


def _splits(report: Report) -> list[Split]:
    """With few matches, "lately" would only repeat them, so the promotion season stands in."""
    first = (
        Split("Championship", report.promotion) if report.is_thin else Split(LATELY, report.lately)
    )
    return [split for split in (first, *report.venues, *report.levels) if split.tally.played]


def _basis(report: Report) -> str:
    if report.since is None:
        return "No recent Premier League matches"
    matches = "1 Premier League match" if report.played == 1 else f"{report.played} matches"
    return f"{matches} since the start of {season_name(report.since)}"


def _draw_form(canvas: Canvas, form: str) -> None:
    if not form:
        return
    right = theme.WIDTH - theme.MARGIN
    for age, result in enumerate(reversed(form)):
        at, colour = (right - CHIP / 2 - age * (CHIP + charts.GAP), 46), RESULT_COLOURS[result]
        canvas.marker(at, CHIP, colour)
        canvas.text(at, result, theme.SMALL, theme.ink_on(colour), bold=True, align="centre")
    canvas.text((right, 92), "Form, latest last", theme.SMALL, theme.MUTED, align="right")


def _draw_splits(canvas: Canvas, top: float, splits: list[Split]) -> None:
    boxes = charts.table(canvas, top, SPLIT_COLUMNS, [_cells(split) for split in splits])
    for split, cells in zip(splits, boxes, strict=True):
        # Older matches fade from "lately", so its results are shares rather than counts.
        _draw_results(canvas, cells[-1].inset(8, 7), split.tally, counted=split.name != LATELY)


def _cells(split: Split) -> list[str]:
    tally = split.tally
    ball = tally.possession.value
    return [
        split.name,
        next(iter(tally.formation_shares), "–"),
        "–" if ball is None else f"{ball:.0f}%",
        f"{tally.scored.value:.1f}–{tally.conceded.value:.1f}",
        "",
    ]


def _draw_results(canvas: Canvas, box: Box, tally: Tally, *, counted: bool) -> None:
    counts = zip((tally.wins, tally.draws, tally.losses), RESULT_COLOURS.values(), strict=True)
    segments = [
        Segment(count, colour, f"{count:.0f}" if counted else "")
        for count, colour in counts
        if count
    ]
    charts.split_bar(canvas, box, segments, theme.SMALL)


def _draw_key_players(canvas: Canvas, top: float, report: Report) -> None:
    rows = [
        (key.pick.player.name, Cell(key.merit, theme.MUTED), "", key.role.name if key.role else "–")
        for key in report.key_players
    ]
    boxes = charts.table(canvas, top, PLAYER_COLUMNS, rows)
    for key, cells in zip(report.key_players, boxes, strict=True):
        if key.role:
            _, colour, shape = ROLE_KEYS[key.role.label]
            canvas.marker(cells[2].centre, charts.KEY_SIZE, colour, shape)


def _describe(report: Report) -> str:
    sentences = [f"Scouting report on {report.side.club}, rated number {report.rank}"]
    for split in (*report.venues, *report.levels):
        name, shape, ball, *_ = _cells(split)
        tally = split.tally
        record = f"won {tally.wins:.0f}, drew {tally.draws:.0f}, lost {tally.losses:.0f}"
        sentences.append(f"{name}: {shape}, {ball} of the ball, {record}")
    sentences += [f"{key.merit}: {key.pick.player.name}" for key in report.key_players]
    return ". ".join(sentences) + "."
