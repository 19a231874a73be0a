"""The way to Discord, tried on loopback servers that stand in for it and for a proxy."""

import os
import ssl
import time

import pytest
import trustme
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from discord.http import Route

from bot.app import App
from bot.discord.launch import LaunchError, explaining_failure, serve
from bot.discord.network import wait_for_turn_to_log_in
from bot.settings import load_settings


@pytest.fixture
async def refusing(monkeypatch):
    """Starts servers that refuse everything, and keep what they were asked."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    servers = []

    async def start(**options):
        asked = []

        async def refuse(request):
            asked.append(request)
            return web.json_response({}, status=401)

        servers.append(server := RawTestServer(refuse))
        await server.start_server(**options)
        return server.port, asked

    yield start
    for server in servers:
        await server.close()


async def failure():
    with pytest.raises(LaunchError) as raised, explaining_failure():
        await serve(App(load_settings()), "not.a.token")
    return str(raised.value)


async def test_it_brings_its_own_trust_store(refusing, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    port, _ = await refusing(ssl=context)
    monkeypatch.setattr(Route, "BASE", f"https://127.0.0.1:{port}")
    assert "certificate verify failed" in await failure()
    authority.cert_pem.write_to_path(tmp_path / "ours.pem")
    monkeypatch.setattr("certifi.where", lambda: tmp_path / "ours.pem")
    assert "refused DISCORD_TOKEN" in await failure()


@pytest.mark.parametrize(
    ("name", "opening"), [("HTTPS_PROXY", "http://fan:hush@"), ("all_proxy", "fan:hush@")]
)
async def test_a_proxy_setting_reaches_discord(refusing, monkeypatch, name, opening):
    (proxy, relayed), (port, _) = await refusing(), await refusing()
    monkeypatch.setattr(Route, "BASE", f"https://127.0.0.1:{port}")
    monkeypatch.setenv(name, f"{opening}127.0.0.1:{proxy}")
    assert "hush" not in await failure()
    assert [each.method for each in relayed] == ["CONNECT"]
    assert relayed[0].headers["Proxy-Authorization"] == "Basic ZmFuOmh1c2g="
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    await failure()
    assert len(relayed) == 1


def test_a_sixth_start_in_ten_minutes_waits(tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    for _ in range(6):
        wait_for_turn_to_log_in(tmp_path)
    assert waits == [pytest.approx(600, abs=30)]
