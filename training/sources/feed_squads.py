"""The squads in the Premier League's feed, for the foot that each player prefers."""

from collections.abc import Iterator
from functools import partial

import msgspec

from inference.football.records import Foot
from inference.football.seasons import season_start
from training.sources.collector import Collector
from training.sources.reading import FormatError, SourceFile
from training.sources.tables import ClubRow, FootRow

FEET = {"Left": Foot.LEFT, "Right": Foot.RIGHT}


class _Member(msgspec.Struct, rename="camel"):
    id: int | None = None
    preferred_foot: str | None = None


class _Squad(msgspec.Struct):
    players: list[_Member]


def collect_feet(collector: Collector, season: int, season_address: str) -> None:
    """Weekly. The feed numbers the clubs as the fantasy game does."""
    read = partial(read_feet, season=season)
    for _, club in list(collector.warehouse.rows_with_visits(ClubRow, season)):
        url = f"{season_address}/teams/{club.code}/squad"
        collector.pull(url, read, season, settles=season_start(season), optional=True)


def read_feet(file: SourceFile, season: int) -> Iterator[FootRow]:
    try:
        squad = msgspec.json.decode(file.stream.read(), type=_Squad, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise FormatError(f"is not as expected ({error})") from error
    for player in squad.players:
        if player.id and (foot := FEET.get(player.preferred_foot or "")):
            yield FootRow(season, player.id, foot)
