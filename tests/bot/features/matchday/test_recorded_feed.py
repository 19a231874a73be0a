"""The feed's recorded answers, from a loopback server all the way to a channel."""

import json
import shutil
from datetime import UTC, datetime

from bot.settings import load_settings
from inference.football.records import Fixture
from tests.support.guild import words_of
from tests.support.layouts import path_of
from tests.support.matchday import MINUTE, Ground
from tests.support.server import MirrorServer
from training.fetch import Fetcher
from training.release import updates
from training.sources import premier_league
from training.warehouse.store import WAREHOUSE

KICKOFF = datetime(2026, 8, 23, 13, tzinfo=UTC)  # Brought forward to where the mirror ends.
MATCH = Fixture(2026, "Coventry", "Brighton", KICKOFF)


async def test_recorded_line_ups_become_team_news(
    samples, real_warehouse, unhurried, unpaced, guild, monkeypatch, tmp_path
):
    recorded, feed, home = samples / "premier-league-api", tmp_path / "feed", load_settings().home
    match = json.loads((recorded / "match.pre-matchday.json").read_bytes())
    page = {"pagination": {}, "data": [match | {"kickoff": "2026-08-23 14:00:00"}]}
    listing = path_of(feed, premier_league.list_address(2026))
    sheets = path_of(feed, f"{premier_league.BASE}/v3/matches/{match['matchId']}/lineups")
    for path in (listing, sheets):
        path.parent.mkdir(parents=True)
    listing.write_text(json.dumps(page))
    shutil.copy(real_warehouse, home / WAREHOUSE)
    ground = Ground(guild, monkeypatch)
    await ground.subscribe("Coventry")

    with MirrorServer(feed) as server, Fetcher(server.url, offline=False) as fetcher:
        for minutes, name in ((80, "lineups.pre.json"), (70, "lineups.live.json")):
            now = KICKOFF - minutes * MINUTE
            shutil.copyfile(recorded / name, sheets)
            assert not updates.poll(home, fetcher, now, [MATCH]).failures
            await ground.tick(now, is_synced=False)

    assert ground.titles == ["Preview: Coventry vs Brighton", "Team news: Coventry vs Brighton"]
    news = words_of(guild.channel.last_message)
    assert "XI: Rushworth;" in news and "Changes from my XI" in news
    assert f"<t:{int(KICKOFF.timestamp())}:F>" in news
