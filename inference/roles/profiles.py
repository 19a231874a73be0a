"""What each player does per 90 minutes, as far as the past shows.

A rate is kept as an index: 1 is the Premier League's average so far in the season, and from the
provider, that it came from. That puts providers, and seasons, on one scale.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import nan
from typing import NamedTuple

import numpy as np

from inference.football.formations import Position
from inference.football.records import (
    BASIC_STATISTICS,
    OUTFIELD_LABELS,
    STATISTICS,
    Match,
    PlayerSeason,
)
from inference.football.scores import Floats

MEMORY_MINUTES = 3600  # Minutes of newer play over which a performance fades by a factor of e.
PRIOR_MINUTES = 450  # With this much play, a player's own rates count as much as his position's.
SEASONS_REMEMBERED = 3  # Whole seasons without a game, after which a player is forgotten.
HOME_LEAGUE = "Premier League"
# What a keeper concedes tells of his defence, not of how he plays.
KEEPER_STATISTICS = ("passes", "keeper_long_balls", "saves", "sweeper_actions", "high_claims")
# One provider credits recoveries to defenders and the other to keepers, which no scale can mend.
OUTFIELD_STATISTICS = tuple(name for name in OUTFIELD_LABELS if name != "recoveries")

_STORED = np.float16  # Three significant figures, which keeps a league's profiles small.
_BLANK = np.zeros((2, len(STATISTICS)), dtype=_STORED).tobytes()
_IS_BASIC = np.isin(STATISTICS, BASIC_STATISTICS)
_IS_XA = np.isin(STATISTICS, "xa")


class Profile(NamedTuple):
    """One value for each of `STATISTICS`; the index means nothing where there are no minutes."""

    indices: Floats
    minutes: Floats  # Of evidence, after fading.

    def estimate(self, prior: Floats) -> Floats:
        """The indices, leaning on the prior as far as their minutes are few.

        Their square roots, so that a handful of outliers cannot claim a cluster for themselves.
        """
        trust = self.minutes / (self.minutes + PRIOR_MINUTES)
        return np.sqrt(prior + trust * (self.indices - prior))

    @property
    def detailed_minutes(self) -> float:
        """The evidence behind the statistics that only the full providers supply."""
        return float(self.minutes[~_IS_BASIC].max())


@dataclass(slots=True)
class Profiles:
    """Every recent player's profile, and the season's league totals that standardise it."""

    season: int = 0
    league_totals: list[float] = field(default_factory=list)
    league_minutes: list[float] = field(default_factory=list)
    packed: dict[int, bytes] = field(default_factory=dict)
    last_seen: dict[int, int] = field(default_factory=dict)

    def of(self, player: int) -> Profile:
        """His profile, which has no minutes if he is unknown."""
        values = np.frombuffer(self.packed.get(player, _BLANK), _STORED).astype(np.float64)
        return Profile(values[: len(STATISTICS)], values[len(STATISTICS) :])

    def table(self, players: Sequence[int]) -> Floats:
        """By player, then indices or minutes, then statistic."""
        stored = b"".join(self.packed.get(player, _BLANK) for player in players)
        return np.frombuffer(stored, _STORED).astype(np.float64).reshape(-1, 2, len(STATISTICS))

    def only(self, players: Iterable[int]) -> "Profiles":
        """These players' profiles as they stand, to be read and not added to."""
        return Profiles(packed={player: self.packed.get(player, _BLANK) for player in players})

    def observe(self, match: Match) -> None:
        appearances = [
            entry
            for entry in match.home.appearances + match.away.appearances
            if entry.minutes > 0 and entry.statistics
        ]
        if not appearances:
            return
        if match.season > self.season:
            self._start(match.season)
        totals, minutes = _tabulate([(entry.statistics, entry.minutes) for entry in appearances])
        if not minutes[:, ~_IS_BASIC].any():
            # Understat's xA rates the shot that followed; the other providers' rates the pass.
            totals[:, _IS_XA] = minutes[:, _IS_XA] = 0
        league_totals = totals.sum(axis=0) + self.league_totals
        league_minutes = minutes.sum(axis=0) + self.league_minutes
        self.league_totals, self.league_minutes = league_totals.tolist(), league_minutes.tolist()
        players = [entry.player for entry in appearances]
        self._absorb(players, totals, minutes, _ratio(league_totals, league_minutes))
        self.last_seen.update(dict.fromkeys(players, match.season))

    def observe_season(self, player_seasons: Sequence[PlayerSeason]) -> None:
        """Take in one finished season's totals, from any league."""
        rows = [row for row in player_seasons if row.minutes > 0]
        if not rows:
            return
        season = rows[0].season
        totals, minutes = _tabulate([(row.statistics, row.minutes) for row in rows])
        at_home = np.array([row.league == HOME_LEAGUE for row in rows])
        average = _ratio(totals[at_home].sum(axis=0), minutes[at_home].sum(axis=0))
        seen_in_matches = at_home & [self.last_seen.get(row.player) == season for row in rows]
        minutes[np.ix_(seen_in_matches, _IS_BASIC & ~_IS_XA)] = 0  # Counted already.
        players, owner = np.unique([row.player for row in rows], return_inverse=True)
        merged = np.zeros(
            (2, len(players), len(STATISTICS))
        )  # A row for each player, not each club.
        np.add.at(merged[0], owner, totals * (minutes > 0))
        np.add.at(merged[1], owner, minutes)
        self._absorb(players.tolist(), merged[0], merged[1], average)
        for player in players.tolist():
            self.last_seen[player] = max(season, self.last_seen.get(player, season))

    def _start(self, season: int) -> None:
        self.season = season
        self.league_totals = [0.0] * len(STATISTICS)
        self.league_minutes = [0.0] * len(STATISTICS)
        for player, seen in list(self.last_seen.items()):
            if season - seen > SEASONS_REMEMBERED:
                del self.last_seen[player], self.packed[player]

    def _absorb(self, players: list[int], totals: Floats, minutes: Floats, average: Floats) -> None:
        """Blend new play into these players' profiles; `average` is the league's, per minute."""
        before = self.table(players)
        fade = np.exp(-minutes * (average > 0) / MEMORY_MINUTES)
        kept, added = before[:, 1] * fade, MEMORY_MINUTES * (1 - fade)
        latest = _ratio(totals, minutes * average)
        indices = _ratio(kept * before[:, 0] + added * latest, kept + added)
        after = np.hstack([indices, kept + added]).astype(_STORED)
        self.packed.update(zip(players, map(bytes, after), strict=True))


def usual_indices(profiles: Sequence[Profile]) -> Floats:
    """Their average, by minutes played."""
    minutes = np.array([profile.minutes for profile in profiles])
    minutes += np.finfo(float).tiny  # A statistic that nobody has gets a value all the same.
    usual: Floats = np.average([profile.indices for profile in profiles], axis=0, weights=minutes)
    return usual


def columns_of(position: Position) -> list[int]:
    """Where in a profile to find the statistics that describe this position."""
    names = KEEPER_STATISTICS if position is Position.GK else OUTFIELD_STATISTICS
    return [STATISTICS.index(name) for name in names]


def _tabulate(rows: list[tuple[Mapping[str, float], int]]) -> tuple[Floats, Floats]:
    """Totals, and the minutes over which each was recorded: none, for a missing statistic."""
    totals = np.array(
        [[statistics.get(name, nan) for name in STATISTICS] for statistics, _ in rows]
    )
    played = np.array([[minutes] for _, minutes in rows], dtype=np.float64)
    recorded = ~np.isnan(totals)
    return np.where(recorded, totals, 0.0), played * recorded


def _ratio(top: Floats, bottom: Floats) -> Floats:
    quotient: Floats = np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)
    return quotient
