"""The worker process under real faults."""

import subprocess
import sys
import time
from datetime import timedelta

import psutil
import pytest

from bot.discord.launch import repair_if_damaged
from bot.jobs import worker
from bot.jobs.tasks import Task
from bot.jobs.worker import TaskError
from inference.errors import BundleError
from tests.support.faults import needs_fork
from tests.support.folder import TODAY, Folder
from tests.support.server import MirrorServer, hang
from training.release.publishing import writer_lock

HEAVY = "print(*sorted({'torch', 'sklearn'} & set(sys.modules)), file=sys.stderr)"
BOT = """
import sys
from bot.app import App
from bot.settings import load_settings
from bot.jobs.tasks import Task
app = App(load_settings())
"""


@pytest.fixture
def mirrored(synced, monkeypatch):
    monkeypatch.setenv("TOUCHLINE_MIRROR", str(synced.mirror))
    return synced


def child_with(monkeypatch, before):
    code = f"import sys\n{before}\nfrom bot.jobs.worker_process import main\nmain()"
    monkeypatch.setattr(worker, "WORKER_COMMAND", (sys.executable, "-c", code))


def test_a_sync_loads_no_heavy_library_and_publishes_only_news(mirrored, talk, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    check = "import os; assert 'DISCORD_TOKEN' not in os.environ; os.write(1, b'Stray output')"
    heavy = "sys.modules |= dict.fromkeys(['torch', 'pandas', 'sklearn'])"
    child_with(monkeypatch, f"{check}\n{heavy}")
    talk.clock.now, version = TODAY, mirrored.registry.pointer()
    assert not talk.app.worker.run(Task.SYNC).problems
    assert mirrored.registry.pointer() == version
    talk.clock.now = mirrored.move_to(TODAY + timedelta(weeks=6)).now
    assert not talk.app.worker.run(Task.SYNC).problems
    assert mirrored.registry.pointer() != version


def test_serving_loads_neither_torch_nor_scikit_learn(mirrored):
    code = f"""{BOT}
import bot.discord.launch
from bot.core.request import TERMINAL
for message in ("status", "retrain", "rollback", "predict vs Everton"):
    assert app.router.answer(app.commands.read(message), TERMINAL).ok
{HEAVY}"""
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.strip()) == (0, "")


@needs_fork
def test_a_full_disk_is_named_and_the_next_sync_recovers(mirrored, talk, monkeypatch):
    before = mirrored.predictor().as_of
    talk.clock.now = mirrored.move_to(TODAY + timedelta(weeks=6)).now
    child_with(
        monkeypatch, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))"
    )
    with pytest.raises(TaskError, match=r"disk|too large") as caught:
        talk.app.worker.run(Task.SYNC)
    assert str(mirrored.home) not in str(caught.value)
    assert mirrored.predictor().as_of == before
    assert not mirrored.update().problems
    assert mirrored.predictor().as_of > before


@needs_fork
def test_a_kill_during_training_leaves_the_old_model(
    invented_mirror, tmp_path, monkeypatch, request
):
    folder = Folder(None, tmp_path).leave_the_starter(seasons=(2024, 2025), matches=112)
    monkeypatch.setenv("TOUCHLINE_MIRROR", str(invented_mirror))
    talk = request.getfixturevalue("talk")
    talk.clock.now = TODAY
    patch = "import training.fit.model; training.fit.model.LEAST_MATCHES = 100"
    child_with(monkeypatch, patch)
    niceness = []

    def kill_when_fitting(progress):
        if "Fitting" in progress.text:
            child = psutil.Process(talk.app.worker._child.pid)
            niceness.append(child.nice())
            assert "already running" in talk("retrain").text
            assert "running now" in talk.read(talk("status"))
            child.kill()

    with pytest.raises(TaskError, match=r"was killed.*\nModel 0001 is still serving"):
        talk("retrain").job(kill_when_fitting)
    assert niceness[0] >= min(psutil.Process().nice() + 10, 19)
    assert folder.predictor().bundle.name == "0001"
    assert "did not finish" in talk.read(talk("status"))
    with writer_lock(folder.home):
        pass


def test_a_hung_child_is_ended_and_a_crash_is_explained(talk, monkeypatch):
    monkeypatch.setitem(worker.DEADLINE_MINUTES, Task.POLL, 0.001)
    child_with(monkeypatch, "import time; time.sleep(99)")
    with pytest.raises(TaskError, match="poll process"):
        talk.app.worker.run(Task.POLL)
    child_with(monkeypatch, "sys.exit(3)")
    with pytest.raises(TaskError, match=r"crashed \(exit code 3\)"):
        talk.app.worker.run(Task.SYNC)


def test_the_child_of_a_killed_bot_gives_up_the_lock(mirrored, monkeypatch):
    with MirrorServer(mirrored.mirror) as server:
        server.fail("", hang)
        monkeypatch.setenv("TOUCHLINE_MIRROR", server.url)
        monkeypatch.delenv("TOUCHLINE_OFFLINE")
        code = f"{BOT}app.worker.run(Task.SYNC)"
        with subprocess.Popen([sys.executable, "-c", code]) as bot:
            while not server.requests and bot.poll() is None:
                time.sleep(0.01)
            bot.kill()
        assert server.requests
        with writer_lock(mirrored.home, wait=15):
            pass


def test_damage_is_mended_before_the_bot_starts(mirrored, talk):
    as_of = mirrored.predictor().as_of
    (mirrored.home / "current.json").write_text("{")
    with pytest.raises(BundleError):
        talk.app.models.predictor()
    repair_if_damaged(talk.app)
    assert talk.app.models.predictor().as_of == as_of
    assert "current.json is missing or damaged" in talk.read(talk("status"))
