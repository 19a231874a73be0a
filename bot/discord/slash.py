"""Builds each command's slash form from the options that it declares."""

import asyncio
import inspect
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

import discord
from discord import app_commands

from bot.core import limits
from bot.core.command import Command, Completer, Kind, Option
from bot.core.markup import clip
from bot.core.reply import Call
from bot.discord.dispatcher import Dispatcher
from inference.errors import TouchlineError

Suggestions = list[app_commands.Choice[str]]

TYPES = {
    Kind.TEXT: str,
    Kind.INTEGER: int,
    Kind.ROLE: discord.Role,
    Kind.FILE: discord.Attachment,
}


def slash_command(command: Command, dispatcher: Dispatcher) -> app_commands.Command[Any, ..., None]:
    # Python cannot call a parameter "with", so they are numbered and renamed.
    by_need = sorted(command.options, key=lambda option: not option.required)
    options = {f"option{place}": option for place, option in enumerate(by_need)}

    async def answer(interaction: discord.Interaction, **given: object) -> None:
        values = {
            options[key].name: value.id if isinstance(value, discord.Role) else value
            for key, value in given.items()
            if isinstance(value, str | int | discord.Role)
        }
        files = (value for value in given.values() if isinstance(value, discord.Attachment))
        call = Call(command.name, options=values)
        await dispatcher.answer_slash(interaction, call, next(files, None))

    answer.__signature__ = _signature(options)  # type: ignore[attr-defined]
    for key, option in options.items():
        app_commands.rename(**{key: option.name})(answer)
        app_commands.describe(**{key: clip(option.description, limits.CHOICE)})(answer)
        if option.complete:
            app_commands.autocomplete(**{key: _suggester(command, option.complete, dispatcher)})(
                answer
            )
        elif option.choices:
            app_commands.choices(**{key: _as_choices(option.choices)})(answer)
    summary = clip(command.summary, limits.CHOICE)
    return app_commands.Command(name=command.name, description=summary, callback=answer)


def _signature(options: dict[str, Option]) -> inspect.Signature:
    parameters = [inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
    parameters += [
        inspect.Parameter(
            key,
            inspect.Parameter.KEYWORD_ONLY,
            annotation=TYPES[option.kind],
            default=inspect.Parameter.empty if option.required else None,
        )
        for key, option in options.items()
    ]
    return inspect.Signature(parameters)


def _as_choices(names: Sequence[str]) -> Suggestions:
    fitting = [name for name in dict.fromkeys(names) if 0 < len(name) <= limits.CHOICE]
    return [app_commands.Choice(name=name, value=name) for name in fitting[: limits.CHOICES]]


def _suggester(
    command: Command, complete: Completer, dispatcher: Dispatcher
) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, Suggestions]]:
    async def suggest(interaction: discord.Interaction, typed: str) -> Suggestions:
        """Skips the queue: suggestions are cheap, and useless if they come late."""
        request = dispatcher.router.request(
            Call(command.name, typed), dispatcher.origin(interaction)
        )
        others = {name: value for name, value in interaction.namespace if isinstance(value, str)}
        try:
            return _as_choices(await asyncio.to_thread(complete, request, others))
        except TouchlineError:
            return []

    return suggest
