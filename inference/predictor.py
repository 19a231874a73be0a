"""Forecasts, from one model and one league state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from inference.bundles.bundle import Bundle
from inference.bundles.registry import ModelRegistry
from inference.data_folder import default_home
from inference.errors import ImpossibleMatchError
from inference.football.names import find_club
from inference.football.records import Fixture, Player
from inference.football.scores import Floats, ScoreGrid
from inference.forecast import Forecast, Lineup, Plan, Venue
from inference.forecast.explanation import explain_drivers, side_forecast
from inference.forecast.features import Contender, MatchInputs, match_inputs
from inference.forecast.model import Model
from inference.roles.segmenter import PositionSegmenter
from inference.state.league import LeagueState
from inference.state.pairing import rate_pairing

NO_PLAN = Plan()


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

    @classmethod
    def load(cls, home: Path | None = None) -> Self:
        """The data folder's current model and state, or else the starter's."""
        registry = ModelRegistry(home or default_home())
        pointer = registry.pointer()
        bundle, snapshot = registry.bundle(pointer.bundle), registry.snapshot(pointer)
        return cls(
            bundle.model,
            snapshot.state,
            snapshot.fixtures,
            bundle,
            repr(pointer),
            snapshot.deductions,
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

    def upcoming(self, now: datetime, club: str | None = None) -> list[Fixture]:
        return [
            fixture
            for fixture in self.fixtures
            if club in (None, fixture.home, fixture.away)
            and fixture.score is None
            and fixture.kickoff is not None
            and fixture.kickoff > now
        ]

    def next_fixture(
        self, now: datetime, club: str, opponent: str | None = None, venue: Venue | None = None
    ) -> Fixture | None:
        for fixture in self.upcoming(now, club):
            is_opponent = opponent in (None, fixture.home, fixture.away)
            if is_opponent and venue in (None, _venue(fixture, club)):
                return fixture
        return None

    def squad(self, club: str) -> tuple[Player, ...]:
        """The likeliest starters first."""
        careers = self.state.squads.of(club)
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
        club, opponent = find_club(club, self.clubs), find_club(opponent, self.clubs)
        if club == opponent:
            raise ImpossibleMatchError(f"{club} can’t play themselves. Name another club.")
        self._check(club, plan)
        self._check(opponent, opponent_plan)
        fixture, venue, kickoff = self._occasion(club, opponent, venue, now)
        return self.forecast((club, opponent), venue, kickoff, (plan, opponent_plan), fixture)

    def forecast(
        self,
        clubs: tuple[str, str],
        venue: Venue,
        kickoff: datetime,
        plans: tuple[Plan, Plan] = (NO_PLAN, NO_PLAN),
        fixture: Fixture | None = None,
    ) -> Forecast:
        """One exact match, from the first club's side, with its players taken on trust."""
        order = 1 if venue is Venue.HOME else -1
        (home, away), (home_plan, away_plan) = clubs[::order], plans[::order]
        hosts = self.model.contender(self.state, home, away, kickoff, home_plan)
        guests = self.model.contender(self.state, away, home, kickoff, away_plan)
        home_team, away_team = hosts.plan(home_plan, away), guests.plan(away_plan, home)
        inputs = match_inputs(rate_pairing(self.state.ratings, home, away), home_team, away_team)
        grids, _, possession, offensive, formations = self.model.estimate(inputs)
        style = float(offensive[0]), float(possession[0])
        sides = (
            side_forecast(hosts, home_team, home_plan, formations[0, 0], style),
            side_forecast(
                guests, away_team, away_plan, formations[0, 1], (1 - style[0], 100 - style[1])
            ),
        )
        grid = ScoreGrid(grids[0] if order == 1 else grids[0].T)
        teams = (home_team, away_team)[::order]
        drivers = explain_drivers(hosts, teams, order == 1, grid.outcome)
        own, other = sides[::order]
        return Forecast(own, other, venue, fixture, grid, drivers, self.as_of)

    def contender(self, club: str, opponent: str, now: datetime, venue: Venue | None) -> Contender:
        """A club's candidates for its next such match: their chances, spots and worth."""
        _, _, kickoff = self._occasion(club, opponent, venue, now)
        return self.model.contender(self.state, club, opponent, kickoff, NO_PLAN)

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
        other = self.contender(opponent, club, now, venue.opposite).plan(opponent_plan, club)
        rows = {career.player.code: row for row, career in enumerate(own.pool.careers)}
        order = 1 if venue is Venue.HOME else -1
        hosts, guests = (club, opponent)[::order]
        pairing = rate_pairing(self.state.ratings, hosts, guests)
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

    def _occasion(
        self, club: str, opponent: str, venue: Venue | str | None, now: datetime | None
    ) -> tuple[Fixture | None, Venue, datetime]:
        now = now or datetime.now(UTC)
        asked = Venue(venue) if venue else None
        fixture = self.next_fixture(now, club, opponent, asked)
        if fixture and fixture.kickoff:
            return fixture, _venue(fixture, club), fixture.kickoff
        return None, asked or Venue.HOME, now

    def _check(self, club: str, plan: Plan) -> None:
        for code in sorted(plan.named.difference(plan.order) | plan.absent):
            career = self.state.squads.career(code)
            if career.club != club:
                plays = f"plays for {career.club}, not" if career.club else "does not play for"
                raise ImpossibleMatchError(f"{career.player.full_name} {plays} {club}.")


def _venue(fixture: Fixture, club: str) -> Venue:
    return Venue.HOME if fixture.home == club else Venue.AWAY
