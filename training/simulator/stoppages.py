"""Rates of what Wyscout does not record, from ESPN's commentary on the Premier League."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from inference.simulator.parameters import HALF_MINUTES, Stoppages
from training.commentary.espn import Remark

PREMIER_LEAGUE = "ENG.1"
MOST_SUBSTITUTES = 5  # A sixth is for concussion.
ADDED_TIME = re.compile(r"Fourth official has announced (\d+) minute")
SUBSTITUTION = re.compile(r"Substitution, (?P<team>[^.]+)\.")
INJURY = re.compile(r"Delay in match because of an injury")
FORCED_OFF = re.compile(r"Substitution, .* because of an injury")
DISALLOWED = re.compile(r"GOAL OVERTURNED")
SECOND_YELLOW = re.compile(r"Second yellow card")
DISMISSAL = re.compile(r"(?=Second yellow card|.* is shown the red card).*?\((?P<team>[^)]+)\)")
GOAL = re.compile(r"Goal! .*?\((?P<team>[^)]+)\)")


def fit_stoppages(remarks: Sequence[Remark]) -> Stoppages:
    """`remarks` run match by match, oldest first."""
    timed = [remark for remark in remarks if remark.clock]
    matches = [list(lines) for _, lines in groupby(timed, key=lambda remark: remark.match)]

    def count(pattern: re.Pattern[str]) -> int:
        return sum(pattern.match(remark.text) is not None for remark in timed)

    used, minutes = _substitutions(timed)
    man_down, man_up = _scoring_after_dismissals(matches)
    return Stoppages(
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
