"""The checks of `touchline doctor`, in the order in which their faults are best fixed."""

import asyncio
import base64
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryFile

import discord

from bot.core.serving import staleness_warning
from bot.discord.launch import PORTAL, LaunchError, explaining_failure
from bot.discord.network import connection
from bot.features.admin.retraining import model_name
from bot.settings import ENV_FILE, Settings, load_settings
from bot.store.database import FILENAME, Store, StoreError
from inference.bundles.registry import ModelRegistry
from inference.errors import BundleError, TouchlineError
from inference.football.names import OutsideLeagueError, find_club
from inference.football.seasons import season_name, season_of
from inference.predictor import Predictor
from training.fetch import MEGABYTE, Fetcher, NotFoundError, RetryPolicy, SourceError
from training.release.publishing import soundest_served
from training.sources import feed_cups, football_data, fpl_core, premier_league
from training.warehouse.store import (
    WAREHOUSE,
    UnusableWarehouseError,
    WarehouseError,
    open_warehouse,
)

ROOM_MB = 200  # For the warehouse and its journal, three bundles and the largest download.

IMPATIENCE = RetryPolicy(silence=10, deadline=20, attempts=1)
WITHOUT_FEED = "There will be no team news, and formations will go stale."
CUPS = "The feed’s cups"
WITHOUT_CUPS = (
    "League posts are not affected, but ties may lack team news and the FA Cup may be missing. "
    "Look for a newer Touchline."
)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)


class Health(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"  # The bot will run, but not at its best.
    FAILED = "FAILED"


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    mark: Health
    text: str
    fix: str = ""


def examine() -> Iterator[Finding]:
    try:
        settings = load_settings()
    except TouchlineError as error:
        yield Finding("Settings", Health.FAILED, str(error), "Correct it, and run this again.")
        return
    where = (
        f" and {ENV_FILE.absolute()}" if ENV_FILE.is_file() else f"; there is no {ENV_FILE} here"
    )
    yield Finding("Settings", Health.OK, f"Read from the environment{where}.")
    now = settings.clock()()
    if settings.now:
        text = f"TOUCHLINE_NOW makes it {now:%Y-%m-%d %H:%M} UTC."
        yield Finding("Clock", Health.WARNING, text, "Unset it, unless this is a replay.")
    yield check_folder(settings.home)
    if settings.home.is_dir():
        yield check_store(settings.home)
        yield check_warehouse(settings.home)
        yield from check_model(settings, now)
    yield from check_sources(settings, now)
    yield from asyncio.run(check_application(settings))


def check_folder(home: Path) -> Finding:
    try:
        home.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=home).close()
    except OSError as error:
        fix = "Set TOUCHLINE_HOME to a folder that this user can write to."
        return Finding("Data folder", Health.FAILED, f"{home}: {error.strerror}.", fix)
    free = shutil.disk_usage(home).free // MEGABYTE
    text = f"{home}, with {free:,} MB free."
    if free < ROOM_MB:
        return Finding("Data folder", Health.FAILED, text, f"Make at least {ROOM_MB} MB free.")
    return Finding("Data folder", Health.OK, text)


def check_store(home: Path) -> Finding:
    try:
        with closing(Store(home)):
            return Finding("Users’ data", Health.OK, f"{FILENAME} is sound.")
    except StoreError as error:
        return Finding("Users’ data", Health.FAILED, str(error))


def check_warehouse(home: Path) -> Finding:
    if not (home / WAREHOUSE).exists():
        fix = "`touchline run` syncs when it starts; `touchline sync` does it now."
        return Finding("Warehouse", Health.WARNING, "Nothing has been synced yet.", fix)
    try:
        with open_warehouse(home / WAREHOUSE) as warehouse:
            warehouse.check()
    except WarehouseError as error:
        mends_itself = isinstance(error, UnusableWarehouseError)
        return Finding("Warehouse", Health.WARNING if mends_itself else Health.FAILED, str(error))
    return Finding("Warehouse", Health.OK, f"{WAREHOUSE} is sound.")


def check_model(settings: Settings, now: datetime) -> Iterator[Finding]:
    try:
        _, _, damage = soundest_served(ModelRegistry(settings.home))
    except BundleError as error:
        yield Finding("Model", Health.FAILED, str(error))
        return
    if damage:
        fix = "Run `touchline sync`, which rebuilds it or goes back to the last sound model."
        yield Finding("Model", Health.FAILED, " ".join(damage), fix)
        return
    predictor = Predictor.load(settings.home)
    text = f"{model_name(predictor.bundle)}, with results up to {predictor.as_of:%Y-%m-%d}."
    if staleness_warning(predictor, now):
        yield Finding(
            "Model", Health.WARNING, text, "A sync with the live sources brings it up to date."
        )
    else:
        yield Finding("Model", Health.OK, text)
    yield _check_club(settings.club, predictor)


def _check_club(club: str, predictor: Predictor) -> Finding:
    try:
        return Finding("Default club", Health.OK, f"{find_club(club, predictor.clubs)}.")
    except TouchlineError as error:
        mark = Health.WARNING if isinstance(error, OutsideLeagueError) else Health.FAILED
        return Finding("Default club", mark, str(error), "Change TOUCHLINE_CLUB.")


