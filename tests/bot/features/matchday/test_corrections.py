"""When the record of a match changes, what the channel has been told changes with it."""

import random
from dataclasses import replace

import pytest

from inference.football.records import Fixture, MatchStatus
from tests.support.guild import words_of
from tests.support.matchday import DAY, HOUR, KICKOFF, MATCH, announced, posts_in, publish
from tests.support.starter import starter

PREVIEW, NEWS = "Preview: Tottenham vs Everton", "Team news: Tottenham vs Everton"
RESULT, ABANDONMENT = "Full time: Tottenham 1–2 Everton", "Abandoned: Tottenham vs Everton"
RETURN_DATE = KICKOFF + 120 * DAY
RETURN = Fixture(2026, "Everton", "Tottenham", RETURN_DATE)
SWAPPED = replace(RETURN, kickoff=KICKOFF), replace(MATCH, kickoff=RETURN_DATE)
ABANDONED = replace(MATCH, kickoff=None, reported=MatchStatus.ABANDONED)
IN_PLAY = replace(MATCH, reported=MatchStatus.IN_PLAY)
CORRECTED = "**Corrected.**"


def finished(home, away):
    return replace(MATCH, score=(home, away))


async def show(ground, hours, *fixtures):
    """The latest post, once the bot has seen this list at so many hours from kick-off."""
    publish(*fixtures)
    await ground.tick(KICKOFF + hours * HOUR)
    posts = posts_in(ground.guild.channel)
    return words_of(posts[-1]) if posts else ""


def edits(ground):
    return [each for each in ground.guild.env.http_requests if each.method == "PATCH"]


def forget_message_ids(ground):
    """As 0.1.0 stored its deliveries."""
    with ground.guild.bot.app.store.writing() as db:
        db.execute("update deliveries set message = null")


@pytest.fixture
async def previewed(ground):
    ground.guild.server.create_role("Fans", mentionable=True)
    await ground.subscribe("Tottenham @Fans")
    await ground.tick(KICKOFF - DAY)
    return ground


@pytest.mark.parametrize("hours", [3, 9 * 24])
async def test_a_corrected_result_is_edited_once_and_says_so(previewed, hours):
    await show(previewed, 2, finished(0, 1))
    post = await show(previewed, hours, finished(1, 2))
    await previewed.guild.restart()
    await show(previewed, hours + 1, finished(1, 2))
    assert previewed.titles == [PREVIEW, RESULT]
    assert f"{CORRECTED} I gave the result as Tottenham 0–1 Everton." in post
    assert "What I said before kick-off" in post
    (edit,) = edits(previewed)
    assert edit.json["allowed_mentions"] == {"parse": []}
    assert "Tottenham 1–2 Everton" in words_of(await previewed.guild.say("!record"))


async def test_a_result_given_during_play_is_withdrawn_and_then_put_right(previewed):
    await show(previewed, 1, finished(0, 1))
    assert "withdrawn that result" in await show(previewed, 1.2, IN_PLAY)
    assert "No match has finished" in words_of(await previewed.guild.say("!record"))
    assert "Everton** · under way, no score yet" in words_of(await previewed.guild.say("!fixtures"))
    assert CORRECTED in await show(previewed, 2, finished(1, 2))
    assert previewed.titles == [PREVIEW, RESULT]


@pytest.mark.parametrize("had_result", [False, True])
async def test_an_abandoned_match_has_no_result_and_its_replay_has_every_post(
    previewed, had_result
):
    if had_result:
        await show(previewed, 2, finished(1, 0))
    post = await show(previewed, 3, ABANDONED)
    assert previewed.titles == [PREVIEW, ABANDONMENT]
    assert ("I gave the result as Tottenham 1–0" in post) is had_result
    say = previewed.guild.say
    assert "Abandoned\nTottenham vs Everton" in words_of(await say("!fixtures"))
    assert "is abandoned" in words_of(await say("!preview spurs vs everton"))
    assert "No match has finished" in words_of(await say("!record"))
    replay = replace(MATCH, kickoff=KICKOFF + 10 * DAY)
    await show(previewed, 9 * 24, replay)
    await show(previewed, 10 * 24 + 2, replace(replay, score=(1, 2)))
    assert previewed.titles == [PREVIEW, ABANDONMENT, PREVIEW, RESULT]


async def test_a_match_that_was_not_abandoned_after_all_says_so(previewed):
    await show(previewed, 1, ABANDONED)
    await show(previewed, 2, finished(1, 2))
    assert previewed.titles == [PREVIEW, "Correction: Tottenham vs Everton", RESULT]
    assert "went ahead after all" in words_of(posts_in(previewed.guild.channel)[1])


@pytest.mark.parametrize("hours", [-0.5, 0.5])
async def test_wrong_line_ups_are_corrected_with_no_forecast_after_kick_off(previewed, hours):
    wrong = announced(MATCH)
    side = starter().predict(MATCH.home, MATCH.away, "home", now=KICKOFF).club
    picks = side.lineup.picks
    sheet = replace(wrong.home_sheet, starters=tuple(pick.player.code for pick in picks))
    await show(previewed, -1, wrong)
    post = await show(previewed, hours, replace(wrong, home_sheet=sheet))
    assert f"have **{picks[-1].player.name}**, where I had {side.bench[0].player.name}." in post
    assert len(previewed.titles) == 2
    assert bool(previewed.guild.channel.last_message.attachments) is (hours < 0)
    assert ("What I said at the time" in post) is (hours > 0)


