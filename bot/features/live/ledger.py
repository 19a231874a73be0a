"""The ledger of live posts: each is entered before it is sent or corrected, and confirmed after."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.features.matchday.ledger import KEPT
from bot.store.database import Store, from_seconds, to_seconds

# The notice that there are no live updates is filed as if it were a match's post.
NO_FEED = "no feed", from_seconds(0)
NOTICE_HOLDS = timedelta(days=1)  # However often the feed fails and recovers in this time.

Occasion = tuple[str, datetime]  # A match's id and its kick-off, since a replay keeps the id.


@dataclass(frozen=True, slots=True)
class LiveEntry:
    channel: int
    item: str  # Which of the match's posts it is.
    place: int  # The channel, or the match's thread.
    title: str
    claim: str  # What it says, that could become wrong; empty while we cannot be sure.
    begun_at: datetime
    is_sent: bool = False
    message: int | None = None  # The terminal gives none.


class LiveLedger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of_match(self, occasion: Occasion) -> dict[int, dict[str, LiveEntry]]:
        """By channel and item."""
        with self._store.reading() as db:
            rows = db.execute(
                "select channel, item, place, title, claim, begun_at, is_sent, message "
                "from live_posts where match = ? and kickoff = ?",
                _key(occasion),
            ).fetchall()
        channels: dict[int, dict[str, LiveEntry]] = {}
        for channel, item, place, title, claim, begun_at, is_sent, message in rows:
            channels.setdefault(channel, {})[item] = LiveEntry(
                channel, item, place, title, claim, from_seconds(begun_at), bool(is_sent), message
            )
        return channels

    def save(self, occasion: Occasion, entry: LiveEntry) -> bool:
        """False if its channel has been erased."""
        cells = entry.item, entry.place, entry.title, entry.claim, to_seconds(entry.begun_at)
        with self._store.writing() as db:
            saved = db.execute(
                "insert or replace into live_posts "
                "select ?, ?, channel, ?, ?, ?, ?, ?, ?, ? from destinations where channel = ?",
                [*_key(occasion), *cells, entry.is_sent, entry.message, entry.channel],
            )
            return bool(saved.rowcount)

    def withdraw(self, occasion: Occasion, entry: LiveEntry) -> None:
        """Strikes out an entry whose post is known never to have arrived."""
        with self._store.writing() as db:
            db.table("live_posts").delete_where(
                "match = ? and kickoff = ? and channel = ? and item = ?",
                [*_key(occasion), entry.channel, entry.item],
            )

    def prune(self, now: datetime, *, has_feed_worked: bool) -> None:
        """A notice is kept for as long as it is true, so that it is not repeated."""
        with self._store.writing() as db:
            db.table("live_posts").delete_where(
                "iif(match = ?, ? and begun_at < ?, kickoff < ?)",
                [
                    NO_FEED[0],
                    has_feed_worked,
                    to_seconds(now - NOTICE_HOLDS),
                    to_seconds(now - KEPT),
                ],
            )


def _key(occasion: Occasion) -> tuple[str, int]:
    return occasion[0], to_seconds(occasion[1])
