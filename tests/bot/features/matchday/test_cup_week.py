"""A club's cup ties, from the sources' files through a sync to the channel that follows it."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.settings import load_settings
from inference.bundles.registry import ModelRegistry
from inference.forecast import Plan, Strength
from tests.support.cups import Tie, write_core_ties, write_feed_ties
from tests.support.folder import TODAY
from tests.support.guild import words_of
from tests.support.matchday import Ground, titles_in

HOUR = timedelta(hours=1)
MINNOWS = "Harborne Swifts"  # In no table of ours.


def on(month, day):
    return datetime(2027, month, day, 20, tzinfo=UTC)


class CupWeek:
    def __init__(self, folder, ground):
        self.folder, self.ground = folder, ground
        folder.home = load_settings().home
        folder.registry = ModelRegistry(folder.home)
        folder.leave_the_starter().move_to(TODAY)
        self.spurs, self.everton, *_ = folder.league.members[2026]
        games = folder.league.top_flight(2026)
        self.xi = {side.club.name: side for game in games for side in game.sides}

    async def reach(self, moment, feed=(), core=()):
        write_feed_ties(self.folder.mirror, 2026, feed)
        write_core_ties(self.folder.mirror, 2026, core)
        self.folder.now = moment
        assert not self.folder.update().problems
        await self.ground.tick(moment, is_synced=False)

    async def ask(self, text):
        return words_of(await self.ground.guild.say(text))

    @property
    def last_post(self):
        return words_of(self.ground.guild.channel.last_message)


@pytest.fixture
def week(folder, unhurried, guild, monkeypatch):
    return CupWeek(folder, Ground(guild, monkeypatch))


def percent_after(words, label):
    return int(re.search(re.escape(label) + r" \*\*[<>]?(\d+)%", words)[1])


async def test_a_cup_week_from_the_preview_to_the_shoot_out(week, guild):
    spurs, everton = week.spurs, week.everton
    third = Tie("fa-cup", MINNOWS, spurs, on(1, 9))
    first = Tie("league-cup", everton, spurs, on(1, 13), id=901, gameweek=5)
    second = Tie("league-cup", spurs, everton, on(1, 27), id=902, gameweek=5)
    await week.reach(on(1, 5), [third], [first, second])
    await week.ground.subscribe("Tottenham")
    purists = guild.server.create_text_channel("purists")
    await week.ground.subscribe("Tottenham league only", purists)
    table = await week.ask("!table")

    listed = await week.ask("!fixtures Tottenham")
    assert listed.index("FA Cup third round") < listed.index("first leg") < listed.index("second")
    forecast = await week.ask("!predict")
    assert f"{MINNOWS} vs Tottenham" in forecast and "XI unknown" in forecast
    assert percent_after(forecast, "· Tottenham") > percent_after(forecast, "Tottenham win")
    assert "To go through" in forecast and len(forecast.splitlines()) <= 8
    assert re.search(r"FA Cup third round; \d+ changes", await week.ask("!lineup"))
    assert "FA Cup" in await week.ask(f"!predict vs {MINNOWS}")

    await week.reach(third.kickoff - 2 * HOUR, [third])
    assert "To go through" in week.last_post
    third.sides = [week.xi["Arsenal"], week.xi["Tottenham"]]  # Any eleven will do for them.
    await week.reach(third.kickoff - HOUR, [third])
    assert "Changes from my XI" in week.last_post and "To go through" in week.last_post
    third = replace(third, score=(0, 1), feed={"resultType": "AfterExtraTime"})
    await week.reach(third.kickoff + 3 * HOUR, [third])
    assert "After extra time. **Tottenham go through**" in week.last_post
    assert "**Draw " in week.last_post
    assert [title for title in week.ground.titles if title and ": " in title][-3:] == [
        f"Preview: {MINNOWS} vs Tottenham",
        f"Team news: {MINNOWS} vs Tottenham",
        f"Full time: {MINNOWS} 0–1 Tottenham",
    ]

    level = await week.ask("!predict")
    assert "first leg" in level
    first.score = 2, 0
    await week.reach(on(1, 20), [third], [first, second])
    behind = await week.ask("!predict")
    assert "first leg: Everton 2–0 Tottenham" in behind
    assert percent_after(behind, "through: Tottenham") < percent_after(level, "· Tottenham") - 15
    second.score = 3, 1
    await week.reach(second.kickoff + 3 * HOUR, [third], [first, second])
    assert "3–3 on aggregate. It went to penalties, and I do not know who won" in week.last_post

    assert "FA Cup third round" in await week.ask("!scores Tottenham")
    assert await week.ask("!table") == table
    assert "No match has finished" in await week.ask("!record")
    assert not any("vs" in (title or "") for title in titles_in(purists))


async def test_an_undecided_tie_and_a_final(week):
    waiting = Tie("fa-cup", "Plymouth Argyle/Exeter City", week.spurs, on(1, 9))
    final = Tie("league-cup", week.everton, week.spurs, on(3, 14), id=901)
    await week.ground.subscribe("Tottenham")
    await week.reach(waiting.kickoff - HOUR, [waiting, final])
    assert not any("Preview" in (title or "") for title in week.ground.titles)
    assert "Plymouth or Exeter vs Tottenham" in await week.ask("!fixtures Tottenham")
    assert "First comes the FA Cup third round" in await week.ask("!predict")
    assert "First comes the FA Cup third round" in await week.ask("!lineup")
    supposed = await week.ask("!predict vs Exeter")
    assert "Exeter vs Tottenham" in supposed and "if that is the tie" in supposed

    wembley = await week.ask("!predict vs Everton at Wembley")
    assert wembley.count("Everton vs Tottenham") == 1 and "To lift the trophy" in wembley
    assert "League Cup final" in wembley and "at home" not in wembley

    predictor, now = week.folder.predictor(), week.folder.now
    rested, strongest = (
        predictor.predict("Tottenham", "Exeter", plan=plan, now=now)
        for plan in (Plan(), Plan(strength=Strength.FULL))
    )
    assert rested.club.changes > strongest.club.changes + 2
    assert rested.going_through < strongest.going_through
