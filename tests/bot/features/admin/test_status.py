"""`!status` says that all is well only when it is, and shows each asker only what is theirs."""

from dataclasses import replace

import discord
import pytest

from bot.core.request import TERMINAL_ID, Origin, Rank
from bot.features.matchday.subscriptions import Pause
from tests.support.folder import TODAY
from tests.support.guild import words_of
from training.release.sync_record import read_sync_record, write_sync_record

FAN = Origin(5, 6, 7, Rank.ANYONE)


@pytest.fixture
def status(synced, talk):
    def ask(**options):
        return talk.read(talk("status", **options))

    talk.clock.now = TODAY
    assert "All is well" in ask()
    return ask


@pytest.mark.parametrize(
    ("findings", "words"),
    [
        ({"set_aside": ("Line 3 has “@everyone [x](y)”.",)}, "Line 3 has “@everyone [x](y)”"),
        ({"stalled": {"FPL-Core-Insights": TODAY}}, "but it has stopped updating"),
        ({"fixtures_confirmed_at": TODAY.replace(year=2026)}, "run touchline sync"),
    ],
)
def test_all_is_not_well_while_the_data_is_not(synced, status, findings, words):
    write_sync_record(synced.home, replace(read_sync_record(synced.home), **findings))
    answer = status(origin=FAN)
    assert words in answer and "All is well" not in answer


def test_all_is_not_well_while_a_channel_is_paused(status, talk):
    talk("subscribe Everton")
    talk.app.subscriptions.pause(TERMINAL_ID, Pause(TODAY, "Refused."))
    assert "All is well" not in status()
    talk("subscribe Everton")
    assert "All is well" in status()


@pytest.mark.parametrize("name", ["current.json", "warehouse.db"])
def test_damage_is_told_without_the_hosts_path_and_the_remedy_works(synced, status, name):
    (synced.home / name).write_text("{ not what it was" * 20)
    answer = status(origin=FAN)
    assert "touchline sync does so now" in answer and "All is well" not in answer
    assert synced.home.parent.name not in answer
    synced.update()
    assert "All is well" in status(origin=FAN)


@pytest.mark.parametrize("part", ["bundle", "present"])
def test_a_pointer_to_files_that_are_not_there_is_told_until_it_is_mended(synced, status, part):
    pointer = synced.home / "current.json"
    name = getattr(synced.registry.pointer(), part)
    pointer.write_text(pointer.read_text().replace(f'"{name}"', '"0099"'))
    for _ in range(2):
        assert "missing or damaged" in status(origin=FAN)
    synced.update()
    assert "All is well" in status(origin=FAN)


async def test_a_hidden_channels_posts_and_pauses_are_hidden(ground):
    guild, app = ground.guild, ground.guild.bot.app
    denied = {guild.server.default_role: discord.PermissionOverwrite(view_channel=False)}
    staff = guild.server.create_text_channel("staff", overwrites=denied)
    origin = Origin(guild.admin.id, staff.id, guild.server.id, Rank.ADMINISTRATOR)
    app.router.answer(app.commands.read("subscribe Everton"), origin)
    for words in (f"<#{staff.id}>", "paused"):
        assert words in words_of(await guild.say("!status", by=guild.admin))
        assert words not in words_of(await guild.say("!status"))
        app.subscriptions.pause(staff.id, Pause(guild.clock.now, "Refused."))
