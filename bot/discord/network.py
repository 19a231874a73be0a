"""How the bot reaches Discord: through the host's proxy, and no more often than Discord allows."""

import logging
import ssl
import time
from pathlib import Path
from typing import TypedDict
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
from discord.http import Route
from yarl import URL

log = logging.getLogger(__name__)

# Discord resets a token after 1,000 logins in a day; this allows 720.
LOGINS, IN_SECONDS = 5, 600
LOGINS_FOLDER = "logins"


class Connection(TypedDict, total=False):
    connector: aiohttp.TCPConnector
    proxy: str
    proxy_auth: aiohttp.BasicAuth | None


def connection() -> Connection:
    """Options for a client, made in its event loop. They honour what the sources' client does."""
    trust = ssl.create_default_context()
    trust.load_verify_locations(certifi.where())  # python.org's macOS build trusts nobody.
    api, proxies = URL(Route.BASE), getproxies()
    options = Connection(connector=aiohttp.TCPConnector(limit=0, ssl=trust))
    if (typed := proxies.get(api.scheme, proxies.get("all"))) and not proxy_bypass(str(api.host)):
        proxy = URL(typed if "://" in typed else f"http://{typed}")
        # Apart, as an error quotes the proxy's address.
        options["proxy"] = str(proxy.with_user(None))
        options["proxy_auth"] = aiohttp.BasicAuth.from_url(proxy)
    return options


def wait_for_turn_to_log_in(home: Path) -> None:
    """Docker restarts a failing bot every minute, or 1,440 times a day."""
    folder = home / LOGINS_FOLDER
    folder.mkdir(exist_ok=True)
    stamps = [folder / str(number) for number in range(LOGINS)]
    last_used = {stamp: stamp.stat().st_mtime if stamp.exists() else 0 for stamp in stamps}
    oldest = min(stamps, key=last_used.__getitem__)
    wait = min(last_used[oldest] + IN_SECONDS - time.time(), IN_SECONDS)
    if wait > 0:
        log.warning(
            "Started %d times in %d minutes. Waiting %.0f s, or Discord may reset the token.",
            LOGINS,
            IN_SECONDS // 60,
            wait,
        )
        time.sleep(wait)
    oldest.touch()
