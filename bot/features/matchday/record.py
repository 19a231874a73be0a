"""`!record`: how the forecasts that were frozen before kick-off have really done."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby

import numpy as np

from bot.core.command import Command, Option, Section, complete_club
from bot.core.markup import percent
from bot.core.reply import Field, Reply
from bot.core.request import Request
from bot.core.scorelines import scoreline
from bot.features.matchday.frozen import FrozenForecasts, SettledMatch
from bot.features.matchday.posts import outcome_names
from bot.features.matchday.subscriptions import EVERY_CLUB
from inference.football.formations import PLAYERS
from inference.football.names import find_club
from inference.football.scores import WIN
from inference.football.seasons import season_name
from training.evaluation.measures import paired_interval, ranked_probability

USUAL_SHARES = (0.45, 0.24, 0.31)  # Roughly how Premier League matches end: home, draw, away.
ENOUGH_TO_JUDGE = 30  # Matches; with fewer, a bootstrap interval is too narrow to trust.
LATEST = 5


@dataclass(frozen=True, slots=True)
class ForecastRecord:
    matches: int
    right: int
    expected_right: float  # If our own chances were true.
    home_wins: int
    exact_scores: int
    rps: float
    usual_rps: float  # Of giving every match the usual shares.
    rps_interval: tuple[float, float] | None  # 95%, of ours less that.
    lineups: int  # Sides whose XI we forecast, and then saw announced.
    starters_named: int
    formations: int  # Those of them whose formation was announced too.
    formations_right: int


def score_record(matches: Sequence[SettledMatch]) -> ForecastRecord:
    outcomes = np.array([match.said.outcome for match in matches])
    results = np.array([match.result for match in matches])
    ours = ranked_probability(outcomes, results)
    usual = ranked_probability(np.tile(USUAL_SHARES, (len(matches), 1)), results)
    can_judge = len(matches) >= ENOUGH_TO_JUDGE
    sides = [
        (foreseen, sheet)
        for match in matches
        if (said := match.blind)
        for foreseen, sheet in (
            (said.home, match.fixture.home_sheet),
            (said.away, match.fixture.away_sheet),
        )
        if sheet
    ]
    return ForecastRecord(
        matches=len(matches),
        right=sum(match.is_right for match in matches),
        expected_right=float(outcomes.max(axis=1).sum()),
        home_wins=int((results == WIN).sum()),
        exact_scores=sum(match.said.scores[0][:2] == match.score for match in matches),
        rps=float(ours.mean()),
        usual_rps=float(usual.mean()),
        rps_interval=paired_interval(ours - usual, np.random.default_rng(0)) if can_judge else None,
        lineups=len(sides),
        starters_named=sum(foreseen.named_in(sheet) for foreseen, sheet in sides),
        formations=sum(sheet.formation is not None for _, sheet in sides),
        formations_right=sum(foreseen.formation is sheet.formation for foreseen, sheet in sides),
    )


def _record(frozen: FrozenForecasts, request: Request) -> Reply:
    club, matches = _matches(frozen, request)
    if not matches:
        return Reply(
            f"No {club + ' ' if club else ''}match has finished since I began freezing forecasts "
            f"before kick-off. `{request.prefix}accuracy` shows how I did on past seasons.",
            data={"club": club, "matches": 0},
        )
    tally = score_record(matches)
    fields = [
        Field("The chances", _chances(tally)),
        Field("The line-ups", _lineups(tally)),
        Field("By season", _seasons(matches)),
        Field("Latest", "\n".join(map(_line, reversed(matches[-LATEST:])))),
    ]
    return Reply(
        _headline(tally),
        title=f"My record on {club}" if club else "My record",
        fields=[field for field in fields if field.value],
        footer="Each match counts once, by my last forecast before kick-off.",
        data={"club": club, **asdict(tally)},
    )


def _matches(frozen: FrozenForecasts, request: Request) -> tuple[str | None, list[SettledMatch]]:
    predictor, typed = request.predictor, request.text_of("club")
    frozen.settle(request.live.apply(predictor.fixtures))
    matches = frozen.settled()
    if typed.lower() in ("", EVERY_CLUB):
        return None, matches
    seen = {club for match in matches for club in (match.fixture.home, match.fixture.away)}
    club = find_club(typed, sorted(seen.union(predictor.clubs)))
    return club, [match for match in matches if club in (match.fixture.home, match.fixture.away)]


def _headline(tally: ForecastRecord) -> str:
    return (
        f"**I called {tally.right:,} of {tally.matches:,} right "
        f"({percent(tally.right / tally.matches)}).** My own chances promised about "
        f"{tally.expected_right:,.0f}, and always backing the home side would have got "
        f"{tally.home_wins:,}. Likeliest score right: {tally.exact_scores:,}."
    )


def _chances(tally: ForecastRecord) -> str:
    if tally.rps_interval is None:
        verdict = "That is too few matches to tell skill from luck."
    elif tally.rps_interval[1] < 0:
        verdict = "I am ahead by more than luck would explain."
    elif tally.rps_interval[0] > 0:
        verdict = "I am behind by more than luck would explain."
    else:
        verdict = "That gap could still be luck."
    return (
        f"Ranked probability score **{tally.rps:.3f}** (lower is better), against "
        f"{tally.usual_rps:.3f} for giving every match the league’s usual odds. {verdict}"
    )


def _lineups(tally: ForecastRecord) -> str:
    if not tally.lineups:
        return ""
    named = f"**{tally.starters_named / tally.lineups:.1f}** of {PLAYERS} starters on average"
    shapes = f", and {tally.formations_right:,} of {tally.formations:,} formations"
    return f"Before they were announced, I named {named}{shapes if tally.formations else ''}."


def _seasons(matches: Sequence[SettledMatch]) -> str:
    lines = []
    for season, group in groupby(matches, key=lambda match: match.fixture.season):
        hits = [match.is_right for match in group]
        lines.append(f"{season_name(season)}: {sum(hits)} of {len(hits)}")
    return "\n".join(lines) if len(lines) > 1 else ""


def _line(match: SettledMatch) -> str:
    fixture, said = match.fixture, match.said
    pick = f"{outcome_names(fixture)[said.pick]} {said.shown[said.pick]}"
    mark = "✅" if match.is_right else "❌"
    return f"{mark} {scoreline(fixture.clubs, fixture.score)} (I said {pick})"


def record_command(frozen: FrozenForecasts) -> Command:
    return Command(
        "record",
        partial(_record, frozen),
        Section.MATCHDAY,
        "How my forecasts have really done.",
        usage="[club]",
        examples=["record", "record Arsenal"],
        details=(
            "I freeze a forecast before every Premier League match while I am running, whether or "
            "not anyone follows it, and never change it afterwards."
        ),
        options=[Option("club", "Only this club’s matches", complete=complete_club)],
    )
