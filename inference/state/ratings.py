"""Club ratings for the top two divisions: strength, tempo and possession.

Strength is in edge: half the log of the odds of winning against losing. It follows the closing
odds of past matches, and is nudged by what each match then showed. Tempo is the log of the goals
in a match between equals. The constants of strength and possession were fitted on seasons up to
2022-23; those of tempo were set by hand.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from inference.football.competitions import PREMIER_LEAGUE, Competition, league_at
from inference.football.records import Market, Match, Outcome, Side
from inference.football.scores import EVEN_POSSESSION, Floats, points_for
from inference.state.filters import Dynamics, RatingFilter
from inference.state.player_values import Worth

STRENGTH = Dynamics(
    away_sign=-1,
    base=0.25,
    base_drift=0.004,
    drift=0.028,
    summer_drift=0.07,
    summer_memory=0.98,
    move_drift=0.12,
    move_memory=0.75,
    promotion=-0.6,
    relegation=0.5,
    newcomer=-0.15,
    reversion=0.6,
)
TEMPO = Dynamics(
    away_sign=1,
    base=0.95,
    base_drift=0.002,
    drift=0.006,
    summer_drift=0.02,
    summer_memory=0.85,
    move_drift=0.03,
    move_memory=0.5,
    promotion=-0.02,
)
POSSESSION = Dynamics(
    away_sign=-1,
    base=1.0,
    base_drift=0.01,
    drift=0.9,
    summer_drift=2.0,
    summer_memory=0.8,
    move_drift=6.0,
    move_memory=0.0,
    promotion=-4.0,
)

LEVELS = 3  # Of opposition: top, middle and bottom.
LEVEL_EDGE = 0.25  # A club further than this from the league's average is not in the middle.

STAKES_EDGE = 0.3  # What it is worth to have everything to play for, against nothing.
MARKET_NOISE = 0.07
RUN_IN_NOISE = 0.08  # Late in a season the odds also reflect who has something to play for.
RUN_IN_ROUNDS = 5
# Odds further than this from what the ratings expect are taken for a slip, and ignored.
ABSURD_EDGE, ABSURD_LOG_GOALS = 0.8, 0.5
ABSURD_ERRORS = 3  # Of the ratings' own, added to that edge, so that a wrong rating can be mended.
GOAL_GAIN = 0.009
CHANCE_GAIN = 0.005
SHOT_GAIN = 0.021  # The odds heed how many shots each side had more than how good they were.
LOG_SHOTS_PER_EDGE = 0.84
SPARE_SHOTS = 2  # Added to both sides', so that their ratio is never wild.
UNPRICED_GAIN = 1.5  # A match with no odds must do the market's share of the learning too.
GOALS_PER_EDGE = 1.5
XG_PER_SHOT, XG_PER_SHOT_ON_TARGET = 0.06, 0.16
BIG_WIN = 4.0  # Larger margins say no more.

TOTAL_NOISE = 0.035
TOTAL_GAIN = 0.004
RATE_PER_EDGE = 0.6  # What one edge adds to the log of a side's goal rate.
MARGIN_PER_EDGE, MARGIN_DAMPING = 0.9, 0.4  # A fit to the Poisson grid.

POSSESSION_NOISE = 7.5
RED_CARD_NOISE = 9.0
NEW_MANAGER_POSSESSION = 3.0  # Points of doubt.
POSSESSION_PER_EDGE = 4.0
POSSESSION_PER_GOAL = -5.0  # The side that leads gives up the ball.
LEAD_PER_EDGE = 0.75  # Near evens, what one edge adds to the chance of winning less losing.

TOTALS = np.linspace(0.5, 7, 131)
OVER_TWO = 1 - np.exp(-TOTALS) * (1 + TOTALS + TOTALS**2 / 2)

# How much a club still has to play for, which the odds heed late in a season.
POINTS_SPREAD = 1.3  # Of one match's points.
LEAST_REACH = 0.5  # Points.
URGENCY = 4.0  # Rounds from the end over which it fades by a factor of e.


@dataclass
class Membership:
    season: int
    division: int
    played: int = 0
    points: int = 0


@dataclass
class ClubRatings:
    strength: RatingFilter = field(default_factory=lambda: RatingFilter(STRENGTH))
    tempo: RatingFilter = field(default_factory=lambda: RatingFilter(TEMPO))
    possession: RatingFilter = field(default_factory=lambda: RatingFilter(POSSESSION))
    clubs: dict[str, Membership] = field(default_factory=dict)

    def enter(self, club: str, season: int, league: Competition) -> None:
        """Carry a club into a season, once."""
        last = self.clubs.get(club)
        if last and last.season >= season:
            return
        division = league.tier
        previous = last.division if last and last.season >= season - 1 else None
        self.clubs[club] = Membership(season, division)
        self.strength.start_season(club, division, previous)
        self.tempo.start_season(club, division, previous)
        if league.has_squads:  # Possession is not known below, so any newcomer counts as promoted.
            self.possession.start_season(club, division, previous or division + 1)

    def level(self, club: str) -> int:
        return level_of(self.strength[club])

    def stakes(self, club: str) -> float:
        own = self.clubs[club]
        table = [
            member.points
            for member in self.clubs.values()
            if (member.season, member.division) == (own.season, own.division)
        ]
        return stakes(own.points, own.played, table, league_at(own.division))

    def observe(self, match: Match, lineups: Worth) -> Worth:
        """Take in a match, given what its line-ups explain; return the home side's surprise."""
        explained = lineups.edge
        if match.league.has_squads:
            explained += STAKES_EDGE * (self.stakes(match.home.club) - self.stakes(match.away.club))
        for side, other in ((match.home, match.away), (match.away, match.home)):
            member = self.clubs[side.club]
            member.played += 1
            member.points += points_for(side.goals, other.goals)
        market = self._credible_market(match, explained)
        edge, surprise = self._observe_strength(match, market, explained)
        self._observe_tempo(match, market, edge)
        return Worth(surprise, self._observe_possession(match, edge, lineups.possession))

    def _credible_market(self, match: Match, explained: float) -> Market | None:
        pairing = match.home.club, match.away.club, match.division
        expected = self.strength.expect(*pairing) + explained
        for market in filter(None, (match.closing, match.pre_match)):
            excess = abs(edge_of(market.outcome) - expected) - ABSURD_EDGE
            if excess < 0 or excess < ABSURD_ERRORS * self.strength.error(*pairing):
                return market
        return None

    def _observe_strength(
        self, match: Match, market: Market | None, explained: float
    ) -> tuple[float, float]:
        pairing = match.home.club, match.away.club, match.division
        edge = expected = self.strength.expect(*pairing) + explained
        if market:
            edge = edge_of(market.outcome)
            late = self.clubs[match.home.club].played > match.league.rounds - RUN_IN_ROUNDS
            self.strength.observe(
                *pairing, edge - explained, RUN_IN_NOISE if late else MARKET_NOISE
            )
        margin = min(max(match.home.goals - match.away.goals, -BIG_WIN), BIG_WIN)
        deserved = deserved_goals(match.home) - deserved_goals(match.away)
        due = GOALS_PER_EDGE * edge
        nudge = GOAL_GAIN * (margin - due) + CHANCE_GAIN * (deserved - due)
        nudge += SHOT_GAIN * shot_surprise(match, edge)
        self.strength.advance(*pairing, nudge if market else UNPRICED_GAIN * nudge)
        return edge, edge - expected

    def _observe_tempo(self, match: Match, market: Market | None, edge: float) -> None:
        pairing = match.home.club, match.away.club, match.division
        if market and (total := market_goals(market)):
            priced = math.log(total) - mismatch(edge)
            if abs(priced - self.tempo.expect(*pairing)) < ABSURD_LOG_GOALS:
                self.tempo.observe(*pairing, priced, TOTAL_NOISE)
        due = math.exp(self.tempo.expect(*pairing) + mismatch(edge))
        seen = sum(side.goals + deserved_goals(side) for side in (match.home, match.away)) / 2
        self.tempo.advance(*pairing, TOTAL_GAIN * (seen - due))

    def _observe_possession(self, match: Match, edge: float, lineups: float) -> float:
        home, away = match.home, match.away
        if home.possession is None or not match.league.has_squads:
            return 0.0
        explained = lineups + POSSESSION_PER_EDGE * edge + POSSESSION_PER_GOAL * _lead(match, edge)
        share = home.possession - EVEN_POSSESSION - explained
        surprise = share - self.possession.expect(home.club, away.club)
        sent_off = home.red_cards or away.red_cards
        noise = RED_CARD_NOISE if sent_off else POSSESSION_NOISE
        self.possession.observe(home.club, away.club, match.division, share, noise)
        self.possession.advance(home.club, away.club, match.division)
        return 0.0 if sent_off else surprise


