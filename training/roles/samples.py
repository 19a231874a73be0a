"""The player-seasons from which each position's roles are learned."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import numpy as np

from inference.formations import Position
from inference.records import History, Match, PlayerSeason
from inference.roles.profiles import Profile, Profiles

FEWEST_STARTS = 6  # In one position, in one season.
FEWEST_MINUTES = 450  # With detailed statistics.


@dataclass(frozen=True, slots=True)
class Sample:
    """A player in one position, described by one season's statistics alone."""

    player: int
    season: int
    position: Position
    profile: Profile
    possession: float  # His side's mean share in those starts: the target for Boruta.


def collect_samples(history: History) -> list[Sample]:
    seasons: defaultdict[int, list[Match]] = defaultdict(list)
    for match in history.matches:
        if match.home.appearances or match.away.appearances:
            seasons[match.season].append(match)
    totals = {
        season: list(rows) for season, rows in groupby(history.player_seasons, attrgetter("season"))
    }
    samples = [
        sample
        for season, matches in seasons.items()
        for sample in _regulars(matches, _profiles(matches, totals.get(season, ())))
    ]
    if samples or not (seasons and totals):
        return samples
    # The first season's own totals are not out yet, so the season before stands in for them.
    matches = seasons[max(seasons)]
    return list(_regulars(matches, _profiles(matches, totals[max(totals)])))


def in_position(samples: Sequence[Sample], position: Position) -> list[Sample]:
    return [sample for sample in samples if sample.position is position]


def _profiles(matches: Sequence[Match], totals: Sequence[PlayerSeason]) -> Profiles:
    profiles = Profiles()
    for match in matches:
        profiles.observe(match)
    profiles.observe_season(totals)
    return profiles


def _regulars(matches: Sequence[Match], profiles: Profiles) -> Iterator[Sample]:
    for (player, position), shares in sorted(_possession_in_starts(matches).items()):
        profile = profiles.of(player)
        if len(shares) >= FEWEST_STARTS and profile.detailed_minutes >= FEWEST_MINUTES:
            yield Sample(player, matches[0].season, position, profile, float(np.mean(shares)))


def _possession_in_starts(matches: Sequence[Match]) -> dict[tuple[int, Position], list[float]]:
    shares = defaultdict(list)
    for side in (side for match in matches for side in (match.home, match.away)):
        if side.formation is None or side.possession is None:
            continue
        for entry in side.appearances:
            if entry.started and entry.slot is not None:
                position = side.formation.slots[entry.slot].spot.position
                shares[entry.player, position].append(side.possession)
    return shares
