"""Every club on one scale: odds place it in its country, and European results place the countries.

The constants were chosen on the seasons up to 2022-23. Qualifiers are on record only from 2024-25,
so theirs were set by hand, beforehand.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from inference.football.clubs import club_named
from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE, Competition
from inference.football.leagues import CupResult, CupStage
from inference.football.records import Match
from inference.state.divisions import (
    HOME_EDGE,
    NEW_SPREAD,
    USUAL_LOG_GOALS,
    Division,
    DomesticRatings,
    Estimate,
    learn,
)
from inference.state.filters import RatingFilter
from inference.state.ratings import GOALS_PER_EDGE, STRENGTH

# A country's level is that of its top division's average club or, where we rate no division, of
# its usual club in Europe. These are where the levels start, against England's.
BIG_LEVEL, RATED_LEVEL, UNRATED_LEVEL, QUALIFIER_LEVEL = -0.15, -0.7, -0.7, -1.0
LEVEL_SPREAD, BIG_LEVEL_SPREAD, LEVEL_DRIFT = 0.3, 0.15, 0.04  # The drift is for each summer.
# What a club's own ties add to that, with or without a domestic rating.
INSIDER_SPREAD, OUTSIDER_SPREAD, RECORD_MEMORY = 0.12, 0.3, 0.8
QUALIFIER_RECORD = -0.3  # For an outsider that has not been seen beyond qualifying.
REMEMBERED_SEASONS = 4
HOME_SPREAD, HOME_DRIFT = 0.03, 0.001
TIE_NOISE = 1.0  # Of one margin, in edge.
LARGEST_SURPRISE = 4.0  # Goals.

NON_LEAGUE_GAP = 0.4  # Below the lowest division that we rate.
GAP_SHARE = 0.85  # Divisions meet in cups, where the gap shows less than it does after a promotion.
LEAGUE_SLOPE, CUP_SLOPE = 1.05, 0.97  # Odds lean towards long shots; favourites ease off in cups.
LARGEST_EDGE = 3.0  # Approached smoothly: MOS has seen no such mismatch, and would overdo it.


class Placing(NamedTuple):
    """Where one club stands on the scale."""

    country: str
    league: Competition | None  # Its latest, if we rate it.
    domestic: float  # Against the average club of its country's top division.
    abroad: float  # What its country's level and its own ties add.
    log_goals: float  # Its half of a match's.
    is_rated: bool

    @property
    def strength(self) -> float:
        """0 is the Premier League's average."""
        return self.domestic + self.abroad


@dataclass(slots=True)
class EuropeanRecord:
    season: int  # Of its latest tie.
    edge: Estimate


