"""The schedule, with real child processes and sources on a loopback server."""

# ruff: noqa: F811

import asyncio
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from bot.features.admin.upkeep import UpkeepJob
from bot.features.matchday.freshness import fixtures_age
from bot.jobs.failures import FailureLog
from bot.jobs.tasks import Task, TaskDone
from bot.jobs.timetable import Timetable
from bot.jobs.worker import TaskError, Worker
from bot.services import Services
from bot.settings import load_settings
from tests.support.folder import (
    FEED,
    TODAY,
    folder,  # noqa: F401
)
from tests.support.server import MirrorServer, hang
from training.release.publishing import refresh, writer_lock
from training.release.rollback import roll_back
from training.release.verdict import RetrainVerdict

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


@pytest.fixture
def server(folder, monkeypatch):
    with MirrorServer(folder.leave_the_starter().move_to(TODAY).mirror) as server:
        monkeypatch.setenv("TOUCHLINE_MIRROR", server.url)
        monkeypatch.delenv("TOUCHLINE_OFFLINE")
        yield server


@pytest.fixture
async def duty(folder, server):
    with closing(Services(load_settings(), lambda: folder.now)) as services:
        upkeep = UpkeepJob(services, outlet=None)
        await upkeep.start()
        yield upkeep
        await upkeep.stop()


@pytest.fixture
def errands(monkeypatch):
    """Notes each errand in place of running it; `outcomes` says how one ends."""

    class Errands(list):
        outcomes = {Task.RETRAIN: TaskDone(verdict=RetrainVerdict(0, promoted="0002"))}  # noqa: RUF012

    def run(_, errand, **options):
        sent.append(errand)
        if isinstance(outcome := sent.outcomes.get(errand, TaskDone()), Exception):
            raise outcome
        return outcome

    sent = Errands()
    monkeypatch.setattr(Worker, "run", run)
    return sent


async def tick(duty):
    await duty.tick()
    await duty.finished()


async def test_a_matchday_from_the_first_sync_to_the_final_score(folder, server, duty):
    game = next(game for game in folder.league.top_flight(2026) if game.kickoff > TODAY)

    async def requests_at(minutes):
        folder.move_to(game.kickoff + minutes * MINUTE)
        server.requests.clear()
        await tick(duty)
        return [request.path for request in server.requests]

    def fixture():
        fixtures = duty.services.predictor().fixtures
        return next(each for each in fixtures if each.kickoff == game.kickoff)

    assert fixtures_age(duty.services) is None
    assert len(await requests_at(-100)) > 30
    assert await requests_at(-90) == []
    assert fixtures_age(duty.services) == 10 * MINUTE
    assert await requests_at(-61) == [f"/{FEED}/api/v3/matches/{game.id}/lineups"]
    assert fixture().home_sheet is None
    assert await requests_at(-60) == []
    assert len(await requests_at(-59)) == 1
    assert fixture().home_sheet.formation is game.home.formation
    assert await requests_at(-30) == []
    assert len(await requests_at(100)) > 30
    assert fixture().score is None
    assert await requests_at(121) == [f"/{FEED}/api/v2/matches"]
    assert fixture().score == (game.home.goals, game.away.goals)
    assert duty.services.predictor().as_of == game.kickoff
    assert await requests_at(125) == []
    assert duty.services.shared(FailureLog).latest() == []


async def test_another_writer_only_delays_a_sync(folder, server, duty):
    with writer_lock(folder.home):
        await tick(duty)
    assert (server.requests, duty.services.shared(FailureLog).latest()) == ([], [])
    assert duty.services.shared(Timetable).sync.is_due(folder.now)


async def test_stopping_ends_a_hung_sync_and_is_no_failure(folder, server, duty):
    server.fail("", hang)
    await duty.tick()
    while not server.requests:
        await asyncio.sleep(0.01)
    await duty.stop()
    with writer_lock(folder.home):
        assert duty.services.shared(FailureLog).latest() == []


async def test_a_failing_sync_backs_off_and_is_recorded(folder, duty, errands):
    errands.outcomes[Task.SYNC] = TaskDone(problems=("FPL-Core-Insights: It timed out.",))
    for _ in range(40):
        await tick(duty)
        folder.now += MINUTE
    (trouble,) = duty.services.shared(FailureLog).latest()
    assert (len(errands), trouble.count, trouble.area) == (4, 4, "sync")


async def test_an_unforeseen_error_is_recorded_and_backs_off_too(folder, duty, errands):
    errands.outcomes[Task.SYNC] = KeyError("a secret")
    for _ in range(6):
        await tick(duty)
        folder.now += MINUTE
    failures = [each.message for each in duty.services.shared(FailureLog).latest()]
    assert (len(errands), failures) == (2, ["It failed unexpectedly; see the log."])


async def test_the_owner_is_owed_word_when_syncs_succeed_on_a_dead_source(folder, duty, errands):
    folder.update()
    await tick(duty)
    assert duty.services.shared(FailureLog).latest() == []
    folder.now = datetime(2027, 6, 20, tzinfo=UTC)  # The sources' files stay as they were.
    folder.update()
    for _ in range(3):
        await tick(duty)
        folder.now += 120 * MINUTE
    (trouble,) = duty.services.shared(FailureLog).latest()
    assert trouble.needs_telling
    assert "The sources answer, but my fixture list is stale (it lacks" in trouble.message


async def test_the_weekly_retrain_is_retried_and_a_rollback_pauses_it(folder, duty, errands):
    async def retrains_in(days):
        errands.clear()
        for _ in range(days):
            folder.now += DAY
            await tick(duty)
            await tick(duty)
        return errands.count(Task.RETRAIN)

    folder.update()
    assert [await retrains_in(7), await retrains_in(1), await retrains_in(7)] == [0, 1, 1]
    errands.outcomes[Task.RETRAIN] = TaskError("It crashed.")
    assert await retrains_in(9) == 3
    refresh(folder.home, folder.add_bundle())
    roll_back(folder.home)
    assert await retrains_in(9) == 0
