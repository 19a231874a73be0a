"""Replays the other leagues and the cups into Europe's ratings."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from inference.bundles.bundle import Snapshot
from inference.bundles.europe import PackagedEurope
from inference.errors import TouchlineError
from inference.football.competitions import COMPETITIONS
from inference.football.leagues import LeagueSeason
from inference.state.europe import EuropeanRatings
from training.sources import other_leagues
from training.sources.tables import OtherLeagueRow
from training.warehouse.joining.europe import EuropeanSeason, european_seasons
from training.warehouse.store import open_warehouse


class NoEuropeanHistoryError(TouchlineError):
    """A warehouse without the other leagues' past seasons."""


def with_europe(snapshot: Snapshot, seasons: Iterable[EuropeanSeason]) -> Snapshot:
    """The snapshot with the packaged ratings brought up to date, and each league's last season."""
    packaged = PackagedEurope.read()
    leagues: dict[str, LeagueSeason] = {}
    ratings = packaged.latest
    for season in seasons:
        leagues |= {league.key: league for league in season.leagues}
        if season.season >= packaged.season:
            ratings = packaged.checkpoint
            advance(ratings, season)
    return replace(snapshot, state=replace(snapshot.state, europe=ratings), leagues=leagues)


def advance(ratings: EuropeanRatings, season: EuropeanSeason) -> None:
    """A fixture shows a club's new division before any result does."""
    ratings.observe(season.results)
    for league in season.leagues:
        for club in league.clubs:
            ratings.domestic.enter(club, league.season, league.key)


def stored_seasons(path: Path) -> Iterator[EuropeanSeason]:
    """The whole history, a season at a time."""
    with open_warehouse(path, frozen=True) as warehouse:
        if other_leagues.FIRST_SEASON not in warehouse.seasons(OtherLeagueRow):
            raise NoEuropeanHistoryError("The other leagues’ history could not be downloaded.")
        yield from european_seasons(warehouse, other_leagues.FIRST_SEASON, [])


def fit_europe(path: Path, season: int) -> PackagedEurope:
    """From the whole history, with a checkpoint before this season."""
    ratings, checkpoint = EuropeanRatings(), None
    for each in stored_seasons(path):
        if each.season >= season and checkpoint is None:
            checkpoint = deepcopy(ratings)
        advance(ratings, each)
    leagues = (league for league in COMPETITIONS.values() if league.tier)
    if absent := [each.name for each in leagues if each.key not in ratings.domestic.divisions]:
        raise NoEuropeanHistoryError(f"The warehouse has no results for {', '.join(absent)}.")
    return PackagedEurope(season, checkpoint or ratings, ratings)
