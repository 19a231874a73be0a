"""One additive club rating, carried through matches, summers, promotions and relegations."""

from dataclasses import dataclass, field

from inference.league.filter import Filter, Weights

LONG_RUN_RATE = 0.04  # Per match.


@dataclass(frozen=True, slots=True)
class Dynamics:
    """How a rating behaves, in its own units. Each club is rated against its own division."""

    away_sign: float  # -1 if a match shows the clubs' difference, 1 if it shows their sum.
    base: float  # Where the league-wide term starts: home advantage, or the usual level.
    base_drift: float
    drift: float  # Per match.
    summer_drift: float
    summer_memory: float
    move_drift: float  # In a summer that changes the club's division.
    move_memory: float
    promotion: float
    relegation: float = 0.0
    newcomer: float = 0.0  # Up from the third division.
    reversion: float = 0.0  # How far a summer takes a club back to its long-run level.


@dataclass
class Rating:
    dynamics: Dynamics
    filter: Filter = field(default_factory=Filter)
    long_run: dict[str, float] = field(default_factory=dict)

    def __getitem__(self, club: str) -> float:
        return self.filter[club]

    def start_season(self, club: str, division: int, previous: int | None) -> None:
        rules = self.dynamics
        if _league(division) not in self.filter.places:
            self.filter.renew(_league(division), 0, rules.base, rules.summer_drift)
        if previous == division:
            shift = rules.reversion * (self.long_run.get(club, self[club]) - self[club])
            self.filter.renew(club, rules.summer_memory, shift, rules.summer_drift)
            return
        if previous is None:
            shift = rules.newcomer if division > 1 else rules.promotion / 2
            self.filter.renew(club, 0, shift, 2 * rules.move_drift)
        else:
            shift = rules.promotion if division < previous else rules.relegation
            self.filter.renew(club, rules.move_memory, shift, rules.move_drift)
        self.long_run[club] = self[club]

    def base(self, division: int = 1) -> float:
        return self.filter[_league(division)]

    def expect(self, home: str, away: str, division: int = 1) -> float:
        return self.filter.estimate(self._weights(home, away, division))

    def observe(self, home: str, away: str, division: int, value: float, noise: float) -> None:
        self.filter.observe(self._weights(home, away, division), value, noise)

    def advance(self, home: str, away: str, division: int, nudge: float = 0.0) -> None:
        """Let a match's worth of time pass, having moved both clubs by what it showed."""
        rules = self.dynamics
        self.filter.move(home, nudge, rules.drift)
        self.filter.move(away, nudge * rules.away_sign, rules.drift)
        self.filter.move(_league(division), 0, rules.base_drift)
        for club in (home, away):
            level = self.long_run.get(club, self[club])
            self.long_run[club] = level + LONG_RUN_RATE * (self[club] - level)

    def _weights(self, home: str, away: str, division: int) -> Weights:
        return {home: 1, away: self.dynamics.away_sign, _league(division): 1}


def _league(division: int) -> str:
    return f"division {division}"
