"""The Discord client: it connects, and hands each event to the dispatcher."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import App
from bot.core.outlet import Address, DeliveryError
from bot.discord.departures import DeparturesJob
from bot.discord.dispatcher import Dispatcher
from bot.discord.origins import bot_permissions
from bot.discord.outlet import DiscordOutlet
from bot.discord.playback import Sleep
from bot.discord.slash import slash_command
from bot.features.setup.welcome import welcome
from bot.jobs.scheduler import Scheduler

log = logging.getLogger(__name__)


class TouchlineBot(commands.AutoShardedBot):
    def __init__(
        self,
        app: App,
        sleep: Sleep = asyncio.sleep,
        *,
        reads_messages: bool = True,
        **connection: Any,
    ) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True, messages=True, message_content=reads_messages),
            allowed_mentions=discord.AllowedMentions.none(),
            # Installed on an account, it would be asked where it can neither post nor be a member.
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            max_messages=None,
            activity=discord.CustomActivity("/predict · /help"),
            **connection,
        )
        self.app = app
        self.owners: list[int] = []
        self.dispatcher = Dispatcher(app, self, lambda: self.owners, sleep)
        self.outlet = DiscordOutlet(self, app.store, lambda: self.owners)
        departures = DeparturesJob(self, app.store, app.preferences, app.clock)
        self.scheduler = Scheduler([*app.bot_jobs(self.outlet), departures])
        self._has_been_ready = False

    async def setup_hook(self) -> None:
        self.owners = self._find_owners()
        for command in self.app.commands:
            self.tree.add_command(slash_command(command, self.dispatcher))
        try:
            await self.tree.sync()
        except discord.HTTPException as error:
            log.warning("Could not register the slash commands: %s", error)

    async def on_ready(self) -> None:
        if not self._has_been_ready:  # It fires again after a reconnect.
            self._has_been_ready = True
            log.info("Ready as %s, in %d servers", self.user, len(self.guilds))
            await self.scheduler.start()

    async def on_message(self, message: discord.Message) -> None:
        if not message.author.bot and not message.is_system():
            await self.dispatcher.answer_message(message)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type in (kinds.component, kinds.modal_submit):
            await self.dispatcher.answer_choice(interaction)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        channels = filter(None, (guild.system_channel, *guild.text_channels))
        if channel := next(filter(_is_open_to_us, channels), None):
            predictor = await asyncio.to_thread(self.app.models.predictor)
            prefix = self.app.preferences.of_server(guild.id).prefix
            typed = prefix if self.intents.message_content else f"@{guild.me.name} "
            with suppress(DeliveryError):
                greeting = welcome(predictor.clubs, typed)
                await self.outlet.send(Address(channel.id), greeting, nonce=f"welcome {guild.id}")

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await asyncio.to_thread(self.app.preferences.forget_server, guild.id)

    async def close(self) -> None:
        await self.scheduler.stop()
        await super().close()
        self.dispatcher.close()

    def _find_owners(self) -> list[int]:
        application = self.application
        if self.app.settings.owner:
            return [self.app.settings.owner]
        if application is None:
            return []
        if application.team is None:
            return [application.owner.id]
        team = application.team
        admins = [each.id for each in team.members if each.role is discord.TeamMemberRole.admin]
        return [team.owner_id, *admins] if team.owner_id else admins


def _is_open_to_us(channel: discord.TextChannel) -> bool:
    return bot_permissions(channel).send_messages
