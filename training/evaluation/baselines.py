"""What a fan, or the best open library, would have said instead."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from statistics import fmean

import numpy as np

from inference.records import History, Match, Side
from inference.scores import Floats
from training.evaluation.walk import Key, key
from training.examples import outcome_index

RECENT = 10
DIXON_COLES_DECAY = 0.0018  # Per day, as in Dixon and Coles's paper.
DIXON_COLES_WINDOW = timedelta(days=4 * 365)


@dataclass(frozen=True, slots=True)
class Lately:
    """A club's last Premier League matches before one that is being forecast."""

    last: Side | None
    last_of_previous_season: Side | None
    possession: float


def latelies(history: History) -> dict[Key, tuple[Lately, Lately]]:
    past: dict[str, list[tuple[int, Side]]] = defaultdict(list)
    found = {}
    for match in history.matches:
        if match.division == 1:
            home, away = (_lately(past[side.club], match) for side in (match.home, match.away))
            found[key(match)] = home, away
            for side in (match.home, match.away):
                if side.appearances:
                    past[side.club].append((match.season, side))
    return found


def _lately(past: list[tuple[int, Side]], match: Match) -> Lately:
    earlier = next((side for season, side in reversed(past) if season < match.season), None)
    shares = [side.possession for _, side in past[-RECENT:] if side.possession is not None]
    return Lately(past[-1][1] if past else None, earlier, fmean(shares or [50]))


def dixon_coles(history: History, matches: Sequence[Match]) -> Floats:
    """penaltyblog's model, refitted each week; it cannot rate a club that it has never seen."""
    from penaltyblog.models import DixonColesGoalModel

    outcomes = []
    for _, group in groupby(matches, lambda match: match.kickoff.isocalendar()[:2]):
        week = list(group)
        start = week[0].kickoff
        known = [
            match
            for match in history.matches
            if match.division == 1 and timedelta() < start - match.kickoff < DIXON_COLES_WINDOW
        ]
        model = DixonColesGoalModel(
            np.array([match.home.goals for match in known]),
            np.array([match.away.goals for match in known]),
            np.array([match.home.club for match in known]),
            np.array([match.away.club for match in known]),
            np.exp([-DIXON_COLES_DECAY * (start - match.kickoff).days for match in known]),
        )
        model.fit()
        rated = {side.club for match in known for side in (match.home, match.away)}
        usual = np.bincount([outcome_index(match) for match in known], minlength=3) / len(known)
        for match in week:
            clubs = match.home.club, match.away.club
            outcomes.append(model.predict(*clubs).home_draw_away if rated >= {*clubs} else usual)
    return np.array(outcomes)
