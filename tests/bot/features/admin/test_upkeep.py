"""The schedule, with real worker processes and sources on a loopback server."""

import asyncio
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from bot.app import App
from bot.jobs.tasks import Task, TaskDone
from bot.jobs.timetable import Timetable
from bot.jobs.worker import TaskError, Worker
from bot.settings import load_settings
from tests.support.folder import FEED, TODAY
from tests.support.server import MirrorServer, hang
from training.release.publishing import refresh, writer_lock
from training.release.rollback import roll_back
from training.release.verdict import RetrainVerdict

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


@pytest.fixture
def server(folder, unpaced, monkeypatch):
    with MirrorServer(folder.leave_the_starter().move_to(TODAY).mirror) as server:
        monkeypatch.setenv("TOUCHLINE_MIRROR", server.url)
        monkeypatch.delenv("TOUCHLINE_OFFLINE")
        yield server


@pytest.fixture
def app(folder, server):
    with closing(App(load_settings(), lambda: folder.now)) as app:
        yield app


@pytest.fixture
async def job(app):
    upkeep = app.upkeep_job(Timetable())
    yield upkeep
    await upkeep.stop()


@pytest.fixture
def tasks(monkeypatch):
    """Notes each task in place of running it; `outcomes` says how one ends."""

    class Tasks(list):
        outcomes = {Task.RETRAIN: TaskDone(verdict=RetrainVerdict(0, promoted="0002"))}  # noqa: RUF012

    def run(_, task, **options):
        sent.append(task)
        if isinstance(outcome := sent.outcomes.get(task, TaskDone()), Exception):
            raise outcome
        return outcome

    sent = Tasks()
    monkeypatch.setattr(Worker, "run", run)
    return sent


async def run(job):
    await job.run()
    await job.finished()


async def test_a_matchday_from_the_first_sync_to_the_final_score(folder, server, app, job):
    game = next(game for game in folder.league.top_flight(2026) if game.kickoff > TODAY)

    async def requests_at(minutes):
        folder.move_to(game.kickoff + minutes * MINUTE)
        server.requests.clear()
        await run(job)
        return [request.path for request in server.requests]

    def fixture():
        fixtures = app.models.predictor().fixtures
        return next(each for each in fixtures if each.kickoff == game.kickoff)

    assert app.freshness.age() is None
    assert len(await requests_at(-100)) > 30
    assert await requests_at(-90) == []
    assert app.freshness.age() == 10 * MINUTE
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
    assert app.models.predictor().as_of == game.kickoff
    assert await requests_at(125) == []
    assert app.failures.latest() == []


async def test_another_writer_only_delays_a_sync(folder, server, app, job):
    with writer_lock(folder.home):
        await run(job)
    assert (server.requests, app.failures.latest()) == ([], [])
    await run(job)
    assert server.requests


async def test_stopping_ends_a_hung_sync_and_is_no_failure(folder, server, app, job):
    server.fail("", hang)
    await job.run()
    while not server.requests:
        await asyncio.sleep(0.01)
    await job.stop()
    with writer_lock(folder.home):
        assert app.failures.latest() == []


async def test_a_failing_sync_backs_off_and_is_recorded(folder, app, job, tasks):
    tasks.outcomes[Task.SYNC] = TaskDone(problems=("FPL-Core-Insights: It timed out.",))
    for _ in range(40):
        await run(job)
        folder.now += MINUTE
    (failure,) = app.failures.latest()
    assert (len(tasks), failure.count, failure.area) == (4, 4, "sync")


async def test_an_unforeseen_error_is_recorded_and_backs_off_too(folder, app, job, tasks):
    tasks.outcomes[Task.SYNC] = KeyError("a secret")
    for _ in range(6):
        await run(job)
        folder.now += MINUTE
    failures = [each.message for each in app.failures.latest()]
    assert (len(tasks), failures) == (2, ["It failed unexpectedly; see the log."])


async def test_the_owner_is_owed_word_when_syncs_succeed_on_a_dead_source(folder, app, job, tasks):
    folder.update()
    await run(job)
    assert app.failures.latest() == []
    folder.now = datetime(2027, 6, 20, tzinfo=UTC)  # The sources' files stay as they were.
    folder.update()
    for _ in range(3):
        await run(job)
        folder.now += 120 * MINUTE
    (failure,) = app.failures.latest()
    assert failure.needs_telling
    assert "The sources answer, but my fixture list is stale (it lacks" in failure.message


async def test_a_bad_row_reaches_the_owner_but_hastens_no_sync(folder, app, job, tasks):
    folder.update()
    tasks.outcomes[Task.SYNC] = TaskDone(warnings=("Set aside: “Man Untied”.",))
    for _ in range(9):
        await run(job)
        folder.now += 30 * MINUTE
    (failure,) = app.failures.latest()
    assert (tasks.count(Task.SYNC), failure.area, failure.needs_telling) == (3, "source data", True)


async def test_a_clock_that_was_a_year_ahead_puts_off_no_sync_or_retrain(folder, app, job, tasks):
    folder.update()
    folder.now += 365 * DAY
    app.retraining.run()
    await run(job)
    tasks.clear()
    for days in (0, 0, 8, 8):
        folder.now = TODAY + days * DAY
        await run(job)
    assert tasks == [Task.SYNC, Task.SYNC, Task.RETRAIN]


async def test_the_weekly_retrain_is_retried_and_a_rollback_pauses_it(folder, app, job, tasks):
    async def retrains_in(days):
        tasks.clear()
        for _ in range(days):
            folder.now += DAY
            await run(job)
            await run(job)
        return tasks.count(Task.RETRAIN)

    folder.update()
    assert [await retrains_in(7), await retrains_in(1), await retrains_in(7)] == [0, 1, 1]
    tasks.outcomes[Task.RETRAIN] = TaskError("It crashed.")
    assert await retrains_in(9) == 3
    refresh(folder.home, folder.add_bundle())
    roll_back(folder.home)
    assert await retrains_in(9) == 0