async def test_a_reversed_fixture_is_one_match_and_the_return_keeps_its_preview(ground):
    ground.guild.server.create_role("Fans", mentionable=True)
    await ground.subscribe("Tottenham @Fans")
    await show(ground, -24, *SWAPPED)
    assert ground.titles == ["Preview: Everton vs Tottenham"]
    post = await show(ground, -22, MATCH, RETURN)
    assert "I had Everton at home, but Tottenham are the hosts." in post
    result = await show(ground, 2, finished(1, 2), RETURN)
    (chances,) = (line for line in post.replace("*", "").splitlines() if " · Draw " in line)
    assert chances in result.replace("*", "")
    await show(ground, 119 * 24, finished(1, 2), RETURN)
    assert ground.titles == [PREVIEW, RESULT, "Preview: Everton vs Tottenham"]
    assert sum("<@&" in (each.json.get("content") or "") for each in ground.sends()[1:]) == 2


async def test_a_result_that_was_listed_the_wrong_way_round_is_not_posted_twice(ground):
    await ground.subscribe("Tottenham results")
    await show(ground, 2, replace(SWAPPED[0], score=(2, 1)), SWAPPED[1])
    await show(ground, 4, finished(1, 2), RETURN)
    assert ground.titles == [RESULT]


async def test_a_result_whose_date_is_corrected_is_not_posted_twice(ground):
    await ground.subscribe("Tottenham results")
    await show(ground, 2, replace(finished(1, 2), kickoff=KICKOFF - DAY))
    await show(ground, 4, finished(1, 2))
    assert (ground.titles, edits(ground)) == ([RESULT], [])


@pytest.mark.parametrize(
    "listed",
    [
        [RETURN],
        [RETURN, replace(MATCH, kickoff=None, reported=MatchStatus.SCHEDULED)],
        [MATCH, RETURN],  # Without its XIs.
    ],
)
async def test_absence_is_no_news(previewed, listed):
    await show(previewed, -1, match := announced(MATCH), RETURN)
    await show(previewed, -0.8, *listed)
    assert "Postponed" not in words_of(await previewed.guild.say("!fixtures"))
    await show(previewed, -0.5, match, RETURN)
    assert (previewed.titles, edits(previewed)) == ([PREVIEW, NEWS], [])


async def test_a_match_that_began_early_is_neither_previewed_nor_frozen(ground):
    await ground.subscribe("Tottenham")
    await show(ground, -1, IN_PLAY)
    assert ground.titles == []
    assert "I made no forecast" in await show(ground, 2, finished(1, 2))


@pytest.mark.parametrize("kill", ["before", "after"])
async def test_a_kill_around_an_edit_leaves_the_post_right_even_if_the_source_goes_back(
    previewed, kill
):
    await show(previewed, 2, finished(1, 2))
    previewed.kill = kill
    await show(previewed, 3, finished(0, 1))
    publish(finished(1, 2))
    await previewed.guild.restart()
    await previewed.tick(KICKOFF + 4 * DAY)
    assert previewed.titles == [PREVIEW, RESULT]


async def test_a_post_found_after_a_kill_can_be_edited(previewed):
    previewed.kill = "after"
    await show(previewed, 2, finished(0, 1))
    await show(previewed, 3, finished(1, 2))
    assert previewed.titles == [PREVIEW, RESULT]


async def test_a_deleted_post_stays_deleted_and_pauses_nothing(previewed):
    guild = previewed.guild
    await show(previewed, 2, finished(0, 1))
    guild.env.backend.delete_message(guild.channel.id, guild.channel.last_message.id)
    for hours in (3, 4):
        await show(previewed, hours, finished(1, 2))
    assert (previewed.titles, len(edits(previewed))) == ([PREVIEW], 1)
    assert not guild.bot.app.subscriptions.everywhere()[0].pause


@pytest.mark.parametrize("kill", [None, "before", "after"])
async def test_a_post_with_no_id_gets_one_short_correction_which_can_be_edited(previewed, kill):
    await show(previewed, 2, finished(0, 1))
    forget_message_ids(previewed)
    previewed.kill = kill
    await show(previewed, 3, finished(2, 2))
    assert "Tottenham 0–1 Everton" in await show(previewed, 4, finished(2, 2))
    assert len(previewed.titles) == 3
    assert not previewed.guild.channel.last_message.content
    await show(previewed, 5, finished(1, 2))
    assert previewed.titles == [PREVIEW, "Full time: Tottenham 0–1 Everton", RESULT]


@pytest.mark.parametrize("seed", range(4))
async def test_after_any_wrong_lists_and_a_right_one_the_channel_is_right(previewed, seed):
    rng, right = random.Random(seed), (finished(1, 2), RETURN)
    mistakes = [
        (finished(0, 1), RETURN),
        (IN_PLAY, RETURN),
        (ABANDONED, RETURN),
        (replace(MATCH, kickoff=None), RETURN),
        (replace(MATCH, kickoff=KICKOFF + 90 * DAY), RETURN),
        (replace(SWAPPED[0], score=(2, 1)), SWAPPED[1]),
        (RETURN,),
        right,
    ]
    for step, fixtures in enumerate([*rng.sample(mistakes, 5), right]):
        await show(previewed, 2 + step, *fixtures)
    titles = previewed.titles
    assert titles.count(RESULT) == 1
    assert set(titles) <= {PREVIEW, RESULT, "Correction: Tottenham vs Everton"}
