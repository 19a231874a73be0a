"""Stores who plays where and what they picked. No points are stored: they are always derived.

A member's picks for one season of one game are a card: one row that holds a packed array. So a
table reads a row a member, not a row a pick, and a pick costs the same however many there are.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from bot.core.request import Origin
from bot.features.matchday.rules import SHEETS_EXPECTED
from bot.features.picks.calendar import kickoff_of
from bot.store.database import Store
from inference.football.formations import PLAYERS
from inference.football.records import Fixture

Integers = NDArray[np.integer]

# Of a pick for one match. Should the match prove to have begun early, one of these stands.
VERSIONS_KEPT = 4
YOU = "You"
ONE_ENTRANT = "member = ? and ifnull(server, 0) = ?"  # As its index has it, to avoid a scan.


class Game(StrEnum):
    SCORE = "score"  # The answer is the home side's goals and the away side's.
    ELEVEN = "eleven"  # The side (0 for home, 1 for away), then its starters' codes.

    def deadline(self, fixture: Fixture) -> datetime:
        return kickoff_of(fixture) - (SHEETS_EXPECTED if self is Game.ELEVEN else timedelta())


# Stored, so never to change. A card is in order of match, then time (milliseconds since 1970).
ENTRIES = {
    Game.SCORE: np.dtype([("made_at", "<i8"), ("match", "<i4"), ("answer", "<i2", 2)]),
    Game.ELEVEN: np.dtype([("made_at", "<i8"), ("match", "<i4"), ("answer", "<i4", 1 + PLAYERS)]),
}


@dataclass(frozen=True, slots=True)
class League:
    """Those who share a table: a server's entrants, or with no server just one member."""

    server: int | None
    member: int | None = None

    @classmethod
    def of(cls, origin: Origin) -> Self:
        return cls(origin.server, None if origin.server else origin.member)


@dataclass(frozen=True, slots=True)
class Entrant:
    member: int
    name: str
    is_removed: bool


@dataclass(frozen=True, slots=True, eq=False)
class Picks:
    """Those that count, from one league on some matches. Each array has a row for each pick."""

    members: Sequence[int]
    names: Sequence[str]
    fixtures: Sequence[Fixture]
    who: Integers  # A place in `members`, in order.
    match: Integers  # A place in `fixtures`.
    answer: Integers


