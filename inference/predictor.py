"""Forecasts, from one model and one league state."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from inference.bundles.bundle import Bundle
from inference.bundles.europe import PackagedEurope
from inference.bundles.registry import ModelRegistry
from inference.data_folder import default_home
from inference.errors import ImpossibleMatchError, UnknownSquadError
from inference.football.clubs import CLUBS, club_named
from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE, Competition, league_at
from inference.football.formations import PLAYERS
from inference.football.knockout import through_from, through_over_two_legs
from inference.football.leagues import LeagueSeason, playing_order
from inference.football.names import find_any_club
from inference.football.records import Fixture, Player
from inference.football.scores import Floats, ScoreGrid
from inference.forecast import Forecast, Lineup, Plan, SideForecast, Style, Venue
from inference.forecast.announced import announced_plan, is_announced
from inference.forecast.explanation import explain_drivers, side_forecast
from inference.forecast.features import Contender, FieldedTeam, MatchInputs, match_inputs
from inference.forecast.model import Model
from inference.forecast.rotation import rotated_for, with_changes
from inference.forecast.selection import CandidatePool, Roster
from inference.roles.segmenter import PositionSegmenter
from inference.state.filters import RatingFilter
from inference.state.league import LeagueState
from inference.state.pairing import RatedPairing, rate_pairing

NO_PLAN = Plan()
STAYS_NEXT_FOR = timedelta(hours=3)  # After kick-off: long enough for extra time and penalties.


class LineupEstimates(NamedTuple):
    """A row for each line-up or match, from the first club's side."""

    grids: Floats
    member_outcomes: Floats  # (members, rows, 3): how far the ensemble agrees.
    possession: Floats
    offensive: Floats


