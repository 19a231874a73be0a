"""Asks each live source for one file."""

from collections.abc import Iterator
from datetime import datetime

from bot.doctor.finding import Finding, Mark
from bot.settings import Settings
from inference.seasons import season_of
from training.fetch import Fetcher, NotFoundError, Patience, SourceError
from training.sources import football_data, fpl_core, premier_league

IMPATIENCE = Patience(silence=10, deadline=20, attempts=1)
WITHOUT_FEED = "There will be no team news, and formations will go stale."


def check_sources(settings: Settings, now: datetime) -> Iterator[Finding]:
    season = season_of(now) - 1  # Unlike the new one, it has always been published.
    with Fetcher(settings.mirror, settings.offline, patience=IMPATIENCE) as fetcher:
        try:
            fetcher.check()
        except SourceError as error:
            yield Finding("Sources", Mark.FAILED if fetcher.folder else Mark.SKIPPED, str(error))
            return
        yield _probe(fetcher, fpl_core.NAME, fpl_core.address(season, "teams"))
        yield _probe(fetcher, football_data.NAME, football_data.address(season, 1))
        yield _probe_feed(fetcher, season, is_on=settings.premier_league_feed)


def _probe(fetcher: Fetcher, name: str, address: str) -> Finding:
    try:
        fetcher.get(address)
    except SourceError as error:
        fix = "Check this computer’s connection and proxy; the source itself may be down."
        if fetcher.mirror:
            fix = "Check TOUCHLINE_MIRROR."
        elif isinstance(error, NotFoundError):
            fix = "The source may have moved: look for a newer Touchline."
        return Finding(name, Mark.FAILED, str(error), fix)
    return Finding(
        name, Mark.OK, "It answers, from the mirror." if fetcher.mirror else "It answers."
    )


def _probe_feed(fetcher: Fetcher, season: int, *, is_on: bool) -> Finding:
    name = premier_league.NAME
    if not is_on:
        return Finding(name, Mark.SKIPPED, f"TOUCHLINE_PREMIER_LEAGUE_FEED is off. {WITHOUT_FEED}")
    found = _probe(fetcher, name, premier_league.list_address(season))
    if found.mark is Mark.OK:
        return found
    return Finding(name, Mark.WARNING, f"{found.text} {WITHOUT_FEED}", found.fix)
