"""What keeps failing, and the record of retraining."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute(
        """create table troubles (
            area text primary key,
            message text not null,
            first_at text not null,
            last_at text not null,
            count integer not null,
            is_over integer not null,
            told_at text
        )"""
    )
    db.execute("create table model_events (id integer primary key, at text not null, kind text)")
