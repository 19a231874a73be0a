"""One season's rows from every source, indexed by the match or the player that they describe."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from training.sources import fpl_core, premier_league, tables
from training.sources.tables import LATEST, MatchRow, PlayerRow, SideFigures, TeamSheetRow
from training.warehouse.joining.agreement import agree
from training.warehouse.joining.claims import Pairing, SeasonClaims
from training.warehouse.store import Warehouse

WHOLE_MATCH_SHARE = 0.8  # Of the shots that others counted.


def latest_listings(rows: Iterable[PlayerRow]) -> list[PlayerRow]:
    """Each player's row in each season: from its own list or, failing that, his last gameweek's."""
    in_order = sorted(rows, key=lambda row: (row.gameweek == LATEST, row.gameweek))
    latest = {(row.season, row.fantasy_id): row for row in in_order}
    return [latest[key] for key in sorted(latest)]


class SeasonRows:
    def __init__(self, warehouse: Warehouse, season: int) -> None:
        self.season = season
        rows = warehouse.rows
        self.claims = SeasonClaims(warehouse, season)
        self.clubs = self.claims.clubs
        self.matches = {pairing: agree(each) for pairing, each in self.claims.by_match.items()}
        # FPL-Core's rows, through whose ids its players' rows are found.
        self.games = {
            pairing: match.rows[fpl_core.NAME]
            for pairing, match in self.matches.items()
            if fpl_core.NAME in match.rows
        }
        players = rows(PlayerRow, season)
        self.people = {row.fantasy_id: row for row in latest_listings(players)}
        self.registrations: dict[int, dict[int, int | None]] = defaultdict(dict)
        for player in players:
            self.registrations[player.gameweek][player.fantasy_id] = player.club_code
        self.registrations[LATEST] = {key: row.club_code for key, row in self.people.items()}
        team_news = warehouse.rows_with_visits(tables.TeamNewsRow, season)
        self.team_news = sorted(team_news, key=lambda found: found[1].gameweek)
        self.round_lists = rows(tables.RoundListRow, season)
        self.friendlies = rows(tables.FriendlyRow, season)
        self.feet = {row.code: row.foot for row in rows(tables.FootRow, season)}
        sheets = warehouse.rows_with_visits(TeamSheetRow, season)
        self._sheets = {(row.match_id, row.is_home): (visit, row) for visit, row in sheets}
        self.rosters = {(r.home, r.away, r.is_home): r for r in rows(tables.AppearancesRow, season)}
        logs = reversed(rows(tables.MatchLogRow, season))
        self.logs = {(row.home, row.away, row.is_home): row for row in logs}
        self.selections = {(r.match_id, r.is_home): r for r in rows(tables.SelectionRow, season)}
        played = {(r.match_id, r.fantasy_id): r for r in rows(tables.PerformanceRow, season)}
        self.performances: dict[str, list[tables.PerformanceRow]] = defaultdict(list)
        for match_id, player_id in sorted(played):
            if player_id in self.people:
                self.performances[match_id].append(played[match_id, player_id])

    def teams_in(self, gameweek: int | None) -> dict[int, int | None]:
        """Each player's club code as registered that gameweek, or failing that most recently."""
        return self.registrations.get(gameweek or LATEST, self.registrations[LATEST])

    def sheet(self, pairing: Pairing, is_home: bool) -> TeamSheetRow | None:
        listed = self.claims.by_match[pairing].get(premier_league.NAME)
        kickoff = self.matches[pairing].kickoff
        return self.announced(listed.row.match_id, is_home, kickoff) if listed else None

    def announced(
        self, feed_id: str, is_home: bool, kickoff: datetime | None
    ) -> TeamSheetRow | None:
        """A side's XI, unless it is left from a date that was called off."""
        if not (kickoff and (found := self._sheets.get((feed_id, is_home)))):
            return None
        visit, sheet = found
        return sheet if visit.at > kickoff - premier_league.LONGEST_DELAY else None

    def full_time_figures(self, pairing: Pairing) -> tuple[SideFigures, SideFigures] | None:
        """FPL-Core's figures, unless too few shots show that they were taken during the match."""
        game = self.games.get(pairing)
        if game is None or game.figures is None:
            return None
        home, away = game.figures
        if home.shots is None or away.shots is None:
            return game.figures
        players = (row.statistics or {} for row in self.performances[game.match_id])
        counts = [sum(statistics.get("shots", 0) for statistics in players)]
        counts += map(_shots, self.matches[pairing].rows.values())
        return game.figures if home.shots + away.shots >= WHOLE_MATCH_SHARE * max(counts) else None


def _shots(row: MatchRow) -> int:
    return sum(side.shots or 0 for side in row.figures or ())
