"""Starts the bot, and says in a sentence why it could not."""

import asyncio
import ctypes
import gc
import logging
import platform
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import aiohttp
import discord
from filelock import FileLock, Timeout

from bot.app import App
from bot.core.reply import Call
from bot.core.request import TERMINAL
from bot.discord.client import TouchlineBot
from bot.discord.network import connection, wait_for_turn_to_log_in
from bot.jobs.tasks import Task
from bot.settings import Settings, SettingsError
from inference.errors import BundleError, TouchlineError
from inference.football.names import OutsideLeagueError, find_club

log = logging.getLogger(__name__)

LOCK_FILE = "bot.lock"
REHEARSED = ("predict", "tactics", "simulate", "classify")  # Their first use loads the most.
SWITCH_SECONDS = 0.001  # What the event loop may wait for a busy worker, after every system call.
M_ARENA_MAX = -8  # From glibc's malloc.h.
PORTAL = "your application’s Bot page at https://discord.com/developers/applications"


class LaunchError(TouchlineError):
    """A reason why the bot cannot run."""


def launch(settings: Settings) -> None:
    if settings.token is None:
        raise LaunchError(f"Put DISCORD_TOKEN in .env; get one from {PORTAL}.")
    with closing(App(settings)) as app, _only_bot(settings.home):
        if settings.offline:
            raise LaunchError("TOUCHLINE_OFFLINE is set, so the bot may not connect to Discord.")
        discord.utils.setup_logging()
        warm_up(app)
        wait_for_turn_to_log_in(settings.home)
        with explaining_failure(), suppress(asyncio.CancelledError):
            asyncio.run(serve(app, settings.token.get_secret_value()))


def warm_up(app: App) -> None:
    """Does what would otherwise keep the first askers waiting, or stall the event loop."""
    _share_one_heap()
    repair_if_damaged(app)
    _check_default_club(app)
    club, opponent, *_ = app.models.predictor().clubs
    for name in REHEARSED:
        app.router.answer(Call(name, f"{club} vs {opponent}"), TERMINAL)
    gc.freeze()  # Or each full collection walks every module and model.
    sys.setswitchinterval(SWITCH_SECONDS)


def _share_one_heap() -> None:
    """glibc gives each thread a heap, which stays as large as the largest picture drawn in it.

    The interpreter's lock has threads take turns anyway. It must be called before they start.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def repair_if_damaged(app: App) -> None:
    """Files from a newer Touchline are not damage: they are refused, and left as they are."""
    try:
        app.models.predictor()
    except BundleError:
        app.worker.run(Task.REPAIR, queue=True)


@contextmanager
def explaining_failure() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise LaunchError(f"Discord refused DISCORD_TOKEN: reset it on {PORTAL}.") from None
    except (aiohttp.ClientError, OSError, discord.DiscordException) as error:
        raise LaunchError(f"Could not connect to Discord: {error}") from None


@contextmanager
def _only_bot(home: Path) -> Iterator[None]:
    try:
        lock = FileLock(home / LOCK_FILE).acquire(blocking=False)
    except Timeout:
        raise LaunchError(f"Another Touchline bot is already running on {home}.") from None
    with lock:
        yield


def _check_default_club(app: App) -> None:
    """A relegated default stops nothing."""
    league = app.models.predictor().clubs
    try:
        with suppress(OutsideLeagueError):
            find_club(app.settings.club, league)
    except TouchlineError as error:
        raise SettingsError(f"Check TOUCHLINE_CLUB. {error}") from None


async def serve(app: App, token: str) -> None:
    if task := asyncio.current_task():
        with suppress(NotImplementedError):  # Windows has no such signal handlers.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    try:
        async with TouchlineBot(app, **connection()) as bot:
            await bot.start(token)
    except discord.PrivilegedIntentsRequired:
        log.warning(
            "Carrying on with slash commands, mentions and DMs. To get `!` commands back, switch "
            "on Message Content Intent on %s, and restart.",
            PORTAL,
        )
        async with TouchlineBot(app, reads_messages=False, **connection()) as bot:
            await bot.start(token)
