"""Plays a World Cup many times over, for each team's chances beside how far it really went."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inference.football.scores import Floats
from inference.nations.ratings import GoalModel, Nations
from inference.nations.rules import (
    FORMATS,
    GROUP_LETTERS,
    GROUP_MATCHES,
    GROUP_SIZE,
    Stage,
    Teams,
    WorldCupFormat,
    seed_bracket,
)

BATCH = 1_000  # Small enough to stay in the processor's cache.
TICKETS = 2**14  # A match's scores share out this many equally likely tickets.

RUNS = 100_000


@dataclass(frozen=True, eq=False)
class Tournament:
    """A World Cup with the chances of every match that it could hold worked out."""

    rules: WorldCupFormat
    tickets: NDArray[np.uint8]  # [match, group, ticket]: a cell of the flattened score grid.
    going_through: Floats  # [tie, team, opponent]

    @classmethod
    def prepare(cls, rules: WorldCupFormat, ratings: dict[str, float], goals: GoalModel) -> Self:
        """`ratings` lists the teams group by group."""
        teams, strengths = np.array(list(ratings)), np.array(list(ratings.values()))
        # Hosts play all of their group matches at home, but later ties may be in another country.
        in_groups = strengths + goals.home_advantage * np.isin(teams, rules.hosts)
        members = in_groups.reshape(-1, GROUP_SIZE).T
        gaps = np.array([members[first] - members[second] for first, second in GROUP_MATCHES])
        by_venue = {}
        for host in rules.hosts:
            there = strengths + goals.home_advantage * (teams == host)
            by_venue[host] = goals.going_through(there[:, None] - there)
        ties = np.array([by_venue[venue] for venue in rules.venues])
        return cls(rules, _share_out(goals.grids(gaps)), ties)

    @property
    def team_count(self) -> int:
        return int(self.going_through.shape[-1])

    @property
    def draws(self) -> int:
        """Random numbers for one tournament: one a match, and each team's lot."""
        return self.tickets[..., 0].size + self.team_count + len(self.going_through)

    def chances(self, runs: int, rng: np.random.Generator) -> Floats:
        """`[team, stage]`: the share of runs in which it went at least that far."""
        counts = np.zeros((self.team_count, len(Stage)))
        counts[:, : self.rules.stages[0]] = runs
        for played in range(0, runs, BATCH):
            luck = rng.random((self.draws, min(BATCH, runs - played)))
            for stage, teams in zip(self.rules.stages, self._play(luck), strict=True):
                counts[:, stage] += np.bincount(teams.ravel(), minlength=self.team_count)
        return counts / runs

    def knockouts(self, teams: Teams, luck: Floats) -> Iterator[Teams]:
        """The teams left at each stage, from the seeded bracket to the champion."""
        yield teams
        played = 0
        while len(teams) > 1:
            first, second = teams[::2], teams[1::2]
            ties = np.arange(played, played + len(first))
            cells = (ties[:, None] * self.team_count + first) * self.team_count + second
            first_wins = luck[ties] < self.going_through.take(cells)
            teams = second + first_wins * (first - second)
            played += len(ties)
            yield teams

    def _play(self, luck: Floats) -> Iterator[Teams]:
        matches, groups, _ = self.tickets.shape
        in_groups, in_lots, in_ties = np.split(luck, np.cumsum([matches * groups, self.team_count]))
        drawn = (in_groups * TICKETS).astype(np.int32)
        drawn += TICKETS * np.arange(len(drawn), dtype=np.int32)[:, None]
        scores = self.tickets.take(drawn).reshape(matches, groups, -1)
        # Adding each team's own number keeps any two lots apart.
        lots = (in_lots * TICKETS).astype(np.int32) * self.team_count
        lots += np.arange(self.team_count, dtype=np.int32)[:, None]
        bracket = seed_bracket(self.rules, scores, lots.reshape(GROUP_SIZE, groups, -1))
        return self.knockouts(bracket, in_ties)


@dataclass(frozen=True, slots=True)
class WorldCupProspect:
    team: str
    group: str
    rating: float
    chances: Mapping[Stage, float]  # Of going at least as far as each stage beyond the groups.
    reached: Stage

    @property
    def title(self) -> float:
        return self.chances[Stage.CHAMPION]


@dataclass(frozen=True, slots=True, eq=False)
class WorldCup:
    year: int
    runs: int
    stages: tuple[Stage, ...]
    prospects: tuple[WorldCupProspect, ...]  # Likeliest champion first.

    @property
    def champion(self) -> WorldCupProspect:
        return max(self.prospects, key=lambda prospect: prospect.reached)

    def prospect(self, team: str) -> WorldCupProspect:
        return next(prospect for prospect in self.prospects if prospect.team == team)

    def group(self, letter: str) -> list[WorldCupProspect]:
        return [prospect for prospect in self.prospects if prospect.group == letter]

    def rank(self, prospect: WorldCupProspect) -> int:
        """1 for the favourite."""
        return self.prospects.index(prospect) + 1


def _share_out(grids: Floats) -> NDArray[np.uint8]:
    """Gives each score its share of the tickets, so that drawing one is a single look-up."""
    chances = grids.reshape(*grids.shape[:-2], -1)
    last_tickets = np.rint(chances.cumsum(axis=-1) * TICKETS).astype(np.intp)
    shares = np.diff(last_tickets, axis=-1, prepend=0)
    cells = np.broadcast_to(np.arange(chances.shape[-1], dtype=np.uint8), chances.shape)
    return np.repeat(cells, shares.ravel()).reshape(*chances.shape[:-1], TICKETS)


def prepare_tournament(nations: Nations, year: int) -> Tournament:
    ratings = {entrant.team: entrant.rating for entrant in nations.world_cups[year]}
    return Tournament.prepare(FORMATS[year], ratings, nations.goals)


@lru_cache(maxsize=2 * len(FORMATS))
def simulate_world_cup(nations: Nations, year: int, runs: int = RUNS) -> WorldCup:
    """The year seeds the draws, so everyone is told the same chances."""
    tournament = prepare_tournament(nations, year)
    chances = tournament.chances(runs, np.random.default_rng(year))
    stages = tournament.rules.stages
    prospects = [
        WorldCupProspect(
            entrant.team,
            GROUP_LETTERS[index // GROUP_SIZE],
            entrant.rating,
            {stage: float(chances[index, stage]) for stage in stages},
            entrant.reached,
        )
        for index, entrant in enumerate(nations.world_cups[year])
    ]
    prospects.sort(key=lambda prospect: [-prospect.chances[stage] for stage in reversed(stages)])
    return WorldCup(year, runs, stages, tuple(prospects))
