"""The cups in the Premier League's feed, of which we have seen no answer.

So a field that the league's answers lack may hold anything, and no failure here is the feed's.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import partial
from io import BytesIO
from typing import Any

import msgspec
from msgspec.structs import asdict

from inference.football.competitions import COMPETITIONS, Competition, Format
from inference.football.records import Fixture, MatchStatus
from training.fetch import Fetcher, SourceError
from training.sources import premier_league as feed
from training.sources.collector import Collector, season_end
from training.sources.reading import FormatError, SourceFile
from training.sources.tables import MatchRow, TieRow
from training.sources.tie_sides import clubs_named

CUPS = [
    each
    for each in COMPETITIONS.values()
    if each.format is not Format.LEAGUE and feed.NAME in each.source_names
]
EXTRA_TIME, SHOOT_OUT = re.compile("extra", re.IGNORECASE), re.compile("shoot|pen", re.IGNORECASE)
# Where the clock stops, with added time.
CLOCK_AFTER_NORMAL_TIME, CLOCK_AFTER_EXTRA_TIME = range(90, 111), range(120, 150)
LONGEST_LABEL = 60


class _Tie(feed.FeedMessage):
    home_team: feed.FeedClub
    away_team: feed.FeedClub
    result_type: Any = None
    round: Any = None
    clock: Any = None


def collect(collector: Collector) -> None:
    """After the league, whose list says which clubs' XIs to ask for."""
    for season in collector.seasons(min(feed.FIRST_SEASON, collector.season)):
        if league := collector.rows(MatchRow, season):
            for cup in CUPS:
                _collect_ties(collector, season, cup)
            clubs = {(row.home,) for row in league}
            ties = collector.rows(TieRow, season)
            _collect_sheets(collector, (row for row in ties if clubs.intersection(row.sides)))


def poll(collector: Collector, ties: Collection[Fixture], overdue: Collection[Fixture]) -> None:
    """Asks for these ties' XIs, and for the status of those that are overdue or not yet listed."""
    unsure = {
        (each.season, each.competition) for each in ties if each in overdue or not each.feed_id
    }
    for season, key in sorted(unsure):
        if COMPETITIONS[key] in CUPS:
            _collect_ties(collector, season, COMPETITIONS[key])
    wanted = {each.feed_id for each in ties if not (each.home_sheet and each.away_sheet)}
    for season in {each.season for each in ties}:
        rows = collector.rows(TieRow, season)
        _collect_sheets(collector, (row for row in rows if row.match_id in wanted))


def _collect_ties(collector: Collector, season: int, cup: Competition) -> None:
    url, read = feed.list_address(season, cup), partial(read_ties, collector.fetcher, season, cup)
    collector.pull_dispensable(url, read, season, cup.name, season_end(season), conditional=False)


def _collect_sheets(collector: Collector, ties: Iterable[TieRow]) -> None:
    for tie, url, read, settles in feed.sheets_due(ties, collector.now):
        subject = COMPETITIONS[str(tie.competition)].name
        collector.pull_dispensable(url, read, tie.season, subject, settles)


def count_ties(fetcher: Fetcher, season: int, cup: Competition, now: datetime) -> int:
    """Reads a past season's list and one tie's XIs, and raises if any of that is a surprise."""
    try:
        file = SourceFile(BytesIO(fetcher.get(feed.list_address(season, cup))))
        ties = list(read_ties(fetcher, season, cup, file))
        if file.faults or not ties:
            raise FormatError(file.faults[0] if file.faults else "lists no ties")
        for due in feed.sheets_due(ties, now)[-1:]:
            if not list(due.read(SourceFile(BytesIO(fetcher.get(due.url))))):
                raise FormatError(f"has no XIs for match {due.match.match_id}")
    except FormatError as error:
        raise SourceError(f"the feed {error}") from error
    return len(ties)


def read_ties(
    fetcher: Fetcher, season: int, cup: Competition, file: SourceFile
) -> Iterator[TieRow]:
    for listed in feed.pages(fetcher, season, cup, file):
        yield from filter(None, file.each(listed, partial(_tie, season, cup)))


def _tie(season: int, cup: Competition, content: msgspec.Raw) -> TieRow | None:
    content = _fitted(content)
    if (match := feed.read_match(season, cup, content)) is None:
        return None
    tie = feed.decode(content, _Tie)
    is_over = match.status is MatchStatus.FINISHED
    label = tie.round.get("name") if isinstance(tie.round, dict) else tie.round
    return TieRow(
        **asdict(match),
        sides=(clubs_named(tie.home_team.name), clubs_named(tie.away_team.name)),
        stage=label[:LONGEST_LABEL] if isinstance(label, str) else "",
        had_extra_time=_had_extra_time(tie) if is_over else None,
        had_shoot_out=is_over and bool(SHOOT_OUT.search(str(tie.result_type))),
    )


def _fitted(content: msgspec.Raw) -> msgspec.Raw:
    """As a league match is listed: a round is no gameweek, and an undecided side may be blank."""
    fields = feed.decode(content, dict[str, Any])
    fields.pop("matchWeek", None)
    fields["resultType"] = str(fields.get("resultType"))
    for side in ("homeTeam", "awayTeam"):
        if isinstance(club := fields.get(side) or {}, dict):
            fields[side] = club | {"name": club.get("name") or ""}
    return msgspec.Raw(msgspec.json.encode(fields))


def _had_extra_time(tie: _Tie) -> bool | None:
    """A shoot-out need not follow extra time, and “Aggregate” says nothing of it."""
    result, clock = str(tie.result_type), str(tie.clock)
    if EXTRA_TIME.search(result) or clock in map(str, CLOCK_AFTER_EXTRA_TIME):
        return True
    if SHOOT_OUT.search(result):
        return None
    return False if result == "NormalResult" or clock in map(str, CLOCK_AFTER_NORMAL_TIME) else None
