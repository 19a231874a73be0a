"""Each player's league totals, for this season and the last."""

from dataclasses import dataclass, field

import msgspec

from inference.football.records import Appearance, Match

CLEAN_SHEET_MINUTES = 60  # The least that he must play for one to be his.
PLACES = 2  # Of decimals, in expected goals and assists.


class Totals(msgspec.Struct, array_like=True, frozen=True, gc=False):
    appearances: int = 0
    starts: int = 0
    minutes: int = 0
    goals: int = 0
    assists: int = 0
    shots: int = 0
    chances_created: int = 0
    saves: int = 0
    clean_sheets: int = 0
    xg: float = 0.0
    xa: float = 0.0

    def __add__(self, other: "Totals") -> "Totals":
        pairs = zip(msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True)
        return Totals(*[round(own + more, PLACES) for own, more in pairs])


ClubTotals = dict[int, Totals]  # By player.


@dataclass(slots=True)
class PlayerTotals:
    seasons: dict[int, dict[str, ClubTotals]] = field(default_factory=dict)
    # By season and club, the visitors whose matches are counted: players' figures can come late.
    hosted: dict[int, dict[str, list[str]]] = field(default_factory=dict)

    def has_counted(self, season: int, home: str, away: str) -> bool:
        return away in self.hosted.get(season, {}).get(home, ())

    def observe(self, match: Match) -> None:
        home, away, season = match.home, match.away, match.season
        if not any(entry.statistics for entry in home.appearances + away.appearances):
            return
        if season not in self.seasons:
            last = {year: clubs for year, clubs in self.seasons.items() if year == season - 1}
            self.seasons, self.hosted = last | {season: {}}, {}
        self.hosted.setdefault(season, {}).setdefault(home.club, []).append(away.club)
        for side, conceded in ((home, away.goals), (away, home.goals)):
            club = self.seasons[season].setdefault(side.club, {})
            for entry in side.appearances:
                club[entry.player] = _with(club.get(entry.player, Totals()), entry, conceded)


def _with(totals: Totals, entry: Appearance, conceded: int) -> Totals:
    figure = entry.statistics.get
    return Totals(
        totals.appearances + 1,
        totals.starts + entry.started,
        totals.minutes + entry.minutes,
        totals.goals + int(figure("goals", 0)),
        totals.assists + int(figure("assists", 0)),
        totals.shots + int(figure("shots", 0)),
        totals.chances_created + int(figure("chances_created", 0)),
        totals.saves + int(figure("saves", 0)),
        totals.clean_sheets + (not conceded and entry.minutes >= CLEAN_SHEET_MINUTES),
        round(totals.xg + figure("xg", 0), PLACES),
        round(totals.xa + figure("xa", 0), PLACES),
    )
