"""Buttons and menus that carry the message they ask, and so outlive the process."""

from collections.abc import Mapping

import discord

from bot.gateway import limits
from bot.messages.errors import RefusalError
from bot.messages.reply import Reply
from bot.store.database import Store
from bot.store.long_messages import recall, remember

MENU = "menu:"
ASK = ">"  # The message itself follows.
KEY = "#"  # Its key in the store follows.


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
