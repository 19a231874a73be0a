"""Talks to the command layer as the adapters do, on a clock that tests can set."""

import shutil
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest

from bot.app import App
from bot.core.reply import Reply
from bot.core.request import TERMINAL
from bot.discord.messages import read_token, write_tokens
from bot.settings import load_settings
from bot.store.database import PRIVATE_FOLDER, Store
from bot.terminal.display import as_text


@dataclass
class SetClock:
    now: datetime = datetime(2026, 8, 23, 12, tzinfo=UTC)

    def __call__(self):
        return self.now


class Talk:
    def __init__(self):
        self.clock = SetClock()
        self.app = App(load_settings(), self.clock)
        self.router = self.app.router

    def __call__(self, message, origin=TERMINAL, attachment=None):
        call = self.router.commands.read(message.removeprefix("!"))
        assert call, f"{message!r} is not a command"
        return self.router.answer(call, origin, attachment)

    def press(self, choice, origin=TERMINAL):
        """Through the token that Discord would send back."""
        store = self.app.store
        token = write_tokens(Reply(buttons=[choice]), store)[choice.call]
        return self.router.answer(read_token(token, store), origin)

    def read(self, reply):
        return as_text(reply, self.clock.now)


@pytest.fixture(scope="session")
def blank_database(tmp_path_factory):
    with closing(Store(tmp_path_factory.mktemp("blank"))) as store:
        return store.path


@pytest.fixture
def migrated(blank_database):
    """Spares a test the migrations, by giving the data folder an empty `users.db`."""
    home = load_settings().home
    home.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    if not (home / blank_database.name).exists():
        shutil.copy(blank_database, home)


@pytest.fixture
def talk(migrated):
    conversation = Talk()
    yield conversation
    conversation.app.close()
