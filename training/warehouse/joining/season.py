"""One season's rows from every source, indexed by the match that they describe."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from training.sources import tables
from training.warehouse.store import Warehouse

Pairing = tuple[str, str]  # Home and away.

WHOLE_MATCH_SHARE = 0.8  # Of the shots that others counted.


class SeasonRows:
    def __init__(self, warehouse: Warehouse, season: int) -> None:
        self.season = season
        rows = warehouse.rows
        self.clubs = {row.code: row.club for row in rows(tables.ClubRow, season)}
        self.people = {row.fantasy_id: row for row in rows(tables.PlayerRow, season)}
        self.registrations = {
            row.gameweek: row.teams for row in rows(tables.RegistrationRow, season)
        }
        self.bulletins = rows(tables.TeamNewsRow, season)
        self.all_games = rows(tables.GameRow, season)
        self.results = {(row.home, row.away): row for row in rows(tables.ResultRow, season)}
        self.listed = {(row.home, row.away): row for row in rows(tables.FeedMatchRow, season)}
        sheets = (row for row in rows(tables.TeamSheetRow, season) if row.starters)
        self.sheets = {(row.home, row.away, row.is_home): row for row in sheets}
        self.rosters = {(r.home, r.away, r.is_home): r for r in rows(tables.AppearancesRow, season)}
        self.logs = {
            (row.home, row.away, row.is_home): row for row in rows(tables.MatchLogRow, season)
        }
        self.selections = {(r.match_id, r.is_home): r for r in rows(tables.SelectionRow, season)}
        self.performances: dict[str, list[tables.PerformanceRow]] = defaultdict(list)
        for row in rows(tables.PerformanceRow, season):
            if row.fantasy_id in self.people:
                self.performances[row.match_id].append(row)

    @cached_property
    def games(self) -> dict[Pairing, tables.GameRow]:
        """FPL-Core's league matches; of two entries for one, the played or dated one wins."""
        league = [game for game in self.all_games if game.is_league]
        league.sort(key=lambda game: (game.tallies is not None, not game.is_postponed))
        return {
            (self.clubs[game.home_team], self.clubs[game.away_team]): game
            for game in league
            if game.home_team in self.clubs and game.away_team in self.clubs
        }

    def teams_in(self, gameweek: int | None) -> dict[int, int]:
        """Each player's team code as registered that gameweek, or failing that most recently."""
        latest = self.registrations.get(tables.LATEST, {})
        return self.registrations.get(gameweek or tables.LATEST, latest)

    def tallies(self, pairing: Pairing) -> Iterator[tuple[tables.SideFigures, tables.SideFigures]]:
        """Each source's figures for a finished match, the one with the surest score first.

        FPL-Core comes last because it has left a few finished matches at an early score.
        """
        for source in (self.results, self.listed, self.games):
            if (row := source.get(pairing)) and row.tallies:
                yield row.tallies

    def full_time_figures(
        self, pairing: Pairing
    ) -> tuple[tables.SideFigures, tables.SideFigures] | None:
        """FPL-Core's figures, unless too few shots show that they were taken during the match."""
        game = self.games.get(pairing)
        if game is None or game.tallies is None:
            return None
        players = (row.statistics or {} for row in self.performances[game.match_id])
        counts = [sum(statistics.get("shots", 0) for statistics in players)]
        counts += [sum(tally.shots or 0 for tally in both) for both in self.tallies(pairing)]
        home, away = game.tallies
        if home.shots is None or away.shots is None:
            return game.tallies
        return game.tallies if home.shots + away.shots >= WHOLE_MATCH_SHARE * max(counts) else None
