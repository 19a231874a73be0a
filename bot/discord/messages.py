"""Turns a reply into the arguments of a Discord message."""

import io
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.core import limits
from bot.core.errors import RefusalError
from bot.core.markup import plain
from bot.core.reply import ALT_LIMIT, Reply
from bot.discord.origins import ATTACH_FILES, EMBED_LINKS
from bot.store.database import Store
from bot.store.long_messages import recall, remember

PITCH_GREEN = 0x1F8A4C

MENU = "menu:"
ASK = ">"  # The message itself follows.
KEY = "#"  # Its key in the store follows.


@dataclass(frozen=True, slots=True)
class OutgoingMessage:
    """A reply that is ready to send."""

    reply: Reply
    tokens: Mapping[str, str]
    can_embed: bool

    def for_sending(self, ping: Sequence[int] = ()) -> dict[str, Any]:
        arguments = self._arguments(" ".join(f"<@&{role}>" for role in ping))
        roles = [discord.Object(role) for role in ping]
        arguments["allowed_mentions"] = discord.AllowedMentions(
            everyone=False, users=False, roles=roles or False, replied_user=False
        )
        return {name: value for name, value in arguments.items() if value}

    def for_editing(self) -> dict[str, Any]:
        arguments = self._arguments("")
        arguments["attachments"] = arguments.pop("files")
        return arguments

    def _arguments(self, mention: str) -> dict[str, Any]:
        reply, picture = self.reply, self.reply.picture
        is_rich = reply.title or reply.fields or reply.footer or picture
        is_embed = self.can_embed and (is_rich or len(reply.text) > limits.CONTENT - len(mention))
        content = mention if is_embed else f"{mention}\n{self._as_content()}".strip()
        files = []
        if picture:
            alt = picture.alt[:ALT_LIMIT]
            files.append(discord.File(io.BytesIO(picture.data), picture.filename, description=alt))
        return {
            "content": limits.fitted_text(content, limits.CONTENT) or None,
            "embeds": [self._as_embed()] if is_embed else [],
            "files": files,
            "view": build_view(reply, self.tokens) if self.tokens else None,
        }

    def _as_embed(self) -> discord.Embed:
        reply = self.reply
        embed = discord.Embed(
            title=reply.title or None, description=reply.text or None, colour=PITCH_GREEN
        )
        for field in reply.fields:
            embed.add_field(name=field.name, value=field.value, inline=field.inline)
        if reply.footer:
            embed.set_footer(text=reply.footer)
        if reply.picture:
            embed.set_image(url=f"attachment://{reply.picture.filename}")
        return embed

    def _as_content(self) -> str:
        reply = self.reply
        lines = [reply.title and f"**{reply.title}**", reply.text]
        lines += [f"**{field.name}**\n{field.value}" for field in reply.fields]
        lines.append(reply.footer and f"-# {plain(reply.footer)}")
        return "\n".join(filter(None, lines))


def prepare(
    reply: Reply, store: Store, missing_permissions: Collection[str] = ()
) -> OutgoingMessage:
    """Makes the best of the bot's permissions. It may write to the store: call it in a thread."""
    if ATTACH_FILES in missing_permissions and reply.picture:
        hint = f"Give me the {ATTACH_FILES} permission to see the picture."
        reply = replace(reply, picture=None, footer=f"{reply.footer}\n{hint}".strip())
    reply = limits.fitted(reply)
    return OutgoingMessage(
        reply, write_tokens(reply, store), EMBED_LINKS not in missing_permissions
    )


def write_tokens(reply: Reply, store: Store) -> dict[str, str]:
    """What stands for each choice's message in Discord; it may write to the store."""
    tokens = {choice.message: ASK + choice.message for choice in reply.choices}
    long = [message for message, token in tokens.items() if len(token) > limits.CHOICE]
    return tokens | {message: KEY + key for message, key in remember(store, long).items()}


def read_token(token: str, store: Store) -> str:
    message = token.removeprefix(ASK) if token.startswith(ASK) else recall(store, token[1:])
    if message is None:
        raise RefusalError("That choice has expired. Please ask again.")
    return message


def build_view(reply: Reply, tokens: Mapping[str, str]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for button in reply.buttons:
        view.add_item(discord.ui.Button(label=button.label, custom_id=tokens[button.message]))
    for number, menu in enumerate(reply.menus):
        options = [
            discord.SelectOption(label=choice.label, value=tokens[choice.message])
            for choice in menu.choices
        ]
        view.add_item(
            discord.ui.Select(
                custom_id=f"{MENU}{number}", placeholder=menu.placeholder, options=options
            )
        )
    view.stop()  # Or discord.py would keep it for ever; clicks arrive through `on_interaction`.
    return view
