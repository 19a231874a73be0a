"""`!scout`: how a club lines up and plays, who matters, and its form."""

import re

from bot.core.command import Command, Option, Section, complete_club
from bot.core.errors import RefusalError
from bot.core.markup import listed, percent, plain
from bot.core.reply import Field, Picture, Reply, choice
from bot.core.request import Request
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import ROW_HEIGHT, BarSegment, Cell, Column
from bot.drawing.pitch import ROLE_KEYS
from inference.analysis.scouting import FormSplit, KeyPlayer, Merit, ScoutingReport, scouting_report
from inference.analysis.team_news import next_match
from inference.football.seasons import long_date, season_name
from inference.state.form import FormTally

NEXT_OPPONENT = re.compile(r"((our|my|the) )?(next|(next )?opp(onents?|osition))", re.IGNORECASE)

# By the least possession, in per cent, that earns the description.
STYLES = (
    (58, "dominate the ball"),
    (52, "have more of the ball"),
    (48, "share the ball"),
    (42, "have less of the ball"),
    (0, "let the other side have the ball"),
)
SETTLED = 0.7  # The share of recent line-ups that makes one formation a habit.
ALSO_USED = 0.15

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


def scout(request: Request) -> Reply:

    predictor, club = request.predictor, _club(request)
    report = scouting_report(predictor.state, next_match(predictor, club, request.now).club)
    sections = {
        "Home and away": [split_line(split) for split in report.venues],
        "By the opponent’s strength": [split_line(split) for split in report.levels],
        "Key players": [key_player_line(key) for key in report.key_players],
    }
    as_of = predictor.as_of
    since = f"from the start of {season_name(report.since)} " if report.since else ""
    return Reply(
        opening(report),
        title=f"Scouting report: {club}",
        fields=[Field(name, "\n".join(lines)) for name, lines in sections.items() if lines],
        footer=f"League results {since}up to {long_date(as_of)}",
        picture=draw_report(report),
        data=_data(report),
        buttons=[choice("Likely XI", "lineup", club=club), choice("Table", "table", club=club)],
        rests_on_results=True,
    )


def _club(request: Request) -> str:
    typed = request.text_of("club")
    if not NEXT_OPPONENT.fullmatch(typed):
        return request.club(typed)
    own = request.club()
    fixture = request.predictor.next_fixture(request.now, own)
    if fixture is None:
        raise RefusalError(f"I have no coming fixture for {own}, so name the club to scout.")
    return fixture.away if fixture.home == own else fixture.home


def _data(report: ScoutingReport) -> dict[str, object]:
    splits = (*report.venues, *report.levels)
    return {
        "club": report.side.club,
        "rank": report.rank,
        "form": report.form,
        "lately": _tally_data(report.lately),
        "splits": {split.name: _tally_data(split.tally) for split in splits},
        "key_players": [
            {"name": key.pick.player.name, "role": key.role and key.role.name, "merit": key.merit}
            for key in report.key_players
        ],
    }


def _tally_data(tally: FormTally) -> dict[str, object]:
    return {
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "scored": tally.scored.value,
        "conceded": tally.conceded.value,
        "possession": tally.possession.value,
        "formations": {each.value: share for each, share in tally.formation_shares.items()},
    }


def opening(report: ScoutingReport) -> str:
    side, lately = report.side, report.lately
    rank = f"I rate them number {report.rank} in the league"
    habits = " and ".join(filter(None, [_shape(lately), _style(lately)]))
    if report.is_thin or not habits:
        seen = f"only {report.played}" if report.played else "none"
        summary = (
            f"**I know little about {side.club}:** I have seen {seen} of their Premier League "
            f"matches this season and last. {rank}, mostly from earlier results and odds. "
            f"My best guess at their shape is a {side.lineup.formation}."
        )
    else:
        summary = f"**Lately {side.club} {habits}.** {rank}.\n{_goals(lately)}"
    if report.promotion.played:
        summary += f"\nThey came up from the Championship with {_record(report.promotion)}."
    form = f"\nForm, latest last: **{' '.join(report.form)}**" if report.form else ""
    return summary + form


def split_line(split: FormSplit) -> str:
    tally = split.tally
    parts = [_record(tally)]
    if usual := next(iter(tally.formation_shares.items()), None):
        parts.append(f"{usual[0]} ({percent(usual[1])})")
    if tally.possession.value is not None:
        parts.append(f"{tally.possession.value:.0f}% of the ball")
    return f"**{split.name}:** {' · '.join(parts)}"


