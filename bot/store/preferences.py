"""Each server's prefix, channels and club, and each member's club."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from bot.store.database import Store

DEFAULT_PREFIX = "!"


@dataclass(frozen=True, slots=True)
class ServerPreferences:
    club: str | None = None
    prefix: str = DEFAULT_PREFIX
    channels: frozenset[int] = frozenset()  # Where commands are answered; empty means anywhere.
    has_picks: bool = True  # Whether the prediction league is on.
    switched_off: frozenset[str] = frozenset()  # Words after the prefix that are another bot's.


class Preferences:
    """Servers are also held in memory, because every message in them needs the prefix."""

    def __init__(self, store: Store) -> None:
        self._store = store
        channels = defaultdict(set)
        with store.reading() as db:
            for channel, server in db.execute("select channel, server from allowed_channels"):
                channels[server].add(channel)
            rows = db.execute("select id, club, prefix, has_picks, switched_off from servers")
            self._servers: dict[int | None, ServerPreferences] = {
                server: ServerPreferences(
                    club,
                    prefix or DEFAULT_PREFIX,
                    frozenset(channels[server]),
                    bool(has_picks),
                    frozenset(switched_off.split()),
                )
                for server, club, prefix, has_picks, switched_off in rows
            }

    def of_server(self, server: int | None) -> ServerPreferences:
        return self._servers.get(server) or ServerPreferences()

    def set_server_club(self, server: int, club: str | None) -> None:
        self._change(server, club=club)

    def set_prefix(self, server: int, prefix: str) -> None:
        self._change(server, prefix=prefix)

    def set_channels(self, server: int, channels: frozenset[int]) -> None:
        self._change(server, channels=channels)

    def set_picks(self, server: int, is_on: bool) -> None:
        self._change(server, has_picks=is_on)

    def set_switched_off(self, server: int, words: frozenset[str]) -> None:
        self._change(server, switched_off=words)

    def forget_server(self, server: int) -> None:
        """Erases a server, and every row that refers to it."""
        with self._store.writing() as db:
            db.execute("delete from servers where id = ?", [server])
        self._servers.pop(server, None)
        self._store.scrub()

    def member_club(self, member: int) -> str | None:
        with self._store.reading() as db:
            row = db.execute("select club from members where id = ?", [member]).fetchone()
        return row[0] if row else None

    def set_member_club(self, member: int, club: str | None) -> None:
        with self._store.writing() as db:
            db.table("members").upsert({"id": member, "club": club}, pk="id")

    def forget_member(self, member: int) -> None:
        """Erases a member, and every row that refers to them."""
        with self._store.writing() as db:
            db.execute("delete from members where id = ?", [member])
        self._store.scrub()

    def _change(self, server: int, **changes: Any) -> None:
        with self._store.reading():  # Its lock keeps two changes from losing one another.
            self._save(server, replace(self.of_server(server), **changes))

    def _save(self, server: int, chosen: ServerPreferences) -> None:
        with self._store.writing() as db:
            row = {"id": server, "club": chosen.club, "prefix": chosen.prefix}
            row |= {"has_picks": chosen.has_picks, "switched_off": " ".join(chosen.switched_off)}
            db.table("servers").upsert(row, pk="id")
            db.execute("delete from allowed_channels where server = ?", [server])
            rows = [(channel, server) for channel in chosen.channels]
            db.conn.executemany("insert or replace into allowed_channels values (?, ?)", rows)
        self._servers[server] = chosen
