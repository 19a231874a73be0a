"""Mentions, replies, slips and clashes with other bots, through the real bot in simcord."""

from tests.support.guild import words_of


async def test_a_mention_is_read_wherever_it_stands(guild):
    us = guild.bot.user.mention
    for text in (f"{us} will we beat everton", f"who wins spurs v everton {us}"):
        assert "Everton" in (await guild.say(text)).embeds[0].title
    assert await guild.say(f"I have told you all that {us} knows nothing") is None


async def test_what_we_cannot_do_gets_one_line(guild):
    for text in ("hi", "who should i captain", "what is the capital of peru"):
        answer = await guild.say(f"{guild.bot.user.mention} {text}")
        assert (answer.embeds, answer.content.count("\n")) == ([], 0)
        assert answer.components


async def test_a_reply_carries_the_match_and_its_what_ifs(guild):
    forecast = await guild.say("!predict Arsenal vs Chelsea without Saka")
    second = await guild.say("and without rice?", reply_to=forecast)
    assert "Arsenal without Saka and Rice" in words_of(second)
    await guild.restart()
    third = words_of(await guild.say("what about without caicedo", reply_to=second))
    assert "Chelsea without Caicedo" in third


async def test_talk_among_fans_under_our_message_gets_silence(guild):
    forecast = await guild.say("!predict Arsenal vs Chelsea")
    for text in ("lol", "thanks", "we are going to get battered here", "?play something"):
        assert await guild.say(text, reply_to=forecast) is None
    fans = await guild.manager.send(guild.channel, "Arsenal vs Chelsea")
    assert await guild.say("why?", reply_to=fans) is None


async def test_a_slip_is_answered_but_another_bots_word_is_not(guild):
    for text in ("!perdict vs Everton", "!preds vs Everton", "!tabel", "!linup"):
        assert (await guild.say(text)).embeds
    for text in ("!rules", "!stats", "!review", "!role", "!play spurs", "!played", "!shout"):
        assert await guild.say(text) is None


async def test_a_manager_leaves_a_command_to_another_bot(guild):
    assert "Manage Server" in words_of(await guild.say("!settings off table"))
    assert "no command" in words_of(await guild.say("!settings off play", guild.manager))
    assert "stays on" in words_of(await guild.say("!settings off settings", guild.manager))
    await guild.say("!settings off !table, xi", guild.manager)
    await guild.restart()
    for text in ("!table", "!standings", "!tabel", "!xi"):
        assert await guild.say(text) is None
    assert await guild.say("!lineup")
    assert await guild.say(f"{guild.bot.user.mention} table")
    await guild.say("!settings on all", guild.manager)
    assert await guild.say("!xi")


async def test_a_doubt_is_one_question_whose_buttons_carry_values(guild):
    question = await guild.say(f"{guild.bot.user.mention} can liverpool beat united")
    assert question.content.startswith("By “united”, do you mean")
    buttons = {each.label: each.custom_id for each in question.components[0].children}
    assert '"opponent":"Newcastle"' in buttons["Newcastle"]
    answer = await guild.fan.click(question, label="Newcastle")
    assert "Newcastle" in answer.response.embeds[0].title
