"""Subscriptions, the ledger of posts, and frozen forecasts. Times are seconds since 1970."""

from sqlite_utils import Database

STATEMENTS = (
    """create table destinations (
        channel integer primary key,
        server integer references servers (id) on delete cascade,
        member integer references members (id) on delete cascade,
        paused_at integer,
        paused_because text
    )""",
    "create index destinations_by_server on destinations (server)",
    "create index destinations_by_member on destinations (member)",
    """create table subscriptions (
        channel integer not null references destinations (channel) on delete cascade,
        club text not null,
        kinds text not null,
        lead_seconds integer not null,
        role integer,
        since integer not null,
        primary key (channel, club)
    )""",
    """create table forecasts (
        id integer primary key,
        match text not null,
        kickoff integer not null,
        version text not null,
        knows_lineups integer not null,
        frozen_at integer not null check (frozen_at < kickoff),
        tip text not null,
        unique (match, kickoff, version, knows_lineups)
    )""",
    "create table results (match text primary key, fixture text not null)",
    """create table deliveries (
        id integer primary key,
        channel integer not null references destinations (channel) on delete cascade,
        match text not null,
        kind text not null,
        kickoff integer not null,
        forecast integer references forecasts (id),
        title text not null,
        begun_at integer not null,
        is_sent integer not null default 0,
        unique (channel, match, kind, kickoff)
    )""",
    "create index deliveries_by_match on deliveries (match, channel)",
    "create index deliveries_by_kickoff on deliveries (kickoff, match)",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
