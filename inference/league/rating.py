"""One additive club rating, carried through matches, summers, promotions and relegations."""

from dataclasses import dataclass, field

from inference.league.filter import Filter, Weights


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
    relegation: float
    newcomer: float  # Up from the third division.


@dataclass
class Rating:
    dynamics: Dynamics
    filter: Filter = field(default_factory=Filter)

    def __getitem__(self, club: str) -> float:
        return self.filter[club]

    def start_season(self, club: str, division: int, previous: int | None) -> None:
        rules = self.dynamics
        if _league(division) not in self.filter.places:
            self.filter.renew(_league(division), 0, rules.base, rules.summer_drift)
        if previous == division:
            self.filter.renew(club, rules.summer_memory, 0, rules.summer_drift)
        elif previous is None:
            shift = rules.newcomer if division > 1 else rules.promotion / 2
            self.filter.renew(club, 0, shift, 2 * rules.move_drift)
        else:
            shift = rules.promotion if division < previous else rules.relegation
            self.filter.renew(club, rules.move_memory, shift, rules.move_drift)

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

    def _weights(self, home: str, away: str, division: int) -> Weights:
        return {home: 1, away: self.dynamics.away_sign, _league(division): 1}


def _league(division: int) -> str:
    return f"division {division}"
