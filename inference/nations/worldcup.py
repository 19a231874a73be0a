"""Each team's chances at a World Cup, beside how far it really went."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from inference.nations.formats import FORMATS, GROUP_SIZE, Stage
from inference.nations.ratings import Nations
from inference.nations.standings import GROUP_LETTERS
from inference.nations.tournament import Tournament

RUNS = 100_000


@dataclass(frozen=True, slots=True)
class Prospect:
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
    prospects: tuple[Prospect, ...]  # Likeliest champion first.

    @property
    def champion(self) -> Prospect:
        return max(self.prospects, key=lambda prospect: prospect.reached)

    def prospect(self, team: str) -> Prospect:
        return next(prospect for prospect in self.prospects if prospect.team == team)

    def group(self, letter: str) -> list[Prospect]:
        return [prospect for prospect in self.prospects if prospect.group == letter]

    def rank(self, prospect: Prospect) -> int:
        """1 for the favourite."""
        return self.prospects.index(prospect) + 1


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
        Prospect(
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
