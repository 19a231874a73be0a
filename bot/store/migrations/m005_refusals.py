"""When a paused channel first refused a post, in seconds since 1970."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute("alter table destinations add column first_refused_at integer")
