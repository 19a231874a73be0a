"""The formations that a club has been using, overall and against each kind of opponent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from inference.football.formations import PLAYERS, Formation
from inference.football.records import Side
from inference.football.scores import Floats
from inference.state.career import Career, spot_starts
from inference.state.placement import ALL_FORMATIONS, affinities, fits
from inference.state.ratings import LEVELS

HABIT_RATES = np.array([[1.0], [0.5], [0.25], [0.1], [0.03]])
LAST, RECENT, USUAL, SLOW = range(4)  # Rows of HABIT_RATES; USUAL best sums a club up.
CONTEXT_RATE = 0.25
INHERITED = 0.3  # The share of its habits that a club keeps under a new manager.
FIT_WEIGHT = 0.3  # Of how well an unlabelled XI fills a formation, beside the habit.
LEAGUE_RATE = 0.004
LEAGUE_PRIOR = 0.02  # The league's habits count for this much of a full record.
BACK_THREES = np.array([not each.startswith("4") for each in ALL_FORMATIONS], dtype=float)


@dataclass(frozen=True, slots=True)
class Opposition:
    """Whom a side faced, and when."""

    level: int
    back_three: int
    goals: int
    kickoff: datetime


@dataclass
class Habit:
    traces: np.ndarray = field(
        default_factory=lambda: np.zeros((len(HABIT_RATES), len(ALL_FORMATIONS)))
    )
    by_level: np.ndarray = field(default_factory=lambda: np.zeros((LEVELS, len(ALL_FORMATIONS))))
    by_defence: np.ndarray = field(default_factory=lambda: np.zeros((2, len(ALL_FORMATIONS))))
    changes: float = 0.3  # How often it changes formation.
    last_margin: int = 0
    last_played: datetime | None = None
    matches: int = 0
    manager: int | None = None


@dataclass
class Habits:
    clubs: dict[str, Habit] = field(default_factory=dict)
    league: np.ndarray = field(
        default_factory=lambda: np.full(len(ALL_FORMATIONS), 1 / len(ALL_FORMATIONS))
    )

    def __getitem__(self, club: str) -> Habit:
        return self.clubs.get(club) or Habit()

    def shares(self, traces: Floats) -> Floats:
        """Traces as chances, leaning on the league where they hold little."""
        padded: Floats = traces + LEAGUE_PRIOR * self.league
        return np.asarray(padded / padded.sum(axis=-1, keepdims=True))

    def usual(self, club: str) -> Floats:
        return self.shares(self[club].traces[USUAL])

    def belief(self, side: Side, starters: Sequence[Career]) -> Floats:
        """Each formation's chance of being the one that was played: certain, given a label."""
        possible = formation_mask(side)
        weights: Floats = possible.astype(float)
        if possible.sum() > 1:
            fit = _record_fits(starters) if len(starters) == PLAYERS else np.zeros(len(weights))
            weights *= self.usual(side.club) * np.exp(FIT_WEIGHT * (fit - fit[possible].max()))
        return weights / float(weights.sum())

    def observe_manager(self, club: str, manager: int | None) -> bool:
        """Says whether he is new. If so, the club's habits were another man's, and fade."""
        habit = self.clubs.setdefault(club, Habit())
        is_new = None not in (manager, habit.manager) and manager != habit.manager
        habit.manager = manager or habit.manager
        if is_new:
            for traces in (habit.traces, habit.by_level, habit.by_defence):
                traces *= INHERITED
        return is_new

    def observe(self, side: Side, formations: Floats, opponent: Opposition) -> None:
        habit = self.clubs.setdefault(side.club, Habit())
        if habit.matches:
            habit.changes += HABIT_RATES[SLOW, 0] * (
                1 - float(habit.traces[LAST] @ formations) - habit.changes
            )
        habit.traces += HABIT_RATES * (formations - habit.traces)
        for row in (habit.by_level[opponent.level], habit.by_defence[opponent.back_three]):
            row += CONTEXT_RATE * (formations - row)
        habit.last_margin = side.goals - opponent.goals
        habit.last_played = opponent.kickoff
        habit.matches += 1
        self.league += LEAGUE_RATE * (formations - self.league)

    def plays_back_three(self, club: str) -> float:
        return float(self.usual(club) @ BACK_THREES)


def _record_fits(starters: Sequence[Career]) -> Floats:
    """By their starts alone: doubt over who can hold would wear some formations away."""
    keepers = np.array([career.is_keeper for career in starters])
    return fits(affinities(spot_starts(starters), keepers))


def formation_mask(side: Side) -> np.ndarray:
    """For each formation, whether the side's label could mean it."""
    meanings = possible_formations(side)
    return np.array([formation in meanings for formation in ALL_FORMATIONS])


def possible_formations(side: Side) -> tuple[Formation, ...]:
    """The formations that a side's label could mean."""
    if side.formation is None:
        return ALL_FORMATIONS
    if side.formation_is_coarse and side.formation is Formation.F343:
        return Formation.F343, Formation.F3421
    return (side.formation,)
