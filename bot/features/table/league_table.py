"""A league's table as it stands, or as it would after one result, with each club's chances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.core.live import LiveScores
from bot.core.markup import percent
from inference.analysis.season import SEASONS, SeasonProspect, league_prospects
from inference.football.clubs import club_named
from inference.football.leagues import LeagueSeason
from inference.football.live import LiveMatch
from inference.football.records import Fixture, MatchStatus
from inference.football.scores import ScoreGrid
from inference.football.seasons import season_name
from inference.football.standings import LeagueStanding, standings
from inference.forecast.features import MatchInputs, match_inputs
from inference.predictor import Predictor
from inference.simulator.in_play import grid_now
from inference.state.pairing import rate_pairing

FAINTEST = 0.005  # The least chance that keeps a club in a race.
# The zones that have a column. How many places lead to Europe depends on the cups.
HEADINGS = {
    "title": "Title",
    "top four": "Top 4",
    "promotion": "Top 2",
    "play-offs": "Play-off",
    "relegation play-off": "Play-off",
    "relegation": "Down",
}


@dataclass(frozen=True, slots=True)
class LeagueTable:
    season: LeagueSeason
    rows: Sequence[LeagueStanding]  # With matches in play at their present scores.
    prospects: Mapping[str, SeasonProspect]  # By club; none until all of the clubs are known.
    in_play: Sequence[tuple[Fixture, LiveMatch]]

    @property
    def name(self) -> str:
        return f"{self.season.competition.name} {season_name(self.season.season)}"

    @property
    def zones(self) -> list[str]:
        names = (zone.name for zone in self.season.competition.zones)
        return [name for name in names if name in HEADINGS and self.prospects]

    @property
    def has_begun(self) -> bool:
        return any(row.played for row in self.rows)

    @property
    def is_over(self) -> bool:
        rounds = 2 * (len(self.rows) - 1)
        is_played = all(row.played == rounds for row in self.rows)
        return bool(self.prospects) and is_played and not self.in_play

    @property
    def deductions(self) -> str:
        lost = [f"{club_named(row.club).label} {row.deducted}" for row in self.rows if row.deducted]
        return f"Points deducted: {', '.join(lost)}." if lost else ""

    def chance(self, club: str, zone: str) -> float:
        return self.prospects[club].chance_of(zone)

    def odds(self, club: str, zone: str, never: str = "–") -> str:
        """Until the season is over, what every simulation agreed on may still not be certain."""
        if not (chance := self.chance(club, zone)):
            return never
        return percent(chance if self.is_over else min(chance, 1 - 1 / SEASONS))


class TableMaker:
    """One league as it stands at one moment."""

    def __init__(self, predictor: Predictor, live: LiveScores, key: str) -> None:
        season = predictor.league(key)
        self.season = replace(season, fixtures=live.apply(season.fixtures))
        self._predictor = predictor
        playing = [
            (each, match)
            for each in self.season.fixtures
            if each.status is MatchStatus.IN_PLAY and (match := live.of(each))
        ]
        grids = _grids_by_ratings(predictor, [each for each, _ in playing]) if playing else []
        self._in_play = [
            (each, match, grid_now(grid, match))
            for (each, match), grid in zip(playing, grids, strict=True)
        ]

    def table(self, supposed: Fixture | None = None) -> LeagueTable:
        season, playing = self.season, self._in_play
        if supposed:
            others = (each for each in season.fixtures if each.id != supposed.id)
            season = replace(season, fixtures=(*others, supposed))
            playing = [each for each in playing if each[0].id != supposed.id]
        prospects: Sequence[SeasonProspect] = ()
        if season.is_complete or season.competition.has_squads:
            under_way = {(each.home, each.away): grid for each, _, grid in playing}
            prospects = league_prospects(self._predictor.strength_in(season.key), season, under_way)
        in_play = [(each, match) for each, match, _ in playing]
        clubs = [each.standing.club for each in prospects] or season.clubs
        results = [*season.fixtures, *(replace(each, score=match.score) for each, match in in_play)]
        rows = standings(clubs, results, season.deductions, season.competition)
        return LeagueTable(season, rows, {each.standing.club: each for each in prospects}, in_play)


def _grids_by_ratings(predictor: Predictor, fixtures: Sequence[Fixture]) -> list[ScoreGrid]:
    """With no regard to the XIs, as in the rest of the season, and so far quicker to make."""
    pairings = (rate_pairing(predictor.state, each.home, each.away) for each in fixtures)
    inputs = MatchInputs.join([match_inputs(pairing, None, None) for pairing in pairings])
    return list(map(ScoreGrid, predictor.model.estimate(inputs).grids))
