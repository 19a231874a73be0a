"""What a result did to its clubs' chances of the title, the top four or relegation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from numpy.random import default_rng

from bot.core.live import LiveScores
from inference.analysis.season import SEASONS, simulate_seasons
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.records import MATCH_LENGTH, Fixture
from inference.predictor import Predictor

SEED = 0
WORTH_TELLING = 0.03  # A smaller move is not much more than the simulation's own noise.
RACES = {"Title": "title", "Top four": "top_four", "Relegation": "relegation"}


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
    is_known = {fixture.home, fixture.away} <= set(predictor.clubs)
    if fixture.competition != PREMIER_LEAGUE.key or kickoff is None or not is_known:
        return []
    league = [each for each in predictor.fixtures if each.competition == fixture.competition]
    begun = [each for each in live.apply(league) if each.kickoff and each.kickoff <= kickoff]
    before = [each for each in begun if each.kickoff and each.kickoff <= kickoff - MATCH_LENGTH]
    in_play = [
        replace(each, score=match.score)
        for each in begun[len(before) :]
        if each.score is None and (match := live.of(each))
    ]
    after = [*(each for each in begun if each.score), *in_play]
    was, now = _chances(predictor, before), _chances(predictor, after)
    return [
        RaceMove(race, club, was[race, club], now[race, club], bool(in_play))
        for race in RACES
        for club in (fixture.home, fixture.away)
        if abs(now[race, club] - was[race, club]) >= WORTH_TELLING
    ]


def _chances(predictor: Predictor, results: Sequence[Fixture]) -> dict[tuple[str, str], float]:
    prospects = simulate_seasons(
        predictor.state.ratings.strength,
        predictor.clubs,
        results,
        default_rng(SEED),
        deductions=predictor.deductions,
    )
    is_over = all(each.standing.played == PREMIER_LEAGUE.rounds for each in prospects)
    doubt = 0 if is_over else 1 / SEASONS  # What every simulation agreed on may still not be sure.
    return {
        (race, each.standing.club): min(max(getattr(each, name), doubt), 1 - doubt)
        for race, name in RACES.items()
        for each in prospects
    }
