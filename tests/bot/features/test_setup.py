"""`!club`, `!settings` and `!help`, in a server."""

# ruff: noqa: F401, F811
import pytest

from tests.support.guild import guild, words_of
from tests.support.talk import talk


async def test_a_members_club_comes_before_the_servers_and_the_default(guild):
    async def club_used():
        return (await guild.say("!predict vs Everton")).embeds[0].title.removesuffix(" vs Everton")

    assert "Manage Server" in words_of(await guild.say("!club server Arsenal"))
    assert await club_used() == "Tottenham"
    await guild.manager.slash(guild.channel, "club", whose="server", club="gunners")
    assert await club_used() == "Arsenal"
    await guild.fan.click(await guild.say("!club manchester"), label="Manchester City")
    await guild.restart()
    assert await club_used() == "Manchester City"
    await guild.say("!club none")
    assert await club_used() == "Arsenal"


async def test_a_manager_sets_the_prefix(guild):
    assert "Manage Server" in words_of(await guild.say("!settings prefix ?"))
    assert "one to five" in words_of(await guild.say("!settings prefix @everyone", guild.manager))
    await guild.say("!settings prefix tl.", guild.manager)
    assert await guild.say("!help") is None
    overview = words_of(await guild.say("TL.help"))
    assert "`tl.predict vs Everton`" in overview
    assert "tl.settings" not in overview


async def test_allowed_channels_silence_the_rest_but_lock_no_manager_out(guild):
    football = guild.server.create_text_channel("football")
    mistyped = await guild.say("!settings prefix ? channels #football #nowhere", guild.manager)
    assert "Usage: `!settings" in mistyped.content
    await guild.say(f"!settings channels {football.mention}", guild.manager)
    assert await guild.say("!help") is None
    assert await guild.say("!help", channel=football)
    pointer = (await guild.fan.slash(guild.channel, "help")).response
    assert (pointer.content, pointer.ephemeral) == (f"Ask me in {football.mention}.", True)
    await guild.say("!settings channels all", guild.manager)
    assert await guild.say("!help")


@pytest.mark.parametrize("words", ["I support Villa", "set my club to villa", "my team is Villa"])
def test_a_club_can_be_set_in_a_sentence(talk, words):
    assert talk(f"club {words}").data["own"] == "Aston Villa"


def test_help_me_is_help(talk):
    assert talk("help me") == talk("help")
