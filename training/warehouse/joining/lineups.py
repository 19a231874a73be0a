"""Who played for each side, in which formation and slot, from the best source that says."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from inference.football.formations import PLAYERS, Formation
from inference.football.records import KEEPING_LABELS, Appearance, Line
from training.sources.tables import MatchRow, PerformanceRow
from training.warehouse.joining.claims import Pairing
from training.warehouse.joining.season import SeasonRows
from training.warehouse.joining.squads import PlayerCodes

FULL_MATCH_MINUTES = 90
NEARBY_MATCHES = 3  # Either side of a match, to tell which club a player was at.


class JoinedLineup(NamedTuple):
    formation: Formation | None
    appearances: Sequence[Appearance]


class Lineups:
    def __init__(self, rows: SeasonRows, codes: PlayerCodes) -> None:
        self.rows = rows
        self.codes = codes
        self.schedules: dict[int, list[MatchRow]] = defaultdict(list)
        played = [game for game in rows.games.values() if game.kickoff]
        for game in sorted(played, key=lambda game: game.kickoff or 0):
            for row in rows.performances[game.match_id]:
                self.schedules[row.fantasy_id].append(game)

    def of(self, pairing: Pairing) -> tuple[JoinedLineup, JoinedLineup]:
        home, away = self._named(pairing, is_home=True), self._named(pairing, is_home=False)
        game = self.rows.games.get(pairing)
        if game is None or not game.figures:
            return home, away
        named = {entry.player: True for entry in home.appearances}
        named |= {entry.player: False for entry in away.appearances}
        sides: dict[bool | None, list[Appearance]] = defaultdict(list)
        for row in self.rows.performances[game.match_id]:
            if row.minutes:
                entry = self._appearance(row)
                is_home = named[entry.player] if entry.player in named else self._is_home(row, game)
                sides[is_home].append(entry)
        return _merge(home, sides[True]), _merge(away, sides[False])

    def _named(self, pairing: Pairing, is_home: bool) -> JoinedLineup:
        """The side as the feed, FPL-Core's line-ups or Understat name it, in that order."""
        rows = self.rows
        if sheet := rows.sheet(pairing, is_home):
            return _announced(sheet.formation, [player.code for player in sheet.starters])
        game = rows.games.get(pairing)
        selection = rows.selections.get((game.match_id, is_home)) if game else None
        if selection and all(starter in rows.people for starter in selection.starters):
            starters = [rows.people[starter].code for starter in selection.starters]
            return _announced(selection.formation, starters)
        if roster := rows.rosters.get((*pairing, is_home)):
            appearances = [
                Appearance(code, entry.minutes, entry.started, entry.slot, entry.statistics)
                for entry in roster.appearances
                if (code := self.codes.code(entry.player, rows.season))
            ]
            return JoinedLineup(roster.formation, appearances)
        return JoinedLineup(None, ())

    def _appearance(self, row: PerformanceRow) -> Appearance:
        person = self.rows.people[row.fantasy_id]
        statistics = row.statistics or {}
        if person.line is not Line.KEEPER:
            statistics = {
                name: total for name, total in statistics.items() if name not in KEEPING_LABELS
            }
        return Appearance(person.code, row.minutes, bool(row.from_start), None, statistics)

    def _is_home(self, row: PerformanceRow, game: MatchRow) -> bool | None:
        """Which side a player was on, or None if nothing says."""
        for is_home in (True, False):
            selection = self.rows.selections.get((game.match_id, is_home))
            if selection and row.fantasy_id in selection.bench:
                return is_home
        home, away = game.club_codes
        sides = {home: True, away: False}
        registered = sides.get(self.rows.teams_in(game.gameweek).get(row.fantasy_id))
        if registered is not None and game.gameweek in self.rows.registrations:
            return registered
        # He may have moved since, so see which of the two clubs his other matches share.
        schedule = self.schedules[row.fantasy_id]
        place = schedule.index(game) if game in schedule else 0
        nearby = schedule[max(place - NEARBY_MATCHES, 0) : place + NEARBY_MATCHES + 1]
        teams = [team for other in nearby for team in other.club_codes]
        lean = teams.count(home) - teams.count(away)
        return lean > 0 if abs(lean) > 1 or (lean and registered is None) else registered


def _announced(formation: Formation | None, starters: Sequence[int]) -> JoinedLineup:
    """A team sheet's starters count as playing the whole match until their minutes are known."""
    appearances = [
        Appearance(code, FULL_MATCH_MINUTES, True, slot if formation else None)
        for slot, code in enumerate(starters)
    ]
    return JoinedLineup(formation, appearances)


def _merge(named: JoinedLineup, played: Sequence[Appearance]) -> JoinedLineup:
    """Puts FPL-Core's minutes and statistics with a named XI, or finds the XI from them."""
    if not played:
        return named
    by_minutes = sorted(played, key=lambda entry: -entry.minutes)
    slots = {entry.player: entry.slot for entry in named.appearances if entry.started}
    seen = {entry.player for entry in played}
    absent = [entry for entry in named.appearances if entry.player not in seen]
    starters = [entry.player for entry in by_minutes if entry.player in slots]
    # Whoever is not named but played from the start took an absent starter's place.
    starters += [
        entry.player
        for entry in by_minutes
        if entry.player not in slots
        and entry.started
        and (not slots or entry.minutes > FULL_MATCH_MINUTES / 2)
    ]
    starters = starters[:PLAYERS]
    unrecorded = [entry for entry in absent if entry.started][: PLAYERS - len(starters)]
    appearances = [
        replace(entry, started=entry.player in starters, slot=slots.get(entry.player))
        for entry in by_minutes
    ]
    return JoinedLineup(named.formation, appearances + unrecorded)
