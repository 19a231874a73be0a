"""One side during a match: who is on the pitch, who does what, and who comes on."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import product
from math import exp, inf, sqrt
from random import Random

import numpy as np

from inference.football.formations import Position, Spot
from inference.simulator.contest import Footballer, SimulatedTeam

MOST_SUBSTITUTES = 5
MOST_WINDOWS = 3  # Stoppages for substitutions; half-time is not one.
BALANCING_ROUNDS = 25
LEAST_SHARE = 1e-3  # So that somebody can always be chosen.


def _by_position(*weights: float) -> Mapping[Position, float]:
    return dict(zip(Position, weights, strict=True))


class Involvement(Enum):
    """How likely each position is to do a thing. These weights are judged, not fitted."""

    # In the order GK, CB, WB, DMF, CMF, AMF, Wing, FW.
    FOUL_DEEP = _by_position(0, 4, 4, 4, 3, 1, 1, 0.2)
    FOUL_HIGH = _by_position(0, 0.3, 1, 2, 3, 3, 3, 4)
    FOUL_IN_BOX = _by_position(2, 4, 3, 1.5, 1, 0.2, 0.2, 0)
    LAST_MAN = _by_position(1.5, 4, 2, 2, 1, 0, 0, 0)
    CARRY_FORWARD = _by_position(0, 0, 1, 0.5, 2, 4, 5, 4)
    CARRY_OUT = _by_position(0, 2, 3, 3, 3, 1, 1, 0.3)
    STRAY_OFFSIDE = _by_position(0, 0, 0.3, 0, 0.4, 2, 4, 8)
    DEFEND = _by_position(0, 6, 3, 2, 0.5, 0, 0, 0)
    THROW = _by_position(0, 0.1, 10, 0, 0, 0, 0.5, 0)
    GET_HURT = _by_position(0.5, 1, 1, 1, 1, 1, 1, 1)
    TIRE = _by_position(0, 0.1, 0.6, 1, 2, 4, 5, 5)

    def weight(self, position: Position) -> float:
        return float(self.value[position])


class Opening(Enum):
    """The kinds of shot."""

    CLOSE = auto()
    LONG = auto()
    SET_PIECE = auto()  # Meeting a corner or free kick.
    FREE_KICK = auto()
    PENALTY = auto()


SUITED = {
    Opening.CLOSE: _by_position(0, 0.15, 0.7, 0.4, 0.8, 1, 1, 1.3),
    Opening.LONG: _by_position(0, 0.15, 1.2, 3, 2.5, 1.5, 1, 0.4),
    Opening.SET_PIECE: _by_position(0, 12, 1, 2, 1, 0.3, 0.3, 1),
}
DELIVERS = _by_position(0, 0.01, 0.8, 0.8, 1, 1.2, 1, 0.1)
CREATES = _by_position(0, 0.2, 1, 1, 1, 1, 1, 1)  # Centre-backs seldom assist in open play.
DEPTH = _by_position(-9, 0, 0.7, 2, 2.4, 3.4, 3.7, 4.5)  # How far up the pitch each plays.
MISMATCH = 5.0  # A substitute is e to this power less likely for each unit of depth out of place.
TACTICAL_SHIFT = 1.3  # The depth that a side chasing the game adds, or one protecting it removes.
TELLING_SHIFT = 1.2  # A change of more depth than this alters the side's shape.
IN_REACH = 2  # Goals; with more between the sides, neither changes shape.
FULL_BACK_FLANKS = {Spot.RB: 1, Spot.RWB: 1, Spot.LB: -1, Spot.LWB: -1}
WRONG_FLANK = 0.6  # As depth out of place.
STARDOM = 6  # How strongly a share in the side's goals keeps a player on the pitch.
BOOKED_CAUTION = 0.4  # A booked player fouls less, and is likelier to be taken off.


def shift_of(off: Footballer, on: Footballer) -> float:
    """How much further forward the substitute plays."""
    return DEPTH[on.spot.position] - DEPTH[off.spot.position]


class Squad:
    def __init__(self, team: SimulatedTeam, goal_mix: Mapping[Opening, float], rng: Random) -> None:
        self.team = team
        self.playing = list(team.starters)
        self.bench = list(team.bench)
        self.keeper = team.starters[0]
        self.booked: list[Footballer] = []
        self.scorers: list[Footballer] = []
        self._goal_mix = goal_mix
        self._rng = rng
        self._changes: list[int | None] = []  # The minute of each; None at half-time.
        self._shifts: list[float] = []
        self._shooting: dict[Opening, list[float]] = {}

    @property
    def outfield(self) -> list[Footballer]:
        return [player for player in self.playing if player is not self.keeper]

    @property
    def deliverer(self) -> Footballer:
        """Who takes corners and free kicks."""
        return max(self.outfield, key=lambda each: each.assist_share * DELIVERS[each.spot.position])

    def pick(self, job: Involvement, among: Sequence[Footballer] | None = None) -> Footballer:
        players = self.playing if among is None else among
        weights = [
            job.weight(Position.GK if player is self.keeper else player.spot.position)
            * (BOOKED_CAUTION if player in self.booked else 1)
            for player in players
        ]
        return self._draw(players, weights)

    def shooter(self, opening: Opening) -> Footballer:
        self._shooting = self._shooting or self._balance_shooting()
        return self._draw(self.outfield, self._shooting[opening])

    def provider(self, shooter: Footballer) -> Footballer:
        others = [player for player in self.outfield if player is not shooter]
        weights = [each.assist_share * CREATES[each.spot.position] for each in others]
        return self._draw(others, weights)

    def can_change(self, minute: int | None) -> bool:
        windows = {*self._changes, minute} - {None}
        return len(self._changes) < MOST_SUBSTITUTES and len(windows) <= MOST_WINDOWS

    def tactical_change(self, lead: int) -> tuple[Footballer, Footballer] | None:
        """Who should come off and on: like for like, or once bolder or safer to suit the score."""
        is_reshaped = any(abs(step) > TELLING_SHIFT for step in self._shifts)
        shift = 0 if is_reshaped or abs(lead) > IN_REACH else -TACTICAL_SHIFT * float(np.sign(lead))
        tired = {off: self._tiredness(off) for off in self.outfield if off in self.team.starters}
        pairs = list(product(tired, self._reserves(keepers=False)))
        weights = [tired[off] * self._fit(off, on, shift) for off, on in pairs]
        return self._rng.choices(pairs, weights)[0] if any(weights) else None

    def cover_for(self, player: Footballer) -> Footballer | None:
        reserves = self._reserves(keepers=player is self.keeper)
        return max(reserves, key=lambda on: self._fit(player, on, 0), default=None)

    def replace(self, off: Footballer, on: Footballer, minute: int | None) -> None:
        self.remove(off)
        self.bench.remove(on)
        self.playing.append(on)
        self._changes.append(minute)
        self._shifts.append(shift_of(off, on))
        if on.spot.position is Position.GK:
            self.put_in_goal(on)

    def remove(self, player: Footballer) -> None:
        self.playing.remove(player)
        self._shooting = {}

    def put_in_goal(self, player: Footballer) -> None:
        self.keeper = player
        self._shooting = {}

    def _reserves(self, keepers: bool) -> list[Footballer]:
        return [each for each in self.bench if (each.spot.position is Position.GK) == keepers]

    def _tiredness(self, player: Footballer) -> float:
        caution = BOOKED_CAUTION if player in self.booked else 1
        importance = 1 + STARDOM * (player.goal_share + player.assist_share)
        importance *= 1 + self.scorers.count(player)
        return Involvement.TIRE.weight(player.spot.position) / caution / importance

    def _fit(self, off: Footballer, on: Footballer, shift: float) -> float:
        """A shift makes bolder or safer changes as natural as a straight swap."""
        step = shift_of(off, on)
        out_of_place = min(abs(step), abs(step - shift))
        if FULL_BACK_FLANKS.get(off.spot, 0) * FULL_BACK_FLANKS.get(on.spot, 0) < 0:
            out_of_place += WRONG_FLANK
        return exp(-MISMATCH * out_of_place) / sqrt(1 + self.team.bench.index(on))

    def _balance_shooting(self) -> dict[Opening, list[float]]:
        """Gives each kind of shot to those it suits, while all goals keep to the real shares.

        This is iterative proportional fitting, of players against kinds of shot.
        """
        players, deliverer = self.outfield, self.deliverer
        penalty_taker = min(players, key=lambda each: (each.penalty_order or inf, -each.goal_share))
        suited = {
            opening: [weights[player.spot.position] + LEAST_SHARE for player in players]
            for opening, weights in SUITED.items()
        }
        suited[Opening.SET_PIECE][players.index(deliverer)] = 0
        suited[Opening.FREE_KICK] = [player is deliverer for player in players]
        suited[Opening.PENALTY] = [player is penalty_taker for player in players]
        table = np.array(list(suited.values()))
        shares = np.array([player.goal_share for player in players]) + LEAST_SHARE
        mix = np.array([self._goal_mix[opening] for opening in suited]) + LEAST_SHARE
        for _ in range(BALANCING_ROUNDS):
            table *= (mix / table.sum(axis=1))[:, None]
            table *= shares / table.sum(axis=0)
        return dict(zip(suited, table.tolist(), strict=True))

    def _draw(self, players: Sequence[Footballer], weights: Sequence[float]) -> Footballer:
        return self._rng.choices(players, weights if any(weights) else None)[0]
