"""An invented fixture list, published as a sync would, for the real bot to post from."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.discord.outlet import DiscordOutlet
from bot.features.matchday.ledger import PostKind
from bot.jobs import pace
from bot.settings import load_settings
from inference.bundles.bundle import Snapshot
from inference.bundles.registry import ModelRegistry
from inference.football.records import Fixture, TeamSheet
from tests.support.starter import starter
from training.release.sync_record import SyncRecord, write_sync_record

KICKOFF = datetime(2026, 8, 29, 14, tzinfo=UTC)
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
MATCH = Fixture(2026, "Tottenham", "Everton", KICKOFF, gameweek=2)
HEADINGS = tuple(f"{kind.capitalize()}:" for kind in (*PostKind, "correction"))


def confirm_fixtures(now, **findings):
    """Leaves word that a sync has just seen the fixture list."""
    record = SyncRecord(
        since=now.year,
        history_digest="",
        files_digest="",
        facts=0,
        fixtures_season=now.year,
        fixtures_confirmed_at=now,
        **findings,
    )
    write_sync_record(load_settings().home, record)


def publish(*fixtures):
    registry = ModelRegistry(load_settings().home)
    registry.publish(starter().bundle, Snapshot(starter().state, fixtures))


def announced(fixture):
    """The XIs that we expect, but with a substitute in for one of the home side."""
    forecast = starter().predict(fixture.home, fixture.away, "home", now=fixture.kickoff)
    home, away = (
        TeamSheet(tuple(pick.player.code for pick in side.lineup.picks), side.lineup.formation)
        for side in (forecast.club, forecast.opponent)
    )
    home = replace(home, starters=(*home.starters[:-1], forecast.club.bench[0].player.code))
    return replace(fixture, home_sheet=home, away_sheet=away)


def posts_in(channel):
    messages = (message for message in channel.history() if message.embeds)
    return [each for each in messages if (each.embeds[0].title or "").startswith(HEADINGS)]


def titles_in(channel):
    return [message.embeds[0].title for message in posts_in(channel)]


class Ground:
    """The guild, with a clock that moves Discord's along with the bot's."""

    def __init__(self, guild, monkeypatch):
        self.guild = guild
        self.kill = None  # "before" or "after" the next post or edit is sent.

        def mortal(request):
            async def attempt(*arguments, **options):
                kill, self.kill = self.kill, None
                message = None if kill == "before" else await request(*arguments, **options)
                if kill:
                    raise asyncio.CancelledError
                return message

            return attempt

        for name in ("send", "edit"):
            monkeypatch.setattr(DiscordOutlet, name, mortal(getattr(DiscordOutlet, name)))

    def move_to(self, moment, is_synced=True):
        self.guild.clock.now = moment
        self.guild.env.backend.clock.advance((moment - self.guild.env.now()).total_seconds())
        if is_synced:
            confirm_fixtures(moment)

    async def tick(self, moment, is_synced=True):
        self.move_to(moment, is_synced)
        await self.guild.bot.scheduler.run_now()

    async def subscribe(self, terms, channel=None):
        return await self.guild.say(f"!subscribe {terms}", by=self.guild.manager, channel=channel)

    def sends(self):
        requests = self.guild.env.http_requests
        return [each for each in requests if each.method == "POST" and "messages" in each.path]

    @property
    def titles(self):
        return titles_in(self.guild.channel)


@pytest.fixture
def unhurried(monkeypatch):
    """Posts are not paced."""
    monkeypatch.setattr(pace.AsyncLimiter, "acquire", lambda _: asyncio.sleep(0))


@pytest.fixture
def ground(unhurried, guild, monkeypatch):
    place = Ground(guild, monkeypatch)
    publish(MATCH)
    place.move_to(guild.clock.now)
    return place
