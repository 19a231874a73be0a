"""A player's season in a line, and two players side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

import msgspec

from bot.core.markup import counted, plain
from bot.core.reply import Picture, Reply
from bot.core.request import Request
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.features.buttons import player_choice
from bot.features.players.injuries import absences_of, fitness_data, fitness_words
from bot.features.players.scorers import missing_figures
from inference.analysis.fitness import Absence
from inference.analysis.players import ProfiledPlayer
from inference.analysis.season_totals import last_season_totals, this_season_totals
from inference.football.records import Line
from inference.football.scores import MATCH_MINUTES
from inference.football.seasons import long_date, season_name
from inference.predictor import Predictor
from inference.state.totals import Totals

EARLY_DAYS = 5 * MATCH_MINUTES  # Until a player has so many minutes, last season is worth adding.
PLAYING_TIME = {"appearances": "Appearances", "minutes": "Minutes"}
OUTFIELD = {
    "goals": "Goals",
    "xg": "Expected goals",
    "shots": "Shots",
    "assists": "Assists",
    "xa": "Expected assists",
    "chances_created": "Chances created",
}
KEEPING = {"clean_sheets": "Clean sheets", "saves": "Saves"}

COLOURS = theme.AMBER, theme.SKY
NAMES_MIDDLE, ROWS_TOP, ROW, FOOT = 150, 212, 58, 70
LABEL_WIDTH, FIGURE_WIDTH, BAR_HEIGHT = 250, 92, 26


@dataclass(frozen=True, slots=True)
class PlayerRecord:
    """How a player's season is going."""

    member: ProfiledPlayer
    season: int
    totals: Totals
    last_totals: Totals
    absence: Absence | None
    gaps: str  # Sentences on his club's matches that the totals lack.

    @property
    def is_keeper(self) -> bool:
        return self.member.player.line is Line.KEEPER

    def lines(self, now: datetime) -> list[str]:
        lines = [f"**{season_name(self.season)}:** {self.tally(self.totals)}."]
        if self.totals.minutes < EARLY_DAYS and self.last_totals.minutes:
            lines.append(f"**{season_name(self.season - 1)}:** {self.tally(self.last_totals)}.")
        return [*lines, f"He is {fitness_words(self.absence, now)}."]

    def output(self, totals: Totals) -> str:
        if self.is_keeper:
            return f"{counted(totals.clean_sheets, 'clean sheet')}, {counted(totals.saves, 'save')}"
        return f"{counted(totals.goals, 'goal')}, {counted(totals.assists, 'assist')}"

    def tally(self, totals: Totals) -> str:
        if not totals.minutes:
            return self.output(totals) if totals.goals else "no Premier League minutes on record"
        games = f"{counted(totals.appearances, 'league game')} ({totals.starts} started)"
        return f"{self.output(totals)} in {games}, {counted(totals.minutes, 'minute')}"

    def data(self) -> dict[str, object]:
        seasons = {self.season: self.totals, self.season - 1: self.last_totals}
        this, last = (
            {"season": season_name(season), **msgspec.structs.asdict(totals)}
            for season, totals in seasons.items()
        )
        return {
            "name": self.member.player.full_name,
            "code": self.member.player.code,
            "club": self.member.club,
            "this_season": this,
            "last_season": last,
            "fitness": fitness_data(self.absence),
        }


def player_records(
    members: Sequence[ProfiledPlayer], predictor: Predictor, request: Request
) -> list[PlayerRecord]:
    state = predictor.state
    this = this_season_totals(state, request.live.apply(predictor.fixtures))
    last, gaps = last_season_totals(state), missing_figures(this, [each.club for each in members])
    absences = absences_of([each.player for each in members], predictor, request)
    return [
        PlayerRecord(
            member,
            state.season,
            this.of(member.player.code),
            last.of(member.player.code),
            absences[member.player],
            gaps,
        )
        for member in members
    ]


def dates_note(record: PlayerRecord, predictor: Predictor) -> str:
    news_at = predictor.state.squads.listed_at
    news = f"; team news as of {long_date(news_at)}" if news_at else ""
    return f"League matches to {long_date(predictor.as_of)}{news}. {record.gaps}".strip()


