"""An invented mirror that a test may edit, with the warehouse that is synced from it."""

import json
from dataclasses import replace
from datetime import timedelta

from tests.support.layouts import edit_csv, path_of, write_cup_tie
from tests.support.warehouse import sync_folder
from training.history import load_history
from training.sources import fpl_core, premier_league

HOUR = timedelta(hours=1)


class World:
    def __init__(self, folder, league, now, feed=False):
        self.mirror, self.warehouse = folder / "mirror", folder / "warehouse.db"
        self.league, self.season, self.feed = league, league.seasons[-1], feed
        self.move_to(now)

    def move_to(self, now):
        self.now = now
        self.league.write(self.mirror, now, self.feed)

    def sync(self, **options):
        options.setdefault("live_since", self.league.seasons[0])
        return sync_folder(self.warehouse, self.mirror, self.now, **options)

    def history(self, **options):
        """The history after a sync, which must succeed."""
        assert not self.sync(**options).failures
        return load_history(self.warehouse)

    def gameweek_file(self, gameweek, name):
        return path_of(self.mirror, fpl_core.league_address(self.season, gameweek, name))

    def edit(self, gameweek, name, change):
        edit_csv(self.gameweek_file(gameweek, name), change)

    def add_cup_tie(self, gameweek, like, kickoff):
        """A tie that goes just as a league game did."""
        write_cup_tie(self.mirror, gameweek, replace(like, gameweek=gameweek, kickoff=kickoff))

    def edit_feed(self, game, **fields):
        path = path_of(self.mirror, premier_league.list_address(self.season))
        page = json.loads(path.read_bytes())
        next(match for match in page["data"] if match["matchId"] == str(game.id)).update(fields)
        path.write_text(json.dumps(page))


def match_for(history, game):
    key = game.season, game.home.club.name, game.away.club.name
    return next((m for m in history.matches if (m.season, m.home.club, m.away.club) == key), None)


def fixture_for(history, game):
    key = game.season, game.home.club.name, game.away.club.name
    return next(each for each in history.fixtures if (each.season, each.home, each.away) == key)


def xi_of(showing):
    return tuple(outing.player.code for outing in showing.outings[:11])
