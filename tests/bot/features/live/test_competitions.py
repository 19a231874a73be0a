"""Posts for cup ties and for the other leagues."""

from dataclasses import replace

import pytest

from bot.settings import load_settings
from inference.bundles.bundle import Snapshot
from inference.bundles.registry import ModelRegistry
from inference.football.leagues import LeagueSeason
from inference.football.records import Fixture
from inference.football.ties import Decider, TieTerms
from tests.support.feed import Incident, Script, fixture_of
from tests.support.guild import words_of
from tests.support.matchday import DAY, HOUR, KICKOFF, MATCH
from tests.support.starter import starter

FINAL = replace(
    fixture_of("Arsenal", "Real Madrid", 2),
    competition="champions-league",
    gameweek=None,
    tie=TieTerms("final", Decider.EXTRA_TIME, is_neutral=True),
)


def in_extra_time(period, clock, **fields):
    def change(kind, answer):
        if kind == "match":
            answer |= {"period": period, "clock": clock, **fields}
            answer["homeTeam"]["score"] += 1
        elif kind == "events":
            winner = {"goalType": "Goal", "period": "ExtraFirstHalf", "time": "98"}
            answer["homeTeam"]["goals"].append(winner)
        return answer

    return change


async def test_a_final_that_goes_to_extra_time_is_judged_on_90_minutes(live):
    goals = [Incident("Goal", 0, 9, "Ashby"), Incident("Goal", 1, 80, "Inkwell")]
    live.play(Script(FINAL, goals), Script(replace(MATCH, kickoff=KICKOFF + 30 * DAY)))
    league = live.guild.server.create_text_channel("league")
    await live.subscribe("Arsenal live")
    await live.subscribe("Arsenal live, league only", league)
    await live.at(-4, 10, 100, 114)
    channel = live.guild.channel

    assert all("Champions League final" in words_of(each) for each in channel.history()[2:4])
    assert "**End of normal time**" in words_of(channel.history()[3])
    assert channel.last_message.content.endswith("in 90 minutes")

    live.feed.change = in_extra_time("ExtraFirstHalf", "99")
    await live.at(125)
    assert "Arsenal 2–1 Real Madrid" in channel.last_message.content
    assert "%" not in channel.last_message.content
    live.feed.change = in_extra_time("FullTime", "121", resultType="AfterExtraTime")
    await live.at(155)
    result = words_of(channel.last_message)
    assert "Arsenal 2–1 Real Madrid\nAfter extra time. **Arsenal lift the trophy**." in result
    assert "**Draw " in result and "**1–1**" in result
    assert len(league.history()) == 2


async def test_a_surprise_in_a_cup_answer_costs_no_league_post(live):
    league = fixture_of("Tottenham", "Everton")
    live.play(Script(FINAL), Script(league, [Incident("Goal", 0, 9, "Ashby")]))
    live.feed.change = lambda kind, answer: [] if "Real Madrid" in str(answer) else answer
    await live.subscribe("all results live")
    await live.at(10)
    assert "Goal! Tottenham 1–0 Everton" in live.guild.channel.last_message.content


async def test_another_leagues_result_is_posted_when_it_comes_days_late(ground):
    def publish(fixture):
        leagues = {"la-liga": LeagueSeason("la-liga", 2026, fixtures=(fixture,))}
        snapshot = Snapshot(
            starter().state, (replace(MATCH, kickoff=KICKOFF + 30 * DAY),), leagues=leagues
        )
        ModelRegistry(load_settings().home).publish(starter().bundle, snapshot)

    clasico = Fixture(2026, "Real Madrid", "Barcelona", KICKOFF, competition="la-liga")
    publish(clasico)
    everything = ground.guild.server.create_text_channel("everything")
    await ground.subscribe("Barcelona live")
    await ground.subscribe("all", everything)
    for moment in (KICKOFF - HOUR, KICKOFF + HOUR, KICKOFF + 3 * DAY):
        await ground.tick(moment)
    publish(replace(clasico, score=(1, 3)))
    await ground.tick(KICKOFF + 4 * DAY)
    assert ground.titles == [
        "Preview: Real Madrid vs Barcelona",
        "Full time: Real Madrid 1–3 Barcelona",
    ]
    assert "just reached me" in words_of(ground.guild.channel.last_message)
    assert len(everything.history()) == 2


@pytest.mark.parametrize("english", [(), (MATCH,)], ids=["missing", "stale"])
async def test_another_leagues_posts_do_not_wait_for_the_premier_leagues_list(ground, english):
    clasico = Fixture(2026, "Real Madrid", "Barcelona", KICKOFF, competition="la-liga")
    leagues = {"la-liga": LeagueSeason("la-liga", 2026, clasico.clubs, (clasico,))}
    snapshot = Snapshot(starter().state, english, leagues=leagues)
    ModelRegistry(load_settings().home).publish(starter().bundle, snapshot)
    guild = ground.guild
    ground.move_to(KICKOFF - 2 * DAY, is_synced=False)

    answer = words_of(await ground.subscribe("Barcelona"))
    assert "First up: the preview of Real Madrid vs Barcelona" in answer and "⚠️" not in answer
    assert "out of date" not in words_of(await guild.say("!preview Barcelona"))
    assert "Nothing on Premier League clubs will" in words_of(await guild.say("!status"))
    assert "Nothing will be posted" in words_of(await ground.subscribe("Tottenham"))
    listing = words_of(await guild.say("!subscriptions", by=guild.manager))
    assert "Nothing on Premier League clubs will" in listing
    assert "Real Madrid vs Barcelona" in listing and "Everton" not in listing

    await ground.tick(KICKOFF - HOUR, is_synced=False)
    assert ground.titles == ["Preview: Real Madrid vs Barcelona"]
