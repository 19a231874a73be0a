"""Rates each club of the 18 divisions within its own division, from the odds of past matches.

Strength and tempo mean what they do in `ratings`. Each quantity here has a variance but no
covariances: on the seasons up to 2022-23, which also chose the constants, that cost 0.00006 of RPS,
and it keeps a season's replay and the stored state small.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from inference.football.competitions import COMPETITIONS, Competition, Format, league_at
from inference.football.records import Match
from inference.football.scores import points_for
from inference.state.ratings import (
    ABSURD_EDGE,
    ABSURD_ERRORS,
    ABSURD_LOG_GOALS,
    BIG_WIN,
    STAKES_EDGE,
    deserved_goals,
    edge_of,
    market_goals,
    mismatch,
    shot_surprise,
    stakes,
)

HOME_EDGE, HOME_SPREAD, HOME_DRIFT = 0.25, 0.1, 0.004
DRIFT, SUMMER_DRIFT, MOVE_DRIFT = 0.05, 0.03, 0.11  # Per match, summer and change of division.
LONG_RUN_RATE = 0.055  # Per match. A summer takes a club back to its long-run strength.
PROMOTED_MEMORY, RELEGATED_MEMORY = 0.2, 0.4
PROMOTED_SHIFT, RELEGATED_SHIFT = -0.6, 0.45  # As shares of the gap between the two divisions.
NEW_AT_THE_TOP, NEW_BELOW, NEW_SPREAD = -0.25, -0.08, 0.22  # Up from a division that we lack.
MARKET_NOISE = 0.07
EARLY_ODDS_SHARE = 0.2  # Late moves in the odds are partly team news, which soon passes.
GOAL_GAIN, CHANCE_GAIN, SHOT_GAIN, GOALS_PER_EDGE = 0.01, 0.006, 0.027, 0.7
RED_CARD_EXCUSE = 0.01  # Given back to a side whose figures suffered by one.
STAKES_ROUNDS = 10  # With more to play, what is at stake makes next to no difference.
UNPRICED_GAIN = 1.5  # A match with no odds must do the market's share of the learning too.

USUAL_GAP, GAP_SPREAD, GAP_DRIFT, GAP_NOISE = 0.7, 0.15, 0.04, 0.2
SETTLED = 10  # Matches, after which a club that moved shows the gap between its two divisions.

USUAL_LOG_GOALS, LOG_GOALS_SPREAD, LOG_GOALS_DRIFT = 0.95, 0.05, 0.002
TEMPO_DRIFT, TEMPO_SUMMER_DRIFT, TEMPO_NOISE, TEMPO_GAIN = 0.008, 0.025, 0.035, 0.004
TEMPO_MEMORY, MOVED_TEMPO_MEMORY = 0.85, 0.5


@dataclass(slots=True)
class Estimate:
    mean: float = 0.0
    variance: float = 0.0

    def move(self, shift: float, spread: float, kept: float = 1.0) -> None:
        self.mean = kept * self.mean + shift
        self.variance = kept * kept * self.variance + spread * spread


Terms = Sequence[tuple[Estimate, float]]  # A weighted sum.


def learn(terms: Terms, surprise: float, noise: float) -> None:
    """Shares a surprise in a sum among its terms, the least certain taking most."""
    variance = noise * noise
    for estimate, weight in terms:
        variance += weight * weight * estimate.variance
    for estimate, weight in terms:
        gain = weight * estimate.variance / variance
        estimate.mean += gain * surprise
        estimate.variance *= 1 - gain * weight


@dataclass(slots=True)
class DomesticRating:
    competition: str
    season: int
    strength: Estimate
    tempo: Estimate
    long_run: float = 0.0
    played: int = 0
    came_from: tuple[int, float] | None = None  # Last season's tier and strength, if it has moved.


@dataclass(slots=True)
class Division:
    season: int = 0
    home: Estimate = field(default_factory=lambda: Estimate(HOME_EDGE, HOME_SPREAD**2))
    log_goals: Estimate = field(
        default_factory=lambda: Estimate(USUAL_LOG_GOALS, LOG_GOALS_SPREAD**2)
    )
    gap: Estimate = field(default_factory=lambda: Estimate(USUAL_GAP, GAP_SPREAD**2))  # Upwards.
    points: dict[str, int] = field(default_factory=dict)  # This season's, in a league with a table.


@dataclass
class DomesticRatings:
    clubs: dict[str, DomesticRating] = field(default_factory=dict)
    divisions: dict[str, Division] = field(default_factory=dict)
    season: int = 0  # The latest that any division has begun.

    def members(self, key: str) -> list[str]:
        """Those seen in the division's latest season."""
        now = key, self.divisions[key].season
        return [club for club, each in self.clubs.items() if (each.competition, each.season) == now]

    def strength(self, rating: DomesticRating) -> float:
        """A season's last odds reflect who had stopped trying, so the long run follows it."""
        league = COMPETITIONS[rating.competition]
        is_over = league.format is Format.LEAGUE and rating.played == league.rounds
        return rating.long_run if is_over or rating.season < self.season else rating.strength.mean

    def stakes(self, home: str, away: str, league: Competition) -> float:
        """How much more the hosts have to play for, in a match of their league."""
        points = self.divisions[league.key].points
        if home not in points or away not in points:
            return 0.0
        if self.clubs[home].played < league.rounds - STAKES_ROUNDS:
            return 0.0
        table = list(points.values())
        hosts, guests = (
            stakes(points[club], self.clubs[club].played, table, league) for club in (home, away)
        )
        return hosts - guests

    def depth(self, country: str, tier: int) -> float:
        """How far a division's average club is below that of its country's top one."""
        return sum(self._division(country, each).gap.mean for each in range(2, tier + 1))

    def tiers(self, country: str) -> int:
        """Down to the lowest that we rate."""
        leagues = (COMPETITIONS[key] for key in self.divisions)
        return max((league.tier for league in leagues if league.country == country), default=0)

    def enter(self, club: str, season: int, key: str) -> DomesticRating:
        """Carry a club into a season, once."""
        rating = self.clubs.get(club)
        if rating and rating.season >= season:
            return rating
        league = COMPETITIONS[key]
        self._start_season(league, season)
        if rating and rating.season == season - 1:
            self._start_season(COMPETITIONS[rating.competition], season)
            self._carry(rating, league)
        else:
            strength = Estimate(NEW_AT_THE_TOP if league.tier == 1 else NEW_BELOW, NEW_SPREAD**2)
            rating = DomesticRating(key, season, strength, Estimate(0, LOG_GOALS_SPREAD**2))
        rating.competition, rating.season, rating.played = key, season, 0
        rating.long_run = rating.strength.mean
        self.clubs[club] = rating
        return rating

    def observe(self, match: Match) -> None:
        """Take in a finished match."""
        home = self.enter(match.home.club, match.season, match.competition)
        away = self.enter(match.away.club, match.season, match.competition)
        division = self.divisions[match.competition]
        deserved = deserved_goals(match.home), deserved_goals(match.away)
        league, explained = match.league, 0.0
        if league.has_table:
            explained = STAKES_EDGE * self.stakes(match.home.club, match.away.club, league)
            for side, other in ((match.home, match.away), (match.away, match.home)):
                earned = points_for(side.goals, other.goals)
                division.points[side.club] = division.points.get(side.club, 0) + earned
        edge = _observe_strength(match, deserved, explained, home, away, division)
        _observe_tempo(match, sum(deserved), edge, home, away, division)
        for rating in (home, away):
            rating.played += 1
            rating.long_run += LONG_RUN_RATE * (rating.strength.mean - rating.long_run)
            if rating.came_from and rating.played == SETTLED:
                self._observe_gap(league, rating.strength.mean, *rating.came_from)

    def _division(self, country: str, tier: int) -> Division:
        return self.divisions.get(league_at(tier, country).key) or Division()

    def _start_season(self, league: Competition, season: int) -> None:
        """Centres the division on last season's clubs, and forgets those that had left it."""
        division = self.divisions.setdefault(league.key, Division())
        if division.season >= season:
            return
        own = {club: each for club, each in self.clubs.items() if each.competition == league.key}
        ratings = [each for each in own.values() if each.season == division.season]
        average = fmean(each.strength.mean for each in ratings) if ratings else 0
        tempo = fmean(each.tempo.mean for each in ratings) if ratings else 0
        division.log_goals.mean += 2 * tempo
        for club, rating in own.items():
            rating.strength.mean -= average
            rating.long_run -= average
            rating.tempo.mean -= tempo
            if rating.season < season - 1:
                del self.clubs[club]
        division.season, self.season = season, max(season, self.season)
        division.points = {}
        division.gap.move(0, GAP_DRIFT)

    def _carry(self, rating: DomesticRating, league: Competition) -> None:
        strength, tier = rating.strength, COMPETITIONS[rating.competition].tier
        is_staying = tier == league.tier
        rating.came_from = None if is_staying else (tier, rating.long_run)
        rating.tempo.move(0, TEMPO_SUMMER_DRIFT, TEMPO_MEMORY if is_staying else MOVED_TEMPO_MEMORY)
        gap = abs(self.depth(league.country, league.tier) - self.depth(league.country, tier))
        if is_staying:
            strength.move(rating.long_run - strength.mean, SUMMER_DRIFT)
        elif league.tier < tier:
            strength.move(PROMOTED_SHIFT * gap, MOVE_DRIFT, PROMOTED_MEMORY)
        else:
            strength.move(RELEGATED_SHIFT * gap, MOVE_DRIFT, RELEGATED_MEMORY)

    def _observe_gap(self, league: Competition, strength: float, tier: int, before: float) -> None:
        if abs(league.tier - tier) == 1:
            gap = self._division(league.country, max(league.tier, tier)).gap
            shown = (strength - before) * (league.tier - tier)
            learn([(gap, 1)], shown - gap.mean, GAP_NOISE)


