"""What was recorded of 0.1.0: its files, its messages, and the servers that it ran in."""

import json
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import discord

HERE = Path(__file__).parent
FOUNDED = datetime(2026, 9, 1, tzinfo=UTC)


def unpack(name, folder):
    with tarfile.open(HERE / f"{name}.tar.xz") as archive:
        archive.extractall(folder / name, filter="data")
    return folder / name


def recorded_messages():
    return list(map(json.loads, (HERE / "discord.jsonl").read_text("utf-8").splitlines()))


class Servers:
    """simcord numbers things by the time and order of their making, so change neither."""

    def __init__(self, env):
        env.backend.clock.advance((FOUNDED - env.now()).total_seconds())
        self.north, self.south = env.create_guild("North"), env.create_guild("South")
        self.lobby = self.north.create_text_channel("lobby")
        self.football = self.north.create_text_channel("football")
        self.matchday = self.north.create_text_channel("matchday")
        self.archive = self.north.create_text_channel("archive")
        self.general = self.south.create_text_channel("general")
        self.fans = self.north.create_role("Fans", mentionable=True)
        manager = env.create_user("manager")
        self.north_manager = _manager_of(self.north, manager)
        self.south_manager = _manager_of(self.south, manager)
        self.fan = self.north.add_member(env.create_user("fan"))
        self.dm = self.fan.user.dm_channel

    @property
    def channels(self):
        names = ("lobby", "football", "matchday", "archive", "general", "dm")
        return {name: getattr(self, name) for name in names}


def _manager_of(server, user):
    role = server.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    return server.add_member(user, roles=[role])
