"""Talks to the command layer as the adapters do, on a clock that tests can set."""

from dataclasses import dataclass
from datetime import UTC, datetime

import pytest

from bot.core.request import TERMINAL
from bot.core.router import Router, read_call
from bot.services import Services
from bot.settings import load_settings
from bot.terminal.display import as_text


@dataclass
class SetClock:
    now: datetime = datetime(2026, 8, 23, 12, tzinfo=UTC)

    def __call__(self):
        return self.now


class Talk:
    def __init__(self):
        self.clock = SetClock()
        self.services = Services(load_settings(), self.clock)
        self.router = Router(self.services)

    def __call__(self, message, origin=TERMINAL, attachment=None):
        call = read_call(message.removeprefix("!"))
        assert call, f"{message!r} is not a command"
        return self.router.answer(call, origin, attachment)

    def read(self, reply):
        return as_text(reply, self.clock.now)


@pytest.fixture
def talk():
    conversation = Talk()
    yield conversation
    conversation.services.close()
