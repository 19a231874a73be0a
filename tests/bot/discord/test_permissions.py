"""Nobody pings, sees or erases through the bot what they could not without it."""

import stat
import sys
from contextlib import closing

import discord
import pytest

from bot.store.database import Store
from tests.support.guild import words_of


def followed(guild):
    return {(each.channel, each.club) for each in guild.bot.app.subscriptions.everywhere()}


def channel_denying(guild, name, **rights):
    denied = discord.PermissionOverwrite(**dict.fromkeys(rights, False))
    return guild.server.create_text_channel(name, overwrites={guild.server.default_role: denied})


async def test_a_strangers_server_cannot_retrain_the_shared_model(guild):
    server = guild.env.create_guild()
    role = server.create_role("Admins", permissions=discord.Permissions(administrator=True))
    stranger = server.add_member(guild.env.create_user("stranger"), roles=[role])
    channel = server.create_text_channel("mine")
    assert "not allowed" in (await guild.say("!retrain", stranger, channel)).content
    assert "not allowed" in (await stranger.slash(channel, "retrain")).response.content
    assert guild.bot.app.retraining.last_entry() is None


async def test_a_role_is_pinged_only_for_one_who_may_mention_it(guild):
    quiet = channel_denying(guild, "quiet", mention_everyone=True)
    role = guild.server.create_role("Staff", mentionable=False)
    typed = await guild.say(f"!subscribe Arsenal {role.mention}", guild.manager, quiet)
    slash = await guild.manager.slash(quiet, "subscribe", club="Arsenal", role=role)
    for refusal in (typed, slash.response):
        assert "may not mention “Staff”" in refusal.content
    assert not followed(guild)
    await guild.say("!subscribe Arsenal @Staff", guild.admin, quiet)
    assert followed(guild) == {(quiet.id, "Arsenal")}


async def test_a_hidden_channels_subscriptions_are_neither_shown_nor_erased(guild):
    staff = guild.server.create_text_channel("staff")
    channel = guild.bot.get_channel(staff.id)
    await channel.set_permissions(guild.server.me, view_channel=True)
    await channel.set_permissions(channel.guild.default_role, view_channel=False)
    await guild.say("!subscribe Arsenal", guild.admin, staff)
    assert staff.mention in words_of(await guild.say("!subscriptions", guild.admin))
    assert "None yet" in words_of(await guild.say("!subscriptions", guild.manager))
    assert staff.mention not in words_of(await guild.say("!status"))
    refusal = await guild.say(f"!unsubscribe all {staff.mention}", guild.manager)
    assert "no subscription there" in refusal.content
    assert followed(guild) == {(staff.id, "Arsenal")}


async def test_only_a_manager_may_ask_for_the_status_outside_the_allowed_channels(guild):
    allowed = guild.server.create_text_channel("football")
    await guild.say(f"!settings channels {allowed.mention}", guild.manager)
    assert "Status" in words_of(await guild.say("!status", guild.manager))
    assert await guild.say("!status") is None


async def test_stopping_a_deleted_channel_leaves_this_one_alone(guild):
    old = guild.server.create_text_channel("old")
    await guild.say("!subscribe Arsenal and Leeds", guild.manager, old)
    await guild.say("!subscribe Fulham", guild.manager)
    mention = old.mention
    await guild.bot.get_channel(old.id).delete()
    question = await guild.say(f"!unsubscribe {mention}", guild.manager)
    await guild.fan.click(question, label="Stop everything")
    assert len(followed(guild)) == 3
    await guild.manager.click(question, label="Stop everything")
    assert followed(guild) == {(guild.channel.id, "Fulham")}


async def test_subscribing_is_refused_where_no_post_could_arrive(guild):
    muted = guild.server.create_text_channel("muted")
    await guild.bot.get_channel(muted.id).set_permissions(guild.server.me, send_messages=False)
    answer = (await guild.admin.slash(muted, "subscribe", club="Arsenal")).response
    assert "I lack Send Messages here" in answer.content
    thread = await guild.bot.get_channel(guild.channel.id).create_thread(
        name="old", type=discord.ChannelType.public_thread
    )
    await thread.edit(locked=True)
    answer = (await guild.admin.slash(guild.channel.threads[0], "subscribe", club="Leeds")).response
    assert "This thread is locked" in answer.content
    assert not followed(guild)


async def test_subscribing_is_refused_in_a_private_thread_or_server_that_we_are_not_in(
    guild, monkeypatch
):
    await guild.bot.get_channel(guild.channel.id).create_thread(name="private")
    monkeypatch.setattr(discord.Thread, "me", property(lambda _: None, lambda *_: None))
    answer = (await guild.admin.slash(guild.channel.threads[0], "subscribe", club="Leeds")).response
    assert "not in this private thread" in answer.content
    monkeypatch.setattr(guild.bot, "get_guild", lambda _: None)
    answer = (await guild.admin.slash(guild.channel, "subscribe", club="Leeds")).response
    assert "for commands only" in answer.content
    assert not followed(guild)


@pytest.mark.parametrize("message", ["!status", "!predict vs Everton", "!rollback"])
async def test_a_damaged_pointer_shows_nobody_the_hosts_folders(guild, message):
    home = guild.bot.app.settings.home
    (home / "current.json").write_text("{")
    await guild.restart()  # Or the model that is loaded would go on answering.
    asker = guild.owner if message == "!rollback" else guild.admin
    answer = words_of(await guild.say(message, asker))
    assert "touchline doctor" in answer
    assert home.parent.name not in answer.replace("\\", "")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_users_data_is_private_whether_new_or_old(tmp_path):
    def open_to_all():
        return [each.name for each in home.glob("users.db*") if each.stat().st_mode & stat.S_IROTH]

    home = tmp_path / "new"
    with closing(Store(home)):
        assert set(open_to_all()) <= {"users.db.lock"}
        assert stat.S_IMODE((home / "users.db").stat().st_mode) == 0o600
    (home / "users.db").chmod(0o644)
    with closing(Store(home)):
        assert set(open_to_all()) <= {"users.db.lock"}