def comparison_reply(pair: Sequence[PlayerRecord], predictor: Predictor, now: datetime) -> Reply:
    """While the season is too young to say much, it is the last that is compared."""
    season, totals = pair[0].season, [each.totals for each in pair]
    is_early = all(each.totals.minutes < EARLY_DAYS <= each.last_totals.minutes for each in pair)
    if is_early:
        season, totals = season - 1, [each.last_totals for each in pair]
    lines = [f"{'It is early days, so this is' if is_early else 'In'} {season_name(season)}:"]
    for each, shown in zip(pair, totals, strict=True):
        line = f"**{plain(each.member.name)}**: {each.tally(shown)}."
        if is_early and (each.totals.minutes or each.totals.goals):
            line += f" This season: {each.output(each.totals)}."
        lines.append(line + (f" He is {fitness_words(each.absence, now)}." if each.absence else ""))
    players = [each.member.player for each in pair]
    return Reply(
        "\n".join(lines),
        title=" vs ".join(f"{each.member.player.name} ({each.member.club})" for each in pair),
        footer=dates_note(pair[0], predictor),
        picture=draw_comparison(pair, totals, season),
        buttons=[player_choice(each.full_name, each) for each in players],
        data={"players": [each.data() for each in pair]},
    )


def draw_comparison(pair: Sequence[PlayerRecord], totals: Sequence[Totals], season: int) -> Picture:
    are_keepers = all(each.is_keeper for each in pair)
    labels = PLAYING_TIME | (KEEPING if are_keepers else OUTFIELD)
    rows = {label: [getattr(each, name) for each in totals] for name, label in labels.items()}
    if not are_keepers and all(each.minutes >= MATCH_MINUTES for each in totals):
        rows["Goals + assists per 90"] = [
            (each.goals + each.assists) * MATCH_MINUTES / each.minutes for each in totals
        ]
    canvas = Canvas(ROWS_TOP + ROW * len(rows) + FOOT)
    names = [each.member.player.name for each in pair]
    canvas.heading(" vs ".join(names), f"Premier League {season_name(season)}")
    middle, left, right = theme.WIDTH / 2, theme.MARGIN, theme.WIDTH - theme.MARGIN
    for each, colour, edge in zip(pair, COLOURS, (left, right), strict=True):
        write = partial(
            canvas.text, align="left" if edge == left else "right", width=middle - left - 12
        )
        write((edge, NAMES_MIDDLE), each.member.name, theme.LARGE, colour, bold=True)
        write((edge, NAMES_MIDDLE + theme.LARGE), each.member.club, theme.SMALL, theme.MUTED)
    for place, (label, figures) in enumerate(rows.items()):
        _draw_row(canvas, ROWS_TOP + ROW * (place + 0.5), label, figures)
    canvas.footer("In each row, the longer bar is the larger figure.")
    told = "; ".join(f"{label} {_figure(a)} to {_figure(b)}" for label, (a, b) in rows.items())
    return canvas.finish("comparison", f"{' vs '.join(names)}, {season_name(season)}: {told}.")


def _draw_row(canvas: Canvas, level: float, label: str, figures: Sequence[float]) -> None:
    """Each bar grows outwards from the label."""
    middle, most = theme.WIDTH / 2, max(figures)
    canvas.text((middle, level), label, theme.SMALL, theme.MUTED, align="centre", width=LABEL_WIDTH)
    reach = middle - theme.MARGIN
    room = reach - FIGURE_WIDTH - LABEL_WIDTH / 2
    for figure, colour, way in zip(figures, COLOURS, (-1, 1), strict=True):
        root = middle + way * LABEL_WIDTH / 2
        for length, fill in ((room, theme.PANEL), (room * figure / (most or 1), colour)):
            left, right = sorted((root, root + way * length))
            bar = Box(left, level - BAR_HEIGHT / 2, right, level + BAR_HEIGHT / 2)
            canvas.rectangle(bar, fill, charts.RADIUS)
        canvas.text(
            (middle + way * reach, level),
            _figure(figure),
            bold=figure == most > min(figures),
            align="left" if way < 0 else "right",
        )


def _figure(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}"
