"""Keeps the messages behind buttons and menus that are too long to travel inside them."""

from collections.abc import Iterable
from hashlib import blake2b

from bot.store.database import Store

KEPT = 250_000  # The most recently offered; some tens of megabytes.


def remember(store: Store, messages: Iterable[str]) -> dict[str, str]:
    """Stores messages, and returns each one's key."""
    keys = {each: blake2b(each.encode(), digest_size=12).hexdigest() for each in messages}
    if keys:
        with store.writing() as db:
            db.conn.executemany(
                "insert or replace into long_messages (message, key) values (?, ?)", keys.items()
            )
            db.execute(
                "delete from long_messages "
                "where rowid <= (select max(rowid) from long_messages) - ?",
                [KEPT],
            )
    return keys


def recall(store: Store, key: str) -> str | None:
    with store.reading() as db:
        row = db.execute("select message from long_messages where key = ?", [key]).fetchone()
    return row[0] if row else None