class Cards:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(
        self, origin: Origin, game: Game, answers: Mapping[Fixture, Sequence[int]], at: datetime
    ) -> Entrant:
        """They are on disk when it returns, and the member plays where they asked."""
        with self._store.writing() as db:
            entrant = self.enter(origin)
            for fixture, answer in answers.items():
                key = origin.member, fixture.season, game.value
                stored = db.execute(
                    "select entries from pick_cards where member = ? and season = ? and game = ?",
                    key,
                ).fetchone()
                card = np.frombuffer(stored[0] if stored else b"", ENTRIES[game])
                entry = np.array([(_milliseconds(at), self._number(fixture), answer)], card.dtype)
                db.execute(
                    "insert into pick_cards values (?, ?, ?, ?) "
                    "on conflict do update set entries = excluded.entries",
                    [*key, _with_entry(card, entry).tobytes()],
                )
        return entrant

    def picks(self, league: League, game: Game, fixtures: Sequence[Fixture]) -> Picks:
        """Each member's last before the deadline, as the record now gives it. All of one season."""
        places = {fixture.id: place for place, fixture in enumerate(fixtures)}
        with self._store.reading() as db:
            numbers = db.execute(
                "select number, match from picked_matches "
                "where match in (select value from json_each(?))",
                [json.dumps(list(places))],
            ).fetchall()
            rows = self._cards(league, game, fixtures[0].season) if numbers else []
        members, names, cards = zip(*rows, strict=True) if rows else ((), (), ())
        entries = np.frombuffer(b"".join(cards), ENTRIES[game])
        sizes = np.fromiter(map(len, cards), np.intp, len(cards)) // entries.itemsize
        who = np.repeat(np.arange(len(cards), dtype=np.int32), sizes)

        # By number; the last stands for all that are higher, and no pick beats its deadline.
        count = max((number for number, _ in numbers), default=0) + 2
        place_of, deadlines = np.zeros(count, np.intp), np.zeros(count, np.int64)
        for number, match in numbers:
            place_of[number] = places[match]
            deadlines[number] = _milliseconds(game.deadline(fixtures[places[match]]))
        matches = entries["match"].astype(np.intp)
        counts = entries["made_at"] < deadlines.take(matches, mode="clip")
        counts[:-1] &= ~(counts[1:] & (matches[1:] == matches[:-1]) & (who[1:] == who[:-1]))
        answers = _answers(entries, counts)
        return Picks(members, names, fixtures, who[counts], place_of[matches[counts]], answers)

    def own(self, member: int, game: Game, fixtures: Sequence[Fixture]) -> dict[str, list[int]]:
        """One member's answers, by match."""
        picks = self.picks(League(None, member), game, fixtures)
        ids = (fixtures[place].id for place in picks.match)
        return dict(zip(ids, picks.answer.tolist(), strict=True))

    def records(self, current: Mapping[str, Fixture], season: int | None = None) -> list[Fixture]:
        """The picked matches. We keep a copy of each record, since a season leaves the list."""
        with self._store.reading() as db:
            query = "select match, fixture from picked_matches where season = ifnull(?, season)"
            rows = db.execute(query, [season]).fetchall()
        kept = {match: msgspec.json.decode(text, type=Fixture) for match, text in rows}
        latest = {match: _bare(current.get(match, fixture)) for match, fixture in kept.items()}
        if changed := [each for match, each in latest.items() if each != kept[match]]:
            with self._store.writing() as db:
                db.conn.executemany(
                    "update picked_matches set fixture = ? where match = ?",
                    [(_encoded(each), each.id) for each in changed],
                )
        return sorted(latest.values(), key=kickoff_of)

    def seasons(self, league: League) -> list[int]:
        """In which anyone in it has played, in order."""
        with self._store.reading() as db:
            rows = db.execute(
                "select season from (select distinct season from picked_matches) as seasons "
                "where exists (select 1 from pick_cards where season = seasons.season "
                "and member = ?1) or exists (select 1 from entrants cross join pick_cards "
                "using (member) where server = ?2 and season = seasons.season) order by season",
                [league.member, league.server],
            )
            return [season for (season,) in rows]

    def count(self, member: int) -> int:
        """Of their picks, in every game and season."""
        with self._store.reading() as db:
            query = "select game, entries from pick_cards where member = ?"
            rows = db.execute(query, [member]).fetchall()
        cards = (np.frombuffer(card, ENTRIES[Game(game)]) for game, card in rows)
        return sum(len(np.unique(card["match"])) for card in cards)

    def enter(self, origin: Origin) -> Entrant:
        """Has the member play here, under their latest name, unless they have been removed."""
        name = origin.name if origin.server else YOU
        with self._store.writing() as db:
            db.execute("insert or ignore into members (id) values (?)", [origin.member])
            if origin.server:
                db.execute("insert or ignore into servers (id) values (?)", [origin.server])
            db.execute(
                "insert into entrants (server, member, name) values (?, ?, ?) "
                "on conflict do update set name = excluded.name where name != excluded.name",
                [origin.server, origin.member, name],
            )
            return self._entrants(ONE_ENTRANT, origin.member, origin.server or 0)[0]

    def entrant(self, origin: Origin) -> Entrant | None:
        found = self._entrants(ONE_ENTRANT, origin.member, origin.server or 0)
        return next(iter(found), None)

    def entrants(self, server: int) -> list[Entrant]:
        return self._entrants("server = ?", server)

    def plays(self, member: int) -> bool:
        """Anywhere."""
        return bool(self._entrants("member = ?", member))

    def set_removed(self, server: int, member: int, is_removed: bool) -> None:
        with self._store.writing() as db:
            db.execute(
                "update entrants set is_removed = ? where server = ? and member = ?",
                [is_removed, server, member],
            )

    def leave(self, origin: Origin) -> None:
        """A removal stands, or leaving would be a way round it."""
        with self._store.writing() as db:
            db.execute(
                f"delete from entrants where {ONE_ENTRANT} and not is_removed",
                [origin.member, origin.server],
            )
        self._store.scrub()

    def league_at(self, channel: int) -> League:
        """Whose table a subscribed channel shows."""
        with self._store.reading() as db:
            query = "select server, member from destinations where channel = ?"
            server, member = db.execute(query, [channel]).fetchone() or (None, None)
        return League(server, None if server else member)

    def _cards(self, league: League, game: Game, season: int) -> list[tuple[int, str, bytes]]:
        if league.server is None:
            source = f"'{YOU}', entries from pick_cards where member = ?"
        else:
            source = (
                "name, entries from entrants cross join pick_cards using (member) "
                "where server = ? and is_removed = 0"
            )
        with self._store.reading() as db:
            return db.execute(
                f"select member, {source} and season = ? and game = ?",
                [league.server or league.member, season, game.value],
            ).fetchall()

    def _entrants(self, condition: str, *values: int | None) -> list[Entrant]:
        with self._store.reading() as db:
            query = f"select member, name, is_removed from entrants where {condition}"
            rows = db.execute(query, values).fetchall()
        return [Entrant(member, name, bool(is_removed)) for member, name, is_removed in rows]

    def _number(self, fixture: Fixture) -> int:
        with self._store.writing() as db:
            query = "select number from picked_matches where match = ?"
            found = db.execute(query, [fixture.id]).fetchone()
            if found:
                return int(found[0])
            added = db.execute(
                "insert into picked_matches (match, season, fixture) values (?, ?, ?)",
                [fixture.id, fixture.season, _encoded(fixture)],
            )
            return int(added.lastrowid or 0)


def _answers(entries: NDArray[np.void], chosen: NDArray[np.bool_]) -> Integers:
    """Each is moved as one run of bytes, which is several times quicker than by its parts."""
    answer = entries.dtype["answer"]
    whole = np.dtype((np.void, answer.itemsize))
    runs = entries.getfield(whole, entries.itemsize - answer.itemsize)[chosen]
    return runs.view(answer.base).reshape(-1, *answer.shape)


def _with_entry(card: NDArray[np.void], entry: NDArray[np.void]) -> NDArray[np.void]:
    """Picks may reach us out of turn. A match keeps its first version, and its latest few."""
    card = np.concatenate([card, entry])
    card = card[np.lexsort((card["made_at"], card["match"]))]
    versions = np.flatnonzero(card["match"] == entry["match"][0])
    return np.delete(card, versions[1 : 1 - VERSIONS_KEPT])


def _milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def _bare(fixture: Fixture) -> Fixture:
    """Without what no pick is marked on."""
    is_bare = not (fixture.events or fixture.figures)
    return fixture if is_bare else replace(fixture, events=(), figures=None)


def _encoded(fixture: Fixture) -> str:
    return msgspec.json.encode(_bare(fixture)).decode()
