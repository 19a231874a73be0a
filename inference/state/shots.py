"""Running counts of the kinds of shot that a club takes and allows."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from inference.football.shots import Shot, ShotKind


@dataclass(slots=True)
class ShotCounts:
    shots: dict[ShotKind, int] = field(default_factory=dict)
    goals: dict[ShotKind, int] = field(default_factory=dict)


@dataclass(slots=True)
class ShotTally:
    """Over those of a club's matches whose shots are known."""

    matches: int = 0
    taken: ShotCounts = field(default_factory=ShotCounts)
    allowed: ShotCounts = field(default_factory=ShotCounts)
    takers: dict[ShotKind, dict[int, int]] = field(default_factory=dict)  # Shots, by player.

    def observe(self, shots: Iterable[Shot], is_home: bool) -> None:
        self.matches += 1
        for shot in shots:
            is_own = shot.is_home == is_home
            counts = self.taken if is_own else self.allowed
            for kind in shot.kinds:
                counts.shots[kind] = counts.shots.get(kind, 0) + 1
                counts.goals[kind] = counts.goals.get(kind, 0) + shot.is_goal
                if is_own and shot.player:
                    takers = self.takers.setdefault(kind, {})
                    takers[shot.player] = takers.get(shot.player, 0) + 1
