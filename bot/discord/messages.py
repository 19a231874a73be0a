"""Turns a reply into the arguments of a Discord message, and a pressed button into its call.

Buttons, menus and forms carry their calls, and so outlive the process.
"""

import io
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord
import msgspec

from bot.core import limits
from bot.core.errors import RefusalError
from bot.core.markup import plain
from bot.core.reply import ALT_LIMIT, Call, Checklist, Form, Reply, Value
from bot.discord.origins import ATTACH_FILES, EMBED_LINKS
from bot.store.database import Store
from bot.store.long_messages import recall, remember

PITCH_GREEN = 0x1F8A4C

MENU = "menu:"
# One of these may stand before the token in a `custom_id`.
PRIVATE = "~"  # A button that is answered to the presser alone.
CHECKLIST = "+"
FORM = "?"
LONGEST_TOKEN = limits.CHOICE - 1
LONGEST_ENTRY = 100  # Characters, in a form's box.
# The first character of a token says what follows it.
TYPED = ">"  # A message, as it was typed.
VALUES = "="  # A command's name, then its options in JSON.
KEY = "#"  # The key of a longer token in the store.


@dataclass(frozen=True, slots=True)
class OutgoingMessage:
    """A reply that is ready to send."""

    reply: Reply
    tokens: Mapping[Call, str]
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

    def as_modal(self, form: Form) -> discord.ui.Modal:
        modal = discord.ui.Modal(title=form.title, custom_id=FORM + self.tokens[form.call])
        for box in form.boxes:
            entry: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
                custom_id=box.option,
                placeholder=box.hint or None,
                default=box.value or None,
                required=len(form.boxes) == 1,
                max_length=LONGEST_ENTRY,
            )
            modal.add_item(discord.ui.Label(text=box.label, component=entry))
        modal.stop()  # As for a view.
        return modal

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
            "view": build_view(reply, self.tokens) if reply.choices or reply.checklist else None,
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


def write_tokens(reply: Reply, store: Store) -> dict[Call, str]:
    """What stands for each choice's call in Discord; it may write to the store."""
    callers = (*reply.choices, reply.checklist, reply.form)
    tokens = {each.call: _token(each.call) for each in callers if each}
    keys = remember(store, [token for token in tokens.values() if len(token) > LONGEST_TOKEN])
    return {call: KEY + keys[token] if token in keys else token for call, token in tokens.items()}


def _token(call: Call) -> str:
    if call.options:
        return VALUES + call.command + msgspec.json.encode(call.options).decode()
    return f"{TYPED}{call.command} {call.text}".strip()


def read_token(token: str, store: Store) -> Call:
    whole = recall(store, token.removeprefix(KEY)) if token.startswith(KEY) else token
    if whole is None:
        raise RefusalError("That choice has expired. Please ask again.")
    if whole.startswith(VALUES):
        command, brace, rest = whole.removeprefix(VALUES).partition("{")
        return Call(command, options=msgspec.json.decode(brace + rest, type=dict[str, Value]))
    command, _, text = whole.removeprefix(TYPED).partition(" ")
    return Call(command, text)


def read_response(data: Mapping[str, Any], store: Store) -> tuple[Call, bool]:
    """The call that a button, menu or form makes, and whether it is to be answered privately."""
    name = data["custom_id"]
    if name.startswith(MENU):
        return read_token(data["values"][0], store), True
    given: dict[str, Value] = {}
    if name.startswith(CHECKLIST):
        ticks = [value.partition("=") for value in data["values"]]
        given = {ticks[0][0]: tuple(int(number) for _, _, number in ticks)}
    elif name.startswith(FORM):
        boxes = (label["component"] for label in data["components"])
        given = {box["custom_id"]: box.get("value") or "" for box in boxes}
    elif not name.startswith(PRIVATE):
        return read_token(name, store), False
    call = read_token(name[1:], store)
    return replace(call, options={**call.options, **given}), True


def build_view(reply: Reply, tokens: Mapping[Call, str]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    if reply.checklist:
        view.add_item(_as_select(reply.checklist, tokens[reply.checklist.call]))
    for button in reply.buttons:
        name = PRIVATE * button.private + tokens[button.call]
        view.add_item(discord.ui.Button(label=button.label, custom_id=name))
    for number, menu in enumerate(reply.menus):
        options = [
            discord.SelectOption(label=choice.label, value=tokens[choice.call])
            for choice in menu.choices
        ]
        view.add_item(
            discord.ui.Select(
                custom_id=f"{MENU}{number}", placeholder=menu.placeholder, options=options
            )
        )
    view.stop()  # Or discord.py would keep it for ever; clicks arrive through `on_interaction`.
    return view


def _as_select(checklist: Checklist, token: str) -> discord.ui.Select[discord.ui.View]:
    options = [
        discord.SelectOption(
            label=item.label,
            value=f"{checklist.option}={item.number}",
            description=item.note or None,
            default=item.is_ticked,
        )
        for item in checklist.items
    ]
    return discord.ui.Select(
        custom_id=CHECKLIST + token,
        placeholder=checklist.placeholder,
        min_values=checklist.count,
        max_values=checklist.count,
        options=options,
    )
