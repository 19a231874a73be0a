"""From a mirror, real or invented, over loopback HTTP, through sync and training, to a reply."""

import asyncio
import re
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pytest

from inference import Predictor
from tests.support.folder import Folder
from tests.support.guild import words_of
from tests.support.seasons import trainable_league
from tests.support.server import MirrorServer
from tests.support.talk import SetClock

PATIENCE_SECONDS = 900


class Sources(NamedTuple):
    """A mirror, and what must come of it."""

    mirror: Path
    fixtures: int
    model: str
    least_matches: int


@pytest.fixture
def real(mirror):
    return Sources(mirror, fixtures=380, model="0001", least_matches=2200)


@pytest.fixture
def invented(tmp_path):
    """No retrain may replace the starter on less than its history, so a smaller model serves."""
    folder = Folder(trainable_league(), tmp_path).move_to(SetClock().now)
    summer = datetime(2026, 7, 1, tzinfo=UTC)
    folder.leave_the_starter(seasons=tuple(range(2020, 2026)), matches=326, trained_through=summer)
    return Sources(folder.mirror, fixtures=56, model="0002", least_matches=320)


@pytest.fixture(params=["invented", pytest.param("real", marks=pytest.mark.long)])
def sources(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def server(sources, unpaced, monkeypatch):
    with MirrorServer(sources.mirror) as server:
        monkeypatch.setenv("TOUCHLINE_MIRROR", server.url)
        monkeypatch.delenv("TOUCHLINE_OFFLINE")
        yield server


async def test_an_admin_retrains_and_a_fan_gets_the_new_models_forecast(sources, server, guild):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while "to come, confirmed" not in words_of(await guild.say("!status")):
        assert time.monotonic() < deadline, "the first sync never ended"
        await asyncio.sleep(0.3)
    assert sum(each.is_league for each in Predictor.load().fixtures) == sources.fixtures
    assert not any("codeload" in request.path for request in server.requests)

    progress = await guild.say("!retrain", by=guild.admin)

    def report():
        return words_of(next(each for each in guild.channel.history() if each.id == progress.id))

    def is_over():
        return "**Retraining.**" not in report()

    await guild.until(lambda: "Fitting" in report() or is_over(), PATIENCE_SECONDS)
    assert (await guild.say("!predict vs Everton")).attachments
    assert "already running" in words_of(await guild.say("!retrain", by=guild.owner))
    await guild.until(is_over, PATIENCE_SECONDS)
    assert f"Model {sources.model} is now serving" in report()

    forecast = await guild.say("!predict vs Everton")
    assert "Everton" in words_of(forecast)
    assert forecast.attachments[0].filename.endswith(".png")
    status = words_of(await guild.say("!status"))
    model, matches = re.search(r"Model (\d+), fitted on ([\d,]+) matches", status).groups()
    assert model == sources.model
    assert int(matches.replace(",", "")) > sources.least_matches
