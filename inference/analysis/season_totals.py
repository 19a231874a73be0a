"""Players' totals for a season, with the goals of matches whose other figures have yet to come."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from inference.football.competitions import PREMIER_LEAGUE
from inference.football.events import EventKind, goals_in
from inference.football.records import Fixture
from inference.state.league import LeagueState
from inference.state.totals import ClubTotals, Totals


@dataclass(frozen=True, slots=True)
class SeasonTotals:
    season: int
    clubs: Mapping[str, ClubTotals]
    goals_only: tuple[Fixture, ...] = ()  # We know who scored in these, but not who played.
    uncounted: tuple[Fixture, ...] = ()  # We know neither.

    def of(self, player: int) -> Totals:
        """At every club for which he played."""
        return sum((club[player] for club in self.clubs.values() if player in club), Totals())


def last_season_totals(state: LeagueState) -> SeasonTotals:
    return SeasonTotals(state.season - 1, state.totals.seasons.get(state.season - 1, {}))


def this_season_totals(state: LeagueState, fixtures: Iterable[Fixture]) -> SeasonTotals:
    clubs = {club: dict(each) for club, each in state.totals.seasons.get(state.season, {}).items()}
    goals_only, uncounted = [], []
    for each in fixtures:
        is_result = each.score and each.competition == PREMIER_LEAGUE.key
        if not is_result or state.totals.has_counted(each.season, each.home, each.away):
            continue
        goals = goals_in(each.events)
        named = [goal for goal in goals if goal.player or goal.kind is EventKind.OWN_GOAL]
        if len(named) != sum(each.score or ()):
            uncounted.append(each)
            continue
        goals_only.append(each)
        for goal in goals:
            if goal.player and goal.kind is not EventKind.OWN_GOAL:
                club = clubs.setdefault((each.home, each.away)[goal.side], {})
                club[goal.player] = club.get(goal.player, Totals()) + Totals(goals=1)
    return SeasonTotals(state.season, clubs, tuple(goals_only), tuple(uncounted))
