"""Each way in and out of Discord, through the real bot in simcord."""

import asyncio
import threading

import discord
import pytest

from bot.core.request import MAX_ATTACHMENT_BYTES
from tests.support.guild import words_of

pytestmark = pytest.mark.usefixtures("drills")


def denying(guild, **rights):
    overwrites = {guild.bot.user: discord.PermissionOverwrite(**rights)}
    return guild.server.create_text_channel("limited", overwrites=overwrites)


async def test_prefix_mention_dm_and_alias_reach_a_command_off_the_loop(drills, guild):
    mention = guild.bot.user.mention
    for text in ("!echo a b", "!ECHO a b", "! parrot\na b", f"{mention} echo a b"):
        assert (await guild.say(text)).content == "a b"
    await guild.fan.send_dm("echo c")
    assert guild.fan.user.dm_channel.last_message.content == "c"
    assert "predict vs Everton" in words_of(await guild.say(mention))
    assert threading.current_thread() not in drills.threads


async def test_other_bots_words_and_chatter_get_silence(guild):
    for text in ("!play despacito", "!", "!!!", "echo", "?echo", "!echoes", "!echo's"):
        assert await guild.say(text) is None
    robot = guild.server.add_member(guild.env.create_user("robot", bot=True))
    assert await guild.say("!echo hi", by=robot) is None


async def test_a_misspelt_command_after_a_mention_is_offered_as_a_button(guild):
    question = await guild.say(f"{guild.bot.user.mention} ehco hi")
    assert (await guild.fan.click(question, label="!echo hi")).response.content == "hi"


async def test_slash_options_arrive_as_values(drills, guild):
    role = guild.server.create_role("Fans")
    await guild.fan.slash(guild.channel, "echo", count=0, role=role, text="a")
    deferral = next(each for each in guild.env.http_requests if each.path.endswith("/callback"))
    assert deferral.json["type"] == discord.InteractionResponseType.deferred_channel_message.value
    assert drills.requests[-1].options == {"text": "a", "role": role.id, "count": 0}
    assert [named.id for named in drills.requests[-1].origin.roles] == [role.id]
    assert len(await guild.fan.autocomplete(guild.channel, "echo", "text", "")) == 25


async def test_roles_and_missing_permissions_reach_the_command(drills, guild):
    guild.server.create_role("Spurs")
    role = guild.server.create_role("Spurs fans", mentionable=True)
    await guild.say("!echo @spurs fans @everyone", channel=denying(guild, attach_files=False))
    origin = drills.requests[-1].origin
    assert [(each.id, each.written, each.can_ping) for each in origin.roles] == [
        (role.id, "@spurs fans", True)
    ]
    assert origin.missing_permissions == ("Attach Files",)


async def test_ranks_are_checked_for_real(guild):
    members = [guild.fan, guild.manager, guild.admin, guild.owner]
    for needed, name in enumerate(["anyone", "manager", "administrator", "owner"]):
        for rank, member in enumerate(members):
            typed = await guild.say(f"!only{name}", by=member)
            slashed = await member.slash(guild.channel, f"only{name}")
            assert ("only for" in typed.content) == (rank < needed)
            assert slashed.response.content == typed.content
    await guild.admin.send_dm("!onlyadministrator")
    assert "only for" in guild.admin.user.dm_channel.last_message.content


@pytest.mark.parametrize("text", ["short", "long " * 60 + "end"])
async def test_buttons_and_menus_survive_a_restart_and_leave_the_post_alone(guild, text):
    post = await guild.say(f"!offer {text}")
    await guild.restart()
    clicked = await guild.manager.click(post, label="Again")
    chosen = await guild.fan.select(post, [post.components[1].children[0].options[0].value])
    assert (clicked.response.content, clicked.response.ephemeral) == (text, False)
    assert (chosen.response.content, chosen.response.ephemeral) == (text, True)
    unchanged = next(each for each in guild.channel.history() if each.id == post.id)
    assert (unchanged.content, unchanged.edited_at) == ("Pick", None)
    assert not guild.bot.persistent_views