def check_sources(settings: Settings, now: datetime) -> Iterator[Finding]:
    season = season_of(now) - 1  # Unlike the new one, it has always been published.
    with Fetcher(settings.mirror, settings.offline, patience=IMPATIENCE) as fetcher:
        try:
            fetcher.check()
        except SourceError as error:
            yield Finding(
                "Sources", Health.FAILED if fetcher.folder else Health.SKIPPED, str(error)
            )
            return
        yield _probe(fetcher, fpl_core.NAME, fpl_core.address(season, "teams"))
        yield _probe(fetcher, football_data.NAME, football_data.address(season))
        yield (feed := _probe_feed(fetcher, season, is_on=settings.premier_league_feed))
        if feed.mark is Health.OK:
            yield _probe_cups(fetcher, season, now)


def _probe(fetcher: Fetcher, name: str, address: str) -> Finding:
    try:
        fetcher.get(address)
    except SourceError as error:
        fix = "Check this computer’s connection and proxy; the source itself may be down."
        if fetcher.mirror:
            fix = "Check TOUCHLINE_MIRROR."
        elif isinstance(error, NotFoundError):
            fix = "The source may have moved: look for a newer Touchline."
        return Finding(name, Health.FAILED, str(error), fix)
    return Finding(
        name, Health.OK, "It answers, from the mirror." if fetcher.mirror else "It answers."
    )


def _probe_feed(fetcher: Fetcher, season: int, *, is_on: bool) -> Finding:
    name = premier_league.NAME
    if not is_on:
        return Finding(
            name, Health.SKIPPED, f"TOUCHLINE_PREMIER_LEAGUE_FEED is off. {WITHOUT_FEED}"
        )
    found = _probe(fetcher, name, premier_league.list_address(season))
    if found.mark is Health.OK:
        return found
    return Finding(name, Health.WARNING, f"{found.text} {WITHOUT_FEED}", found.fix)


def _probe_cups(fetcher: Fetcher, season: int, now: datetime) -> Finding:
    """We have never seen these answers, so they are read as a sync would read them."""
    counts, faults = [], []
    for cup in feed_cups.CUPS:
        try:
            counts.append(f"{cup.name} {feed_cups.count_ties(fetcher, season, cup, now)}")
        except SourceError as error:
            faults.append(f"{cup.name}: {str(error).rstrip('.')}.")
    text = f"Ties read for {season_name(season)}: {', '.join(counts)}." if counts else ""
    if faults:
        return Finding(CUPS, Health.WARNING, " ".join([*faults, text]).strip(), WITHOUT_CUPS)
    return Finding(CUPS, Health.OK, text)


async def check_application(settings: Settings) -> list[Finding]:
    if settings.token is None:
        fix = f"Put DISCORD_TOKEN in .env; get one from {PORTAL}."
        return [Finding("Token", Health.FAILED, "There is none.", fix), *_unchecked("a token")]
    token = settings.token.get_secret_value().strip()
    if settings.offline:
        return list(_check_offline(token))
    try:
        with explaining_failure():
            async with discord.Client(intents=discord.Intents.none(), **connection()) as client:
                await client.login(token)
                application = client.application or await client.application_info()
    except LaunchError as error:
        return [Finding("Token", Health.FAILED, str(error)), *_unchecked("a working token")]
    return [
        Finding("Token", Health.OK, f"Discord knows it as {application.name}."),
        _check_intent(application.flags),
        _invite(application.id),
    ]


def _check_offline(token: str) -> Iterator[Finding]:
    """A token opens with its bot's id, in Base64."""
    try:
        bot = int(base64.urlsafe_b64decode(token.partition(".")[0] + "=="))
    except ValueError:
        fix = f"Reset the token on {PORTAL}; it is not the client secret or the public key."
        yield Finding("Token", Health.FAILED, "DISCORD_TOKEN is not a bot’s token.", fix)
        yield from _unchecked("a working token")
        return
    for subject in ("Token", "Intent"):
        yield Finding(
            subject, Health.SKIPPED, "TOUCHLINE_OFFLINE is set, so Discord was not asked."
        )
    yield _invite(bot)


def _check_intent(flags: discord.ApplicationFlags) -> Finding:
    if flags.gateway_message_content or flags.gateway_message_content_limited:
        return Finding("Intent", Health.OK, "Message Content Intent is on.")
    text = "Message Content Intent is off, so only slash commands, mentions and DMs will work."
    return Finding("Intent", Health.WARNING, text, f"For `!` commands, switch it on, on {PORTAL}.")


def _invite(application: int) -> Finding:
    return Finding(
        "Invite link", Health.OK, discord.utils.oauth_url(application, permissions=PERMISSIONS)
    )


def _unchecked(need: str) -> list[Finding]:
    return [
        Finding(each, Health.SKIPPED, f"It needs {need}.") for each in ("Intent", "Invite link")
    ]
