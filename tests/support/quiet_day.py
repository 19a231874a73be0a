"""Syncs on the bot's own timetable against a loopback mirror, and counts the requests."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

from bot.jobs.timetable import Timetable
from tests.support.layouts import edit_csv, path_of, write_cup_tie
from tests.support.league import League
from training.fetch import Fetcher
from training.sources import fpl_core
from training.warehouse.sync import sync

TICK, DAY = timedelta(seconds=30), timedelta(days=1)
SEASON = 2026
LATE_TUESDAY = datetime(2027, 4, 27, tzinfo=UTC)  # After gameweek 36 of the full season below.
UPSTREAM_HOURS = (1, 9, 17)


class Syncing:
    def __init__(self, warehouse, server, now, **options):
        self.warehouse, self.server, self.now, self.options = warehouse, server, now, options
        self.timetable = Timetable()

    def run_for(self, span, upstream=lambda now: None):
        """The requests by host. `upstream` may change the mirror at any tick."""
        self.server.requests.clear()
        for _ in range(span // TICK):
            upstream(self.now)
            if self.timetable.sync.is_due(self.now):
                self.timetable.sync.note(self.now, failed=bool(self.sync().failures))
            self.now += TICK
        hosts = (request.path.split("/")[1] for request in self.server.requests)
        return Counter("GitHub" if "github" in host else host for host in hosts)

    def sync(self, **options):
        with Fetcher(self.server.url, offline=False, sleep=lambda _: None) as fetcher:
            given = {"live_since": SEASON} | self.options | options
            return sync(self.warehouse, fetcher, self.now, **given)


def write_full_season(mirror, until, *, feed):
    """Twenty clubs and 38 gameweeks, each with a midweek tie."""
    league = League(seasons=[SEASON], size=20)
    league.write(mirror, until, feed)
    for game in league.top_flight(SEASON)[::10]:
        write_cup_tie(mirror, game.gameweek, replace(game, kickoff=game.kickoff - 3 * DAY), until)
    return league


def changing_team_news(mirror, gameweek):
    """An upstream that rewrites the newest team news three times a day."""
    path = path_of(mirror, fpl_core.league_address(SEASON, gameweek, "playerstats"))
    editions = count()

    def upstream(now):
        if now.hour in UPSTREAM_HOURS and not (now.minute or now.second):
            edit_csv(path, lambda rows: rows[0].update(news=f"Bulletin {next(editions)}"))

    return upstream
