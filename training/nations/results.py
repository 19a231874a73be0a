"""Reads every men's international from martj42/international_results."""

import csv
from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal

import msgspec

from inference.nations.goals import DRAW, LOSS, WIN
from training.fetch import Fetcher, SourceError, describe

URL = "https://raw.githubusercontent.com/martj42/international_results/master/results.csv"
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
        if self.margin == 0:
            return DRAW
        return WIN if self.margin > 0 else LOSS


def read_results(fetcher: Fetcher) -> list[International]:
    """Oldest first, each match once."""
    try:
        rows = csv.DictReader(fetcher.get(URL).decode("utf-8-sig").splitlines())
        played = [row for row in rows if row.get("home_score") != UNPLAYED]
        results = msgspec.convert(played, list[International], strict=False)
    except (UnicodeDecodeError, csv.Error, msgspec.ValidationError) as error:
        raise SourceError(f"{describe(URL)} could not be read: {error}.") from error
    if not results:
        raise SourceError(f"{describe(URL)} has no results.")
    once = {(match.day, match.home_team, match.away_team): match for match in results}
    return sorted(once.values(), key=lambda match: match.day)


def before(results: Sequence[International], day: date) -> Sequence[International]:
    return results[: bisect_left(results, day, key=lambda match: match.day)]