async def test_a_reply_past_every_limit_is_still_one_valid_message(guild):
    message = await guild.say("!huge")
    assert 5900 < len(message.embeds[0]) <= 6000
    assert not message.attachments
    assert [len(row.children) for row in message.components] == [5, 5, 5, 5, 1]
    assert len(message.components[-1].children[0].options) == 25


async def test_mentions_and_markdown_come_back_as_plain_text(guild):
    hostile = f"@everyone {guild.admin.mention} **x** [a](https://b.example) `c`"
    for text in (f"!echo {hostile}", f"{guild.bot.user.mention} {hostile.replace(' ', '')}"):
        answer = await guild.say(text)
        assert not answer.mention_everyone
        assert not answer.mentions
        for live in ("@everyone", guild.admin.mention, "**x**", "[a]("):
            assert live not in answer.content


async def test_a_file_is_read_unless_it_is_too_big(guild, monkeypatch):
    answer = await guild.say("!echo", attachments=[("a.txt", "Ødegaard scores".encode("utf-16"))])
    assert answer.content == "Ødegaard scores"
    monkeypatch.delattr(discord.Attachment, "read")
    answer = await guild.say("!echo", attachments=[("b.txt", bytes(MAX_ATTACHMENT_BYTES + 1))])
    assert "too big" in answer.content


async def test_a_surprise_gets_one_reply_and_one_log_line(guild, caplog):
    answer = await guild.say("!echo crash")
    assert "went wrong" in answer.content
    assert "secret" not in answer.content
    assert [record.levelname for record in caplog.records] == ["ERROR"]


async def test_missing_permissions_cost_only_what_they_must(guild):
    full = await guild.say("!card")
    assert full.attachments[0].description == "A card"
    bare = await guild.say("!card", channel=denying(guild, embed_links=False, attach_files=False))
    assert bare.content.startswith("**Card**\nBody")
    assert "Attach Files" in bare.content
    assert await guild.say("!card", channel=denying(guild, send_messages=False)) is None


@pytest.mark.parametrize("is_slash", [False, True])
async def test_frames_are_edits_to_one_message_and_hold_no_worker(guild, is_slash):
    for _ in range(3):
        await (guild.fan.slash(guild.channel, "film") if is_slash else guild.say("!film"))
    film = guild.channel.last_message
    assert (await guild.say("!echo free")).content == "free"
    shown = [film.content]
    for _ in range(2):
        await guild.env.advance_time(3)
        film = next(each for each in guild.channel.history() if each.id == film.id)
        shown.append(film.content or film.embeds[0].description)
    assert shown == ["minute 1", "minute 2", "full time"]
    assert film.attachments[0].filename == "end.png"


async def test_a_job_edits_a_channel_message_while_others_are_answered(drills, guild, monkeypatch):
    monkeypatch.setattr("bot.discord.playback.PROGRESS_SECONDS", 0.01)

    def said():
        return [each.content for each in guild.channel.history() if each.author.bot]

    await guild.say("!job")
    await guild.say("!job fail")
    await guild.fan.slash(guild.channel, "job")
    await guild.until(lambda: said().count("halfway") == 3)
    assert (await guild.say("!echo free")).content == "free"
    drills.gate.set()
    await guild.until(lambda: "halfway" not in said())
    assert (said().count("done"), said().count("It failed.")) == (2, 1)
    edits = [each.path for each in guild.env.http_requests if each.method == "PATCH"]
    assert sum(not path.startswith("/channels/") for path in edits) == 1  # To say “Started”.


async def test_a_crowd_is_acknowledged_while_every_worker_is_held(drills, guild):
    def typing():
        return [each for each in guild.env.backend.http_requests if each.path.endswith("/typing")]

    async def release_once_acknowledged():
        await guild.until(typing)
        drills.gate.set()

    crowd = [guild.member(f"fan{number}") for number in range(200)]
    release = asyncio.create_task(release_once_acknowledged())
    for member in crowd:
        guild.env.backend.create_message(guild.channel.id, member.id, "!hold")
    await guild.env.settle()
    await release
    assert [each.content for each in guild.channel.history()].count("released") == 200
    assert len(typing()) == 1
