"""Runs every check, in the order in which their faults are best fixed."""

import asyncio
from collections.abc import Iterator

from bot.doctor import folder
from bot.doctor.application import check_application
from bot.doctor.finding import Finding, Mark
from bot.doctor.sources import check_sources
from bot.settings import ENV_FILE, load_settings
from inference.errors import TouchlineError


def examine() -> Iterator[Finding]:
    try:
        settings = load_settings()
    except TouchlineError as error:
        yield Finding("Settings", Mark.FAILED, str(error), "Correct it, and run this again.")
        return
    where = (
        f" and {ENV_FILE.absolute()}" if ENV_FILE.is_file() else f"; there is no {ENV_FILE} here"
    )
    yield Finding("Settings", Mark.OK, f"Read from the environment{where}.")
    now = settings.clock()()
    if settings.now:
        text = f"TOUCHLINE_NOW makes it {now:%Y-%m-%d %H:%M} UTC."
        yield Finding("Clock", Mark.WARNING, text, "Unset it, unless this is a replay.")
    yield folder.check_folder(settings.home)
    if settings.home.is_dir():
        yield folder.check_store(settings.home)
        yield folder.check_warehouse(settings.home)
        yield from folder.check_model(settings, now)
    yield from check_sources(settings, now)
    yield from asyncio.run(check_application(settings))
