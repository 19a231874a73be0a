"""What each of our messages was about, so that a reply to it need not say so again."""

import threading
from contextlib import suppress

import discord
from cachetools import LRUCache

from bot.core.reply import Call, Reply
from bot.core.request import Request
from bot.discord.messages import read_token
from bot.language.entities import EntityKind, find_entities
from bot.store.database import Store
from inference.errors import TouchlineError

REMEMBERED = 5000  # Messages.
HEADLINE = 200  # Characters.


class Subjects:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._recent: LRUCache[int, Call] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()

    def keep(self, message: discord.Message, reply: Reply) -> None:
        if reply.ok and reply.subject:
            with self._lock:
                self._recent[message.id] = reply.follow_up

    def of(self, message: discord.Message, request: Request) -> Call | None:
        """A post, or an answer from before a restart, is read back. Call it in a thread."""
        with self._lock:
            kept = self._recent.get(message.id)
        return kept or self._in_buttons(message) or _in_headline(message, request)

    def _in_buttons(self, message: discord.Message) -> Call | None:
        """A button that asks more about the match carries all of its what-ifs."""
        rows = (row for row in message.components if isinstance(row, discord.ActionRow))
        for button in (each for row in rows for each in row.children):
            if isinstance(button, discord.Button) and button.custom_id:
                with suppress(TouchlineError):
                    options = dict(read_token(button.custom_id, self._store).options)
                    if options.pop("question", None) and "opponent" in options:
                        return Call("predict", options=options)
        return None


def _in_headline(message: discord.Message, request: Request) -> Call | None:
    embed = next(iter(message.embeds), discord.Embed())
    headline = (embed.title or embed.description or message.content).partition("\n")[0]
    entities = find_entities(headline[:HEADLINE], request)
    clubs = [each.values[0] for each in entities if each.kind is EntityKind.CLUB]
    sides = dict(zip(("club", "opponent"), dict.fromkeys(clubs), strict=False))
    return Call("predict", options=sides) if sides else None
