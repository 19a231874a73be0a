"""The queue is bounded, and nobody can starve the rest."""

import asyncio
from contextlib import ExitStack

import pytest

from bot.core.errors import RefusalError
from bot.core.request import Origin, Rank
from bot.discord.queue import MEMBER_LIMIT, SERVER_LIMIT, TOTAL_LIMIT, FairQueue


def origin(member, server):
    return Origin(member, 5, server, Rank.ANYONE)


async def test_a_quiet_server_and_a_quiet_member_go_ahead_of_a_flood():
    queue, served = FairQueue(workers=1), []
    askers = [origin(11, 1)] * 20 + [origin(12, 1), origin(21, 2)]
    await asyncio.gather(
        *(queue.run(each, lambda each=each: served.append(each.member)) for each in askers)
    )
    assert served[:5] == [11, 11, 21, 12, 11]
    assert len(served) == len(askers)


async def test_failed_and_cancelled_work_gives_its_worker_back():
    queue = FairQueue(workers=1)
    tasks = [asyncio.create_task(queue.run(origin(11, 1), lambda: 1 / 0)) for _ in range(3)]
    await asyncio.sleep(0)
    tasks[1].cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    assert await asyncio.wait_for(queue.run(origin(11, 1), lambda: "free"), 10) == "free"


@pytest.mark.parametrize(
    ("limit", "asker"),
    [
        (MEMBER_LIMIT, lambda number: origin(10_000, 1 + number)),
        (SERVER_LIMIT, lambda number: origin(10_000 + number, 1)),
        (TOTAL_LIMIT, lambda number: origin(10_000 + number, 1 + number)),
    ],
)
def test_one_request_past_a_limit_is_refused_until_there_is_room(limit, asker):
    queue = FairQueue()
    with ExitStack() as places:
        for number in range(limit):
            places.enter_context(queue.admitting(asker(number)))
        with pytest.raises(RefusalError):
            places.enter_context(queue.admitting(asker(limit)))
    with queue.admitting(asker(limit)):
        pass
