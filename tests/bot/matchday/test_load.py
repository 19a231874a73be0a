"""Many subscriptions to one fixture."""

# ruff: noqa: F401, F811
import time
from unittest.mock import patch

from bot.matchday.subscriptions import Subscription, Subscriptions
from bot.messages.request import Origin, Rank
from bot.pictures import forecast as pictures
from inference.predictor import Predictor
from tests.support.guild import guild
from tests.support.matchday import DAY, KICKOFF, MATCH, Ground, ground, publish, unhurried

DISCORD_LIMIT = 50  # Requests a second.


def fill(ground, count):
    guild = ground.guild
    store = guild.bot.services.store
    with store.writing():
        for number in range(count):
            channel = guild.env.backend.create_channel(guild.server.id, f"fans-{number}").id
            subscription = Subscription(channel, ("Everton", "all")[number % 2], guild.clock.now)
            origin = Origin(guild.manager.id, channel, guild.server.id, Rank.MANAGER)
            Subscriptions(store).save(origin, [subscription])


async def test_two_thousand_subscriptions_cost_one_forecast_and_one_picture(ground):
    fill(ground, 2000)
    with (
        patch.object(Predictor, "forecast", autospec=True, side_effect=Predictor.forecast) as model,
        patch.object(pictures, "draw_forecast", wraps=pictures.draw_forecast) as painter,
    ):
        await ground.tick(KICKOFF - DAY)
        await ground.guild.until(lambda: len(ground.sends()) >= 2000, seconds=300)
        await ground.tick(KICKOFF - DAY)
    assert (model.call_count, painter.call_count) == (1, 1)
    assert len(ground.sends()) == len({each.path for each in ground.sends()}) == 2000


async def test_posts_keep_within_the_rate_limit(guild, monkeypatch):
    """A slow machine only makes this surer."""
    ground = Ground(guild, monkeypatch)
    publish(MATCH)
    fill(ground, DISCORD_LIMIT + 1)
    started = time.monotonic()
    await ground.tick(KICKOFF - DAY)
    await guild.until(lambda: len(ground.sends()) > DISCORD_LIMIT)
    assert time.monotonic() - started > 1
