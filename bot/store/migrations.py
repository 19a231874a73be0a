"""The history of the users' database, in order. A function's name is recorded: never change it."""

from sqlite_utils import Database, Migrations

MIGRATIONS = Migrations("users")


@MIGRATIONS()
def m001_preferences(db: Database) -> None:
    """Servers' and members' preferences, and the messages behind long buttons."""
    db.executescript(
        """
        create table servers (id integer primary key, club text, prefix text);
        create table members (id integer primary key, club text);
        create table allowed_channels (
            channel integer primary key,
            server integer not null references servers (id) on delete cascade
        );
        create index allowed_channels_by_server on allowed_channels (server);
        create table long_messages (key text not null unique, message text not null);
        """
    )


@MIGRATIONS()
def m002_matchday(db: Database) -> None:
    """Subscriptions, the ledger of posts, and frozen forecasts. Times are seconds since 1970."""
    db.executescript(
        """
        create table destinations (
            channel integer primary key,
            server integer references servers (id) on delete cascade,
            member integer references members (id) on delete cascade,
            paused_at integer,
            paused_because text
        );
        create index destinations_by_server on destinations (server);
        create index destinations_by_member on destinations (member);
        create table subscriptions (
            channel integer not null references destinations (channel) on delete cascade,
            club text not null,
            kinds text not null,
            lead_seconds integer not null,
            role integer,
            since integer not null,
            primary key (channel, club)
        );
        create table forecasts (
            id integer primary key,
            match text not null,
            kickoff integer not null,
            version text not null,
            knows_lineups integer not null,
            frozen_at integer not null check (frozen_at < kickoff),
            tip text not null,
            unique (match, kickoff, version, knows_lineups)
        );
        create table results (match text primary key, fixture text not null);
        create table deliveries (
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
        );
        create index deliveries_by_match on deliveries (match, channel);
        create index deliveries_by_kickoff on deliveries (kickoff, match);
        """
    )


@MIGRATIONS()
def m003_upkeep(db: Database) -> None:
    """What keeps failing, and the record of retraining."""
    db.executescript(
        """
        create table troubles (
            area text primary key,
            message text not null,
            first_at text not null,
            last_at text not null,
            count integer not null,
            is_over integer not null,
            told_at text
        );
        create table model_events (id integer primary key, at text not null, kind text);
        """
    )


@MIGRATIONS()
def m004_departures(db: Database) -> None:
    """Since when Discord has said that the bot is not in a server, in seconds since 1970."""
    db.table("servers").add_column("missing_since", int)


@MIGRATIONS()
def m005_refusals(db: Database) -> None:
    """When a paused channel first refused a post, in seconds since 1970."""
    db.table("destinations").add_column("first_refused_at", int)