def _observe_strength(
    match: Match,
    deserved: tuple[float, float],
    explained: float,
    home: DomesticRating,
    away: DomesticRating,
    division: Division,
) -> float:
    """Gives the match's edge, by the odds if it has credible ones."""
    hosts, guests = home.strength, away.strength
    edge = hosts.mean - guests.mean + division.home.mean + explained
    gain = UNPRICED_GAIN
    if last := match.market:
        closing, early = edge_of(last.outcome), edge_of((match.pre_match or last).outcome)
        surprise = closing + EARLY_ODDS_SHARE * (early - closing) - edge
        if abs(surprise) < ABSURD_EDGE + ABSURD_ERRORS * math.sqrt(
            hosts.variance + guests.variance
        ):
            learn(((hosts, 1), (guests, -1), (division.home, 1)), surprise, MARKET_NOISE)
            edge, gain = closing, 1
    due = GOALS_PER_EDGE * edge
    margin = min(max(match.home.goals - match.away.goals, -BIG_WIN), BIG_WIN)
    nudge = GOAL_GAIN * (margin - due) + CHANCE_GAIN * (deserved[0] - deserved[1] - due)
    nudge += SHOT_GAIN * shot_surprise(match, edge)
    nudge += RED_CARD_EXCUSE * ((match.home.red_cards or 0) - (match.away.red_cards or 0))
    hosts.move(gain * nudge, DRIFT)
    guests.move(-gain * nudge, DRIFT)
    division.home.move(0, HOME_DRIFT)
    return edge


def _observe_tempo(
    match: Match,
    deserved: float,
    edge: float,
    home: DomesticRating,
    away: DomesticRating,
    division: Division,
) -> None:
    hosts, guests, usual = home.tempo, away.tempo, division.log_goals
    log_goals = hosts.mean + guests.mean + usual.mean + mismatch(edge)
    for market in (match.closing, match.pre_match):
        if market and (total := market_goals(market)):
            if abs(surprise := math.log(total) - log_goals) < ABSURD_LOG_GOALS:
                learn(((hosts, 1), (guests, 1), (usual, 1)), surprise, TEMPO_NOISE)
            break
    seen = (match.home.goals + match.away.goals + deserved) / 2
    nudge = TEMPO_GAIN * (seen - math.exp(log_goals))
    hosts.move(nudge, TEMPO_DRIFT)
    guests.move(nudge, TEMPO_DRIFT)
    usual.move(0, LOG_GOALS_DRIFT)
