"""The ledger of posts: each is entered before it is sent, and confirmed afterwards."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from bot.store.database import Store
from inference.football.records import Fixture


class PostKind(StrEnum):
    PREVIEW = "preview"
    TEAM_NEWS = "team news"
    FULL_TIME = "full time"
    # Corrections, which go only to a channel that was told another time.
    POSTPONED = "postponed"
    MOVED = "new kick-off"

    def headline(self, fixture: Fixture) -> str:
        middle = "{}–{}".format(*fixture.score) if fixture.score else "vs"
        return f"{self.capitalize()}: {fixture.home} {middle} {fixture.away}"


CHOOSABLE = (PostKind.PREVIEW, PostKind.TEAM_NEWS, PostKind.FULL_TIME)

KEPT = timedelta(days=14)  # After kick-off; far longer than any post stays due.
IDENTIFIED = "channel = ? and match = ? and kind = ? and kickoff = ?"


@dataclass(frozen=True, slots=True)
class Delivery:
    channel: int
    match: str
    kind: PostKind
    kickoff: datetime  # As the post gave it; for a postponement, the time that was called off.
    forecast: int | None
    title: str
    begun_at: datetime
    is_sent: bool = False  # Until then it is in doubt: it may or may not have arrived.

    @property
    def identity(self) -> tuple[int, str, str, int]:
        return self.channel, self.match, self.kind.value, to_seconds(self.kickoff)


def match_key(fixture: Fixture) -> str:
    """It holds no date, so a rearranged match is still the same match."""
    return f"{fixture.season} {fixture.home} v {fixture.away}"


def to_seconds(moment: datetime) -> int:
    return int(moment.timestamp())


def from_seconds(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of_match(self, match: str) -> dict[int, list[Delivery]]:
        """By channel, oldest first."""
        channels: dict[int, list[Delivery]] = {}
        for delivery in self._where("match = ?", match):
            channels.setdefault(delivery.channel, []).append(delivery)
        return channels

    def in_channel(self, channel: int, match: str) -> list[Delivery]:
        return self._where("match = ? and channel = ?", match, channel)

    def matches_billed_after(self, moment: datetime) -> set[str]:
        """Those for which some post gave a later kick-off."""
        with self._store.reading() as db:
            query = "select distinct match from deliveries where kickoff > ?"
            return {match for (match,) in db.execute(query, [to_seconds(moment)])}

    def begin(self, delivery: Delivery) -> bool:
        """False if it has been entered already, or its channel has been erased."""
        details = delivery.forecast, delivery.title, to_seconds(delivery.begun_at)
        with self._store.writing() as db:
            entered = db.execute(
                "insert or ignore into deliveries "
                "(channel, match, kind, kickoff, forecast, title, begun_at) "
                "select ?, ?, ?, ?, ?, ?, ? from destinations where channel = ?",
                [*delivery.identity, *details, delivery.channel],
            )
            return bool(entered.rowcount)

    def confirm(self, delivery: Delivery) -> None:
        with self._store.writing() as db:
            db.execute(f"update deliveries set is_sent = 1 where {IDENTIFIED}", delivery.identity)

    def withdraw(self, delivery: Delivery) -> None:
        """Strikes out a post that is known not to have arrived."""
        with self._store.writing() as db:
            query = f"delete from deliveries where {IDENTIFIED} and not is_sent"
            db.execute(query, delivery.identity)

    def prune(self, now: datetime) -> None:
        """Drops old entries, and then the channels and members of which nothing is left."""
        with self._store.writing() as db:
            db.execute("delete from deliveries where kickoff < ?", [to_seconds(now - KEPT)])
            db.execute(
                "delete from destinations where channel not in (select channel from subscriptions) "
                "and channel not in (select channel from deliveries)"
            )
            db.execute(
                "delete from members where club is null "
                "and not exists (select 1 from destinations where member = members.id)"
            )

    def _where(self, condition: str, *values: object) -> list[Delivery]:
        with self._store.reading() as db:
            rows = db.execute(
                "select channel, match, kind, kickoff, forecast, title, begun_at, is_sent "
                f"from deliveries where {condition} order by id",
                values,
            ).fetchall()
        return [
            Delivery(
                channel,
                match,
                PostKind(kind),
                from_seconds(kickoff),
                forecast,
                title,
                from_seconds(begun_at),
                bool(is_sent),
            )
            for channel, match, kind, kickoff, forecast, title, begun_at, is_sent in rows
        ]