@dataclass(frozen=True, eq=False)
class Predictor:
    """Never changes, so threads may share it."""

    model: Model
    state: LeagueState
    fixtures: tuple[Fixture, ...] = ()
    bundle: Bundle | None = None
    version: str = ""
    deductions: Mapping[str, int] = field(default_factory=dict)  # This season's, by club.
    leagues: Mapping[str, LeagueSeason] = field(default_factory=dict)  # The others, by key.
    undecided_ties: tuple[Fixture, ...] = ()  # Kept from `fixtures`: one side is no club yet.

    @classmethod
    def load(cls, home: Path | None = None) -> Self:
        """The data folder's current model and state, or else the starter's."""
        registry = ModelRegistry(home or default_home())
        pointer = registry.pointer()
        bundle, snapshot = registry.bundle(pointer.bundle), registry.snapshot(pointer)
        if not snapshot.state.europe.season:  # No sync has brought it up to date yet.
            snapshot.state.europe = PackagedEurope.read().latest
        return cls(
            bundle.model,
            snapshot.state,
            tuple(each for each in snapshot.fixtures if each.candidates is None),
            bundle,
            repr(pointer),
            snapshot.deductions,
            snapshot.leagues,
            tuple(each for each in snapshot.fixtures if each.candidates is not None),
        )

    @property
    def season(self) -> int:
        return self.state.season

    @property
    def clubs(self) -> tuple[str, ...]:
        return self.state.clubs

    @property
    def as_of(self) -> datetime:
        return self.state.as_of

    @property
    def segmenter(self) -> PositionSegmenter:
        return self.model.segmenter

    @cached_property
    def all_fixtures(self) -> tuple[Fixture, ...]:
        """Every competition's, in playing order; `fixtures` has the Premier League clubs'."""
        others = (league.fixtures for league in self.leagues.values())
        return tuple(sorted(chain(self.fixtures, *others), key=playing_order))

    def league(self, key: str) -> LeagueSeason:
        """Its latest season on record, or else this one with nothing known of it."""
        if key != PREMIER_LEAGUE.key:
            return self.leagues.get(key) or LeagueSeason(key, self.season)
        fixtures = tuple(fixture for fixture in self.fixtures if fixture.competition == key)
        return LeagueSeason(key, self.season, self.clubs, fixtures, self.deductions)

    def league_of(self, club: str) -> Competition | None:
        """The last one that it was seen in, unless that league has filled up without it."""
        league = self.state.place(club).league
        if league and club not in self.clubs:
            members = self.state.europe.domestic.members(league.key)
            if league is PREMIER_LEAGUE:
                return league_at(league.tier + 1)
            if club not in members and len(members) >= league.size:
                return None
        return league

    def strength_in(self, key: str) -> RatingFilter:
        """The strengths with which to play out a league's season."""
        if key == PREMIER_LEAGUE.key:
            return self.state.ratings.strength
        return self.state.europe.strength_in(COMPETITIONS[key], self.league(key).clubs)

    def has_squad(self, club: str) -> bool:
        """Not a promoted club's, until a source lists its players or it has played."""
        return club in self.clubs and CandidatePool.can_field(self.state, club)

    def require_squad(self, club: str) -> None:
        if not self.has_squad(club):
            raise UnknownSquadError(club, is_in_the_league=club in self.clubs)

    def fixtures_of(self, club: str) -> Sequence[Fixture]:
        """In every competition, played or not."""
        return self._fixtures_by_club.get(club, ())

    def upcoming(self, now: datetime, club: str | None = None) -> list[Fixture]:
        """With no club, the Premier League clubs'."""
        return [
            fixture
            for fixture in (self.fixtures if club is None else self.fixtures_of(club))
            if fixture.score is None and fixture.kickoff is not None and fixture.kickoff > now
        ]

    def next_fixture(
        self, now: datetime, club: str, opponent: str | None = None, venue: Venue | None = None
    ) -> Fixture | None:
        """A match that is in play is still the next one.

        An opponent who may yet be an undecided side is put in its place; the candidates stay.
        """
        coming = self.upcoming(now - STAYS_NEXT_FOR, club)
        tie = self.next_undecided(now, club)
        if tie and opponent and opponent in (tie.candidates or ()):
            home, away = (club, opponent) if tie.home == club else (opponent, club)
            coming = sorted([*coming, replace(tie, home=home, away=away)], key=playing_order)
        for fixture in coming:
            is_opponent = opponent in (None, fixture.home, fixture.away)
            if is_opponent and venue in (None, _venue(fixture, club)):
                return fixture
        return None

    def next_undecided(self, now: datetime, club: str) -> Fixture | None:
        own = (each for each in self.undecided_ties if club in (each.home, each.away))
        return next((each for each in own if each.kickoff and each.kickoff > now), None)

    def squad(self, club: str) -> tuple[Player, ...]:
        """The likeliest starters first."""
        careers = self.state.squads.of(club) if self.has_squad(club) else []
        careers.sort(key=lambda career: -career.standing - (career.price_prior or 0))
        return tuple(career.player for career in careers)

    def club_of(self, player: int) -> str | None:
        return self.state.squads.career(player).club

    def predict(
        self,
        club: str,
        opponent: str,
        venue: Venue | str | None = None,
        *,
        plan: Plan = NO_PLAN,
        opponent_plan: Plan = NO_PLAN,
        now: datetime | None = None,
    ) -> Forecast:
        """The next such match; if none is coming, one played now, at home unless said."""
        club, opponent = self._find(club), self._find(opponent)
        if club == opponent:
            raise ImpossibleMatchError(f"{club} can’t play themselves. Name another club.")
        self._check(club, plan)
        self._check(opponent, opponent_plan)
        fixture, venue, kickoff = self._occasion(club, opponent, venue, now)
        plans = plan, opponent_plan
        if fixture:
            plans = self._announced(fixture, (club, opponent), plans, now or datetime.now(UTC))
        return self.forecast((club, opponent), venue, kickoff, plans, fixture)

    def predict_fixture(self, fixture: Fixture, now: datetime) -> Forecast:
        """From the home side, and from the announced XIs once they are out."""
        clubs = fixture.home, fixture.away
        plans = self._announced(fixture, clubs, (NO_PLAN, NO_PLAN), now)
        venue = _venue(fixture, fixture.home)
        return self.forecast(clubs, venue, fixture.kickoff or now, plans, fixture)

    def grids(self, fixtures: Sequence[Fixture], now: datetime) -> list[ScoreGrid]:
        """Just the scores that `predict_fixture` would give, for many matches in one batch."""
        parts = []
        for fixture in fixtures:
            clubs = fixture.home, fixture.away
            plans = self._announced(fixture, clubs, (NO_PLAN, NO_PLAN), now)
            _, teams = self._fielded(clubs, fixture.kickoff or now, plans, fixture)
            parts.append(match_inputs(self._pairing(clubs, fixture.is_neutral, fixture), *teams))
        return list(map(ScoreGrid, self.model.estimate(MatchInputs.join(parts)).grids))

    def forecast(
        self,
        clubs: tuple[str, str],
        venue: Venue,
        kickoff: datetime,
        plans: tuple[Plan, Plan] = (NO_PLAN, NO_PLAN),
        fixture: Fixture | None = None,
    ) -> Forecast:
        """One exact match, from the first club's side, with its players taken on trust."""
        order = _order(venue)
        if order == -1:
            clubs, plans = clubs[::-1], plans[::-1]
        contenders, teams = self._fielded(clubs, kickoff, plans, fixture)
        pairing = self._pairing(clubs, venue is Venue.NEUTRAL, fixture)
        estimates = self.model.estimate(match_inputs(pairing, *teams))
        first = Style(float(estimates.offensive[0]), float(estimates.possession[0]))
        styles = first, Style(1 - first.offensive, 100 - first.possession)
        own, other = [
            side_forecast(
                contender,
                team,
                plans[at],
                estimates.formations[0, at],
                styles[at],
                self._rest_days(clubs[at], kickoff),
            )
            if contender and team
            else SideForecast(clubs[at], is_rated=self.state.place(clubs[at]).is_rated)
            for at, (contender, team) in enumerate(zip(contenders, teams, strict=True))
        ][::order]
        grid = ScoreGrid(estimates.grids[0] if order == 1 else estimates.grids[0].T)
        drivers = explain_drivers(self.state, pairing, teams[::order], order == 1, grid.outcome)
        if fixture and fixture.tie:
            own, other = (with_changes(side, self.state) for side in (own, other))
        through = self._going_through(fixture, own.club, grid) if fixture else None
        return Forecast(
            own, other, venue, fixture, grid, drivers, self._results_until(clubs), through
        )

    def contender(self, club: str, opponent: str, now: datetime, venue: Venue | None) -> Contender:
        """A club's candidates for its next such match: their chances, spots and worth."""
        self.require_squad(club)
        fixture, _, kickoff = self._occasion(club, opponent, venue, now)
        return self._contender(club, opponent, kickoff, NO_PLAN, fixture)

    def compare(
        self,
        club: str,
        opponent: str,
        venue: Venue,
        lineups: Sequence[Lineup],
        now: datetime,
        opponent_plan: Plan = NO_PLAN,
    ) -> LineupEstimates:
        """Weigh several of the club's line-ups against one opponent, in one batch."""
        own = self.contender(club, opponent, now, venue)
        other = None
        if self.has_squad(opponent):
            other = self.contender(opponent, club, now, venue.opposite).plan(opponent_plan)
        rows = {career.player.code: row for row, career in enumerate(own.pool.careers)}
        order = _order(venue)
        hosts, guests = (club, opponent)[::order]
        fixture = self.next_fixture(now, club, opponent, venue)
        pairing = self._pairing((hosts, guests), venue is Venue.NEUTRAL, fixture)
        parts = []
        for lineup in lineups:
            picked = np.array([rows[pick.player.code] for pick in lineup.picks])
            chances = np.bincount(picked, minlength=len(rows)).astype(float)
            home, away = (own.field(lineup.formation, picked, chances), other)[::order]
            parts.append(match_inputs(pairing, home, away))
        grids, outcomes, possession, offensive, _ = self.model.estimate(MatchInputs.join(parts))
        if order == 1:
            return LineupEstimates(grids, outcomes, possession, offensive)
        return LineupEstimates(
            grids.swapaxes(1, 2), outcomes[..., ::-1], 100 - possession, 1 - offensive
        )

    @cached_property
    def _fixtures_by_club(self) -> Mapping[str, Sequence[Fixture]]:
        """A promoted club's leave out its old league's."""
        ours, others = (_by_club(fixtures) for fixtures in (self.fixtures, self.all_fixtures))
        return others | {club: ours.get(club, []) for club in self.clubs}

    @cached_property
    def _roster(self) -> Callable[..., Roster]:
        return cache(partial(Roster.of, self.state))

    def _contender(
        self, club: str, opponent: str, kickoff: datetime, plan: Plan, fixture: Fixture | None
    ) -> Contender:
        country = COMPETITIONS[fixture.competition].country if fixture else None
        is_in_europe = (country or club_named(opponent).country) not in ("", PREMIER_LEAGUE.country)
        roster = self._roster(club, is_in_europe=is_in_europe) if self.has_squad(club) else None
        contender = self.model.contender(self.state, club, opponent, kickoff, plan, roster)
        return rotated_for(fixture, contender, plan)

    def _fielded(
        self,
        clubs: tuple[str, str],
        kickoff: datetime,
        plans: tuple[Plan, Plan],
        fixture: Fixture | None,
    ) -> tuple[list[Contender | None], list[FieldedTeam | None]]:
        contenders = [
            self._contender(club, opponent, kickoff, plan, fixture)
            if self.has_squad(club) or (club in self.clubs and len(plan.starters) == PLAYERS)
            else None
            for club, opponent, plan in zip(clubs, clubs[::-1], plans, strict=True)
        ]
        teams = [
            contender.plan(plan) if contender else None
            for contender, plan in zip(contenders, plans, strict=True)
        ]
        return contenders, teams

    def _results_until(self, clubs: tuple[str, str]) -> datetime:
        """Other leagues' results come later than the Premier League's."""
        seasons = (each for each in self.leagues.values() if {*clubs} <= {*each.clubs})
        return next((day for each in seasons if (day := each.results_until)), self.as_of)

    def _pairing(
        self, clubs: tuple[str, str], is_neutral: bool, fixture: Fixture | None
    ) -> RatedPairing:
        """What is at stake in the league has no bearing on a cup."""
        pairing = rate_pairing(self.state, *clubs, is_neutral)
        return pairing._replace(stakes=0) if fixture and fixture.tie else pairing

    def _going_through(self, fixture: Fixture, club: str, grid: ScoreGrid) -> float | None:
        """From the club's own grid. A first leg's return is forecast with the usual XIs for it."""
        terms, is_first_named = fixture.tie, fixture.home == club
        if terms is None or terms.decider is None:
            return None
        if terms.leg == 1:
            swapped = replace(fixture, home=fixture.away, away=fixture.home, reported=None)
            unannounced = replace(swapped, home_sheet=None, away_sheet=None)
            listed = next((each for each in self.fixtures if each.id == swapped.id), unannounced)
            (second,) = self.grids([listed], fixture.kickoff or self.as_of)
            second = second.mirrored() if is_first_named else second
            return through_over_two_legs(grid, second, terms.decider)
        if (lead := terms.head_start) is None:
            return None
        return through_from(grid, lead if is_first_named else -lead, terms.decider)

    def _announced(
        self, fixture: Fixture, clubs: tuple[str, str], plans: tuple[Plan, Plan], now: datetime
    ) -> tuple[Plan, Plan]:
        if not is_announced(fixture, now):
            return plans
        sheets = {fixture.home: fixture.home_sheet, fixture.away: fixture.away_sheet}
        first, second = (
            announced_plan(sheet, plan, self.state.squads)
            if club in self.clubs and (sheet := sheets[club])
            else plan
            for club, plan in zip(clubs, plans, strict=True)
        )
        return first, second

    def _rest_days(self, club: str, kickoff: datetime) -> int | None:
        earlier = [
            each.kickoff
            for each in chain(self.fixtures_of(club), self.undecided_ties)
            if club in (each.home, each.away) and each.kickoff and each.kickoff < kickoff
        ]
        return (kickoff.date() - max(earlier).date()).days if earlier else None

    def _occasion(
        self, club: str, opponent: str, venue: Venue | str | None, now: datetime | None
    ) -> tuple[Fixture | None, Venue, datetime]:
        now = now or datetime.now(UTC)
        asked = Venue(venue) if venue else None
        fixture = self.next_fixture(now, club, opponent, asked)
        if fixture and fixture.kickoff:
            return fixture, _venue(fixture, club), fixture.kickoff
        return None, asked or Venue.HOME, now

    def _find(self, typed: str) -> str:
        """The ratings or a cup tie may hold a club that is too new for the table of names."""
        is_rated = typed in self.state.europe.domestic.clubs or typed in self.state.europe.records
        if is_rated or typed in CLUBS or any(each.tie for each in self.fixtures_of(typed)):
            return typed
        return find_any_club(typed, self.clubs)

    def _check(self, club: str, plan: Plan) -> None:
        if plan != NO_PLAN:
            self.require_squad(club)
        for code in sorted(plan.named.difference(plan.order) | plan.absent):
            career = self.state.squads.career(code)
            if career.club != club:
                plays = f"plays for {career.club}, not" if career.club else "does not play for"
                raise ImpossibleMatchError(f"{career.player.full_name} {plays} {club}.")


def _by_club(fixtures: Sequence[Fixture]) -> dict[str, list[Fixture]]:
    found: dict[str, list[Fixture]] = {}
    for fixture in fixtures:
        for club in fixture.clubs:
            found.setdefault(club, []).append(fixture)
    return found


def _order(venue: Venue) -> int:
    """The step that puts the hosts first."""
    return -1 if venue is Venue.AWAY else 1


def _venue(fixture: Fixture, club: str) -> Venue:
    if fixture.is_neutral:
        return Venue.NEUTRAL
    return Venue.HOME if fixture.home == club else Venue.AWAY
