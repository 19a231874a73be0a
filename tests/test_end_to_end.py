"""From the real mirror, over loopback HTTP, through sync and training, to a Discord reply."""

import pytest

from bot.features.matchday.freshness import fixtures_age
from tests.support.guild import (
    words_of,
)
from tests.support.server import MirrorServer

PATIENCE_SECONDS = 900


@pytest.fixture
def sources(mirror, monkeypatch):
    with MirrorServer(mirror) as server:
        monkeypatch.setenv("TOUCHLINE_MIRROR", server.url)
        monkeypatch.delenv("TOUCHLINE_OFFLINE")
        yield server


async def test_an_admin_retrains_and_a_fan_gets_the_new_models_forecast(sources, guild):
    services = guild.bot.services
    await guild.until(lambda: fixtures_age(services) is not None, PATIENCE_SECONDS)
    assert len(services.predictor().fixtures) == 380
    assert not any("codeload" in request.path for request in sources.requests)

    progress = await guild.say("!retrain", by=guild.admin)

    def report():
        return words_of(next(each for each in guild.channel.history() if each.id == progress.id))

    def is_over():
        return "**Retraining.**" not in report()

    await guild.until(lambda: "Fitting" in report() or is_over(), PATIENCE_SECONDS)
    assert (await guild.say("!predict vs Everton")).attachments
    assert "already running" in words_of(await guild.say("!retrain", by=guild.owner))
    await guild.until(is_over, PATIENCE_SECONDS)
    assert "Model 0001 is now serving" in report()

    forecast = await guild.say("!predict vs Everton")
    assert "Everton" in words_of(forecast)
    assert forecast.attachments[0].filename.endswith(".png")
    bundle = services.predictor().bundle
    assert bundle.name == "0001"
    assert bundle.provenance.matches > 2200
