"""Reads ESPN's 2024 plays and commentary, and maps the feed's types to actions."""

import csv
import io
import re
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from inference.commentary.actions import Action
from training.fetch import Fetcher, SourceError
from training.sources.commentary.examples import ESPN_LABELS, ESPN_UNTYPED, by_wording

ROOT = (
    "https://raw.githubusercontent.com/caelenhilty/datathon_2025/"
    "627f18f0fefd40cb7dd5d5b2efa8deaa1b6aa293"
)
PREMIER_LEAGUE = "ENG.1"
EURO = "UEFA.EURO"
COMPETITIONS = (
    "CONMEBOL.AMERICA",
    "ENG.FA",
    "ENG.LEAGUE_CUP",
    "ENG.TROPHY",
    "GER.DFB_POKAL",
    EURO,
    "UEFA.EUROPA.CONF",
)
STUB = re.compile(r" at \d+'$")

Row = TypeVar("Row")


class EspnPlay(
    msgspec.Struct, frozen=True, rename={"match": "eventId", "number": "playId", "kind": "typeId"}
):
    """One typed event. Matches with little coverage hold only stubs: goals, cards and changes."""

    match: int
    number: int
    kind: int
    text: str

    @property
    def action(self) -> Action | None:
        label = ESPN_LABELS.get(self.kind)
        return label.action(self.text) if label else None

    @property
    def is_stub(self) -> bool:
        """Whether the text merely spells out the type."""
        return STUB.search(self.text) is not None


class Remark(
    msgspec.Struct,
    frozen=True,
    rename={
        "match": "eventId",
        "order": "commentaryOrder",
        "clock": "clockDisplayValue",
        "text": "commentaryText",
    },
):
    """One line of commentary. Injuries and added time are found here, and not among the plays."""

    match: int
    order: int
    clock: str
    text: str

    @property
    def untyped_action(self) -> Action | None:
        """The action of a line that the feed gives no type; None for any other line."""
        return by_wording(ESPN_UNTYPED, self.text)


class _EspnFixture(msgspec.Struct, rename="camel"):
    event_id: int
    home_team_id: int
    away_team_id: int


class _EspnTeam(msgspec.Struct, rename="camel"):
    team_id: int
    display_name: str


@dataclass(frozen=True)
class Pairing:
    home: str
    away: str


def read_plays(fetcher: Fetcher) -> list[EspnPlay]:
    """Every play once: the files repeat a play for each participant, and some whole matches."""
    plays = {
        (play.match, play.number): play
        for competition in COMPETITIONS
        for play in _read(fetcher, f"plays_data/plays_2024_{competition}.csv", EspnPlay)
    }
    return list(plays.values())


def read_remarks(fetcher: Fetcher, competition: str) -> list[Remark]:
    """A competition's commentary, match by match and oldest line first."""
    rows = _read(fetcher, f"commentary_data/commentary_2024_{competition}.csv", Remark)
    remarks = {(remark.match, remark.order): remark for remark in rows}
    return [remarks[key] for key in sorted(remarks)]


def read_pairings(fetcher: Fetcher, matches: set[int]) -> dict[int, Pairing]:
    """Who played in each of `matches`."""
    teams = _read(fetcher, "base_data/teams.csv", _EspnTeam)
    names = {team.team_id: team.display_name.strip() for team in teams}
    return {
        fixture.event_id: Pairing(names[fixture.home_team_id], names[fixture.away_team_id])
        for fixture in _read(fetcher, "base_data/fixtures.csv", _EspnFixture)
        if fixture.event_id in matches
    }


def _read(fetcher: Fetcher, path: str, row: type[Row]) -> list[Row]:
    try:
        records = csv.DictReader(io.StringIO(fetcher.get(f"{ROOT}/{path}").decode("utf-8-sig")))
        return [msgspec.convert(record, row, strict=False) for record in records]
    except (msgspec.ValidationError, UnicodeDecodeError, csv.Error) as error:
        raise SourceError(f"ESPN's {path} is not laid out as expected: {error}") from error
