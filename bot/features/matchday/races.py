"""What a result did to its clubs' chances of the title, the top four or relegation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from numpy.random import default_rng

from bot.core.live import LiveScores
from inference.analysis.season import SEASONS, simulate_seasons
from inference.football.leagues import LeagueSeason
from inference.football.records import MATCH_LENGTH, Fixture
from inference.predictor import Predictor

SEED = 0
WORTH_TELLING = 0.03  # A smaller move is not much more than the simulation's own noise.
RACES = ("title", "promotion", "top four", "relegation")  # Those of its zones that a league has.


@dataclass(frozen=True, slots=True)
class RaceMove:
    race: str
    club: str
    before: float
    after: float
    is_provisional: bool  # It takes matches that are still being played at their present scores.


def race_moves(predictor: Predictor, live: LiveScores, fixture: Fixture) -> list[RaceMove]:
    """From before its kick-off to after it and the matches played beside it."""
    kickoff = fixture.kickoff
    if not fixture.is_league or kickoff is None:
        return []
    league = predictor.league(fixture.competition)
    if not (league.is_complete and {fixture.home, fixture.away} <= set(league.clubs)):
        return []
    begun = [
        each for each in live.apply(league.fixtures) if each.kickoff and each.kickoff <= kickoff
    ]
    before = [each for each in begun if each.kickoff and each.kickoff <= kickoff - MATCH_LENGTH]
    in_play = [
        replace(each, score=match.score)
        for each in begun[len(before) :]
        if each.score is None and (match := live.of(each))
    ]
    after = [*(each for each in begun if each.score), *in_play]
    was, now = (_chances(predictor, league, results) for results in (before, after))
    return [
        RaceMove(race, club, was[race, club], now[race, club], bool(in_play))
        for race in RACES
        if (race, fixture.home) in now
        for club in (fixture.home, fixture.away)
        if abs(now[race, club] - was[race, club]) >= WORTH_TELLING
    ]


def _chances(
    predictor: Predictor, league: LeagueSeason, results: Sequence[Fixture]
) -> dict[tuple[str, str], float]:
    """By race and club."""
    competition, strength = league.competition, predictor.strength_in(league.key)
    prospects = simulate_seasons(
        strength, league.clubs, results, default_rng(SEED), None, league.deductions, competition
    )
    is_over = all(each.standing.played == competition.rounds for each in prospects)
    doubt = 0 if is_over else 1 / SEASONS  # What every simulation agreed on may still not be sure.
    return {
        (zone.name, each.standing.club): min(max(round(chance, 6), doubt), 1 - doubt)
        for zone in competition.zones
        for each in prospects
        for chance in [float(each.places[zone.first - 1 : zone.last].sum())]
    }
