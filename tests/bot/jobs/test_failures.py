"""Failures reach `!status`, and those that last reach the owner once."""

from datetime import timedelta

from bot.core.request import Origin, Rank
from tests.support.guild import words_of


async def fail(guild, times, every=timedelta(minutes=30), area="sync"):
    for _ in range(times):
        guild.bot.app.failures.failed(area, "FPL-Core-Insights: @everyone **timed out**.")
        await guild.bot.scheduler.run_now()
        guild.clock.now += every


def messages_to_owner(guild):
    return guild.owner.user.dm_channel.history()


async def test_the_owner_hears_once_even_across_a_restart(guild):
    await fail(guild, 2)
    assert not messages_to_owner(guild)
    await fail(guild, 2)
    await guild.restart()
    await fail(guild, 3, timedelta(days=1))
    (message,) = messages_to_owner(guild)
    assert "Sync: 3 failures in a row" in words_of(message)
    assert r"\*\*timed out\*\*" in words_of(message)


async def test_a_burst_is_not_reported_and_flapping_is_reported_once_a_day(guild):
    await fail(guild, 5, timedelta(minutes=1))
    assert not messages_to_owner(guild)
    for expected, pause in ((1, 1), (1, 24), (2, 0)):
        guild.bot.app.failures.succeeded("sync")
        await fail(guild, 3)
        assert len(messages_to_owner(guild)) == expected
        guild.clock.now += timedelta(hours=pause)


async def test_a_clock_that_was_a_year_ahead_silences_no_alert(guild):
    today = guild.clock.now
    guild.clock.now += timedelta(days=365)
    await fail(guild, 3)
    guild.clock.now = today
    await fail(guild, 3)
    assert len(messages_to_owner(guild)) == 2


async def test_the_owner_is_told_when_nothing_can_be_stored(guild):
    with guild.bot.app.store.reading() as db:
        db.execute("pragma query_only = on")
    await fail(guild, 5)
    assert len(messages_to_owner(guild)) == 1


def test_only_the_owner_reads_a_failure_and_it_lapses_after_a_week(talk):
    talk.app.failures.failed("delivery", "Channel 42 refused us.")
    public = talk.read(talk("status", origin=Origin(5, 6, 7, Rank.ADMINISTRATOR)))
    assert "Delivery: just now, 1 failure so far" in public
    assert "Channel 42" not in public
    assert "Channel 42" in talk.read(talk("status"))
    talk.app.failures.succeeded("delivery")
    assert "since put right" in talk.read(talk("status"))
    talk.clock.now += timedelta(days=8)
    assert "None this week" in talk.read(talk("status"))
