"""Estimates the simulator's parameters: play from Wyscout, and stoppages from ESPN."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from pathlib import Path
from statistics import fmean

import numpy as np

from inference.football.scores import Floats
from inference.simulator.chain import MatchStatistics, counts_of
from inference.simulator.parameters import (
    HALF_MINUTES,
    MatchParameters,
    Observed,
    PlayParameters,
    StoppageParameters,
    Transition,
)
from inference.simulator.squad import MOST_SUBSTITUTES
from training.fetch import Fetcher
from training.sources import football_data
from training.sources.commentary.espn import PREMIER_LEAGUE, Remark, read_remarks
from training.sources.wyscout import SEASON, Recording, read_recordings, transitions_of

ADDED_TIME = re.compile(r"Fourth official has announced (\d+) minute")
SUBSTITUTION = re.compile(r"Substitution, (?P<team>[^.]+)\.")
INJURY = re.compile(r"Delay in match because of an injury")
FORCED_OFF = re.compile(r"Substitution, .* because of an injury")
DISALLOWED = re.compile(r"GOAL OVERTURNED")
SECOND_YELLOW = re.compile(r"Second yellow card")
DISMISSAL = re.compile(r"(?=Second yellow card|.* is shown the red card).*?\((?P<team>[^)]+)\)")
GOAL = re.compile(r"Goal! .*?\((?P<team>[^)]+)\)")


def refit_simulator(fetcher: Fetcher, path: Path) -> None:
    fitted, _ = split_recordings(read_recordings(fetcher))
    stoppages = fit_stoppages(read_remarks(fetcher, PREMIER_LEAGUE))
    MatchParameters(fit_play(fitted, usual_goals(fetcher)), stoppages).save(path)


def split_recordings(
    recordings: Sequence[Recording],
) -> tuple[Sequence[Recording], Sequence[Recording]]:
    """Alternate matches by kick-off: those to fit on, and those held out."""
    return recordings[::2], recordings[1::2]


def usual_goals(fetcher: Fetcher) -> float:
    """Goals for each side over the seasons before Wyscout's, as 80 matches are too few to tell."""
    goals: list[int] = []
    for season in range(football_data.FIRST_SEASON, SEASON):
        goals += chain.from_iterable(football_data.download_scores(fetcher, season).values())
    return round(fmean(goals), 3)


def fit_play(recordings: Sequence[Recording], goals: float) -> PlayParameters:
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
    return PlayParameters(len(recordings), observed, goals, *_club_trends(by_side))


def _club_trends(by_side: dict[tuple[int, int], list[Transition]]) -> tuple[float, float]:
    """Across clubs: how shots, and the share of the passes, go with goals for and against."""
    counts = {each: counts_of(each)[0] for each in set().union(*by_side.values())}
    totals: dict[int, Floats] = defaultdict(lambda: np.zeros((2, len(MatchStatistics._fields))))
    for (team, opponent), transitions in by_side.items():
        total = np.sum([counts[transition] for transition in transitions], axis=0)
        totals[team][0] += total
        totals[opponent][1] += total
    # One is added to each total, for a club that never scored or conceded.
    table = np.array(list(totals.values())) + 1
    ratios = dict(zip(MatchStatistics._fields, np.log(table[:, 0] / table[:, 1]).T, strict=True))
    # Both figures are noisy, so the slope is the ratio of their spreads (the reduced major axis).
    shots, passes = (ratios[name].std() / ratios["goals"].std() for name in ("shots", "passes"))
    return round(float(shots), 3), round(float(passes), 3)


def fit_stoppages(remarks: Sequence[Remark]) -> StoppageParameters:
    """Rates of what Wyscout does not record. `remarks` run match by match, oldest first."""
    timed = [remark for remark in remarks if remark.clock]
    matches = [list(lines) for _, lines in groupby(timed, key=lambda remark: remark.match)]

    def count(pattern: re.Pattern[str]) -> int:
        return sum(pattern.match(remark.text) is not None for remark in timed)

    used, minutes = _substitutions(timed)
    man_down, man_up = _scoring_after_dismissals(matches)
    return StoppageParameters(
        matches=len(matches),
        added_minutes=_added_minutes(timed),
        substitutes_used=used,
        substitution_minutes=minutes,
        injuries=round(count(INJURY) / len(matches), 3),
        forced_off=round(count(FORCED_OFF) / count(INJURY), 3),
        disallowed_goals=round(count(DISALLOWED) / len(matches), 3),
        second_yellows=round(count(SECOND_YELLOW) / count(DISMISSAL), 3),
        scoring_a_man_down=round(man_down, 3),
        scoring_a_man_up=round(man_up, 3),
    )


def _minute(remark: Remark) -> int:
    """Without added time: 45'+2' is 45."""
    return int(remark.clock.partition("'")[0])


def _histogram(values: Iterable[int]) -> tuple[int, ...]:
    return tuple(np.bincount(list(values)).tolist())


def _added_minutes(remarks: Sequence[Remark]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    halves: tuple[list[int], list[int]] = ([], [])
    for remark in remarks:
        if found := ADDED_TIME.match(remark.text):
            halves[_minute(remark) > HALF_MINUTES].append(int(found[1]))
    return _histogram(halves[0]), _histogram(halves[1])


def _substitutions(remarks: Sequence[Remark]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """How many changes each side chose to make, and the minutes at which it stopped play."""
    changes = [
        (remark.match, found["team"], max(_minute(remark), HALF_MINUTES + 1))
        for remark in remarks
        if (found := SUBSTITUTION.match(remark.text)) and not FORCED_OFF.match(remark.text)
    ]
    used = Counter((match, team) for match, team, _ in changes)
    return (
        # A sixth is for concussion.
        _histogram(min(count, MOST_SUBSTITUTES) for count in used.values()),
        _histogram(minute for *_, minute in set(changes)),
    )


def _scoring_after_dismissals(matches: Sequence[Sequence[Remark]]) -> tuple[float, float]:
    """Goals by ten men and against them, over what a side usually scores in the time left."""
    goal_minutes = [_minute(line) for lines in matches for line in lines if GOAL.match(line.text)]
    by_ten_men: list[bool] = []
    usual = 0.0
    for lines in matches:
        for index, line in enumerate(lines):
            if dismissal := DISMISSAL.match(line.text):
                goals = (GOAL.match(later.text) for later in lines[index:])
                by_ten_men += [goal["team"] == dismissal["team"] for goal in goals if goal]
                usual += sum(minute >= _minute(line) for minute in goal_minutes) / len(matches) / 2
                break
    return by_ten_men.count(True) / usual, by_ten_men.count(False) / usual
