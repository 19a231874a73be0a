"""Whole matchdays through the real bot, with stale answers, second thoughts, outages and kills."""

import re
from random import Random

from tests.support.feed import fixture_of, invented_script, real_scripts, with_second_thoughts
from tests.support.guild import words_of
from tests.support.starter import starter

SCORELINE = r"(.+) (\d+)–(\d+) (.+?)"
GOAL = re.compile(rf"\*\*⚽ Goal! {SCORELINE}\*\*\n(.*)")
RED = re.compile(rf"\*\*🟥 Red card\. {SCORELINE}\*\*\n(.*)")


async def replay(live, scripts, random, gaps):
    """Gives what each channel followed, and all that it was sent, threads too."""
    guild, feed = live.guild, live.feed
    live.play(*(with_second_thoughts(script, random) for script in scripts))
    busiest = max(scripts, key=lambda script: len(script.incidents))
    club = guild.server.create_text_channel("club")
    await live.subscribe("all results live")
    await live.subscribe(f"{busiest.fixture.home} results live in a thread", club)
    feed.stale_share = 0.3
    outage, kills = random.uniform(10, 90), sorted(random.uniform(0, 100) for _ in range(3))
    minute = 0.2
    while minute < max(script.length for script in scripts) + 3:
        feed.is_down = outage < minute < outage + 12
        is_doomed = bool(kills) and minute > kills[0]
        live.kill = ("after", "before")[len(kills) % 2 == 0] if is_doomed else None
        await live.at(minute)
        if is_doomed and live.kill is None:
            kills.pop(0)
            await guild.restart()
        minute += random.choice(gaps)
    assert not kills
    await live.at(minute + 3, minute + 4)
    [thread] = club.threads
    return [(scripts, guild.channel.history()), ([busiest], club.history() + thread.history())]


def check(scripts, messages):
    messages = [each for each in messages if each.author.bot]
    titles = [each.embeds[0].title for each in messages if each.embeds]
    assert len(titles) == 2 * len(scripts)
    for script in scripts:
        home, away = script.fixture.home, script.fixture.away
        final = "{} {}–{} {}".format(home, *script.score, away)
        assert titles.count(f"As it happened: {final}") == titles.count(f"Full time: {final}") == 1
        goals, reds = (
            [
                (int(found[2]), int(found[3]), found[5])
                for each in messages
                if (found := pattern.match(each.content)) and found[1] == home
            ]
            for pattern in (GOAL, RED)
        )
        assert len(goals) == len(script.goals)
        score = [0, 0]
        for goal, (*posted, words) in zip(script.goals, sorted(goals), strict=True):
            score[goal.side] += 1
            assert posted == score and words.startswith(f"{goal.name} {goal.clock}")
        sent_off = [e.name for e in script.incidents if e.kind in ("StraightRed", "SecondYellow")]
        assert sorted(re.search("have (.+) sent", words)[1] for *_, words in reds) == sorted(
            sent_off
        )
        result = next(
            m for m in messages if m.embeds and m.embeds[0].title == f"Full time: {final}"
        )
        assert all(goal.name in words_of(result) for goal in script.goals)
        assert sum(each.content.startswith(f"**Half time: {home} ") for each in messages) <= 1
    assert sum("No live updates" in each.content for each in messages) == 1


async def test_the_final_day_with_ten_matches_at_once(mirror, live):
    scripts = real_scripts(mirror, 38)
    assert len(scripts) == 10
    channels = await replay(live, scripts, Random(38), gaps=(0.25, 0.5, 4, 5, 6))
    for followed, messages in channels:
        check(followed, messages)
    assert any("No goal" in each.content for each in channels[0][1])


async def test_a_real_afternoon_of_red_cards_and_own_goals(mirror, live):
    scripts = sorted(real_scripts(mirror, 5), key=lambda each: -len(each.incidents))[:2]
    for followed, messages in await replay(live, scripts, Random(5), gaps=(0.25, 0.25, 2, 5)):
        check(followed, messages)


async def test_an_invented_matchday(live):
    random, clubs = Random(1), starter().clubs
    scripts = [
        invented_script(fixture_of(clubs[2 * at], clubs[2 * at + 1], at + 1), random)
        for at in range(2)
    ]
    assert sum(len(script.goals) for script in scripts) > 3
    for followed, messages in await replay(live, scripts, random, gaps=(0.25, 0.25, 2, 5)):
        check(followed, messages)
