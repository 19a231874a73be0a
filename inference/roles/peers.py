"""A player among the league's others in his position: percentiles, look-alikes and a map."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from inference.records import Player
from inference.roles.profiles import PRIOR_MINUTES, Profile, Table, columns_of
from inference.roles.role import OFFENSIVE, Role
from inference.roles.segmenter import Segment
from inference.statistics import COMMON

FEWEST_PEERS = 3


@dataclass(frozen=True, slots=True)
class Trait:
    """One player's standing in one statistic."""

    statistic: str
    percentile: int | None  # None if it has never been recorded for him.
    pull: float  # Towards his role, from his peers' average; 0 unless it is a feature.


@dataclass(frozen=True, slots=True)
class Place:
    """A player on the map of his position."""

    player: Player
    role: Role
    lean: float  # 1 at the offensive centre, -1 at the defensive.
    height: float  # Along the direction in which the position varies most, `lean` aside.


@dataclass(frozen=True, slots=True)
class RoleMap:
    places: tuple[Place, ...]
    upward: str  # The statistic that rises most with `height`.


def is_well_known(profile: Profile) -> bool:
    """Whether his own play counts for more than his position's prior."""
    return profile.detailed_minutes >= PRIOR_MINUTES


class Peers:
    """Those players of one position whom we know well."""

    def __init__(self, segment: Segment, profiles: Mapping[Player, Profile]) -> None:
        self.segment = segment
        self.profiles = {player: each for player, each in profiles.items() if is_well_known(each)}
        self._columns = columns_of(segment.roles[0].position)
        self._prior = np.array(segment.prior)
        self._table = np.array([each.estimate(self._prior) for each in self.profiles.values()])

    @property
    def can_compare(self) -> bool:
        """False if there are too few of them, or no clusters, for the methods below."""
        return len(self.profiles) >= FEWEST_PEERS and bool(self.segment.features)

    def traits(self, profile: Profile) -> list[Trait]:
        """His rank in each of the position's statistics."""
        segment = self.segment
        estimate = profile.estimate(self._prior)
        below = np.mean(np.sign(estimate - self._table), axis=0) / 2 + 0.5  # A tie counts half.
        percentiles = np.clip(np.rint(100 * below), 1, 99)
        towards = 1 if segment.role(profile).label == OFFENSIVE else -1
        pulls = towards * segment.slopes * (estimate - self._table.mean(axis=0))
        return [
            Trait(
                COMMON[column],
                int(percentiles[column]) if profile.minutes[column] else None,
                float(pulls[column]),
            )
            for column in self._columns
        ]

    def most_like(self, player: Player, profile: Profile) -> list[Player]:
        """The others, nearest first, over all of the position's statistics that he has."""
        spread = self._table.std(axis=0)
        columns = [column for column in self._columns if profile.minutes[column] and spread[column]]
        gaps = (self._table - profile.estimate(self._prior))[:, columns] / spread[columns]
        players = list(self.profiles)
        nearest = (players[row] for row in np.argsort(np.linalg.norm(gaps, axis=1)))
        return [other for other in nearest if other != player]

    def map(self) -> RoleMap:
        segment = self.segment
        points = np.array([segment.point(profile) for profile in self.profiles.values()])
        heights, upward = _second_axis(points - points.mean(axis=0), segment.axis)
        places = tuple(
            Place(player, segment.role(profile), segment.lean(profile), height)
            for (player, profile), height in zip(self.profiles.items(), heights, strict=True)
        )
        return RoleMap(places, segment.features[upward])


def _second_axis(points: Table, first: Table) -> tuple[list[float], int]:
    """The first principal component of what `first` leaves, and its heaviest feature."""
    rest = points - np.outer(points @ first, first) / first.dot(first)
    direction = np.linalg.svd(rest, full_matrices=False).Vh[0]
    heaviest = int(np.abs(direction).argmax())
    return (rest @ direction * np.sign(direction[heaviest])).tolist(), heaviest
