"""Since when Discord has said that the bot is not in a server, in seconds since 1970."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute("alter table servers add column missing_since integer")
