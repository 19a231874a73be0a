"""Who may retrain and roll back, and what they are told."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.core.request import Origin, Rank
from bot.jobs.tasks import TaskDone
from bot.jobs.worker import Worker
from tests.support.folder import TODAY
from tests.support.guild import words_of
from tests.support.talk import Talk
from training.release.verdict import RetrainVerdict

ADMIN = Origin(10, 20, 30, Rank.ADMINISTRATOR, has_owner=True)
ELSEWHERE = Origin(11, 21, 31, Rank.ADMINISTRATOR, has_owner=True)


@pytest.fixture
def refusing_gate(monkeypatch):
    verdict = RetrainVerdict(80, objections=("it is clearly worse on “Outcome RPS”",))
    monkeypatch.setattr(Worker, "run", lambda *_, **__: TaskDone(verdict=verdict))


async def test_rights_in_discord(guild):
    assert "server administrators" in words_of(await guild.say("!retrain", by=guild.manager))
    assert "owner" in words_of(await guild.say("!rollback", by=guild.admin))
    assert "starter model" in words_of(await guild.say("!status"))


async def test_too_little_history_changes_nothing_and_says_how_to_get_it(guild):
    message = await guild.say("!retrain", by=guild.admin)
    await guild.until(lambda: "too little history" in words_of(guild.channel.last_message), 120)
    words = words_of(guild.channel.last_message)
    assert guild.channel.last_message.id == message.id
    assert "Missing: the matches of 2020-21 to 202" in words
    assert "`touchline sync`" in words
    assert "offline" in words
    assert guild.bot.app.models.predictor().bundle.name == "starter"


def test_a_refusal_keeps_the_old_model(talk, refusing_gate):
    words = talk.read(talk("retrain", origin=ADMIN).job(print))
    assert "The old one is still serving" in words
    assert "refused its candidate" in talk.read(talk("status"))


def test_the_cooldown_is_shared_survives_a_restart_and_spares_the_owner(talk, refusing_gate):
    talk("retrain", origin=ADMIN).job(print)
    restarted = Talk()
    restarted.clock.now += timedelta(hours=2)
    assert "Ask me again in 4 hours" in restarted("retrain", origin=ELSEWHERE).text
    assert restarted("retrain").job
    restarted.clock.now += timedelta(hours=4)
    assert restarted("retrain", origin=ELSEWHERE).job


def test_the_listed_servers_replace_the_owners(monkeypatch):
    monkeypatch.setenv("TOUCHLINE_RETRAIN_SERVERS", "30")
    talk = Talk()
    assert "not allowed" in talk("retrain", origin=ELSEWHERE).text
    assert talk("retrain", origin=replace(ADMIN, has_owner=False)).job
    assert talk("retrain").job


def test_a_rollback_pauses_retraining_and_admins_cannot_undo_it(folder, talk):
    assert "none before it" in talk("rollback").text
    folder.leave_the_starter().leave_the_starter().move_to(TODAY).update()
    assert "Model 0001 is serving again" in talk("rollback").job(print).text
    assert "Weekly retraining is paused" in talk.read(talk("status"))
    assert "only they can" in talk("retrain", origin=ADMIN).text
    assert talk("retrain").job


@pytest.mark.parametrize(("feed", "is_stale"), [("true", False), ("false", True)])
def test_status_says_when_formations_are_going_stale(folder, monkeypatch, feed, is_stale):
    monkeypatch.setenv("TOUCHLINE_PREMIER_LEAGUE_FEED", feed)
    folder.leave_the_starter().move_to(TODAY).update(feed=not is_stale)
    talk = Talk()
    talk.clock.now = TODAY + timedelta(hours=3)
    talk("subscribe Everton")
    words = talk.read(talk("status"))
    assert ("Formations are going stale" in words) is is_stale
    assert ("All is well" in words) is not is_stale
    assert "FPL-Core-Insights: read 3 hours ago" in words
    assert "full time" in words


async def test_the_owner_rolls_back_in_discord(folder, guild):
    folder.leave_the_starter().leave_the_starter().move_to(TODAY).update()
    await guild.say("!rollback", by=guild.owner)
    await guild.until(lambda: "serving again" in words_of(guild.channel.last_message), 120)
    assert "Model 0001" in words_of(await guild.say("!status"))
