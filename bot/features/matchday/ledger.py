"""The ledger of posts: each is entered before it is sent or edited, and confirmed afterwards."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache

import msgspec

from bot.core.scorelines import scoreline
from bot.store.database import Store, from_seconds, to_seconds
from inference.football.records import Fixture

KEPT = timedelta(days=14)  # After kick-off. For so long a post can be corrected.
CLAIMS_REMEMBERED = 1024  # Thousands of channels hold the same few.


class PostKind(StrEnum):
    PREVIEW = "preview"
    TEAM_NEWS = "team news"
    FULL_TIME = "full time"
    # Notices, which go only to a channel that has been told of the match.
    POSTPONED = "postponed"
    ABANDONED = "abandoned"
    MOVED = "new kick-off"
    # The prediction league's, which are about a round.
    ROUND_OPEN = "round open"
    ROUND_WINNER = "round winner"
    REMINDER = "reminder"

    def headline(self, fixture: Fixture) -> str:
        return f"{self.capitalize()}: {scoreline(fixture.clubs, fixture.score)}"


CHOOSABLE = (PostKind.PREVIEW, PostKind.TEAM_NEWS, PostKind.FULL_TIME)
CALLED_OFF = (PostKind.POSTPONED, PostKind.ABANDONED)


@dataclass(frozen=True, slots=True)
class Claim:
    """The facts that a post states, by which we can tell later that it has become wrong."""

    home: str
    away: str
    starters: frozenset[int] = frozenset()  # Of both sides, if it gives the announced XIs.
    score: tuple[int, int] | None = None
    is_abandoned: bool = False
    scorers: tuple[int, ...] = ()  # The code of each one that it names, once for each goal.
    has_figures: bool = False
    winner: str | None = None  # Of a tie.
    results: tuple[tuple[str, int, int], ...] = ()  # By match, for a post about a whole round.

    @property
    def clubs(self) -> tuple[str, str]:
        return self.home, self.away


@dataclass(frozen=True, slots=True)
class Delivery:
    channel: int
    match: str
    kind: PostKind
    kickoff: datetime  # As the post gave it; if it called the match off, the time that was lost.
    claim: Claim
    forecast: int | None  # The id of the frozen one that it shows.
    title: str
    begun_at: datetime
    is_sent: bool = False
    is_changing: bool = False  # An edit was begun, so we cannot be sure what it says.
    message: int | None = None  # Its id, by which to edit it. The terminal and 0.1.0 give none.
    id: int | None = None

    @property
    def is_in_doubt(self) -> bool:
        """Whether a message may or may not have arrived."""
        return not self.is_sent or (self.is_changing and self.message is None)


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of_match(self, match: str) -> dict[int, list[Delivery]]:
        """By channel, oldest first."""
        channels: dict[int, list[Delivery]] = {}
        for delivery in self._select("where match = ?", match):
            channels.setdefault(delivery.channel, []).append(delivery)
        return channels

    def in_channel(self, channel: int, match: str) -> list[Delivery]:
        return self._select("where match = ? and channel = ?", match, channel)

    def samples(self) -> list[Delivery]:
        """One of each set of deliveries that say the same thing in different channels."""
        return self._select("group by match, kind, kickoff, claim, is_changing")

    def matches_billed_after(self, moment: datetime) -> set[str]:
        """Those for which some post gave a later kick-off."""
        with self._store.reading() as db:
            query = "select distinct match from deliveries where kickoff > ?"
            return {match for (match,) in db.execute(query, [to_seconds(moment)])}

    def enter(self, delivery: Delivery) -> Delivery | None:
        """With its id; None if it has been entered already, or its channel has been erased."""
        row = {"channel": delivery.channel, "match": delivery.match, **_changeable(delivery)}
        with self._store.writing() as db:
            entered = db.execute(
                f"insert or ignore into deliveries ({', '.join(row)}) "
                f"select :{', :'.join(row)} from destinations where channel = :channel",
                row,
            )
            return replace(delivery, id=entered.lastrowid) if entered.rowcount else None

    def update(self, delivery: Delivery) -> None:
        row = _changeable(delivery)
        with self._store.writing() as db:
            db.execute(
                f"update deliveries set ({', '.join(row)}) = (:{', :'.join(row)}) where id = :id",
                {**row, "id": delivery.id},
            )

    def withdraw(self, delivery: Delivery) -> None:
        """Strikes out an entry whose post is known never to have arrived."""
        with self._store.writing() as db:
            db.table("deliveries").delete_where("id = ? and not is_sent", [delivery.id])

    def reassign(self, sample: Delivery, match: str) -> None:
        """Files every post about the sample's match and kick-off under another match."""
        with self._store.writing() as db:
            db.execute(
                "update or ignore deliveries set match = ? where match = ? and kickoff = ?",
                [match, sample.match, to_seconds(sample.kickoff)],
            )

    def prune(self, now: datetime) -> None:
        """Drops old entries, and then the channels and members of which nothing is left.

        The clock may be wrong, so a channel that could be sent a post again keeps its entry until
        the latest forecast is as far past it. None is made by a clock far ahead of the results.
        """
        unsubscribed = "channel not in (select channel from subscriptions)"
        with self._store.writing() as db:
            (latest,) = db.execute("select coalesce(max(frozen_at), 0) from forecasts").fetchone()
            db.table("deliveries").delete_where(
                f"kickoff < ? and (kickoff < ? or {unsubscribed})",
                [to_seconds(now - KEPT), latest - KEPT.total_seconds()],
            )
            db.table("destinations").delete_where(
                f"{unsubscribed} and channel not in (select channel from deliveries)"
            )
            db.table("members").delete_where(
                "club is null and id not in (select member from destinations where member) "
                "and id not in (select member from pick_cards) "
                "and id not in (select member from entrants)"
            )

    def _select(self, clause: str, *values: object) -> list[Delivery]:
        with self._store.reading() as db:
            rows = list(db.query(f"select * from deliveries {clause} order by id", values))
        return [
            Delivery(
                row["channel"],
                row["match"],
                PostKind(row["kind"]),
                from_seconds(row["kickoff"]),
                _read_claim(row["claim"]),
                row["forecast"],
                row["title"],
                from_seconds(row["begun_at"]),
                bool(row["is_sent"]),
                bool(row["is_changing"]),
                row["message"],
                row["id"],
            )
            for row in rows
        ]


def _changeable(delivery: Delivery) -> dict[str, object]:
    return {
        "kind": delivery.kind.value,
        "kickoff": to_seconds(delivery.kickoff),
        "claim": msgspec.json.encode(delivery.claim, order="deterministic").decode(),
        "forecast": delivery.forecast,
        "title": delivery.title,
        "begun_at": to_seconds(delivery.begun_at),
        "is_sent": delivery.is_sent,
        "is_changing": delivery.is_changing,
        "message": delivery.message,
    }


@lru_cache(CLAIMS_REMEMBERED)
def _read_claim(text: str) -> Claim:
    return msgspec.json.decode(text, type=Claim)
