"""The league's current players, each among the others in his position."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from inference.errors import UnknownNameError
from inference.football.formations import Position
from inference.football.names import club_index, fold, player_index
from inference.football.records import STATISTICS, Player
from inference.football.scores import Floats
from inference.forecast.roles import is_placed, is_well_known, own_position
from inference.roles.archetypes import OFFENSIVE, Role
from inference.roles.profiles import Profile, columns_of
from inference.roles.segmenter import PositionSegment, PositionSegmenter
from inference.state.career import Career
from inference.state.league import LeagueState

FEWEST_PEERS = 3
PERCENTILE_LIMITS = (1, 99)

REGULAR_MINUTES = 1200
NAME_GAP = re.compile(r"(?:['’]s)?[\s,()]+(?:(?:at|of|from)\s+)?", re.IGNORECASE)
MOST_WORDS = 8  # In a player's name and his club's together.


@dataclass(frozen=True, slots=True)
class StatisticRank:
    """One player's standing in one statistic."""

    statistic: str
    percentile: int | None  # None if it has never been recorded for him.
    pull: float  # Towards his role, from his peers' average; 0 unless it is a feature.


@dataclass(frozen=True, slots=True)
class RoleMapPoint:
    """A player on the map of his position."""

    player: Player
    role: Role
    lean: float  # 1 at the offensive centre, -1 at the defensive.
    height: float  # Along the direction in which the position varies most, `lean` aside.


@dataclass(frozen=True, slots=True)
class RoleMap:
    places: tuple[RoleMapPoint, ...]
    upward: str  # The statistic that rises most with `height`.


@dataclass(frozen=True, slots=True)
class ProfiledPlayer:
    player: Player
    club: str
    position: Position
    is_placed: bool  # We have seen where he starts, so his position is no guess.
    profile: Profile
    last_season: int  # The latest in which we have seen him play; 0 if none.
    is_stale: bool  # That was before last season.

    @property
    def name(self) -> str:
        """His full name, unless fans know him by another, as with Savinho."""
        known, full = fold(self.player.name).split(), fold(self.player.full_name).split()
        return self.player.full_name if set(known[-1:]) <= set(full) else self.player.name

    @property
    def is_regular(self) -> bool:
        return self.profile.detailed_minutes >= REGULAR_MINUTES and not self.is_stale


class Peers:
    """One position's well-known players: percentiles, look-alikes and a map."""

    def __init__(self, segment: PositionSegment, profiles: Mapping[Player, Profile]) -> None:
        self.segment = segment
        self.profiles = {player: each for player, each in profiles.items() if is_well_known(each)}
        self._columns = columns_of(segment.roles[0].position)
        self._prior = np.array(segment.prior)
        self._table = np.array([each.estimate(self._prior) for each in self.profiles.values()])

    @property
    def can_compare(self) -> bool:
        """False if there are too few of them, or no clusters, for the methods below."""
        return len(self.profiles) >= FEWEST_PEERS and bool(self.segment.features)

    def traits(self, profile: Profile) -> list[StatisticRank]:
        """His rank in each of the position's statistics."""
        segment = self.segment
        estimate = profile.estimate(self._prior)
        below = np.mean(np.sign(estimate - self._table), axis=0) / 2 + 0.5  # A tie counts half.
        percentiles = np.clip(np.rint(100 * below), *PERCENTILE_LIMITS)
        towards = 1 if segment.role(profile).label == OFFENSIVE else -1
        pulls = towards * segment.slopes * (estimate - self._table.mean(axis=0))
        return [
            StatisticRank(
                STATISTICS[column],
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
            RoleMapPoint(player, segment.role(profile), segment.lean(profile), height)
            for (player, profile), height in zip(self.profiles.items(), heights, strict=True)
        )
        return RoleMap(places, segment.features[upward])


def _second_axis(points: Floats, first: Floats) -> tuple[list[float], int]:
    """The first principal component of what `first` leaves, and its heaviest feature."""
    rest = points - np.outer(points @ first, first) / first.dot(first)
    direction = np.linalg.svd(rest, full_matrices=False).Vh[0]
    heaviest = int(np.abs(direction).argmax())
    return (rest @ direction * np.sign(direction[heaviest])).tolist(), heaviest


class PlayerDirectory:
    """The current players, each in the position where he mostly plays."""

    def __init__(
        self, state: LeagueState, clubs: Iterable[str], segmenter: PositionSegmenter
    ) -> None:
        self.segmenter = segmenter
        self.members = {
            career.player: _member(career, club, state)
            for club in clubs
            for career in state.squads.of(club)
        }
        careers = state.squads.careers.values()
        self._departed = tuple(each.player for each in careers if each.player not in self.members)

    def find(self, typed: str) -> ProfiledPlayer:
        """A name spelled like that of one who has left is no misspelling of one who has not."""
        current = player_index(tuple(self.members))
        if not current.spelled(typed) and (gone := player_index(self._departed).spelled(typed)):
            who = gone[0].full_name if len(gone) == 1 else f"“{typed.strip()}”"
            raise UnknownNameError(f"{who} is not in any Premier League squad this season.")
        if not (found := current.matches(typed) or self._at_club(typed)):
            raise UnknownNameError(
                f"I don’t know any player called “{typed.strip()}” in this season’s Premier League."
            )
        return self.members[current.only(typed, found)]

    def _at_club(self, typed: str) -> list[Player]:
        """Reads “Palmer (Chelsea)” and “Chelsea’s Palmer”."""
        clubs = club_index(tuple(sorted({member.club for member in self.members.values()})))
        players = player_index(tuple(self.members))
        for gap in islice(NAME_GAP.finditer(typed), MOST_WORDS):
            halves = typed[: gap.start()], typed[gap.end() :]
            for name, club in (halves, halves[::-1]):
                if named := clubs.named(club):
                    found = [
                        each for each in players.matches(name) if self.members[each].club in named
                    ]
                    if found:
                        return found
        return []

    def playing(self, position: Position) -> list[ProfiledPlayer]:
        """Those whom we have seen play mostly there."""
        members = self.members.values()
        return [member for member in members if member.is_placed and member.position is position]

    def peers(self, position: Position) -> Peers:
        profiles = {member.player: member.profile for member in self.playing(position)}
        return Peers(self.segmenter.segments[position], profiles)


def _member(career: Career, club: str, state: LeagueState) -> ProfiledPlayer:
    last_season = state.profiles.last_seen.get(career.player.code, 0)
    return ProfiledPlayer(
        career.player,
        club,
        own_position(career),
        is_placed=is_placed(career),
        profile=state.profiles.of(career.player.code),
        last_season=last_season,
        is_stale=last_season < state.season - 1,
    )
