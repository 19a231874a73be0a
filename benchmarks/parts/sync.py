"""`touchline sync` with nothing new, beside the first; and what a quiet day asks of each host."""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from benchmarks.measuring import timed
from benchmarks.stage import TOUCHLINE, Stage, run
from benchmarks.tables import LIMIT_COLUMNS, RATIO_COLUMNS, Row, Table, faster, met, noted
from tests.support import quiet_day
from tests.support.folder import FEED, FOOTBALL_DATA
from tests.support.quiet_day import DAY, LATE_TUESDAY, Syncing
from tests.support.server import MirrorServer

REPEATS = 3
GITHUB_LIMIT = 200
FIRST_TUESDAY = datetime(2026, 8, 25, tzinfo=UTC)


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    again = median(timed(run, TOUCHLINE, "sync") for _ in range(stage.repeats(REPEATS)))
    row = faster("A sync with nothing new", again, "the first sync", stage.first_sync, 10)
    return [
        Table("Syncing", RATIO_COLUMNS, [row]),
        Table("Requests on a quiet day", LIMIT_COLUMNS, request_rows(stage.mirror, stage.home)),
    ]


def request_rows(mirror: Path, folder: Path) -> list[Row]:
    """A season's start has the most matches to come, and its end the most files to check."""
    early = _count(folder / "early.db", mirror, FIRST_TUESDAY)
    invented = folder / "invented"
    quiet_day.write_full_season(invented, LATE_TUESDAY, feed=True)
    news = quiet_day.changing_team_news(invented, 36)
    late = _count(folder / "late.db", invented, LATE_TUESDAY, news)
    return [
        *(
            (f"GitHub, {when}", str(count), f"under {GITHUB_LIMIT}", met(count < GITHUB_LIMIT))
            for when, count in (
                ("after gameweek 1", early["GitHub"]),
                ("after gameweek 36 of an invented season", late["GitHub"]),
            )
        ),
        noted("football-data.co.uk, after gameweek 1", str(early[FOOTBALL_DATA])),
        noted("The league's feed, invented, with each list on one page", str(late[FEED])),
    ]


def _count(warehouse: Path, mirror: Path, day: datetime, upstream=lambda _: None) -> Counter[str]:
    """A day of the bot's timetable, after the first sync and one more."""
    with MirrorServer(mirror) as server:
        bot = Syncing(warehouse, server, day - DAY)
        bot.sync()
        bot.sync()
        bot.now = day
        return bot.run_for(DAY, upstream)
