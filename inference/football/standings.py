"""The league table, from results and deductions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from inference.football.competitions import PREMIER_LEAGUE, Competition, TieBreak
from inference.football.records import Fixture
from inference.football.scores import points_for


@dataclass(frozen=True, slots=True)
class LeagueStanding:
    club: str
    played: int = 0
    points: int = 0  # Official: after any deduction.
    scored: int = 0
    conceded: int = 0
    deducted: int = 0

    @property
    def goal_difference(self) -> int:
        return self.scored - self.conceded

    def after(self, scored: int, conceded: int) -> "LeagueStanding":
        return replace(
            self,
            played=self.played + 1,
            points=self.points + points_for(scored, conceded),
            scored=self.scored + scored,
            conceded=self.conceded + conceded,
        )


def standings(
    clubs: Sequence[str],
    fixtures: Iterable[Fixture],
    deductions: Mapping[str, int] | None = None,
    league: Competition = PREMIER_LEAGUE,
) -> list[LeagueStanding]:
    """By points and the league's tie-breaks; clubs that are still level stay in the given order."""
    results = [fixture for fixture in fixtures if fixture.competition == league.key]
    table = _tally(clubs, results, deductions or {})
    groups = _split(list(table.values()), lambda row: row.points)
    for rule in league.tie_breaks:
        groups = [part for level in groups for part in _broken(level, rule, results)]
    return [row for level in groups for row in level]


def _tally(
    clubs: Iterable[str], fixtures: Iterable[Fixture], deductions: Mapping[str, int]
) -> dict[str, LeagueStanding]:
    lost = {club: deductions.get(club, 0) for club in clubs}
    table = {club: LeagueStanding(club, points=-lost[club], deducted=lost[club]) for club in lost}
    for fixture in fixtures:
        if fixture.score and fixture.home in table and fixture.away in table:
            home_goals, away_goals = fixture.score
            table[fixture.home] = table[fixture.home].after(home_goals, away_goals)
            table[fixture.away] = table[fixture.away].after(away_goals, home_goals)
    return table


def _broken(
    level: list[LeagueStanding], rule: TieBreak, fixtures: Sequence[Fixture]
) -> list[list[LeagueStanding]]:
    if len(level) == 1:
        return [level]
    clubs = {row.club for row in level}
    meetings = [each for each in fixtures if each.home in clubs and each.away in clubs]
    between = _tally(clubs, meetings, {})
    merits: dict[TieBreak, Callable[[LeagueStanding], int]] = {
        TieBreak.GOAL_DIFFERENCE: lambda row: row.goal_difference,
        TieBreak.GOALS_SCORED: lambda row: row.scored,
        TieBreak.HEAD_TO_HEAD_POINTS: lambda row: between[row.club].points,
        TieBreak.HEAD_TO_HEAD_GOAL_DIFFERENCE: lambda row: between[row.club].goal_difference,
        TieBreak.HEAD_TO_HEAD_AWAY_GOALS: lambda row: sum(
            each.score[1] for each in meetings if each.score and each.away == row.club
        ),
    }
    return _split(level, merits[rule])


def _split(
    rows: list[LeagueStanding], merit: Callable[[LeagueStanding], int]
) -> list[list[LeagueStanding]]:
    return [list(level) for _, level in groupby(sorted(rows, key=merit, reverse=True), merit)]
