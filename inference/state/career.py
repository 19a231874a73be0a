"""What we remember of one player: how much he plays, where, and what he produces."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec
import numpy as np
from msgspec import field

from inference.football.formations import Spot
from inference.football.records import Appearance, Line, Player, PlayerStatus
from inference.football.scores import MATCH_MINUTES, Floats
from inference.state.crowd import Crowd
from inference.state.hints import LINE_HINTS
from inference.state.placement import ALL_FORMATIONS, KEEPER, SPOTS, affinities

# A trace is a moving average over the club's matches; each signal has one for each rate.
TRACE_RATES = np.array([1.0, 0.5, 0.25, 0.1, 0.04])
SIGNALS = 9
STARTED, IN_SQUAD, SWITCHED, OUT = range(4)
PLAYED = 5
LAST_MATCH, FAST, MEDIUM, SLOW, SLOWEST = range(len(TRACE_RATES))
HOOKED_BEFORE = 58  # Minutes; a starter taken off so early was hurt, or poor.
HALF_TIME = MATCH_MINUTES / 2
# A known injury says nothing of his standing, so the slower traces wait.
RATES_WHILE_OUT = TRACE_RATES * (TRACE_RATES[FAST] <= TRACE_RATES)
FORMATION_MEMORY = np.array([[0.7], [0.93]])
SPOT_MEMORY, RECENT_SPOT_MEMORY = 0.95, 0.5
RECENT_SPOT_WEIGHT = 6  # Where he last played says far more than where he used to.
SIDE_RATE = 0.3
HOLDER, CENTRAL = map(SPOTS.index, (Spot.DM, Spot.CM))
FULL_BACKS = [SPOTS.index(spot) for spot in (Spot.RB, Spot.RWB, Spot.LB, Spot.LWB)]
FULL_BACK_FLANKS = np.array([-1, -1, 1, 1])
SAME_FLANK = np.equal.outer(FULL_BACK_FLANKS, FULL_BACK_FLANKS)
FLANK_STEEPNESS = 10  # Log affinity for the far flank, for each unit of side.
STANDING_RATE = 0.06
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


class PlayerFitness(msgspec.Struct, gc=False):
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
    recent_spots: np.ndarray = field(default_factory=lambda: np.zeros(len(SPOTS)))
    hint: tuple[float, ...] = ()  # Where the squad list suggests that he plays.
    side: float = 0.0  # From -0.5, if he always plays on the right, to 0.5.
    standing: float = NEWCOMER_STANDING  # His long-run share of starts, at any club.
    nineties: float = 0.0
    xg: float = 0.0
    xa: float = 0.0
    fitness: PlayerFitness = field(default_factory=PlayerFitness)
    crowd: Crowd | None = None
    following_when_seen: float | None = None  # His following when he last played.
    has_played_since_list: bool = False  # His club has, so the list's transfers are spent.
    warm_up: float = 0.0  # What pre-season adds to his log odds of starting, while he is new.
    penalty_order: int | None = None  # 1 for his club's first choice.
    is_banned: bool = False  # He was sent off in the last match.
    midweek: float = 0.0  # The share of a cup tie that he has played since the last match.

    @property
    def spot_starts(self) -> Floats:
        starts: Floats = spot_starts([self])[0]
        return starts

    @property
    def known_crowd(self) -> Crowd:
        return self.crowd or Crowd.usual(self.standing)

    @property
    def price_prior(self) -> float | None:
        """His chance of starting, judged by his price and ownership alone."""
        return self.crowd.chance_of_starting if self.crowd else None

    @property
    def following_lost(self) -> float:
        if self.crowd is None or self.following_when_seen is None:
            return 0.0
        return self.following_when_seen - self.crowd.following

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
        self.recent_spots = np.zeros_like(self.recent_spots)
        self.following_when_seen = None

    def _observe(self, appearance: Appearance | None) -> tuple[float, ...]:
        """Takes in one of his club's matches, and gives the signals for his traces."""
        started = bool(appearance and appearance.started)
        nineties = appearance.minutes / MATCH_MINUTES if appearance else 0.0
        totals = appearance.statistics if appearance else {}
        is_out = not nineties and self.fitness.chance < 1
        self.midweek = 0.0
        self.is_banned = False
        self.has_played_since_list = True
        if started:
            self.recent_spots *= RECENT_SPOT_MEMORY
        if nineties and self.crowd:
            self.following_when_seen = self.crowd.following
        if not is_out:
            self.standing += STANDING_RATE * (started - self.standing)
        if "xg" in totals:
            memory = OUTPUT_MEMORY**nineties
            self.nineties = memory * self.nineties + nineties
            self.xg = memory * self.xg + totals["xg"]
            self.xa = memory * self.xa + totals.get("xa", 0.0)
        return (
            started,
            1.0,
            abs(started - self.traces.item(STARTED, LAST_MATCH)),
            is_out,
            nineties,
            nineties > 0,
            started and nineties < HOOKED_BEFORE / MATCH_MINUTES,
            started and nineties < HALF_TIME / MATCH_MINUTES,
            totals.get("goals", 0) + totals.get("assists", 0) > 0,
        )

    def observe_crowd(self, crowd: Crowd | None) -> None:
        """A list that lacks his price leaves it as it was."""
        self.crowd = crowd or (self.crowd and msgspec.structs.replace(self.crowd, trade=None))
        self.has_played_since_list = False
        if crowd and not self.nineties and not self.traces[IN_SQUAD, LAST_MATCH]:
            self.standing = crowd.chance_of_starting  # It is all that we know of him.

    def observe_place(self, start: Floats, side: float) -> None:
        """Take in one start, by spot, after the match that it was in."""
        self.spots = SPOT_MEMORY * self.spots + start
        self.recent_spots += start
        self.side += SIDE_RATE * (side - self.side)


