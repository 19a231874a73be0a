"""How each club picks its cup sides: how much it changes, and who gains or loses by that."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from inference.football.competitions import COMPETITIONS
from inference.football.records import CupTie
from inference.state.career import IN_SQUAD, MEDIUM, STARTED, Career

# Cup line-ups start in 2025, too late to fit on, so these were set beforehand.
MEMORY = 0.85  # Per tie.
USUAL_STRENGTH = 0.9  # Of a league XI's share of recent starts, against the highest possible.
RESERVES_STRENGTH = 0.3
PRIOR_ROTATION = 0.7  # As much as this, at the stages' usual rate, is added to a club's own.


@dataclass
class CupHabit:
    """Fading sums over one club's ties, at home or in Europe."""

    expected: float = 0.0  # The rotation that is usual at their stages.
    observed: float = 0.0
    # By player: his starts less his share of league starts, and the rotation while he was fit.
    leans: dict[int, tuple[float, float]] = field(default_factory=dict)

    @property
    def appetite(self) -> float:
        """How much it rotates, as a multiple of what is usual."""
        return (self.observed + PRIOR_ROTATION) / (self.expected + PRIOR_ROTATION)


@dataclass
class Rotation:
    habits: dict[str, dict[str, CupHabit]] = field(default_factory=dict)  # By club, then country.

    def of(self, club: str, competition: str) -> CupHabit:
        return self.habits.get(club, {}).get(COMPETITIONS[competition].country, CupHabit())

    def observe(self, tie: CupTie, squad: Sequence[Career]) -> None:
        started = np.array([career.player.code in tie.starters for career in squad])
        if not (tie.fixture and tie.fixture.tie and started.any()):
            return
        fit = np.maximum([career.fitness.chance for career in squad], started)
        shares = np.array([_league_share(career) for career in squad])
        strongest = np.sort(shares * fit)[-len(tie.starters) :].sum()
        strength = shares[started].sum() / strongest if strongest else USUAL_STRENGTH
        rotation = float(np.interp(strength, (RESERVES_STRENGTH, USUAL_STRENGTH), (1, 0)))
        last, leans = self.of(tie.club, tie.fixture.competition), {}
        for career, gain, weight in zip(squad, (started - shares) * fit, fit, strict=True):
            gained, seen = last.leans.get(career.player.code, (0.0, 0.0))
            leans[career.player.code] = (
                round(MEMORY * gained + float(gain), 3),
                round(MEMORY * seen + rotation * float(weight), 3),
            )
        country = COMPETITIONS[tie.fixture.competition].country
        self.habits.setdefault(tie.club, {})[country] = CupHabit(
            MEMORY * last.expected + tie.fixture.tie.rotation,
            MEMORY * last.observed + rotation,
            leans,
        )


def _league_share(career: Career) -> float:
    """Of recent starts; his standing makes up for the matches before he came."""
    started, present = career.traces[[STARTED, IN_SQUAD], MEDIUM]
    return float(started + (1 - present) * career.standing)
