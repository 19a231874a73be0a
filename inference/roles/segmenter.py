"""From a player's profile to his role in a position, and from an XI's roles to MOS's slots."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inference.football.formations import Formation, Position
from inference.football.records import STATISTICS
from inference.football.scores import Floats
from inference.roles.archetypes import DEFENSIVE, OFFENSIVE, ROLE_LABELS, Role
from inference.roles.profiles import Profile, Profiles

CLEAR_GAP = 0.04  # Between two centres, as a share of a feature's range.

SUFFIXES = ("", "B", "C", "D", "E")  # The paper's letters for further players in one role.


@dataclass(frozen=True)
class PositionSegment:
    """One position's two clusters; with too few players to cluster, it has no features."""

    roles: tuple[Role, Role]
    prior: tuple[float, ...]  # The position's average index for each of `STATISTICS`.
    features: tuple[str, ...] = ()  # Boruta's, the most important first; then archetypes' marks.
    confirmed: int = 0  # How many of them are Boruta's.
    lowest: tuple[float, ...] = ()  # With `highest`, each feature's range for Eq. 1.
    highest: tuple[float, ...] = ()
    centres: tuple[tuple[float, ...], tuple[float, ...]] = ((), ())  # Scaled; one for each role.
    elbow: tuple[float, ...] = ()  # K-means' sum of squared errors for K = 1, 2, ...
    samples: int = 0  # The player-seasons on which it was fitted.

    def point(self, profile: Profile) -> Floats:
        """A player's features, min-max scaled."""
        return (profile.estimate(self._prior)[self._columns] - self.lowest) / self._spans

    def lean(self, profile: Profile) -> float:
        """Where he stands between the centres: 1 at the offensive one, -1 at the defensive."""
        return float(profile.estimate(self._prior).dot(self.slopes)) - self._threshold

    def role(self, profile: Profile) -> Role:
        """The role whose centre is nearer."""
        return self.roles[OFFENSIVE if self.lean(profile) > 0 else DEFENSIVE]

    def hallmarks(self, label: int) -> list[str]:
        """The features of which this role does clearly more than the other, the clearest first."""
        gaps = np.subtract(self.centres[label], self.centres[1 - label])
        return [self.features[column] for column in np.argsort(-gaps) if gaps[column] > CLEAR_GAP]

    @cached_property
    def axis(self) -> Floats:
        """What a unit of each scaled feature adds to `lean`."""
        gap = np.subtract(*self.centres)
        axis: Floats = 2 * gap / gap.dot(gap) if self.features else gap
        return axis

    @cached_property
    def slopes(self) -> Floats:
        """The same for each of `STATISTICS`, unscaled, which makes `lean` a single dot product."""
        slopes = np.zeros(len(STATISTICS))
        slopes[self._columns] = self.axis / self._spans
        return slopes

    @cached_property
    def _threshold(self) -> float:
        midway = self.lowest + np.mean(self.centres, axis=0) * self._spans
        return float(midway.dot(self.slopes[self._columns]))

    @cached_property
    def _prior(self) -> Floats:
        return np.array(self.prior)

    @cached_property
    def _spans(self) -> Floats:
        spans: Floats = np.subtract(self.highest, self.lowest)
        return spans

    @cached_property
    def _columns(self) -> list[int]:
        return [STATISTICS.index(name) for name in self.features]


@dataclass(frozen=True)
class PositionSegmenter:
    segments: dict[Position, PositionSegment]

    def role(self, profiles: Profiles, player: int, position: Position) -> Role:
        """His role if he plays there; an unknown player gets that of the position's average."""
        return self.segments[position].role(profiles.of(player))

    def labels(self, profiles: Profiles, players: Sequence[int]) -> dict[Position, list[int]]:
        """The label of each one's role in every position, for a whole squad in one pass."""
        priors, slopes, thresholds = self._stacked
        everyone = Profile(*profiles.table(players).swapaxes(0, 1))
        leans = (everyone.estimate(priors) @ slopes)[..., 0] - thresholds
        labels = np.where(leans > 0, OFFENSIVE, DEFENSIVE).tolist()
        return dict(zip(self.segments, labels, strict=True))

    @cached_property
    def _stacked(self) -> tuple[Floats, Floats, Floats]:
        segments = self.segments.values()
        return (
            np.array([each._prior[None] for each in segments]),
            np.array([each.slopes[:, None] for each in segments]),
            np.array([[each._threshold] for each in segments]),
        )


class RoleSlots:
    """The paper's binary role slots (Table 3), widened until each of these layouts fits.

    They are enough even if all the players in a position have the same role.
    """

    def __init__(self, layouts: Sequence[Sequence[Position]]) -> None:
        places = [
            (position, label, rank)
            for position in Position
            for label in ROLE_LABELS
            for rank in range(max(layout.count(position) for layout in layouts))
        ]
        self.names = tuple(f"{position}{label}{SUFFIXES[rank]}" for position, label, rank in places)
        self._columns = {place: column for column, place in enumerate(places)}

    def fill(self, roles: Iterable[Role]) -> NDArray[np.float32]:
        """One for each slot that these roles take, in whatever order they come."""
        filled = np.zeros(len(self.names), dtype=np.float32)
        counts = Counter((role.position, role.label) for role in roles)
        for (position, label), count in counts.items():
            for rank in range(count):
                filled[self._columns[position, label, rank]] = 1
        return filled


_SLOTS = RoleSlots([[slot.spot.position for slot in formation.slots] for formation in Formation])
ROLE_SLOTS = _SLOTS.names
role_slots = _SLOTS.fill
