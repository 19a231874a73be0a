"""The history of the users' database, in order. A function's name is recorded: never change it."""

import json
import re
from typing import Any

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


@MIGRATIONS()
def m006_match_ids(db: Database) -> None:
    """A match's id names its competition, and a delivery keeps its message and what it claims.

    A notice may now recur, and an entry's id is never reused.
    """
    db.executescript(
        """
        update forecasts set match = 'premier-league ' || match;
        update results set
            match = 'premier-league ' || match,
            fixture = json_insert(fixture, '$.competition', 'premier-league', '$.meeting', 1);
        create table new_deliveries (
            id integer primary key autoincrement,
            channel integer not null references destinations (channel) on delete cascade,
            match text not null,
            kind text not null,
            kickoff integer not null,
            forecast integer references forecasts (id),
            title text not null,
            begun_at integer not null,
            is_sent integer not null default 0,
            claim text not null,
            message integer,
            is_changing integer not null default 0
        );
        """
    )
    old = db.query(
        "select deliveries.*, tip from deliveries "
        "left join forecasts on forecasts.id = forecast and knows_lineups"
    )
    db.table("new_deliveries").insert_all(map(_with_claim, old))
    db.executescript(
        """
        drop table deliveries;
        alter table new_deliveries rename to deliveries;
        create unique index deliveries_once on deliveries (channel, match, kind, kickoff)
            where kind in ('preview', 'team news', 'full time');
        create index deliveries_by_channel on deliveries (channel);
        create index deliveries_by_match on deliveries (match, channel);
        create index deliveries_by_kickoff on deliveries (kickoff, match);
        """
    )


def _with_claim(delivery: dict[str, Any]) -> dict[str, Any]:
    """Its key was "2026 Home v Away", its title held any score, and its forecast any XIs."""
    home, _, away = delivery["match"].partition(" ")[2].partition(" v ")
    claim: dict[str, object] = {"home": home, "away": away}
    if score := re.search(r" (\d+)–(\d+) ", delivery["title"]):
        claim["score"] = [int(goals) for goals in score.groups()]
    if tip := delivery.pop("tip"):
        sides = map(json.loads(tip).get, ("home", "away"))
        claim["starters"] = sorted(each["code"] for side in sides for each in side["starters"])
    return delivery | {"match": f"premier-league {delivery['match']}", "claim": json.dumps(claim)}


@MIGRATIONS()
def m007_picks(db: Database) -> None:
    """The prediction league: who plays where, their picks, and the matches that have been picked.

    An entrant with no server plays by DM. Picks go with the last server in which they count.
    """
    db.executescript(
        """
        alter table servers add column has_picks integer not null default 1;
        create table entrants (
            server integer references servers (id) on delete cascade,
            member integer not null references members (id) on delete cascade,
            name text not null,
            is_removed integer not null default 0
        );
        create unique index entrants_once on entrants (member, ifnull(server, 0));
        create index entrants_by_server on entrants (server, is_removed, member);
        create table picked_matches (
            number integer primary key,
            match text not null unique,
            season integer not null,
            fixture text not null
        );
        create table pick_cards (
            member integer not null references members (id) on delete cascade,
            season integer not null,
            game text not null,
            entries blob not null,
            primary key (member, season, game)
        );
        create unique index round_posts_once on deliveries (channel, match, kind)
            where kind in ('round open', 'round winner', 'reminder');
        create trigger picks_leave_with_server before delete on servers begin
            delete from pick_cards
            where member in (select member from entrants where server = old.id)
            and not exists (
                select 1 from entrants where member = pick_cards.member and server is not old.id
            );
        end;
        """
    )


@MIGRATIONS()
def m008_switched_off(db: Database) -> None:
    """The words after its prefix that a server leaves to another bot, with spaces between."""
    db.execute("alter table servers add column switched_off text not null default ''")


@MIGRATIONS()
def m009_live(db: Database) -> None:
    """Live subscriptions and their ledger; and subscriptions that leave out the cups."""
    db.executescript(
        """
        alter table subscriptions add column live_since integer;
        alter table subscriptions add column in_thread integer not null default 0;
        alter table subscriptions add column league_only integer not null default 0;
        create table live_posts (
            match text not null,
            kickoff integer not null,
            channel integer not null references destinations (channel) on delete cascade,
            item text not null,
            place integer not null,
            title text not null,
            claim text not null,
            begun_at integer not null,
            is_sent integer not null,
            message integer,
            primary key (match, kickoff, channel, item)
        );
        create index live_posts_by_channel on live_posts (channel);
        """
    )
