"""Reads each World Cup's groups and matches from openfootball/worldcup.json."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

import msgspec

from inference.nations.formats import FORMATS, Stage
from training.fetch import Fetcher, SourceError, describe

URL = "https://raw.githubusercontent.com/openfootball/worldcup.json/master/{year}/worldcup.json"
# As the international results spell them.
RESPELLED = {
    "USA": "United States",
    "Côte d'Ivoire": "Ivory Coast",
    "Bosnia-Herzegovina": "Bosnia and Herzegovina",
    "Bosnia & Herzegovina": "Bosnia and Herzegovina",
}


class Score(msgspec.Struct, frozen=True):
    full_time: tuple[int, int] = msgspec.field(name="ft")
    extra_time: tuple[int, int] | None = msgspec.field(name="et", default=None)
    penalties: tuple[int, int] | None = msgspec.field(name="p", default=None)


class CupMatch(msgspec.Struct, frozen=True):
    day: date = msgspec.field(name="date")
    round: str
    team1: str
    team2: str
    score: Score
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
class Edition:
    matches: tuple[CupMatch, ...]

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
    def ties(self) -> list[CupMatch]:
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


def read_editions(fetcher: Fetcher) -> dict[int, Edition]:
    return {year: _read_edition(fetcher, year) for year in FORMATS}


def _read_edition(fetcher: Fetcher, year: int) -> Edition:
    url = URL.format(year=year)
    try:
        edition = msgspec.json.decode(fetcher.get(url), type=Edition)
    except msgspec.DecodeError as error:
        raise SourceError(f"{describe(url)} could not be read: {error}.") from error
    if len(edition.ties) != len(FORMATS[year].venues):
        raise SourceError(f"{describe(url)} does not hold the whole tournament.")
    return edition
