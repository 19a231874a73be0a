"""The fixture list as the game sees it: rounds, deadlines, and which match a member means."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from statistics import median_low

from bot.language.dates import SOON
from inference.football.competitions import PREMIER_LEAGUE
from inference.football.records import Fixture, MatchStatus

UNDATED = datetime(9000, 1, 1, tzinfo=UTC)
ROUND_REACH = timedelta(days=4)  # From a round's middle; a match any further off was rearranged.
JUST_STARTED = timedelta(hours=3)
JUST_PLAYED = timedelta(days=4)


def kickoff_of(fixture: Fixture) -> datetime:
    return fixture.kickoff or UNDATED


def table_of(fixture: Fixture) -> str:
    """The league in whose table a pick counts. Cup ties count with the Premier League."""
    return fixture.competition if fixture.is_league else PREMIER_LEAGUE.key


@dataclass(frozen=True, slots=True)
class Round:
    """A Premier League gameweek."""

    season: int
    number: int
    matches: Sequence[Fixture]
    on_time: Sequence[Fixture]  # Those that have not been called off or rearranged; never none.

    @property
    def id(self) -> str:
        """The ledger of posts stores it."""
        return f"{PREMIER_LEAGUE.key} {self.season} round {self.number}"

    @property
    def first_kickoff(self) -> datetime:
        return kickoff_of(self.on_time[0])

    @property
    def last_kickoff(self) -> datetime:
        return kickoff_of(self.on_time[-1])

    @property
    def is_finished(self) -> bool:
        return all(each.status is MatchStatus.FINISHED for each in self.on_time)


class Calendar:
    def __init__(self, fixtures: Iterable[Fixture]) -> None:
        self.by_id = {each.id: each for each in sorted(fixtures, key=kickoff_of)}
        self._by_club: dict[str, list[Fixture]] = {}
        self._league: list[Fixture] = []
        gameweeks: dict[tuple[int, int], list[Fixture]] = {}
        for fixture in self.by_id.values():
            for club in (fixture.home, fixture.away):
                self._by_club.setdefault(club, []).append(fixture)
            if fixture.competition == PREMIER_LEAGUE.key:
                self._league.append(fixture)
                if fixture.gameweek:
                    gameweeks.setdefault((fixture.season, fixture.gameweek), []).append(fixture)
        rounds = [
            Round(*key, matches, on_time)
            for key, matches in gameweeks.items()
            if (on_time := _on_time(matches))
        ]
        self.rounds = sorted(rounds, key=lambda each: each.first_kickoff)
        self._round_of = {match.id: each for each in rounds for match in each.on_time}

    def round_numbered(self, number: int) -> Round | None:
        return next((each for each in reversed(self.rounds) if each.number == number), None)

    def latest_round(self, now: datetime) -> Round | None:
        """The last to have kicked off."""
        return next((each for each in reversed(self.rounds) if each.first_kickoff <= now), None)

    def open_round(self, now: datetime) -> Round | None:
        """The first that has a match still to kick off."""
        return next((each for each in self.rounds if now < each.last_kickoff), None)

    def current_round(self, now: datetime) -> Round | None:
        """The one that is being played, else the next, else the last."""
        latest = self.latest_round(now)
        if latest and not latest.is_finished and now < latest.last_kickoff + JUST_STARTED:
            return latest
        return self.open_round(now) or latest

    def to_pick(self, now: datetime, round_: Round | None) -> list[Fixture]:
        """A round's open matches, and any rearranged one that is played as soon."""
        if round_ is None:
            since, until = now, now + SOON
        else:
            since, until = round_.first_kickoff - SOON, round_.last_kickoff
        return [
            fixture
            for fixture in self._league
            if since <= kickoff_of(fixture) <= until
            and fixture.is_to_come(now)
            and self._round_of.get(fixture.id, round_) is round_
        ]

    def is_on_time(self, fixture: Fixture) -> bool:
        """Whether it is played with the rest of a round."""
        return fixture.id in self._round_of

    def next_match(self, club: str, now: datetime) -> Fixture | None:
        matches = self._by_club.get(club, ())
        return next((each for each in matches if each.kickoff and each.is_to_come(now)), None)

    def match_meant(
        self, now: datetime, clubs: Collection[str], opponents: Collection[str] | None = None
    ) -> Fixture | None:
        """One that has only just been locked comes first, or a late pick would land on the next.

        Each side is given as the clubs that its name could mean.
        """
        matches = sorted(
            (
                fixture
                for club in clubs
                for fixture in self._by_club.get(club, ())
                if opponents is None or {fixture.home, fixture.away} - {club} <= set(opponents)
            ),
            key=kickoff_of,
        )
        locked = [each for each in reversed(matches) if not each.is_to_come(now)]
        coming = [each for each in matches if each.kickoff and each.is_to_come(now)]
        likely = [each for each in locked if now - kickoff_of(each) < JUST_STARTED]
        if opponents is not None:
            likely += [each for each in coming if kickoff_of(each) - now < SOON]
            likely += [each for each in locked if now - kickoff_of(each) < JUST_PLAYED]
            likely += [each for each in matches if each.kickoff is None]
        return next(iter([*likely, *coming]), None)


def _on_time(matches: Sequence[Fixture]) -> list[Fixture]:
    dated = [each for each in matches if each.kickoff]
    if not dated:
        return []
    middle = median_low(map(kickoff_of, dated))
    return [each for each in dated if abs(kickoff_of(each) - middle) <= ROUND_REACH]
