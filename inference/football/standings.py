"""The league table, from results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from inference.football.records import Fixture
from inference.football.scores import points_for


@dataclass(frozen=True, slots=True)
class LeagueStanding:
    club: str
    played: int = 0
    points: int = 0
    scored: int = 0
    conceded: int = 0

    @property
    def goal_difference(self) -> int:
        return self.scored - self.conceded

    def after(self, scored: int, conceded: int) -> "LeagueStanding":
        return LeagueStanding(
            self.club,
            self.played + 1,
            self.points + points_for(scored, conceded),
            self.scored + scored,
            self.conceded + conceded,
        )


def standings(clubs: Sequence[str], fixtures: Iterable[Fixture]) -> list[LeagueStanding]:
    """By points, goal difference and goals scored; clubs that are level stay in the given order."""
    table = {club: LeagueStanding(club) for club in clubs}
    for fixture in fixtures:
        if fixture.score and fixture.home in table and fixture.away in table:
            home_goals, away_goals = fixture.score
            table[fixture.home] = table[fixture.home].after(home_goals, away_goals)
            table[fixture.away] = table[fixture.away].after(away_goals, home_goals)
    return sorted(table.values(), key=lambda row: (-row.points, -row.goal_difference, -row.scored))
