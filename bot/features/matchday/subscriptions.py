"""Which channels follow which clubs, and which of them we cannot reach."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.core.request import TERMINAL_ID, Origin
from bot.features.matchday.ledger import CHOOSABLE, PostKind
from bot.store.database import Store, from_seconds, to_seconds
from inference.football.records import Fixture

EVERY_CLUB = "all"
# The prediction league's posts, and a member's reminders, are followed as if they were clubs.
PICKS, REMINDERS = "picks", "pick reminders"
PICKS_KINDS = (PostKind.ROUND_OPEN, PostKind.ROUND_WINNER)
DEFAULT_LEAD = timedelta(hours=24)
PAUSE_LASTS = timedelta(days=1)  # Then one post is tried, in case a permission has come back.
GIVE_UP_AFTER = timedelta(days=120)  # Of nothing but refusals; longer than a summer break.


@dataclass(frozen=True, slots=True)
class Pause:
    since: datetime  # The latest refusal.
    reason: str


@dataclass(frozen=True, slots=True)
class Subscription:
    channel: int
    club: str  # Or EVERY_CLUB, PICKS or REMINDERS.
    since: datetime
    kinds: tuple[PostKind, ...] = CHOOSABLE
    lead: timedelta = DEFAULT_LEAD
    role: int | None = None
    pause: Pause | None = None
    live_since: datetime | None = None  # None unless it gets live posts.
    in_thread: bool = False  # Whether those go in a thread for each match.
    league_only: bool = False

    def covers(self, fixture: Fixture) -> bool:
        """“All” is every match of every Premier League club."""
        if self.club == EVERY_CLUB:
            is_followed = not fixture.is_reported_late
        else:
            is_followed = self.club in (fixture.home, fixture.away)
        return is_followed and (fixture.is_league or not self.league_only)

    @property
    def is_live_first(self) -> bool:
        """Whether its first post of a match is the live one."""
        return self.live_since is not None and self.kinds == (PostKind.FULL_TIME,)

    def is_resting(self, now: datetime) -> bool:
        """Not if its pause began in the future, by a clock that has since been put right."""
        return self.pause is not None and self.pause.since <= now < self.pause.since + PAUSE_LASTS


class Subscriptions:
    def __init__(self, store: Store) -> None:
        self._store = store

    def everywhere(self) -> list[Subscription]:
        return self._where("true")

    def live(self) -> list[Subscription]:
        return self._where("live_since is not null")

    def in_channel(self, channel: int) -> list[Subscription]:
        return self._where("channel = ?", channel)

    def of_member(self, member: int) -> list[Subscription]:
        return self._where("member = ?", member)

    def visible_from(self, origin: Origin) -> list[Subscription]:
        """A DM's own, or a server's in the channels that the asker can see."""
        if origin.server is None:
            return self.in_channel(origin.channel)
        following = self._where("server = ?", origin.server)
        return [each for each in following if origin.can_see(each.channel)]

    def save(self, origin: Origin, subscriptions: Iterable[Subscription]) -> None:
        """Adds or replaces them, and lifts any pause on the channel."""
        # A DM or the terminal is one person's own; a server's channel records nobody.
        member = origin.member if origin.server in (None, TERMINAL_ID) else None
        with self._store.writing() as db:
            for table, parent in (("servers", origin.server), ("members", member)):
                if parent is not None:
                    db.execute(f"insert or ignore into {table} (id) values (?)", [parent])
            db.execute(
                "insert or ignore into destinations (channel, server, member) values (?, ?, ?)",
                [origin.channel, origin.server, member],
            )
            db.conn.executemany(
                "insert or replace into subscriptions values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                map(_as_row, subscriptions),
            )
            self.resume(origin.channel)

    def remove(self, subscriptions: Sequence[Subscription]) -> None:
        """The channel's ledger stays a while, so that subscribing again repeats no post."""
        with self._store.writing() as db:
            db.conn.executemany(
                "delete from subscriptions where channel = ? and club = ?",
                [(each.channel, each.club) for each in subscriptions],
            )

    def pause(self, channel: int, pause: Pause) -> None:
        """In the end it is erased: a member who has left cannot reach us to ask for that."""
        with self._store.writing() as db:
            db.execute(
                "update destinations set paused_at = ?1, paused_because = ?2, "
                "first_refused_at = coalesce(first_refused_at, ?1) where channel = ?3",
                [to_seconds(pause.since), pause.reason, channel],
            )
            db.execute(
                "delete from destinations where channel = ? and paused_at - first_refused_at >= ?",
                [channel, GIVE_UP_AFTER.total_seconds()],
            )

    def resume(self, channel: int) -> None:
        with self._store.writing() as db:
            db.execute(
                "update destinations set paused_at = null, paused_because = null, "
                "first_refused_at = null where channel = ? and paused_at is not null",
                [channel],
            )

    def _where(self, condition: str, *values: int) -> list[Subscription]:
        with self._store.reading() as db:
            rows = db.execute(
                "select channel, club, since, kinds, lead_seconds, role, paused_at, "
                "paused_because, live_since, in_thread, league_only "
                f"from subscriptions join destinations using (channel) where {condition} "
                "order by channel, club",
                values,
            ).fetchall()
        return [
            Subscription(
                channel,
                club,
                from_seconds(since),
                tuple(map(PostKind, kinds.split(","))),
                timedelta(seconds=lead),
                role,
                Pause(from_seconds(paused), reason) if reason else None,
                from_seconds(live_since) if live_since else None,
                *map(bool, flags),
            )
            for channel, club, since, kinds, lead, role, paused, reason, live_since, *flags in rows
        ]


def by_channel(subscriptions: Iterable[Subscription]) -> dict[int, list[Subscription]]:
    channels: dict[int, list[Subscription]] = {}
    for subscription in subscriptions:
        channels.setdefault(subscription.channel, []).append(subscription)
    return channels


def _as_row(each: Subscription) -> tuple[object, ...]:
    terms = ",".join(each.kinds), int(each.lead.total_seconds()), each.role, to_seconds(each.since)
    live_since = each.live_since and to_seconds(each.live_since)
    return each.channel, each.club, *terms, live_since, each.in_thread, each.league_only