def level_of(strength: float) -> int:
    """The paper's opposition level, before the match: 0 top, 1 middle, 2 bottom."""
    return int(strength < LEVEL_EDGE) + int(strength < -LEVEL_EDGE)


def edge_of(outcome: Outcome) -> float:
    return math.log(outcome.win / outcome.loss) / 2


def market_goals(market: Market) -> float | None:
    """The goals that a market expects."""
    if market.over_two_goals is None:
        return None
    return float(np.interp(market.over_two_goals, OVER_TWO, TOTALS))


def goal_rates(edge: float, total: float) -> Floats:
    """The two sides' goal rates that give this edge and this total, very nearly."""
    margin = total * math.tanh(MARGIN_PER_EDGE * edge / total**MARGIN_DAMPING)
    return np.array([(total + margin) / 2, (total - margin) / 2])


def deserved_goals(side: Side) -> float:
    """The goals that a side's play deserved, from the best evidence that there is."""
    if side.xg is not None:
        return side.xg
    if side.shots is None or side.shots_on_target is None:
        return side.goals
    return XG_PER_SHOT * side.shots + XG_PER_SHOT_ON_TARGET * side.shots_on_target


def shot_surprise(match: Match, edge: float) -> float:
    """How far the home side outshot its opponents, in logs, beyond what the edge explains."""
    if match.home.shots is None or match.away.shots is None:
        return 0.0
    ratio = (match.home.shots + SPARE_SHOTS) / (match.away.shots + SPARE_SHOTS)
    return math.log(ratio) - LOG_SHOTS_PER_EDGE * edge


def mismatch(edge: float) -> float:
    """What a one-sided match adds to the log of its goals."""
    return math.log(math.cosh(RATE_PER_EDGE * edge))


def stakes(
    points: int, played: int, table: Sequence[int], league: Competition = PREMIER_LEAGUE
) -> float:
    """Near 1 for a club on a border on the last day; near 0 in mid-table, or in mid-season."""
    left = league.rounds - played
    if len(table) != league.size or left <= 0:
        return 0.0
    ranked = sorted(table, reverse=True)
    reach = POINTS_SPREAD * math.sqrt(left) + LEAST_REACH
    gaps = (points - (ranked[place - 1] + ranked[place]) / 2 for place in league.borders)
    return sum(math.exp(-((gap / reach) ** 2) / 2) for gap in gaps) * math.exp(-left / URGENCY)


def _lead(match: Match, edge: float) -> float:
    """The home side's result, from -1 to 1, less what was expected."""
    return min(max(match.home.goals - match.away.goals, -1), 1) - math.tanh(LEAD_PER_EDGE * edge)
