"""What a simulation starts from: two teams, and the forecast of their match."""

from collections import Counter
from dataclasses import dataclass

from inference.football.formations import Spot
from inference.football.scores import ScoreGrid
from inference.forecast import Forecast, PickedPlayer, SideForecast, Venue
from inference.simulator.parameters import MatchParameters

POSSESSION_RANGE = (15.0, 85.0)  # Per cent; real matches are almost never more one-sided.


@dataclass(frozen=True, slots=True, eq=False)
class Footballer:
    name: str
    spot: Spot
    goal_share: float
    assist_share: float


@dataclass(frozen=True, slots=True)
class SimulatedTeam:
    name: str
    starters: tuple[Footballer, ...]
    bench: tuple[Footballer, ...]  # The likeliest substitutes first.


@dataclass(frozen=True, slots=True)
class Contest:
    """The home side comes first, and the figures are from its point of view."""

    teams: tuple[SimulatedTeam, SimulatedTeam]
    grid: ScoreGrid
    possession: float  # Per cent.
    is_international: bool = False  # Players are known only by their jobs.
    is_neutral: bool = False


def club_contest(forecast: Forecast) -> Contest:
    home, away, grid = forecast.club, forecast.opponent, forecast.grid
    if forecast.venue is Venue.AWAY:
        home, away, grid = away, home, grid.mirrored()
    picks = [pick for side in (home, away) for pick in (*side.lineup.picks, *side.bench)]
    namesakes = Counter(pick.player.name for pick in picks)

    def footballer(pick: PickedPlayer) -> Footballer:
        player = pick.player
        name = player.name if namesakes[player.name] == 1 else player.full_name
        return Footballer(name, pick.slot.spot, pick.goal_share, pick.assist_share)

    def team(side: SideForecast) -> SimulatedTeam:
        starters = tuple(map(footballer, side.lineup.picks))
        return SimulatedTeam(side.club, starters, tuple(map(footballer, side.bench)))

    return Contest((team(home), team(away)), grid, home.possession)


# A nation's players, with round shares of goals and assists typical of each job.
NAMELESS_STARTERS = (
    ("keeper", Spot.GK, 0, 0),
    ("right-back", Spot.RB, 0.02, 0.08),
    ("captain", Spot.CB, 0.04, 0.02),
    ("centre-half", Spot.CB, 0.04, 0.02),
    ("left-back", Spot.LB, 0.02, 0.08),
    ("holding midfielder", Spot.DM, 0.04, 0.06),
    ("central midfielder", Spot.CM, 0.08, 0.10),
    ("right winger", Spot.RW, 0.16, 0.17),
    ("playmaker", Spot.AM, 0.14, 0.20),
    ("left winger", Spot.LW, 0.16, 0.17),
    ("centre-forward", Spot.ST, 0.30, 0.10),
)
NAMELESS_BENCH = (
    ("substitute striker", Spot.ST, 0.26, 0.09),
    ("substitute winger", Spot.RW, 0.14, 0.15),
    ("substitute midfielder", Spot.CM, 0.07, 0.09),
    ("young forward", Spot.LW, 0.14, 0.13),
    ("substitute full-back", Spot.RB, 0.02, 0.07),
    ("substitute centre-back", Spot.CB, 0.03, 0.02),
    ("reserve keeper", Spot.GK, 0, 0),
)


def international(
    first: str,
    second: str,
    grid: ScoreGrid,
    parameters: MatchParameters,
    *,
    is_neutral: bool = True,
) -> Contest:
    """Possession goes with the ratio of expected goals, as it does among clubs."""

    def team(name: str) -> SimulatedTeam:
        starters = tuple(Footballer(*job) for job in NAMELESS_STARTERS)
        return SimulatedTeam(name, starters, tuple(Footballer(*job) for job in NAMELESS_BENCH))

    scored, conceded = grid.expected_goals
    odds = (scored / conceded) ** parameters.play.possession_slope
    least, most = POSSESSION_RANGE
    possession = min(max(100 * odds / (1 + odds), least), most)
    teams = team(first), team(second)
    return Contest(teams, grid, possession, is_international=True, is_neutral=is_neutral)
