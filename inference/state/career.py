"""What we remember of one player: how much he plays, where, and what he produces."""

from dataclasses import dataclass
from datetime import datetime

import msgspec
import numpy as np
from msgspec import field

from inference.football.records import Appearance, Line, Player, PlayerStatus
from inference.football.scores import MATCH_MINUTES, Floats
from inference.state.placement import ALL_FORMATIONS, BY_LINE, KEEPER, SPOTS

# A trace is a moving average over the club's matches; each signal has one for each rate.
TRACE_RATES = np.array([1.0, 0.5, 0.25, 0.1, 0.04])
SIGNALS = 9
STARTED, IN_SQUAD, SWITCHED = range(3)
PLAYED = 5
LAST_MATCH, FAST, MEDIUM, SLOW, SLOWEST = range(len(TRACE_RATES))
HOOKED_BEFORE = 58  # Minutes; a starter taken off so early was hurt, or poor.
HALF_TIME = MATCH_MINUTES / 2
# A known injury says nothing of his standing, so the slower traces wait.
RATES_WHILE_OUT = TRACE_RATES * (TRACE_RATES[FAST] <= TRACE_RATES)
FORMATION_MEMORY = np.array([[0.7], [0.93]])
SPOT_MEMORY = 0.93
SIDE_RATE = 0.3
STANDING_RATE = 0.06
UNPROVEN = 0.8  # The share of his price prior that a player whom we have never seen is given.
STANDING_WEIGHT = 0.5  # The most that his standing counts for beside that.
NEWCOMER_STANDING = 0.35
OUTPUT_MEMORY = 0.98  # Per 90 minutes played.
OUTPUT_PRIOR = 8.0  # Matches of an ordinary player that his own are added to.
ORDINARY = {  # Expected goals and assists per 90.
    Line.KEEPER: (0.0, 0.002),
    Line.DEFENCE: (0.045, 0.055),
    Line.MIDFIELD: (0.15, 0.14),
    Line.ATTACK: (0.38, 0.11),
    None: (0.1, 0.1),
}


@dataclass
class PlayerFitness:
    status: PlayerStatus = PlayerStatus.AVAILABLE
    chance: float = 1.0  # Of being available for the next match.
    news: str = ""
    back_on: datetime | None = None


class Career(msgspec.Struct):
    player: Player
    club: str | None = None
    last_seen: datetime | None = None
    traces: np.ndarray = field(default_factory=lambda: np.zeros((SIGNALS, len(TRACE_RATES))))
    formation_starts: np.ndarray = field(
        default_factory=lambda: np.zeros((len(FORMATION_MEMORY), len(ALL_FORMATIONS)))
    )
    spots: np.ndarray = field(default_factory=lambda: np.zeros(len(SPOTS)))
    hint: tuple[float, ...] = ()  # Where the squad list suggests that he plays.
    side: float = 0.0  # From -0.5, if he always plays on the right, to 0.5.
    standing: float = NEWCOMER_STANDING  # His long-run share of starts, at any club.
    nineties: float = 0.0
    xg: float = 0.0
    xa: float = 0.0
    fitness: PlayerFitness = field(default_factory=PlayerFitness)
    # His chance of starting, judged by the squad list alone.
    price_prior: float | None = None
    penalty_order: int | None = None  # 1 for his club's first choice.
    is_banned: bool = False  # He was sent off in the last match.
    midweek: float = 0.0  # The share of a cup tie that he has played since the last match.

    @property
    def spot_starts(self) -> Floats:
        starts: Floats = self.spots + (self.hint or BY_LINE[self.player.line])
        return starts

    @property
    def reputation(self) -> float | None:
        """His price prior, tempered by his standing as far as we have seen him play."""
        if self.price_prior is None:
            return None
        seen = self.nineties / (self.nineties + OUTPUT_PRIOR)
        hope = self.price_prior * (UNPROVEN + (1 - UNPROVEN) * seen)
        return hope + STANDING_WEIGHT * seen * (self.standing - hope)

    @property
    def is_keeper(self) -> bool:
        line = self.player.line
        return line is Line.KEEPER if line else bool(self.spots[KEEPER])

    @property
    def output(self) -> tuple[float, float]:
        """Expected goals and assists per 90."""
        goals, assists = ORDINARY[self.player.line]
        matches = self.nineties + OUTPUT_PRIOR
        xg, xa = self.xg + OUTPUT_PRIOR * goals, self.xa + OUTPUT_PRIOR * assists
        return xg / matches, xa / matches

    @property
    def threat(self) -> float:
        """How far his output is above that of an ordinary player in his line."""
        ordinary = sum(ORDINARY[self.player.line]) * self.nineties
        return (self.xg + self.xa - ordinary) / (self.nineties + OUTPUT_PRIOR)

    def join(self, club: str) -> None:
        self.club = club
        self.traces = np.zeros_like(self.traces)
        self.formation_starts = np.zeros_like(self.formation_starts)

    def observe(self, appearance: Appearance | None, formations: Floats) -> None:
        """Take in one of his club's matches, whose formation had these chances."""
        started = bool(appearance and appearance.started)
        nineties = appearance.minutes / MATCH_MINUTES if appearance else 0.0
        totals = appearance.statistics if appearance else {}
        is_out = not nineties and self.fitness.chance < 1
        signals = (
            started,
            1.0,
            abs(started - self.traces[STARTED, LAST_MATCH]),
            is_out,
            nineties,
            nineties > 0,
            started and nineties < HOOKED_BEFORE / MATCH_MINUTES,
            started and nineties < HALF_TIME / MATCH_MINUTES,
            totals.get("goals", 0) + totals.get("assists", 0) > 0,
        )
        self.traces += (RATES_WHILE_OUT if is_out else TRACE_RATES) * (
            np.array(signals)[:, None] - self.traces
        )
        self.formation_starts *= FORMATION_MEMORY
        self.midweek = 0.0
        self.is_banned = False
        if started:
            self.formation_starts += formations
        if not is_out:
            self.standing += STANDING_RATE * (started - self.standing)
        if "xg" in totals:
            memory = OUTPUT_MEMORY**nineties
            self.nineties = memory * self.nineties + nineties
            self.xg = memory * self.xg + totals["xg"]
            self.xa = memory * self.xa + totals.get("xa", 0.0)

    def observe_price_prior(self, price_prior: float | None) -> None:
        self.price_prior = price_prior
        if price_prior is not None and not self.nineties and not self.traces.any():
            self.standing = price_prior  # It is all that we know of him.

    def observe_place(self, spot: int, side: float) -> None:
        self.spots *= SPOT_MEMORY
        self.spots[spot] += 1
        self.side += SIDE_RATE * (side - self.side)
