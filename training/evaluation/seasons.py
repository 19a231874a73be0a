"""Checks simulated seasons against how real ones ended, and chooses how far to doubt the ratings.

Run it as `python -m training.evaluation.seasons WAREHOUSE`.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import typer
from rich.console import Console
from rich.table import Table

from inference.analysis.season import (
    LIKELY_RANGE,
    RatingUncertainty,
    SeasonProspect,
    simulate_seasons,
)
from inference.football.records import Fixture, History, Match
from inference.football.scores import Floats
from inference.football.seasons import season_name
from inference.football.standings import standings
from inference.state.filters import RatingFilter
from inference.state.league import LeagueState
from training.evaluation.measures import paired_interval
from training.history import load_history
from training.replay import known_at, replay

CHOOSING = range(2012, 2023)  # The two seasons before these only settle the ratings.
CHECKING = range(2023, 2026)
STAGES = {0: "Opening day", 0.25: "A quarter in", 0.5: "Halfway", 0.75: "Three quarters in"}
SLOPES = (0.9, 0.95, 1.0)
SPREADS = (0.05, 0.1, 0.15)
RATING_ERRORS = (0.0, 1.0, 1.5, 2.0)
SEED = 0


@dataclass(frozen=True, slots=True)
class SeasonStage:
    """What was known at one stage of a season, and how that season ended."""

    season: int
    stage: float
    strength: RatingFilter
    known: tuple[Fixture, ...]
    results: tuple[Fixture, ...]


@dataclass(frozen=True, eq=False)
class SeasonMarks:
    """Each has a row for each moment and a column for each club."""

    covered: Floats  # Whether the final points fell in the middle 80%.
    points: Floats  # The ranked probability score of the final points, in points.
    races: Floats  # The mean Brier score for the title, the top four and relegation.


def moments(history: History) -> Iterator[SeasonStage]:
    """Each stage of each finished season, seen from the kick-off that follows it."""
    seasons: dict[int, list[Match]] = {}
    for match in history.matches:
        if match.league.has_squads:
            seasons.setdefault(match.season, []).append(match)
    state, begun = LeagueState(), dict.fromkeys(seasons, 0)
    for match in replay(state, history):
        matches = seasons[match.season]
        stages = [stage for stage in STAGES if int(stage * len(matches)) == begun[match.season]]
        begun[match.season] += 1
        clubs = sorted({side.club for each in matches for side in (each.home, each.away)})
        if stages and len(matches) == len(clubs) * (len(clubs) - 1):
            for club in clubs:
                state.enter(club, match.season)
            known = tuple(_result(each) for each in matches if known_at(each) <= match.kickoff)
            strength = deepcopy(state.ratings.strength)
            yield SeasonStage(
                match.season, stages[0], strength, known, tuple(map(_result, matches))
            )


def mark(seen: Sequence[SeasonStage], doubt: RatingUncertainty) -> SeasonMarks:
    rows = []
    for moment in seen:
        clubs = sorted({result.home for result in moment.results})
        rng = np.random.default_rng(SEED)
        prospects = simulate_seasons(moment.strength, clubs, moment.known, rng, doubt)
        by_club = {prospect.standing.club: prospect for prospect in prospects}
        final = enumerate(standings(clubs, moment.results))
        rows.append([_mark(by_club[row.club], place, row.points) for place, row in final])
    return SeasonMarks(*np.moveaxis(np.array(rows), -1, 0))


def choose(seen: Sequence[SeasonStage]) -> RatingUncertainty:
    """The doubt that best forecasts final points."""
    doubts = [RatingUncertainty(*values) for values in product(SLOPES, SPREADS, RATING_ERRORS)]
    return min(doubts, key=lambda doubt: float(mark(seen, doubt).points.mean()))


def comparison(seen: Sequence[SeasonStage], doubt: RatingUncertainty) -> Table:
    """With the doubt, and in brackets with the ratings taken as exact."""
    title = f"{season_name(seen[0].season)} to {season_name(seen[-1].season)}"
    table = Table("Stage", "In the 80% range", "Points RPS", "Its change", "Brier", title=title)
    for stage, name in STAGES.items():
        at_stage = [moment for moment in seen if moment.stage == stage]
        ours, exact = mark(at_stage, doubt), mark(at_stage, RatingUncertainty(doubt.slope, 0, 0))
        changes = (ours.points - exact.points).ravel()
        low, high = paired_interval(changes, np.random.default_rng(SEED))
        table.add_row(
            name,
            f"{ours.covered.mean():.0%} ({exact.covered.mean():.0%})",
            f"{ours.points.mean():.2f} ({exact.points.mean():.2f})",
            f"{low:+.2f} to {high:+.2f}",
            f"{ours.races.mean():.4f} ({exact.races.mean():.4f})",
        )
    return table


def main(warehouse: Path) -> None:
    """Choose the doubt on the early seasons, and check the one in use on the later ones."""
    seen = list(moments(load_history(warehouse)))
    early, late = ([each for each in seen if each.season in span] for span in (CHOOSING, CHECKING))
    console = Console()
    console.print(f"Best on the early seasons: {choose(early)}. In use: {RatingUncertainty()}.")
    console.print(comparison(early, RatingUncertainty()), comparison(late, RatingUncertainty()))


def _result(match: Match) -> Fixture:
    score = match.home.goals, match.away.goals
    return Fixture(match.season, match.home.club, match.away.club, match.kickoff, score=score)


def _mark(prospect: SeasonProspect, place: int, points: int) -> tuple[float, float, float]:
    """`place` counts from 0."""
    up_to = prospect.totals.cumsum()
    # Points are whole numbers, so a total on the range's edge is partly in it.
    quantiles = np.linspace(up_to[points] - prospect.totals[points], up_to[points])
    low, high = LIKELY_RANGE
    covered = ((low <= quantiles) & (quantiles <= high)).mean()
    points_score = ((up_to - (np.arange(len(up_to)) >= points)) ** 2).sum()
    zones = (
        prospect.league.places(name, len(prospect.places))
        for name in ("title", "top four", "relegation")
    )
    happened = [place in zone for zone in zones]
    misses = np.array([prospect.title, prospect.top_four, prospect.relegation]) - happened
    return covered, points_score, (misses**2).mean()


if __name__ == "__main__":
    typer.run(main)
