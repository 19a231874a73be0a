"""Tells the owner, once, about anything that keeps failing."""

import asyncio
import logging

from bot.messages.markup import counted, plain, timestamp
from bot.messages.outlet import DeliveryError
from bot.messages.reply import Choice, Field, Reply
from bot.rota import Duty
from bot.upkeep.health import Trouble, Troubles

log = logging.getLogger(__name__)


class Alerts(Duty):
    async def tick(self) -> None:
        troubles = await asyncio.to_thread(self.services.shared, Troubles)
        due = [each for each in await asyncio.to_thread(troubles.latest) if each.needs_telling]
        if not due or self.outlet.owner is None:
            return
        nonce = " ".join(f"{each.area} {each.first_at}" for each in due)
        try:
            await self.outlet.send(self.outlet.owner, _alert(due), nonce=nonce)
        except DeliveryError as error:
            log.warning("Could not tell the owner that %s keeps failing: %s", due[0].area, error)
            if not error.is_permanent:
                return
        for trouble in due:
            await asyncio.to_thread(troubles.told, trouble.area)


def _alert(troubles: list[Trouble]) -> Reply:
    fields = [
        Field(
            f"{trouble.area.capitalize()}: {counted(trouble.count, 'failure')} in a row",
            f"Since {timestamp(trouble.first_at, 'f')}. The latest: {plain(trouble.message)}",
        )
        for trouble in troubles
    ]
    return Reply(
        "I will keep trying, and will not write about this again. "
        "On the host, `touchline doctor` says how to fix most things.",
        title="Something keeps failing",
        fields=fields,
        buttons=[Choice("Show the status", "status")],
    )


DUTY = Alerts
