"""Decides between the sources' claims about one match: its status, kick-off and score."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

from inference.football.records import LONGEST_MATCH, SAME_OCCASION, MatchStatus
from training.sources import football_data, fpl_core, premier_league
from training.sources.tables import MatchRow
from training.warehouse.joining.claims import SourceClaim

T = TypeVar("T")

# The surest first. FPL-Core is last because it has left finished matches at an early score.
RESULT_SOURCES = (football_data.NAME, premier_league.NAME, fpl_core.NAME)
FEED_LAPSE = timedelta(hours=12)  # Unread for so long, the feed gives way to FPL-Core's dates.


@dataclass(frozen=True, slots=True)
class AgreedMatch:
    competition: str
    status: MatchStatus
    kickoff: datetime | None
    score: tuple[int, int] | None
    rows: Mapping[str, MatchRow]  # By source; if it has finished, only those of that result.


def agree(claims: Mapping[str, SourceClaim]) -> AgreedMatch:
    feed = claims.get(premier_league.NAME)
    results = [claims[name] for name in RESULT_SOURCES if name in claims and claims[name].is_result]
    if feed and len(results) == 1 and _denies(feed, results[0]):
        results = []
    competition = str(next(iter(claims.values())).row.competition)
    if results:
        return _finished(competition, results)
    rows = {source: claim.row for source, claim in claims.items()}
    word = _schedule(feed, claims.get(fpl_core.NAME))
    if word and word.status.is_off:
        return AgreedMatch(competition, word.status, None, None, rows)
    status = MatchStatus.IN_PLAY if word and _is_in_play(word) else MatchStatus.SCHEDULED
    return AgreedMatch(competition, status, word.kickoff if word else None, None, rows)


def _denies(feed: SourceClaim, result: SourceClaim) -> bool:
    """Whether the feed, read since that kick-off, has the match off, unfinished or yet to come."""
    if feed.is_result or (result.kickoff and feed.file.at < result.kickoff):
        return False
    if _is_in_play(feed):
        return feed.file.at >= result.file.at
    is_later = feed.kickoff and result.kickoff and feed.kickoff - result.kickoff > SAME_OCCASION
    return feed.status.is_off or bool(is_later)


def _is_in_play(claim: SourceClaim) -> bool:
    if claim.status is not MatchStatus.IN_PLAY or claim.kickoff is None:
        return False
    return claim.kickoff <= claim.file.at < claim.kickoff + LONGEST_MATCH


def _finished(competition: str, results: list[SourceClaim]) -> AgreedMatch:
    timed = sorted(results, key=lambda claim: not claim.row.has_time)
    day = _commonest(claim.day for claim in timed)
    kickoff = next(claim.kickoff for claim in timed if claim.day == day)
    score = _commonest(score_of(claim.row) for claim in results)
    # Another day and another score are a different attempt at the match, such as an abandoned one.
    rows = {
        each.source: each.row for each in results if each.day == day or score_of(each.row) == score
    }
    return AgreedMatch(competition, MatchStatus.FINISHED, kickoff, score, rows)


def score_of(row: MatchRow) -> tuple[int, int] | None:
    return (row.figures[0].goals, row.figures[1].goals) if row.figures else None


def _commonest(values: Iterable[T | None]) -> T | None:
    """The first, among equals."""
    counts = Counter(value for value in values if value is not None)
    return max(counts, key=counts.__getitem__, default=None)


def _schedule(feed: SourceClaim | None, core: SourceClaim | None) -> SourceClaim | None:
    """The claim that dates a coming match or calls it off; a blank or an absence does neither."""
    feed, core = (
        claim if claim and (claim.kickoff or claim.status.is_off) else None
        for claim in (feed, core)
    )
    if feed and core and feed.kickoff != core.kickoff and core.file.at - feed.file.at > FEED_LAPSE:
        return core
    return feed or core
