"""Estimates the simulator's parameters."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from inference.scores import Floats
from inference.simulator.parameters import Observed, Parameters, Play, Transition
from inference.simulator.statistics import Statistics, counts_of
from training.commentary.espn import read_remarks
from training.fetch import Fetcher
from training.simulator.stoppages import PREMIER_LEAGUE, fit_stoppages
from training.simulator.wyscout import SEASON, Recording, read_recordings, transitions_of
from training.sources import football_data

PREMIER_DIVISION = 1


def refit_simulator(fetcher: Fetcher, path: Path) -> None:
    fitted, _ = split(read_recordings(fetcher))
    stoppages = fit_stoppages(read_remarks(fetcher, PREMIER_LEAGUE))
    Parameters(fit_play(fitted, usual_goals(fetcher)), stoppages).save(path)


def split(recordings: Sequence[Recording]) -> tuple[Sequence[Recording], Sequence[Recording]]:
    """Alternate matches by kick-off: those to fit on, and those held out."""
    return recordings[::2], recordings[1::2]


def usual_goals(fetcher: Fetcher) -> float:
    """Goals for each side over the seasons before Wyscout's, as 80 matches are too few to tell."""
    goals = []
    for season in range(football_data.FIRST_SEASON, SEASON):
        with fetcher.open(football_data.address(season, PREMIER_DIVISION)) as file:
            results = football_data.read_results(file, season, PREMIER_DIVISION)
            goals += [tally.goals for result in results for tally in result.tallies]
    return round(fmean(goals), 3)


def fit_play(recordings: Sequence[Recording], goals: float) -> Play:
    durations: dict[Transition, list[float]] = defaultdict(list)
    by_side: dict[tuple[int, int], list[Transition]] = defaultdict(list)
    for recording in recordings:
        both = sum(recording.teams)
        for team, transition, seconds in transitions_of(recording):
            durations[transition].append(seconds)
            by_side[team, both - team].append(transition)
    observed = tuple(
        Observed(transition, len(seconds), round(fmean(seconds), 1))
        for transition, seconds in durations.items()
    )
    return Play(len(recordings), observed, goals, *_club_trends(by_side))


def _club_trends(by_side: dict[tuple[int, int], list[Transition]]) -> tuple[float, float]:
    """Across clubs: how shots, and the share of the passes, go with goals for and against."""
    counts = {each: counts_of(each)[0] for each in set().union(*by_side.values())}
    totals: dict[int, Floats] = defaultdict(lambda: np.zeros((2, len(Statistics._fields))))
    for (team, opponent), transitions in by_side.items():
        total = np.sum([counts[transition] for transition in transitions], axis=0)
        totals[team][0] += total
        totals[opponent][1] += total
    # One is added to each total, for a club that never scored or conceded.
    table = np.array(list(totals.values())) + 1
    ratios = dict(zip(Statistics._fields, np.log(table[:, 0] / table[:, 1]).T, strict=True))
    # Both figures are noisy, so the slope is the ratio of their spreads (the reduced major axis).
    shots, passes = (ratios[name].std() / ratios["goals"].std() for name in ("shots", "passes"))
    return round(float(shots), 3), round(float(passes), 3)
