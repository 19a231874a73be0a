"""Works out each team's chances at a World Cup, beside how far it really went.

Only the groups are drawn. Each bracket that they give is then worked through exactly.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inference.football.scores import MARGINS, TOTALS, Floats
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

Chances = NDArray[np.float32]

RUNS = 20_000  # As accurate, at every stage, as 100,000 tournaments drawn match by match.
BATCH = 1_000  # Small enough to stay in the processor's cache.
# A round with more possible pairings varies less between brackets, so it needs fewer of them.
MOST_PAIRINGS = 32

TICKETS = 2**14  # A match's scores share out this many equally likely tickets.
# The cells of the flattened score grid, from the heaviest defeat to the biggest win.
BY_MARGIN = np.lexsort(((np.sign(MARGINS) * TOTALS).ravel(), MARGINS.ravel())).astype(np.uint8)
# Korobov's lattice: each of a group's matches strides round its tickets at a pace of its own, which
# covers their combinations more evenly than chance would. The generator suits this number of runs.
GENERATOR = 2907
LAP = 2**32
STRIDES = np.array(
    [pow(GENERATOR, 1 + match, RUNS) * LAP // RUNS for match in range(len(GROUP_MATCHES))],
    np.uint32,
)


@dataclass(frozen=True, eq=False)
class Tournament:
    """A World Cup with the chances of every match that it could hold worked out."""

    rules: WorldCupFormat
    tickets: NDArray[np.uint8]  # [match, group, ticket]: a cell of the flattened score grid.
    going_through: Chances  # [tie, team, opponent]

    @classmethod
    def prepare(cls, rules: WorldCupFormat, ratings: dict[str, float], goals: GoalModel) -> Self:
        """`ratings` lists the teams group by group."""
        teams, strengths = np.array(list(ratings)), np.array(list(ratings.values()))
        # Hosts play all of their group matches at home, but later ties may be in another country.
        in_groups = strengths + goals.home_advantage * np.isin(teams, rules.hosts)
        members = in_groups.reshape(-1, GROUP_SIZE).T
        gaps = np.array([members[first] - members[second] for first, second in GROUP_MATCHES])
        there = strengths + goals.home_advantage * (teams == np.array(rules.hosts)[:, None])
        by_host = _going_through(goals, there[:, :, None] - there[:, None])
        ties = by_host[[rules.hosts.index(venue) for venue in rules.venues]]
        return cls(rules, _share_out(goals.grids(gaps)), ties)

    @property
    def team_count(self) -> int:
        return int(self.going_through.shape[-1])

    def chances(self, runs: int, rng: np.random.Generator) -> Floats:
        """`[team, stage]`: its chance of going at least that far."""
        counts = np.zeros((self.team_count, len(Stage)))
        counts[:, : self.rules.stages[0]] = runs
        for bracket in self._brackets(runs, rng):
            for stage, alive in zip(self.rules.stages, self.knockouts(bracket), strict=True):
                kept = alive.shape[1]
                totals = np.bincount(bracket[:, :kept].ravel(), alive.ravel(), self.team_count)
                counts[:, stage] += totals * bracket.shape[1] / kept
        return counts / runs

    def knockouts(self, bracket: Teams) -> Iterator[Chances]:
        """For each stage, the chance that the team in each place of the bracket is still in.

        The later stages are worked out for only the first few of the brackets.
        """
        places, runs = bracket.shape
        alive = np.ones(bracket.shape, np.float32)
        yield alive
        played, ties = 0, places // 2
        while ties:
            pairings = ties * (places // ties // 2) ** 2
            kept = max(1, min(runs, runs * MOST_PAIRINGS // pairings))
            teams, chances = (
                each[:, :kept].reshape(ties, 2, -1, kept) for each in (bracket, alive)
            )
            tie = np.arange(played, played + ties)[:, None, None]
            rows = (tie * self.team_count + teams[:, 0]) * self.team_count
            first_wins = self.going_through.take(rows[:, :, None] + teams[:, 1, None])
            first = np.einsum("tfsr,tsr->tfr", first_wins, chances[:, 1])
            second = np.einsum("tfsr,tfr->tsr", 1 - first_wins, chances[:, 0])
            alive = (chances * np.stack([first, second], axis=1)).reshape(places, kept)
            played, ties = played + ties, ties // 2
            yield alive

    def _brackets(self, runs: int, rng: np.random.Generator) -> Iterator[Teams]:
        """Plays the groups, a batch of runs at a time."""
        matches, groups, _ = self.tickets.shape
        starts = rng.integers(LAP, size=(matches, groups, 1), dtype=np.uint32)
        first_tickets = TICKETS * np.arange(starts.size, dtype=np.uint32).reshape(starts.shape)
        numbers = np.arange(self.team_count, dtype=np.int32).reshape(GROUP_SIZE, groups, 1)
        for played in range(0, runs, BATCH):
            steps = np.arange(played, min(runs, played + BATCH), dtype=np.uint32)
            # Each group takes its steps in an order of its own, so that none follows another.
            steps = rng.permuted(np.tile(steps, (groups, 1)), axis=1)
            drawn = (starts + STRIDES[:, None, None] * steps) // (LAP // TICKETS)
            # Adding each team's own number keeps any two lots apart.
            lots = rng.integers(TICKETS, size=(GROUP_SIZE, *steps.shape), dtype=np.int32)
            scores = self.tickets.take(first_tickets + drawn)
            yield seed_bracket(self.rules, scores, lots * self.team_count + numbers)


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


def _going_through(goals: GoalModel, gaps: Floats) -> Chances:
    """Most gaps come again at another venue, and all of them from the other side."""
    sizes, places = np.unique(np.abs(gaps), return_inverse=True)
    stronger = goals.going_through(sizes)[places.reshape(gaps.shape)]
    return np.where(gaps > 0, stronger, 1 - stronger).astype(np.float32)


def _share_out(grids: Floats) -> NDArray[np.uint8]:
    """Gives each score its share of the tickets, so that drawing one is a single look-up."""
    chances = grids.reshape(*grids.shape[:-2], -1)[..., BY_MARGIN]
    last_tickets = np.rint(chances.cumsum(axis=-1) * TICKETS).astype(np.intp)
    shares = np.diff(last_tickets, axis=-1, prepend=0)
    cells = np.broadcast_to(BY_MARGIN, chances.shape)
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
