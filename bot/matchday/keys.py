"""How the users' database writes a match and a moment."""

from datetime import UTC, datetime

from inference.records import Fixture


def match_key(fixture: Fixture) -> str:
    """It holds no date, so a rearranged match is still the same match."""
    return f"{fixture.season} {fixture.home} v {fixture.away}"


def to_seconds(moment: datetime) -> int:
    return int(moment.timestamp())


def from_seconds(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
