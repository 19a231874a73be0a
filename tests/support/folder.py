"""A data folder that follows an invented league, and stand-ins for trained bundles."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

import pytest

from inference.bundles.bundle import STARTER, Bundle, Snapshot
from inference.bundles.registry import ModelRegistry
from inference.predictor import Predictor
from inference.state.league import LeagueState
from tests.support.league import CLUBS, League
from training.fetch import Fetcher
from training.release import updates

TODAY = datetime(2027, 1, 2, 9, tzinfo=UTC)
PROMOTED = "Thistlewick"
FPL_CORE, FOOTBALL_DATA = "raw.githubusercontent.com", "www.football-data.co.uk"
FEED = "sdp-prem-prod.premier-league-prod.pulselive.com"


class Folder:
    def __init__(self, league, root):
        self.league, self.home, self.mirror = league, root / "home", root / "mirror"
        self.registry = ModelRegistry(self.home)
        self.now = TODAY

    def move_to(self, now, without=()):
        """The sources show all that was out by then, except for the hosts that are gone."""
        self.now = now
        self.league.write(self.mirror, until=now)
        for host in without:
            shutil.rmtree(self.mirror / host)
        return self

    def update(self, **options):
        with Fetcher(str(self.mirror), offline=True) as fetcher:
            return updates.update(self.home, fetcher, self.now, **options)

    def predictor(self):
        return Predictor.load(self.home)

    def copy(self, root):
        twin = Folder(self.league, root)
        twin.mirror, twin.now = self.mirror, self.now
        shutil.copytree(self.home, twin.home)
        return twin

    def add_bundle(self, **provenance):
        """The starter's model, as if it had been trained here."""
        starter, checkpoint = _starter(), LeagueState()
        checkpoint.enter(CLUBS[0], 2025)
        provenance = replace(starter.provenance, **provenance)
        return Bundle.write(self.registry.next_folder(), starter.model, checkpoint, provenance)

    def leave_the_starter(self, **provenance):
        """For a bundle that knows no real player, and so is far quicker to load."""
        bundle = self.add_bundle(**provenance)
        self.registry.publish(bundle, Snapshot(bundle.checkpoint()))
        return self


@cache
def _starter():
    return Bundle(STARTER)


@cache
def _new_seasons():
    """The starter's own season and the next, into which a club that nobody knows is promoted."""
    return League(seasons=[2026, 2027], size=4, names=[*CLUBS[:4], PROMOTED, *CLUBS[4:]])


@pytest.fixture
def folder(tmp_path):
    return Folder(_new_seasons(), tmp_path)


@cache
def _first_synced(root):
    original = Folder(_new_seasons(), root)
    original.leave_the_starter().move_to(TODAY).update()
    return original


@pytest.fixture
def synced(tmp_path, tmp_path_factory):
    """A folder with one bundle of its own, after today's sync."""
    original = _first_synced(tmp_path_factory.getbasetemp() / "synced")
    twin = original.copy(tmp_path)
    twin.mirror = shutil.copytree(original.mirror, tmp_path / "mirror")
    return twin
