"""Walks forward through the other leagues and the cups, forecasting each day from those before."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

import numpy as np
from rich.table import Table

from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE, TABLE_LEAGUES
from inference.football.leagues import CupResult, CupStage
from inference.football.records import History, Market, Match
from inference.football.scores import LOSS, WIN, Floats, ScoreGrid, result_of
from inference.football.seasons import season_name
from inference.forecast import Venue
from inference.forecast.features import MatchInputs, match_inputs
from inference.forecast.model import Model
from inference.predictor import Predictor
from inference.state.europe import EuropeanRatings
from inference.state.league import LeagueState
from inference.state.pairing import rate_pairing
from training.evaluation import measures
from training.evaluation.tables import text_table
from training.evaluation.walk import Models
from training.fit.model import SEED
from training.replay import between, caught_up
from training.warehouse.joining.europe import EuropeanSeason

LEAGUES = [league.key for league in TABLE_LEAGUES if not league.has_squads]
CUPS = [cup for cup in COMPETITIONS.values() if not cup.tier]
ENGLISH_CUPS = {cup.key for cup in CUPS if cup.country == PREMIER_LEAGUE.country}
NON_LEAGUE_TIER = 5


@dataclass(frozen=True, slots=True)
class PairingTrial:
    season: int
    competition: str
    grid: ScoreGrid  # From the home side.
    score: tuple[int, int]
    closing: Market | None = None
    tiers_apart: int = 0  # Positive if the hosts are from the higher division.


def walk_europe(
    seasons: Iterable[EuropeanSeason], history: History, models: Models, chosen: Collection[int]
) -> Iterator[PairingTrial]:
    """Qualifiers teach the ratings, but are not forecast."""
    europe = EuropeanRatings()
    state, known_until = LeagueState(europe=europe), None
    for season in seasons:
        if season.season not in chosen:
            europe.observe(season.results)
            continue
        for day, same_day in groupby(season.results, _day):
            results = list(same_day)
            model = models[max((moment for moment in models if moment <= day), default=min(models))]
            matches = [r for r in results if isinstance(r, Match) and r.competition in LEAGUES]
            ties = [r for r in results if isinstance(r, CupResult)]
            yield from _league_trials(model, europe, matches)
            if ties := [tie for tie in ties if tie.stage is not CupStage.QUALIFYING]:
                caught_up(state, between(history, known_until, day))
                known_until = day
                yield from (_cup_trial(Predictor(model, state), tie) for tie in ties)
            europe.observe(results)


def _day(result: Match | CupResult) -> datetime:
    return result.kickoff.replace(hour=0, minute=0, second=0)


def _league_trials(
    model: Model, europe: EuropeanRatings, matches: Sequence[Match]
) -> Iterator[PairingTrial]:
    """In one batch, since no side has a line-up. A fixture list would show each club's division."""
    state, inputs = LeagueState(europe=europe), []
    for match in matches:
        clubs = match.home.club, match.away.club
        for club in clubs:
            europe.domestic.enter(club, match.season, match.competition)
        inputs.append(match_inputs(rate_pairing(state, *clubs), None, None))
    grids = model.estimate(MatchInputs.join(inputs)).grids if inputs else ()
    for match, grid in zip(matches, grids, strict=True):
        score = match.home.goals, match.away.goals
        yield PairingTrial(match.season, match.competition, ScoreGrid(grid), score, match.closing)


def _cup_trial(predictor: Predictor, tie: CupResult) -> PairingTrial:
    venue = Venue.NEUTRAL if tie.stage is CupStage.NEUTRAL else Venue.HOME
    grid = predictor.forecast(tie.clubs, venue, tie.kickoff).grid
    leagues = (predictor.state.place(club).league for club in tie.clubs)
    hosts, guests = (league.tier if league else NON_LEAGUE_TIER for league in leagues)
    return PairingTrial(tie.season, tie.competition, grid, tie.score, tiers_apart=guests - hosts)


def europe_tables(trials: Sequence[PairingTrial]) -> list[Table]:
    seasons = sorted({trial.season for trial in trials})
    keys = [*LEAGUES, *(cup.key for cup in CUPS)]
    groups = ([trial for trial in trials if trial.competition == key] for key in keys)
    cups = [trial for trial in trials if trial.competition in ENGLISH_CUPS]
    gaps = {
        "All": cups,
        "Same division": [trial for trial in cups if not trial.tiers_apart],
        "One apart": [trial for trial in cups if abs(trial.tiers_apart) == 1],
        "Two or more apart": [trial for trial in cups if abs(trial.tiers_apart) > 1],
    }
    return [
        text_table(
            "Other leagues and the cups: outcome RPS",
            ("", "Matches", "Ours", "Closing odds", "Difference, 95%", *map(season_name, seasons)),
            (_accuracy_row(group, seasons) for group in groups if group),
            "Cups are after 90 minutes, and Europe’s are after qualifying.",
        ),
        text_table(
            "English cups: calibration",
            ("Divisions", "Ties", "Wins forecast", "Wins", "Top-label error", "By chance"),
            ([name, *_calibration_cells(group)] for name, group in gaps.items() if group),
            "Wins are the higher division’s, or else the hosts’.",
        ),
    ]


def _outcomes(trials: Sequence[PairingTrial]) -> tuple[Floats, np.ndarray]:
    """The forecasts' chances, and the results."""
    chances = np.array([trial.grid.outcome for trial in trials])
    return chances, np.array([result_of(*trial.score) for trial in trials])


def _accuracy_row(trials: Sequence[PairingTrial], seasons: Sequence[int]) -> list[str]:
    chances, results = _outcomes(trials)
    odds = np.array([each.closing.outcome if each.closing else [np.nan] * 3 for each in trials])
    ours, theirs = (measures.ranked_probability(each, results) for each in (chances, odds))
    market = ["", ""]
    if np.isfinite(theirs).any():
        low, high = measures.paired_interval(ours - theirs, np.random.default_rng(SEED))
        market = [f"{np.nanmean(theirs):.4f}", f"{low:+.4f} to {high:+.4f}"]
    years = np.array([trial.season for trial in trials])
    by_season = (f"{ours[years == year].mean():.4f}" if year in years else "" for year in seasons)
    name = COMPETITIONS[trials[0].competition].name
    return [name, f"{len(trials):,}", f"{ours.mean():.4f}", *market, *by_season]


def _calibration_cells(trials: Sequence[PairingTrial]) -> list[str]:
    chances, results = _outcomes(trials)
    wanted = np.array([LOSS if trial.tiers_apart < 0 else WIN for trial in trials])
    confidence, hits = chances.max(axis=1), measures.accuracy(chances, results)
    return [
        str(len(trials)),
        f"{chances[np.arange(len(trials)), wanted].mean():.1%}",
        f"{(results == wanted).mean():.1%}",
        f"{measures.calibration_error(confidence, hits):.3f}",
        f"{measures.error_by_chance(confidence, np.random.default_rng(SEED)):.3f}",
    ]
