"""Reads every men's international, and each World Cup's groups and matches.

They come from martj42/international_results and openfootball/worldcup.json.
"""

import csv
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

import msgspec

from inference.football.scores import result_of
from inference.nations.rules import FORMATS, Stage
from training.fetch import Fetcher, SourceError, short_address

RESULTS_URL = "https://raw.githubusercontent.com/martj42/international_results/master/results.csv"
UNPLAYED = "NA"
FRIENDLY = "Friendly"
WORLD_CUP = "FIFA World Cup"
CONTINENTAL_FINALS = frozenset(
    {
        "AFC Asian Cup",
        "African Cup of Nations",
        "Confederations Cup",
        "Copa América",
        "Gold Cup",
        "UEFA Euro",
    }
)

Goals = Annotated[int, msgspec.Meta(ge=0)]

WORLD_CUP_URL = (
    "https://raw.githubusercontent.com/openfootball/worldcup.json/master/{year}/worldcup.json"
)
# As the international results spell them.
RESPELLED = {
    "USA": "United States",
    "Côte d'Ivoire": "Ivory Coast",
    "Bosnia-Herzegovina": "Bosnia and Herzegovina",
    "Bosnia & Herzegovina": "Bosnia and Herzegovina",
}


class WorldCupScore(msgspec.Struct, frozen=True):
    full_time: tuple[int, int] = msgspec.field(name="ft")
    extra_time: tuple[int, int] | None = msgspec.field(name="et", default=None)
    penalties: tuple[int, int] | None = msgspec.field(name="p", default=None)


class WorldCupMatch(msgspec.Struct, frozen=True):
    day: date = msgspec.field(name="date")
    round: str
    team1: str
    team2: str
    score: WorldCupScore
    group: str | None = None

    @property
    def teams(self) -> tuple[str, str]:
        return RESPELLED.get(self.team1, self.team1), RESPELLED.get(self.team2, self.team2)

    @property
    def winner(self) -> str:
        """Of a knockout match."""
        first, second = self.score.penalties or self.score.extra_time or self.score.full_time
        return self.teams[second > first]


@dataclass(frozen=True, slots=True)
class WorldCupEdition:
    matches: tuple[WorldCupMatch, ...]

    @property
    def opening_day(self) -> date:
        return min(match.day for match in self.matches)

    @property
    def knockout_day(self) -> date:
        """The first day after the groups."""
        return min(match.day for match in self.ties)

    @property
    def teams(self) -> list[str]:
        """Group by group, from A."""
        members = {
            (match.group, team) for match in self.matches if match.group for team in match.teams
        }
        return [team for _, team in sorted(members)]

    @property
    def ties(self) -> list[WorldCupMatch]:
        """The knockout matches that lead to the title."""
        knockouts = (match for match in self.matches if not match.group)
        return [match for match in knockouts if "third" not in match.round.lower()]

    @property
    def reached(self) -> dict[str, Stage]:
        through = {team for tie in self.ties for team in tie.teams}
        first_round = Stage.with_teams(len(through))
        wins = Counter(tie.winner for tie in self.ties)
        return {
            team: Stage(first_round + wins[team]) if team in through else Stage.GROUP
            for team in self.teams
        }


class International(msgspec.Struct, frozen=True):
    """A finished match; the score includes extra time, but not a shoot-out."""

    day: date = msgspec.field(name="date")
    home_team: str
    away_team: str
    home_score: Goals
    away_score: Goals
    tournament: str
    country: str
    neutral: Literal["TRUE", "FALSE"]

    @property
    def at_home(self) -> bool:
        return self.neutral == "FALSE"

    @property
    def margin(self) -> int:
        return self.home_score - self.away_score

    @property
    def outcome(self) -> int:
        """For the home side."""
        return result_of(self.home_score, self.away_score)


def read_results(fetcher: Fetcher) -> list[International]:
    """Oldest first, each match once."""
    try:
        rows = csv.DictReader(fetcher.get(RESULTS_URL).decode("utf-8-sig").splitlines())
        played = [row for row in rows if row.get("home_score") != UNPLAYED]
        results = msgspec.convert(played, list[International], strict=False)
    except (UnicodeDecodeError, csv.Error, msgspec.ValidationError) as error:
        raise SourceError(f"{short_address(RESULTS_URL)} could not be read: {error}.") from error
    if not results:
        raise SourceError(f"{short_address(RESULTS_URL)} has no results.")
    once = {(match.day, match.home_team, match.away_team): match for match in results}
    return sorted(once.values(), key=lambda match: match.day)


def before(results: Sequence[International], day: date) -> Sequence[International]:
    return results[: bisect_left(results, day, key=lambda match: match.day)]


def read_editions(fetcher: Fetcher) -> dict[int, WorldCupEdition]:
    return {year: _read_edition(fetcher, year) for year in FORMATS}


def _read_edition(fetcher: Fetcher, year: int) -> WorldCupEdition:
    url = WORLD_CUP_URL.format(year=year)
    try:
        edition = msgspec.json.decode(fetcher.get(url), type=WorldCupEdition)
    except msgspec.DecodeError as error:
        raise SourceError(f"{short_address(url)} could not be read: {error}.") from error
    if len(edition.ties) != len(FORMATS[year].venues):
        raise SourceError(f"{short_address(url)} does not hold the whole tournament.")
    return edition