def observe_squad(
    careers: Sequence[Career], appearances: Iterable[Appearance], formations: Floats
) -> None:
    """Take in one of their club's matches, whose formation had these chances."""
    if not careers:  # A source has named them all for their opponents too.
        return
    own = {appearance.player: appearance for appearance in appearances}
    rows = [career._observe(own.get(career.player.code)) for career in careers]
    signals = np.array(rows, dtype=float)[..., None]
    traces = np.array([career.traces for career in careers])
    traces += np.where(signals[:, [OUT]], RATES_WHILE_OUT, TRACE_RATES) * (signals - traces)
    starts = np.array([career.formation_starts for career in careers]) * FORMATION_MEMORY
    starts += signals[:, [STARTED]] * formations
    for career, own_traces, own_starts in zip(careers, traces, starts, strict=True):
        career.traces[:], career.formation_starts[:] = own_traces, own_starts


def spot_starts(careers: Sequence[Career]) -> Floats:
    """Each player's starts by spot, with the latest counting for most, and what lists suggest."""
    spots = np.array([career.spots for career in careers])
    recent = np.array([career.recent_spots for career in careers])
    hints = np.array([career.hint or LINE_HINTS[career.player.line] for career in careers])
    return np.asarray(spots + RECENT_SPOT_WEIGHT * recent + hints)


def versatility(careers: Sequence[Career]) -> tuple[Floats, Floats]:
    """How well each spot suits each player, and the side of the pitch that he prefers."""
    starts = spot_starts(careers)
    keepers = np.array([career.is_keeper for career in careers])
    sides = np.array([career.side for career in careers])
    bounds = np.ones_like(starts)
    # Nobody is a full-back on his far flank until he has been one; nor does an attacker hold.
    played = np.array([career.spots for career in careers])[:, FULL_BACKS] @ SAME_FLANK
    leanings = FLANK_STEEPNESS * sides[:, None] * FULL_BACK_FLANKS
    bounds[:, FULL_BACKS] = np.minimum(np.exp(leanings) + played, 1)
    bounds[:, HOLDER] = [_central_share(career) for career in careers]
    return affinities(starts, keepers, bounds), sides


def _central_share(career: Career) -> float:
    if career.player.line is not Line.MIDFIELD or not career.hint:
        return 1.0
    return (career.hint[HOLDER] + career.hint[CENTRAL]) / sum(career.hint)
