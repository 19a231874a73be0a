"""Forecasts every World Cup match since 2010 with our ratings and with plain Elo."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rich.table import Table

from inference.football.scores import Floats
from inference.nations.ratings import Nations
from inference.nations.worldcup import simulate_world_cup
from training.evaluation.measures import paired_interval, ranked_probability
from training.fetch import Fetcher
from training.nations.elo import Elo, Tuning
from training.nations.fit import (
    SCALE,
    TUNED,
    fit_goal_model,
    fit_logistic,
    logistic_chances,
    tuning_rows,
)
from training.sources.internationals import (
    CONTINENTAL_FINALS,
    FRIENDLY,
    WORLD_CUP,
    International,
    WorldCupEdition,
    before,
    read_editions,
    read_results,
)

SEED = 0
HOME_ADVANTAGE = 100  # Points.
WORLD_CUP_K, CONTINENTAL_K, QUALIFIER_K, OTHER_K, FRIENDLY_K = 60, 50, 40, 30, 20


class PlainElo:
    """The baseline: the World Football Elo ratings."""

    def __init__(self) -> None:
        self._ratings: dict[str, float] = defaultdict(float)

    def gap(self, match: International) -> float:
        lead = self._ratings[match.home_team] - self._ratings[match.away_team]
        return lead + HOME_ADVANTAGE * match.at_home

    def replay(self, results: Sequence[International]) -> Floats:
        """Takes in results, and gives each one's gap as it stood before it."""
        gaps = []
        for match in results:
            gaps.append(self.gap(match))
            expected = 1 / (1 + 10 ** (-gaps[-1] / SCALE))
            earned = (match.margin > 0) + (match.margin == 0) / 2
            change = _k_factor(match.tournament) * _weight(match.margin) * (earned - expected)
            self._ratings[match.home_team] += change
            self._ratings[match.away_team] -= change
        return np.array(gaps)


def _k_factor(tournament: str) -> int:
    if tournament in CONTINENTAL_FINALS:
        return CONTINENTAL_K
    if "qualification" in tournament or "Nations League" in tournament:
        return QUALIFIER_K
    return {WORLD_CUP: WORLD_CUP_K, FRIENDLY: FRIENDLY_K}.get(tournament, OTHER_K)


def _weight(margin: int) -> float:
    """1 up to a one-goal margin, 1.5 for two, 1.75 for three and an eighth more for each after."""
    goals = abs(margin)
    return {0: 1, 1: 1, 2: 1.5}.get(goals, (11 + goals) / 8)


@dataclass(frozen=True, slots=True, eq=False)
class EloForecasts:
    """Win, draw and loss for each match."""

    plain: Floats
    ours: Floats  # Allowing for extra time in knockout matches.
    ours_without_extra_time: Floats  # Told no more than plain Elo is.


@dataclass(frozen=True, slots=True, eq=False)
class WorldCupBacktest:
    years: NDArray[np.int64]
    outcomes: NDArray[np.int64]  # After extra time.
    updated: EloForecasts  # The ratings take in the tournament's earlier matches.
    frozen: EloForecasts  # The ratings stay as they were on its eve.


def backtest(
    results: Sequence[International], editions: dict[int, WorldCupEdition], tuning: Tuning
) -> WorldCupBacktest:
    matches = [match for edition in editions.values() for match in _finals(results, edition)]
    is_knockout = np.array(
        [[match.day >= editions[match.day.year].knockout_day] for match in matches]
    )
    plain_gaps, *plain_tested = _gaps(PlainElo(), results, editions)
    our_gaps, *our_tested = _gaps(Elo(results, tuning), results, editions)
    rows = tuning_rows(results)
    link = fit_logistic(plain_gaps[rows], [results[row].outcome for row in rows])
    goals = fit_goal_model(results, our_gaps, tuning)

    def forecasts(plain: Floats, ours: Floats) -> EloForecasts:
        normal_time = goals.after_normal_time(ours)
        as_played = np.where(is_knockout, goals.after_extra_time(ours), normal_time)
        return EloForecasts(logistic_chances(link, plain), as_played, normal_time)

    years = np.array([match.day.year for match in matches])
    outcomes = np.array([match.outcome for match in matches])
    return WorldCupBacktest(years, outcomes, *map(forecasts, plain_tested, our_tested))


def _finals(results: Sequence[International], edition: WorldCupEdition) -> list[International]:
    year = edition.opening_day.year
    return [match for match in results if match.tournament == WORLD_CUP and match.day.year == year]


def _gaps(
    elo: Elo | PlainElo, results: Sequence[International], editions: dict[int, WorldCupEdition]
) -> tuple[Floats, Floats, Floats]:
    """The gap before every match; and before each World Cup match, updated and then frozen."""
    gaps: list[float] = []
    frozen: dict[International, float] = {}
    for edition in editions.values():
        gaps.extend(elo.replay(before(results, edition.opening_day)[len(gaps) :]))
        frozen |= {match: elo.gap(match) for match in _finals(results, edition)}
    gaps.extend(elo.replay(results[len(gaps) :]))
    updated = [gap for match, gap in zip(results, gaps, strict=True) if match in frozen]
    return np.array(gaps), np.array(updated), np.array(list(frozen.values()))


def nations_tables(fetcher: Fetcher, nations: Nations) -> list[Table]:
    tested = backtest(read_results(fetcher), read_editions(fetcher), TUNED)
    return [_against_plain_elo(tested), _by_year(tested, nations)]


def _against_plain_elo(tested: WorldCupBacktest) -> Table:
    title = f"RPS on {len(tested.outcomes)} World Cup matches, after extra time (lower is better)"
    columns = ("Ratings", "Knockouts", "Plain Elo", "Ours", "Difference (95% interval)")
    table = Table(*columns, title=title)
    for footing, forecasts in {"Updated": tested.updated, "Frozen": tested.frozen}.items():
        plain = ranked_probability(forecasts.plain, tested.outcomes)
        variants = {"120 minutes": forecasts.ours, "90 minutes": forecasts.ours_without_extra_time}
        for length, chances in variants.items():
            ours = ranked_probability(chances, tested.outcomes)
            low, high = paired_interval(ours - plain, np.random.default_rng(SEED))
            difference = f"{(ours - plain).mean():+.4f} ({low:+.4f} to {high:+.4f})"
            table.add_row(footing, length, f"{plain.mean():.4f}", f"{ours.mean():.4f}", difference)
    return table


def _by_year(tested: WorldCupBacktest, nations: Nations) -> Table:
    columns = ("Year", "Plain Elo", "Ours", "Our favourite", "Champion", "Its rank")
    table = Table(*columns, title="Each World Cup: RPS with updated ratings, and title chances")
    plain = ranked_probability(tested.updated.plain, tested.outcomes)
    ours = ranked_probability(tested.updated.ours, tested.outcomes)
    for year in nations.world_cups:
        cup = simulate_world_cup(nations, year)
        table.add_row(
            str(year),
            *(f"{scores[tested.years == year].mean():.4f}" for scores in (plain, ours)),
            *(f"{each.team} {each.title:.0%}" for each in (cup.prospects[0], cup.champion)),
            str(cup.rank(cup.champion)),
        )
    return table
