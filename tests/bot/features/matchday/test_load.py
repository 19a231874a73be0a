"""Many subscriptions to one fixture."""

import time
from unittest.mock import patch

from bot.core.request import Origin, Rank
from bot.features.forecast import reply as forecast_reply
from bot.features.matchday.subscriptions import Subscription
from bot.jobs.scheduler import Scheduler
from inference.predictor import Predictor
from tests.support.matchday import HOUR, KICKOFF, MATCH, confirm_fixtures, publish

DISCORD_LIMIT = 50  # Requests a second.


class CountingOutlet:
    def __init__(self):
        self.channels = []

    def serves(self, address):
        return True

    async def send(self, address, reply, *, ping=(), nonce=None):
        self.channels.append(address.id)


def with_subscribers(talk, count):
    """The jobs and their outlet, with a preview due in each of so many servers."""
    talk.clock.now = KICKOFF - 3 * HOUR
    publish(MATCH)
    confirm_fixtures(talk.clock.now)
    with talk.app.store.writing():
        for place in range(100, 100 + count):
            subscription = Subscription(place, ("Everton", "all")[place % 2], talk.clock.now)
            origin = Origin(place, place, place, Rank.MANAGER)
            talk.app.subscriptions.save(origin, [subscription])
    outlet = CountingOutlet()
    return Scheduler(talk.app.matchday_jobs(outlet)), outlet


async def test_two_thousand_subscriptions_cost_one_forecast_and_one_picture(talk, unhurried):
    jobs, outlet = with_subscribers(talk, 2000)
    with (
        patch.object(Predictor, "forecast", autospec=True, side_effect=Predictor.forecast) as model,
        patch.object(
            forecast_reply, "draw_forecast", wraps=forecast_reply.draw_forecast
        ) as painter,
    ):
        await jobs.run_now()
        await jobs.run_now()
    assert (model.call_count, painter.call_count) == (1, 1)
    assert len(outlet.channels) == len(set(outlet.channels)) == 2000


async def test_posts_keep_within_the_rate_limit(talk):
    """A slow machine only makes this surer."""
    jobs, outlet = with_subscribers(talk, DISCORD_LIMIT + 1)
    talk("preview Everton")  # So that loading the model takes none of the time.
    started = time.monotonic()
    await jobs.run_now()
    assert len(outlet.channels) > DISCORD_LIMIT
    assert time.monotonic() - started > 1
