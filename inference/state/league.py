"""One object for all that is known at a moment: training replays it, serving asks it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from statistics import fmean

from inference.football.competitions import PREMIER_LEAGUE, Competition
from inference.football.formations import PLAYERS
from inference.football.records import Match, Player, Side, SquadList
from inference.football.seasons import season_start
from inference.roles.profiles import Profiles
from inference.state.europe import EuropeanRatings, Placing
from inference.state.form import LeagueForm
from inference.state.habits import Habits, Opposition
from inference.state.player_values import USUAL_RATE, PlayerValues, Worth
from inference.state.ratings import NEW_MANAGER_POSSESSION, ClubRatings, level_of
from inference.state.rotation import Rotation
from inference.state.squads import Squads
from inference.state.totals import PlayerTotals

ENOUGH_STARTERS = 10  # A source sometimes lacks one player's row.


@dataclass
class LeagueState:
    ratings: ClubRatings = field(default_factory=ClubRatings)
    values: PlayerValues = field(default_factory=PlayerValues)
    squads: Squads = field(default_factory=Squads)
    habits: Habits = field(default_factory=Habits)
    profiles: Profiles = field(default_factory=Profiles)
    scouting: LeagueForm = field(default_factory=LeagueForm)
    totals: PlayerTotals = field(default_factory=PlayerTotals)
    season: int = 0
    clubs: tuple[str, ...] = ()  # The Premier League, by the latest squad list and matches.
    as_of: datetime = datetime(1992, 8, 15, tzinfo=UTC)  # The last Premier League kick-off seen.
    europe: EuropeanRatings = field(default_factory=EuropeanRatings)  # Empty in a checkpoint.
    rotation: Rotation = field(default_factory=Rotation)

    def strength(self, club: str) -> float:
        """Any club's, where 0 is the Premier League's average."""
        return self.ratings.strength[club] if club in self.clubs else self.place(club).strength

    def level(self, club: str) -> int:
        return level_of(self.strength(club))

    def place(self, club: str) -> Placing:
        """A Premier League club is placed by the ratings that allow for its line-ups."""
        if club not in self.clubs:
            return self.europe.place(club)
        strength, tempo = self.ratings.strength, self.ratings.tempo
        return self.europe.place(club, PREMIER_LEAGUE.country)._replace(
            league=PREMIER_LEAGUE,
            domestic=strength[club] - fmean(strength[each] for each in self.clubs),
            log_goals=tempo.base() / 2 + tempo[club],
            is_rated=True,
        )

    def enter(self, club: str, season: int, league: Competition = PREMIER_LEAGUE) -> None:
        """Carry a club into a season; its coming matches can be forecast from then on."""
        if league.has_squads and season > self.season:
            self.season = season
            self.squads.forget(season_start(season), self.clubs)
            known = self.squads.careers.keys() & self.values.learned.keys()
            self.values.learned = {player: self.values.learned[player] for player in sorted(known)}
        if season >= self.season:
            others = [other for other in self.clubs if other != club]
            self.clubs = tuple(sorted([*others, club] if league.has_squads else others))
        if not league.has_squads:
            self.habits.clubs.pop(club, None)
            self.values.usual.pop(club, None)
        self.ratings.enter(club, season, league)

    def observe_list(self, squads: SquadList) -> None:
        self.clubs = tuple(sorted({listing.club for listing in squads.listings}))
        for club in self.clubs:
            self.enter(club, squads.season)
        self.squads.observe_list(squads, self.profiles)

    def observe(self, match: Match, players: Mapping[int, Player]) -> None:
        """Take in a finished match."""
        home, away = match.home, match.away
        for side in (home, away):
            self.enter(side.club, match.season, match.league)
        if match.league.has_squads:
            self.as_of = match.kickoff
        levels = {side.club: self.ratings.level(side.club) for side in (home, away)}
        self.scouting.observe(match, levels)
        if not home.appearances and not away.appearances:
            self.ratings.observe(match, Worth())
            return
        faced = self._opposition(away, match), self._opposition(home, match)
        for side in (home, away):
            self.squads.sign_side(side, players, match.kickoff)
            if self.habits.observe_manager(side.club, side.manager):
                self.ratings.possession.filter.move(side.club, 0, NEW_MANAGER_POSSESSION)
        self._observe_strength(match)
        for side, opposition in zip((home, away), faced, strict=True):
            self._observe_selection(side, opposition)
        self.profiles.observe(match)
        self.totals.observe(match)

    def _opposition(self, side: Side, match: Match) -> Opposition:
        back_three = round(self.habits.plays_back_three(side.club))
        return Opposition(self.ratings.level(side.club), back_three, side.goals, match.kickoff)

    def _observe_strength(self, match: Match) -> None:
        sides = {1: match.home, -1: match.away}
        changes = {
            sign: self.values.changes(side.club, side.starters)
            for sign, side in sides.items()
            if len(side.starters) == PLAYERS
        }
        worth = {sign: self.values.total(change, self.squads) for sign, change in changes.items()}
        gap = Worth(
            sum(sign * each.edge for sign, each in worth.items()),
            sum(sign * each.possession for sign, each in worth.items()),
        )
        edge, possession = self.ratings.observe(match, gap)
        for sign, change in changes.items():
            club = sides[sign].club
            self.values.observe(club, change, Worth(sign * edge, sign * possession))
            # The ratings describe the usual XI, which has just moved towards this one.
            self.ratings.strength.filter.move(club, USUAL_RATE * worth[sign].edge)
            self.ratings.possession.filter.move(club, USUAL_RATE * worth[sign].possession)

    def _observe_selection(self, side: Side, opposition: Opposition) -> None:
        if len(side.starters) < ENOUGH_STARTERS:
            return
        formations = self.habits.belief(
            side, [self.squads.careers[player] for player in side.starters]
        )
        self.squads.observe(side, formations)
        self.habits.observe(side, formations, opposition)
