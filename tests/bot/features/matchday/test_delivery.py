"""Each post appears once, whatever happens to the match, the bot or Discord."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.discord.outlet import DiscordOutlet
from bot.features.matchday import sender
from bot.features.matchday.subscriptions import Pause
from bot.jobs.scheduler import Scheduler
from bot.jobs.timetable import Timetable
from inference.errors import TouchlineError
from inference.football.records import Fixture
from inference.predictor import Predictor
from tests.support.guild import words_of
from tests.support.matchday import (
    DAY,
    HOUR,
    KICKOFF,
    MATCH,
    MINUTE,
    announced,
    posts_in,
    publish,
    titles_in,
)

PREVIEW, NEWS = "Preview: Tottenham vs Everton", "Team news: Tottenham vs Everton"
RESULT = "Full time: Tottenham 2–1 Everton"
POSTPONED, MOVED = "Postponed: Tottenham vs Everton", "New kick-off: Tottenham vs Everton"


async def play_out(ground):
    await ground.tick(KICKOFF - DAY)
    publish(match := announced(MATCH))
    await ground.tick(KICKOFF - HOUR)
    publish(replace(match, score=(2, 1)))
    await ground.tick(KICKOFF + 2 * HOUR)
    await ground.tick(KICKOFF + 3 * HOUR)


def count_paused(app):
    return sum(each.pause is not None for each in app.subscriptions.everywhere())


async def test_a_match_brings_three_posts_and_only_the_first_pings(ground):
    role = ground.guild.server.create_role("Fans", mentionable=True)
    await ground.subscribe(f"spurs {role.mention}")
    await ground.tick(KICKOFF - DAY - MINUTE)
    assert ground.titles == []
    await play_out(ground)
    assert ground.titles == [PREVIEW, NEWS, RESULT]
    pinged = [each.json["allowed_mentions"].get("roles") for each in ground.sends()]
    assert pinged == [None, [role.id], None, None]
    preview, news, result = posts_in(ground.guild.channel)
    assert preview.attachments and news.attachments
    assert "Form, latest last" in words_of(preview)
    assert "Changes from my XI" in news.embeds[0].fields[0].value
    assert "Just the XI that I expected" in news.embeds[0].fields[1].value
    chances = next(line for line in words_of(news).splitlines() if "Draw" in line)
    assert chances.replace("*", "") in words_of(result).replace("*", "")
    assert "Tottenham: 10 of 11" in words_of(result) and "Everton: 11 of 11" in words_of(result)


@pytest.mark.parametrize(
    ("terms", "titles"),
    [
        ("results", [RESULT]),
        ("no preview", [NEWS, RESULT]),
        ("preview only", [PREVIEW]),
        ("30 minutes", [NEWS, RESULT]),
    ],
)
async def test_a_channel_gets_what_it_chose_and_one_ping(ground, terms, titles):
    role = ground.guild.server.create_role("Fans", mentionable=True)
    await ground.subscribe(f"Everton {terms} @Fans")
    await play_out(ground)
    assert ground.titles == titles
    contents = [post.content for post in posts_in(ground.guild.channel)]
    assert contents == [role.mention] + [""] * (len(titles) - 1)


async def test_a_channel_that_follows_both_clubs_gets_each_post_once(ground):
    spurs, toffees, _ = (
        ground.guild.server.create_role(name, mentionable=True)
        for name in ("Lilywhites", "Toffees", "Gunners")
    )
    for terms in ("Tottenham 2h @Lilywhites", "Everton @Toffees", "all results @Toffees"):
        await ground.subscribe(terms)
    await ground.subscribe("Arsenal @Gunners")
    await play_out(ground)
    assert ground.titles == [PREVIEW, NEWS, RESULT]
    preview, *later = (each.json for each in ground.sends()[-3:])
    assert preview["content"] == f"{spurs.mention} {toffees.mention}"
    assert preview["allowed_mentions"] == {"parse": [], "roles": [spurs.id, toffees.id]}
    assert [each["allowed_mentions"] for each in later] == [{"parse": []}] * 2


async def test_ready_twice_a_restart_and_subscribing_again_repeat_nothing(ground):
    await ground.subscribe("Tottenham")
    await ground.guild.bot.on_ready()
    await ground.tick(KICKOFF - DAY)
    await ground.guild.restart()
    await ground.guild.say("!unsubscribe", by=ground.guild.manager)
    publish(MATCH)
    await ground.tick(KICKOFF - 23 * HOUR)
    await ground.subscribe("Everton")
    await ground.tick(KICKOFF - 22 * HOUR)
    assert ground.titles == [PREVIEW]


@pytest.mark.parametrize("kill", ["before", "after"])
async def test_a_kill_around_sending_neither_loses_nor_doubles_a_post(ground, kill):
    await ground.subscribe("Tottenham")
    ground.kill = kill
    await ground.tick(KICKOFF - DAY)
    assert len(ground.titles) == (kill == "after")
    await ground.guild.say("!preview")
    ground.move_to(KICKOFF - 20 * HOUR)  # Long after Discord has forgotten the nonce.
    await ground.guild.restart()
    await ground.tick(KICKOFF - 20 * HOUR)
    await ground.tick(KICKOFF - 19 * HOUR)
    assert ground.titles == [PREVIEW]


@pytest.mark.parametrize(
    ("back", "fixture", "titles"),
    [
        (-3 * HOUR, lambda: MATCH, [PREVIEW]),
        (-20 * MINUTE, lambda: announced(MATCH), [NEWS]),
        (0 * MINUTE, lambda: announced(MATCH), []),
        (DAY, lambda: replace(MATCH, score=(2, 1)), [RESULT]),
        (3 * DAY, lambda: replace(MATCH, score=(2, 1)), []),
    ],
)
async def test_after_downtime_only_what_is_still_useful_is_sent(ground, back, fixture, titles):
    await ground.subscribe("Tottenham")
    publish(fixture())
    await ground.tick(KICKOFF + back)
    assert ground.titles == titles
    if titles == [RESULT]:
        assert "I made no forecast" in words_of(ground.guild.channel.last_message)


@pytest.mark.parametrize(("failed", "titles"), [(False, []), (True, [PREVIEW])])
async def test_after_downtime_posts_wait_for_the_sync_unless_it_fails(ground, failed, titles):
    await ground.subscribe("Tottenham")
    ground.move_to(KICKOFF - 30 * HOUR)
    table, back, bot = Timetable(), KICKOFF - 10 * HOUR, ground.guild.bot
    ground.move_to(back, is_synced=False)
    jobs = Scheduler(bot.app.matchday_jobs(bot.outlet, table))
    await jobs.run_now()
    assert ground.titles == []
    if not failed:
        publish(replace(MATCH, kickoff=None))
        ground.move_to(back)
    table.sync.note(back, failed=failed)
    await jobs.run_now()
    assert ground.titles == titles


async def test_a_result_is_not_repeated_for_as_long_as_it_is_news(ground):
    await ground.subscribe("Tottenham results")
    publish(replace(MATCH, score=(2, 1)))
    for hours in (2, 30, 46, 47):
        await ground.tick(KICKOFF + hours * HOUR)
    assert ground.titles == [RESULT]


async def test_a_new_subscriber_is_not_sent_an_old_result(ground):
    publish(replace(MATCH, score=(2, 1)))
    ground.move_to(KICKOFF + 5 * HOUR)
    await ground.subscribe("all")
    await ground.tick(KICKOFF + 6 * HOUR)
    assert ground.titles == []


async def test_a_match_postponed_in_time_is_previewed_only_for_its_new_date(ground):
    await ground.subscribe("Tottenham")
    publish(replace(MATCH, kickoff=None))
    for moment in (KICKOFF - 25 * HOUR, KICKOFF - DAY, KICKOFF + 2 * HOUR):
        await ground.tick(moment)
    assert ground.titles == []
    publish(replace(MATCH, kickoff=KICKOFF + 30 * DAY))
    await ground.tick(KICKOFF + 29 * DAY)
    assert ground.titles == [PREVIEW]


async def test_a_match_postponed_late_is_corrected_previewed_again_and_counted_once(ground):
    await ground.subscribe("Tottenham")
    await ground.tick(KICKOFF - DAY)
    publish(replace(MATCH, kickoff=None))
    await ground.tick(KICKOFF - 3 * HOUR)
    await ground.tick(KICKOFF - 2 * HOUR)
    publish(later := replace(announced(MATCH), kickoff=KICKOFF + 10 * DAY))
    await ground.tick(KICKOFF + 9 * DAY)
    publish(replace(later, score=(2, 1)))
    await ground.tick(later.kickoff + 2 * HOUR)
    assert ground.titles == [PREVIEW, POSTPONED, PREVIEW, RESULT]
    assert " of 1 right" in words_of(await ground.guild.say("!record"))


async def test_a_kick_off_that_moves_to_and_fro_is_announced_once_each_way_and_then_edited(ground):
    await ground.subscribe("Tottenham")
    for step in range(6):
        publish(replace(MATCH, kickoff=KICKOFF + step % 2 * 2 * HOUR))
        await ground.tick(KICKOFF - DAY + step * HOUR)
        kickoff = int((KICKOFF + step % 2 * 2 * HOUR).timestamp())
        assert not step or f"<t:{kickoff}:F>**" in words_of(ground.guild.channel.last_message)
    assert ground.titles == [PREVIEW, MOVED, MOVED]
    publish(replace(MATCH, kickoff=None))
    await ground.tick(KICKOFF - HOUR)
    assert ground.titles[-1] == POSTPONED


async def test_the_lead_is_real_hours_when_the_clocks_change(ground):
    kickoff = datetime(2026, 10, 25, 14, tzinfo=UTC)  # British clocks go back that morning.
    publish(replace(MATCH, kickoff=kickoff))
    await ground.subscribe("Tottenham 13h")
    counts = []
    for hour in (0, 1, 2):  # The first two are both 01:30 in London.
        await ground.tick(kickoff.replace(hour=hour, minute=30))
        counts.append(len(ground.titles))
    assert counts == [0, 1, 1]


async def test_nothing_is_posted_from_a_stale_list(ground):
    ground.move_to(KICKOFF - DAY, is_synced=False)
    assert "stale (last confirmed 5 days ago)" in words_of(await ground.subscribe("Tottenham"))
    await ground.tick(KICKOFF - DAY, is_synced=False)
    assert ground.titles == []
    await ground.tick(KICKOFF - 20 * HOUR)
    assert ground.titles == [PREVIEW]


async def test_a_source_that_answers_but_has_stopped_updating_is_stale(ground):
    hosts = ("Arsenal", "Chelsea", "Fulham", "Leeds")
    unplayed = [Fixture(2026, host, "Hull", KICKOFF) for host in hosts]
    publish(*unplayed, replace(MATCH, kickoff=KICKOFF + 30 * DAY))
    await ground.tick(KICKOFF + 29 * DAY)
    assert "it lacks 4 results" in words_of(await ground.subscribe("Tottenham"))
    status = words_of(await ground.guild.say("!status"))
    assert "Nothing will be posted" in status and "Tottenham vs Everton" not in status
    await ground.tick(KICKOFF + 29 * DAY)
    assert ground.titles == []


async def test_a_finished_list_is_not_stale_until_the_next_season_is_overdue(ground):
    publish(replace(MATCH, score=(2, 1)))
    for month, words in ((7, "No match has a date yet"), (9, "it is last season’s")):
        ground.move_to(datetime(2027, month, 10, tzinfo=UTC), is_synced=False)
        assert words in words_of(await ground.subscribe("Tottenham"))


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_a_passing_fault_is_tried_again_with_the_same_nonce(ground, status):
    await ground.subscribe("Tottenham")
    ground.guild.env.inject_error("POST", "/channels/*/messages", status=status)
    await ground.tick(KICKOFF - DAY)
    await ground.tick(KICKOFF - DAY)
    assert ground.titles == []
    await ground.tick(KICKOFF - DAY + MINUTE)
    assert ground.titles == [PREVIEW]
    _, failed, sent = ground.sends()
    assert failed.json["nonce"] == sent.json["nonce"]
    assert ground.guild.bot.app.failures.latest()[0].is_over


async def test_the_owner_gets_one_dm_if_delivery_keeps_failing(ground):
    guild = ground.guild
    await ground.subscribe("Tottenham")
    guild.env.inject_error("POST", f"/channels/{guild.channel.id}/*", status=502, times=None)
    for step in range(8):
        await ground.tick(KICKOFF - DAY + step * HOUR)
    (alert,) = guild.owner.user.dm_channel.history()
    assert "Delivery" in words_of(alert)


async def test_a_deleted_channel_is_paused_and_delays_no_other(ground):
    guild = ground.guild
    doomed = guild.server.create_text_channel("doomed")
    for channel in (doomed, guild.channel):
        await ground.subscribe("Tottenham", channel)
    guild.env.backend.delete_channel(doomed.id)
    await ground.tick(KICKOFF - DAY)
    await ground.tick(KICKOFF - 2 * HOUR)
    assert ground.titles == [PREVIEW]
    assert sum(str(doomed.id) in each.path for each in ground.sends()) == 2  # With the answer.
    app = guild.bot.app
    assert count_paused(app) == 1
    coming = app.schedule.next_posts(app.subscriptions.everywhere(), 9)
    assert {post.channel for post in coming} == {guild.channel.id}
    assert "no longer exists" in words_of(await guild.say("!subscriptions", by=guild.manager))
    await guild.say("!unsubscribe paused", by=guild.manager)
    assert count_paused(app) == 0


async def test_a_lost_permission_pauses_a_channel_until_it_comes_back(ground):
    await ground.subscribe("Tottenham")
    ground.guild.env.inject_error("POST", "/channels/*/messages", status=403)
    await play_out(ground)
    assert ground.titles == [RESULT]
    assert count_paused(ground.guild.bot.app) == 0


@pytest.mark.parametrize(
    ("status", "code", "tries", "reason"),
    [
        (400, 50035, 3, "Discord rejects my posts there"),
        (400, 50083, 1, "archived"),
        (403, 160005, 1, "locked"),
        (403, 50001, 1, "member of the server"),
    ],
)
async def test_a_channel_that_can_never_take_a_post_is_paused_with_the_reason(
    ground, status, code, tries, reason
):
    guild = ground.guild
    shut = guild.server.create_text_channel("shut")
    await ground.subscribe("Tottenham", shut)
    guild.env.inject_error(
        "POST", f"/channels/{shut.id}/messages", status=status, code=code, times=None
    )
    before = len(ground.sends())
    for step in range(6):
        await ground.tick(KICKOFF - DAY + step * 10 * MINUTE)
    assert len(ground.sends()) - before == tries
    assert reason in words_of(await guild.say("!subscriptions", by=guild.manager))
    assert "1 subscription paused" in words_of(await guild.say("!status", by=guild.manager))


async def test_a_clock_that_was_a_year_ahead_repeats_and_holds_up_nothing(ground):
    app, later = ground.guild.bot.app, ground.guild.server.create_text_channel("later")
    await ground.subscribe("Tottenham")
    await ground.tick(KICKOFF - DAY)
    ground.guild.clock.now = KICKOFF + 365 * DAY
    await ground.guild.bot.scheduler.run_now()
    await ground.subscribe("Tottenham results", later)
    app.subscriptions.pause(later.id, Pause(ground.guild.clock.now, "Refused."))
    await play_out(ground)
    assert (ground.titles, titles_in(later)) == ([PREVIEW, NEWS, RESULT], [RESULT])


async def test_entries_go_two_weeks_after_the_match_once_the_season_has_moved_on(ground):
    ledger, later = ground.guild.bot.app.ledger, KICKOFF + 15 * DAY
    await ground.subscribe("Tottenham")
    await ground.tick(KICKOFF - DAY)
    await ground.tick(later)
    assert ledger.of_match(MATCH.id)
    publish(Fixture(2026, "Leeds", "Hull", later + HOUR))
    await ground.tick(later)
    assert not ledger.of_match(MATCH.id)


async def test_a_dm_that_refuses_every_post_for_four_months_is_erased(ground):
    guild, fan = ground.guild, ground.guild.fan.user
    await fan.send_dm("!subscribe Everton results")

    async def is_kept_after(days, status=403):
        publish(replace(MATCH, season=days, kickoff=KICKOFF + days * DAY, score=(0, 0)), MATCH)
        if status:
            guild.env.inject_error("POST", "/channels/*/messages", status=status)
        await ground.tick(KICKOFF + days * DAY + 2 * HOUR)
        return bool(guild.bot.app.subscriptions.of_member(fan.id))

    assert await is_kept_after(1) and await is_kept_after(100, status=None)
    assert await is_kept_after(130) and await is_kept_after(249)
    assert not await is_kept_after(251)
    await ground.tick(KICKOFF + 252 * DAY)
    assert_no_trace(ground, fan.id, fan.dm_channel.id)


async def test_a_hanging_channel_holds_up_neither_others_nor_the_next_tick(ground, monkeypatch):
    slow = ground.guild.channel
    quick = ground.guild.server.create_text_channel("quick")
    for channel in (slow, quick):
        await ground.subscribe("Tottenham", channel)
    send, released = DiscordOutlet.send, asyncio.Event()

    async def hang(outlet, address, *arguments, **options):
        if address.id == slow.id:
            await released.wait()
        return await send(outlet, address, *arguments, **options)

    monkeypatch.setattr(DiscordOutlet, "send", hang)
    monkeypatch.setattr(sender, "PATIENCE_SECONDS", 0)
    await ground.tick(KICKOFF - DAY)
    await ground.guild.until(lambda: titles_in(quick) == [PREVIEW])
    publish(announced(MATCH))
    async with asyncio.timeout(60):
        while titles_in(quick) != [PREVIEW, NEWS]:
            await ground.tick(KICKOFF - HOUR)
    assert titles_in(slow) == []
    released.set()
    await ground.guild.until(lambda: titles_in(slow))


async def test_a_match_that_cannot_be_forecast_holds_up_no_other(ground, monkeypatch):
    def forecast(predictor, clubs, *rest, real=Predictor.forecast, **options):
        if "Chelsea" in clubs:
            raise TouchlineError("Chelsea cannot be forecast.")
        return real(predictor, clubs, *rest, **options)

    monkeypatch.setattr(Predictor, "forecast", forecast)
    publish(Fixture(2026, "Chelsea", "Fulham", KICKOFF), MATCH)
    await ground.subscribe("all")
    await ground.tick(KICKOFF - DAY)
    assert ground.titles == [PREVIEW]
    assert "Chelsea" in ground.guild.bot.app.failures.latest()[0].message


async def test_the_result_stands_beside_what_that_channel_was_told(ground):
    await ground.subscribe("Tottenham preview and results")
    await play_out(ground)
    preview, result = (words_of(post).replace("*", "") for post in posts_in(ground.guild.channel))
    assert preview.splitlines()[1] in result
    assert "What I said before kick-off" in result


async def test_anyone_can_subscribe_by_dm_and_then_erase_it(ground):
    fan = ground.guild.fan.user
    await fan.send_dm("!club Everton")
    await fan.send_dm("!subscribe")
    await ground.tick(KICKOFF - DAY)
    await fan.send_dm("!forget me")
    assert "your club (Everton) and your own subscriptions" in fan.dm_channel.last_message.content
    assert_no_trace(ground, fan.id, fan.dm_channel.id)
    await play_out(ground)
    assert titles_in(fan.dm_channel) == [PREVIEW]


async def test_a_member_who_unsubscribes_is_forgotten_even_if_no_sync_comes(ground):
    fan, loyal = ground.guild.fan.user, ground.guild.manager.user
    await loyal.send_dm("!club Everton")
    await fan.send_dm("!subscribe Everton")
    await ground.tick(KICKOFF - DAY)
    await fan.send_dm("!unsubscribe")
    await ground.tick(KICKOFF + 15 * DAY, is_synced=False)
    assert_no_trace(ground, fan.id, fan.dm_channel.id)
    assert ground.guild.bot.app.preferences.member_club(loyal.id) == "Everton"


async def test_a_server_is_erased_when_the_bot_is_removed(ground):
    guild = ground.guild
    await ground.subscribe("Tottenham")
    await ground.tick(KICKOFF - DAY)
    assert_no_trace(ground, guild.manager.id)
    await guild.bot.on_guild_remove(guild.bot.get_guild(guild.server.id))
    assert_no_trace(ground, guild.server.id, guild.channel.id)


def assert_no_trace(ground, *ids):
    with ground.guild.bot.app.store.reading() as db:
        dump = "\n".join(db.conn.iterdump())
    assert [each for each in ids if str(each) in dump] == []
