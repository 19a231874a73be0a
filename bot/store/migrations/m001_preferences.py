"""Servers' and members' preferences, and the messages behind long buttons."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute("create table servers (id integer primary key, club text, prefix text)")
    db.execute("create table members (id integer primary key, club text)")
    db.execute(
        """create table allowed_channels (
            channel integer primary key,
            server integer not null references servers (id) on delete cascade
        )"""
    )
    db.execute("create index allowed_channels_by_server on allowed_channels (server)")
    db.execute("create table long_messages (key text not null unique, message text not null)")