def key_player_line(key: KeyPlayer) -> str:
    pick = key.pick
    details = {
        Merit.GOALS: f", with {percent(pick.goal_share)} of the XI’s expected goals",
        Merit.CHANCES: f", with {percent(pick.assist_share)} of the XI’s expected assists",
        Merit.NEWCOMER: f", and {percent(pick.chance)} likely to start",
    }
    merit = f"{key.merit.lower()}{details.get(key.merit, '')}"
    job = f"{pick.slot.spot}, {key.role.name}" if key.role else pick.slot.spot
    return f"**{plain(pick.player.name)}** ({job}): {merit}"


def _record(tally: FormTally) -> str:
    return f"W{tally.wins:.0f} D{tally.draws:.0f} L{tally.losses:.0f}"


def _shape(tally: FormTally) -> str:
    shares = tally.formation_shares
    if not shares:
        return ""
    usual, *others = shares
    if shares[usual] >= SETTLED:
        return f"play a {usual}"
    also = [f"a {other}" for other in others[:2] if shares[other] >= ALSO_USED]
    return f"switch between {listed([f'a {usual}', *also])}," if also else f"mostly play a {usual}"


def _style(tally: FormTally) -> str:
    if (possession := tally.possession.value) is None:
        return ""
    words = next(words for least, words in STYLES if round(possession) >= least)
    return f"{words} ({possession:.0f}%)"


def _goals(tally: FormTally) -> str:
    scored, conceded = tally.scored.value, tally.conceded.value
    return f"They have been scoring {scored:.1f} and conceding {conceded:.1f} a match."


def draw_report(report: ScoutingReport) -> Picture:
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


def _splits(report: ScoutingReport) -> list[FormSplit]:
    """With few matches, "lately" would only repeat them, so the promotion season stands in."""
    first = (
        FormSplit("Championship", report.promotion)
        if report.is_thin
        else FormSplit(LATELY, report.lately)
    )
    return [split for split in (first, *report.venues, *report.levels) if split.tally.played]


def _basis(report: ScoutingReport) -> str:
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


def _draw_splits(canvas: Canvas, top: float, splits: list[FormSplit]) -> None:
    boxes = charts.table(canvas, top, SPLIT_COLUMNS, [_cells(split) for split in splits])
    for split, cells in zip(splits, boxes, strict=True):
        # Older matches fade from "lately", so its results are shares rather than counts.
        _draw_results(canvas, cells[-1].inset(8, 7), split.tally, counted=split.name != LATELY)


def _cells(split: FormSplit) -> list[str]:
    tally = split.tally
    ball = tally.possession.value
    return [
        split.name,
        next(iter(tally.formation_shares), "–"),
        "–" if ball is None else f"{ball:.0f}%",
        f"{tally.scored.value:.1f}–{tally.conceded.value:.1f}",
        "",
    ]


def _draw_results(canvas: Canvas, box: Box, tally: FormTally, *, counted: bool) -> None:
    counts = zip((tally.wins, tally.draws, tally.losses), RESULT_COLOURS.values(), strict=True)
    segments = [
        BarSegment(count, colour, f"{count:.0f}" if counted else "")
        for count, colour in counts
        if count
    ]
    charts.split_bar(canvas, box, segments, theme.SMALL)


def _draw_key_players(canvas: Canvas, top: float, report: ScoutingReport) -> None:
    rows = [
        (key.pick.player.name, Cell(key.merit, theme.MUTED), "", key.role.name if key.role else "–")
        for key in report.key_players
    ]
    boxes = charts.table(canvas, top, PLAYER_COLUMNS, rows)
    for key, cells in zip(report.key_players, boxes, strict=True):
        if key.role:
            _, colour, shape = ROLE_KEYS[key.role.label]
            canvas.marker(cells[2].centre, charts.KEY_SIZE, colour, shape)


def _describe(report: ScoutingReport) -> str:
    sentences = [f"Scouting report on {report.side.club}, rated number {report.rank}"]
    for split in (*report.venues, *report.levels):
        name, shape, ball, *_ = _cells(split)
        tally = split.tally
        record = f"won {tally.wins:.0f}, drew {tally.draws:.0f}, lost {tally.losses:.0f}"
        sentences.append(f"{name}: {shape}, {ball} of the ball, {record}")
    sentences += [f"{key.merit}: {key.pick.player.name}" for key in report.key_players]
    return ". ".join(sentences) + "."


SCOUT = Command(
    "scout",
    scout,
    Section.TACTICS,
    "How a club lines up and plays, its key players and its form.",
    usage="[club|next]",
    examples=["scout Everton", "scout next"],
    details=(
        "I cover this Premier League season and the last: lately, home and away, and against "
        "opponents whom I rated top, middle or bottom when they met."
    ),
    options=[Option("club", "Which club; yours by default", complete=complete_club)],
)
