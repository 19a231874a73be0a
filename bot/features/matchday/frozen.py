"""Forecasts as they stood before kick-off, never altered, and the results that followed."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import msgspec

from bot.core.markup import percents
from bot.store.database import Store, to_seconds
from inference.football.formations import Formation
from inference.football.records import Fixture, Outcome, Player, TeamSheet
from inference.football.scores import Scoreline, result_of
from inference.forecast import Forecast, SideForecast

SCORES_KEPT = 10
# Should a match turn out to have kicked off earlier than listed, later forecasts do not count.
LAST_BEFORE = (
    "select tip from forecasts where match = ? and frozen_at < ? and knows_lineups <= ? "
    "order by id desc limit 1"
)


@dataclass(frozen=True, slots=True)
class FrozenSide:
    formation: Formation | None  # None, with no starters, where we do not know the squad.
    starters: tuple[Player, ...]

    @classmethod
    def of(cls, side: SideForecast) -> Self:
        if not side.has_squad:
            return cls(None, ())
        return cls(side.lineup.formation, tuple(pick.player for pick in side.lineup.picks))

    def named_in(self, sheet: TeamSheet) -> int:
        return sum(player.code in sheet.starters for player in self.starters)


@dataclass(frozen=True, slots=True)
class FrozenForecast:
    """What we keep of a forecast, from the home side's point of view."""

    outcome: Outcome
    scores: tuple[Scoreline, ...]  # The likeliest first.
    home: FrozenSide
    away: FrozenSide
    knows_lineups: bool
    made_at: datetime
    as_of: datetime  # The kick-off of the last match that it had seen.
    expected_goals: tuple[float, float] | None = None  # 0.1.0 kept neither.
    possession: float | None = None

    @classmethod
    def of(cls, forecast: Forecast, now: datetime, *, knows_lineups: bool) -> Self:
        sides = FrozenSide.of(forecast.club), FrozenSide.of(forecast.opponent)
        scores = tuple(forecast.grid.likeliest(SCORES_KEPT))
        own, other = forecast.club.style, forecast.opponent.style
        possession = own.possession if own else 100 - other.possession if other else None
        play = forecast.grid.expected_goals, possession
        return cls(forecast.outcome, scores, *sides, knows_lineups, now, forecast.as_of, *play)

    @property
    def pick(self) -> int:
        """The likeliest outcome's place in `outcome`."""
        return self.outcome.index(max(self.outcome))

    @property
    def shown(self) -> list[str]:
        """The outcome's chances, rounded just as the post rounded them."""
        return percents(self.outcome)


@dataclass(frozen=True, slots=True)
class SettledMatch:
    """A finished match, with our last word on it."""

    fixture: Fixture
    score: tuple[int, int]
    said: FrozenForecast
    blind: FrozenForecast | None  # The last one made without the team sheets.

    @property
    def result(self) -> int:
        """What happened, as a place in an `Outcome`."""
        return result_of(*self.score)

    @property
    def is_right(self) -> bool:
        return self.said.pick == self.result


class FrozenForecasts:
    def __init__(self, store: Store) -> None:
        self._store = store

    def freeze(self, fixture: Fixture, version: str, said: FrozenForecast) -> int:
        """Stores a forecast unless the same data has given one already, and returns its id."""
        assert fixture.kickoff
        identity = fixture.id, to_seconds(fixture.kickoff), version, said.knows_lineups
        with self._store.writing() as db:
            db.execute(
                "insert into forecasts (match, kickoff, version, knows_lineups, frozen_at, tip) "
                "values (?, ?, ?, ?, ?, ?) on conflict do nothing",
                [*identity, to_seconds(said.made_at), msgspec.json.encode(said).decode()],
            )
            (frozen,) = db.execute(
                "select id from forecasts "
                "where match = ? and kickoff = ? and version = ? and knows_lineups = ?",
                identity,
            ).fetchone()
        return int(frozen)

    def last_before(self, fixture: Fixture, *, blind: bool = False) -> FrozenForecast | None:
        """The last before kick-off; if `blind`, the last made without the team sheets."""
        kickoff = fixture.kickoff and to_seconds(fixture.kickoff)
        return self._first(LAST_BEFORE, fixture.id, kickoff, not blind)

    def numbered(self, fixture: Fixture, number: int | None) -> FrozenForecast | None:
        """None if it was made for another match, as when the wrong side was listed at home."""
        query = "select tip from forecasts where id = ? and match = ?"
        return self._first(query, number, fixture.id)

    def settle(self, fixtures: Iterable[Fixture]) -> None:
        """Keeps league results, as corrected, since the fixture list holds only one season."""
        rows = [
            (each.id, msgspec.json.encode(each).decode()) for each in fixtures if each.is_league
        ]
        with self._store.writing() as db:
            db.conn.executemany(
                "insert into results select ?1, ?2 where exists "
                "(select 1 from forecasts where match = ?1) "
                "on conflict (match) do update set fixture = ?2 where fixture != ?2",
                rows,
            )

    def settled(self) -> list[SettledMatch]:
        """Oldest first."""
        with self._store.reading() as db:
            rows = db.execute(
                "select fixture from results order by json_extract(fixture, '$.kickoff')"
            )
            fixtures = [msgspec.json.decode(row[0], type=Fixture) for row in rows]
        return [
            SettledMatch(fixture, fixture.score, said, self.last_before(fixture, blind=True))
            for fixture in fixtures
            if fixture.score and (said := self.last_before(fixture))
        ]

    def _first(self, query: str, *values: object) -> FrozenForecast | None:
        with self._store.reading() as db:
            row = db.execute(query, values).fetchone()
        return msgspec.json.decode(row[0], type=FrozenForecast) if row else None