@dataclass
class EuropeanRatings:
    domestic: DomesticRatings = field(default_factory=DomesticRatings)
    levels: dict[str, Estimate] = field(default_factory=dict)
    records: dict[str, EuropeanRecord] = field(default_factory=dict)
    home: Estimate = field(default_factory=lambda: Estimate(HOME_EDGE, HOME_SPREAD**2))
    season: int = 0  # Of the latest tie.

    def observe(self, results: Iterable[Match | CupResult]) -> None:
        """England's cups are left out: line-ups are weakened there, so they are only a check."""
        for result in results:
            if isinstance(result, Match):
                self.domestic.observe(result)
            elif COMPETITIONS[result.competition].country != PREMIER_LEAGUE.country:
                self._observe_tie(result)

    def place(self, club: str, country: str | None = None) -> Placing:
        """A club that we cannot rate is taken for a usual one of its tier."""
        rating, record = self.domestic.clubs.get(club), self.records.get(club)
        league = COMPETITIONS[rating.competition] if rating else None
        country = league.country if league else country or club_named(club).country
        abroad = self._level(country) - self._level(PREMIER_LEAGUE.country)
        abroad += record.edge.mean if record else 0
        if rating and league:
            depth = self.domestic.depth(country, league.tier)
            domestic = self.domestic.strength(rating) - GAP_SHARE * depth
            usual = self.domestic.divisions[league.key].log_goals.mean
            return Placing(country, league, domestic, abroad, usual / 2 + rating.tempo.mean, True)
        if tiers := self.domestic.tiers(country):
            domestic = -GAP_SHARE * self.domestic.depth(country, tiers) - NON_LEAGUE_GAP
        else:
            domestic = 0 if record else QUALIFIER_RECORD
        return Placing(country, None, domestic, abroad, USUAL_LOG_GOALS / 2, record is not None)

    def home_edge(self, home: Placing, away: Placing) -> float:
        division = self.domestic.divisions.get(home.league.key) if home.league else None
        return (division.home if division and home.country == away.country else self.home).mean

    def edge(self, home: Placing, away: Placing, is_neutral: bool) -> float:
        """Within one league, its own odds know better than the two clubs' ties do."""
        is_league_match = home.league and home.league is away.league
        gap = home.domestic - away.domestic if is_league_match else home.strength - away.strength
        edge = gap if is_neutral else gap + self.home_edge(home, away)
        slope = LEAGUE_SLOPE if is_league_match else CUP_SLOPE
        return LARGEST_EDGE * math.tanh(slope * edge / LARGEST_EDGE)

    def strength_in(self, league: Competition, clubs: Iterable[str]) -> RatingFilter:
        """One league's strengths and their errors, in the form that plays out a season."""
        home = (self.domestic.divisions.get(league.key) or Division()).home.mean
        strength = RatingFilter(replace(STRENGTH, base=home))
        for club in clubs:
            rating = self.domestic.clubs.get(club)
            spread = math.sqrt(rating.strength.variance) if rating else NEW_SPREAD
            strength.start_season(club, league.tier, None)
            strength.filter.renew(club, 0, self.place(club).domestic, spread)
        return strength

    def _level(self, country: str) -> float:
        return (self.levels.get(country) or self._first_level(country, QUALIFIER_LEVEL)).mean

    def _first_level(self, country: str, unrated: float) -> Estimate:
        leagues = [each for each in COMPETITIONS.values() if each.country == country]
        if any(league.has_table for league in leagues):
            return Estimate(BIG_LEVEL * (country != PREMIER_LEAGUE.country), BIG_LEVEL_SPREAD**2)
        return Estimate(RATED_LEVEL if leagues else unrated, LEVEL_SPREAD**2)

    def _observe_tie(self, tie: CupResult) -> None:
        if tie.season > self.season:
            self._start_season(tie.season)
        terms, edge = [], 0.0
        for sign, club, country in zip((1, -1), tie.clubs, tie.countries, strict=True):
            record = self._enter(club, country, tie.stage is CupStage.QUALIFYING)
            terms += [(self.levels[country], sign), (record.edge, sign)]
            edge += sign * self.place(club, country).strength
        if tie.stage is not CupStage.NEUTRAL:
            terms.append((self.home, 1))
            edge += self.home.mean
        goals = tie.score[0] - tie.score[1] - GOALS_PER_EDGE * edge
        surprise = LARGEST_SURPRISE * math.tanh(goals / LARGEST_SURPRISE) / GOALS_PER_EDGE
        learn(terms, surprise, TIE_NOISE)
        self.home.move(0, HOME_DRIFT)

    def _enter(self, club: str, country: str, is_qualifier: bool) -> EuropeanRecord:
        if country not in self.levels:
            unrated = QUALIFIER_LEVEL if is_qualifier else UNRATED_LEVEL
            self.levels[country] = self._first_level(country, unrated)
        if club not in self.records:
            is_weak = is_qualifier and not self.domestic.tiers(country)
            edge = Estimate(QUALIFIER_RECORD * is_weak, self._spread(club) ** 2)
            self.records[club] = EuropeanRecord(self.season, edge)
        self.records[club].season = self.season
        return self.records[club]

    def _start_season(self, season: int) -> None:
        self.season = season
        for level in self.levels.values():
            level.move(0, LEVEL_DRIFT)
        for club, record in list(self.records.items()):
            drift = self._spread(club) * math.sqrt(1 - RECORD_MEMORY**2)
            record.edge.move(0, drift, RECORD_MEMORY)
            if record.season <= season - REMEMBERED_SEASONS:
                del self.records[club]

    def _spread(self, club: str) -> float:
        return INSIDER_SPREAD if club in self.domestic.clubs else OUTSIDER_SPREAD
