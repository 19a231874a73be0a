"""What a result did to its clubs' chances of the title, the top four or relegation."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.core.live import LiveScores
from inference.analysis.season import SEASONS, UnderWay, league_prospects
from inference.football.leagues import LeagueSeason
from inference.football.records import MATCH_LENGTH, Fixture
from inference.football.scores import ScoreGrid
from inference.predictor import Predictor
from inference.simulator.in_play import grid_now

WORTH_TELLING = 0.03
RACES = ("title", "promotion", "top four", "relegation")  # Those of its zones that a league has.


@dataclass(frozen=True, slots=True)
class RaceMove:
    race: str
    club: str
    before: float
    after: float
    is_provisional: bool  # Matches that kicked off with it are still being played.


def race_moves(
    predictor: Predictor,
    live: LiveScores,
    fixture: Fixture,
    opening_grid: Callable[[Fixture], ScoreGrid | None],
) -> list[RaceMove]:
    """From before its kick-off to after it and the matches played beside it."""
    kickoff, clubs = fixture.kickoff, (fixture.home, fixture.away)
    if not fixture.is_league or kickoff is None:
        return []
    league = predictor.league(fixture.competition)
    if not (league.is_complete and set(clubs) <= set(league.clubs)):
        return []
    begun = [e for e in live.apply(league.fixtures) if e.kickoff and e.kickoff <= kickoff]
    earlier = [each for each in begun if each.kickoff and each.kickoff <= kickoff - MATCH_LENGTH]
    under_way = {
        (each.home, each.away): grid_now(grid, match)
        for each in begun
        if each.score is None and (match := live.of(each)) and (grid := opening_grid(each))
    }
    was = _chances(predictor, replace(league, fixtures=tuple(earlier)), {})
    now = _chances(predictor, replace(league, fixtures=tuple(begun)), under_way)
    return [
        RaceMove(race, club, was[race, club], now[race, club], bool(under_way))
        for race in RACES
        for club in clubs
        if (race, club) in now and abs(now[race, club] - was[race, club]) >= WORTH_TELLING
    ]


def _chances(
    predictor: Predictor, league: LeagueSeason, under_way: UnderWay
) -> dict[tuple[str, str], float]:
    """By race and club."""
    prospects = league_prospects(predictor.strength_in(league.key), league, under_way)
    is_over = all(each.standing.played == league.competition.rounds for each in prospects)
    doubt = 0 if is_over else 1 / SEASONS  # What every simulation agreed on may still not be sure.
    return {
        (zone.name, each.standing.club): min(max(each.chance_of(zone.name), doubt), 1 - doubt)
        for zone in league.competition.zones
        for each in prospects
    }
