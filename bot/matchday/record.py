"""Scores the frozen forecasts against what happened."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.matchday.frozen import Settled
from training.evaluation.measures import paired_interval, ranked_probability

USUAL_SHARES = (0.45, 0.24, 0.31)  # Roughly how Premier League matches end: home, draw, away.
ENOUGH_TO_JUDGE = 30  # Matches; with fewer, a bootstrap interval is too narrow to trust.


@dataclass(frozen=True, slots=True)
class Record:
    matches: int
    right: int
    expected_right: float  # If our own chances were true.
    home_wins: int
    exact_scores: int
    rps: float
    usual_rps: float  # Of giving every match the usual shares.
    rps_interval: tuple[float, float] | None  # 95%, of ours less that.
    lineups: int  # Sides whose XI we tipped, and then saw announced.
    starters_named: int
    formations: int  # Those of them whose formation was announced too.
    formations_right: int


def score_record(matches: Sequence[Settled]) -> Record:
    outcomes = np.array([match.tip.outcome for match in matches])
    results = np.array([match.result for match in matches])
    ours = ranked_probability(outcomes, results)
    usual = ranked_probability(np.tile(USUAL_SHARES, (len(matches), 1)), results)
    can_judge = len(matches) >= ENOUGH_TO_JUDGE
    sides = [
        (tipped, sheet)
        for match in matches
        if (tip := match.blind_tip)
        for tipped, sheet in (
            (tip.home, match.fixture.home_sheet),
            (tip.away, match.fixture.away_sheet),
        )
        if sheet
    ]
    return Record(
        matches=len(matches),
        right=sum(match.is_right for match in matches),
        expected_right=float(outcomes.max(axis=1).sum()),
        home_wins=int((results == 0).sum()),
        exact_scores=sum(match.tip.scores[0][:2] == match.score for match in matches),
        rps=float(ours.mean()),
        usual_rps=float(usual.mean()),
        rps_interval=paired_interval(ours - usual, np.random.default_rng(0)) if can_judge else None,
        lineups=len(sides),
        starters_named=sum(tipped.named_in(sheet) for tipped, sheet in sides),
        formations=sum(sheet.formation is not None for _, sheet in sides),
        formations_right=sum(tipped.formation is sheet.formation for tipped, sheet in sides),
    )
