"""What a simulation starts from: two teams, and the forecast of their match."""

from collections import Counter
from dataclasses import dataclass, replace

from inference.football.formations import Spot
from inference.football.scores import ScoreGrid
from inference.forecast import Forecast, PickedPlayer, SideForecast, Venue
from inference.simulator.parameters import MatchParameters, load_parameters

POSSESSION_RANGE = (15.0, 85.0)  # Per cent; real matches are almost never more one-sided.


@dataclass(frozen=True, slots=True, eq=False)
class Footballer:
    name: str
    spot: Spot
    goal_share: float
    assist_share: float
    penalty_order: int | None = None
    is_nameless: bool = False  # He is known only by his job.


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
    is_neutral: bool = False


def club_contest(forecast: Forecast, parameters: MatchParameters | None = None) -> Contest:
    """A side whose squad we do not know plays without names."""
    (home, away), grid = forecast.sides, forecast.home_grid
    known = [side for side in (home, away) if side.has_squad]
    namesakes = Counter(
        pick.player.name for side in known for pick in (*side.lineup.picks, *side.bench)
    )

    def team(side: SideForecast) -> SimulatedTeam:
        if not side.has_squad:
            return _nameless_team(side.club)
        orders = {each.player: each.penalty_order for each in side.squad}

        def footballer(pick: PickedPlayer) -> Footballer:
            player = pick.player
            name = player.name if namesakes[player.name] == 1 else player.full_name
            shares = pick.goal_share, pick.assist_share
            return Footballer(name, pick.slot.spot, *shares, orders.get(player))

        starters = tuple(map(footballer, side.lineup.picks))
        return SimulatedTeam(side.club, starters, tuple(map(footballer, side.bench)))

    if known:
        possession = home.possession if home.has_squad else 100 - away.possession
    else:
        possession = _possession(grid, parameters or load_parameters())
    return Contest((team(home), team(away)), grid, possession, forecast.venue is Venue.NEUTRAL)


# Unknown players, with round shares of goals and assists typical of each job.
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
    teams = _nameless_team(first), _nameless_team(second)
    return Contest(teams, grid, _possession(grid, parameters), is_neutral)


def _nameless_team(name: str) -> SimulatedTeam:
    starters, bench = (
        tuple(replace(Footballer(*job), is_nameless=True) for job in jobs)
        for jobs in (NAMELESS_STARTERS, NAMELESS_BENCH)
    )
    return SimulatedTeam(name, starters, bench)


def _possession(grid: ScoreGrid, parameters: MatchParameters) -> float:
    """It goes with the ratio of expected goals, as it does among the clubs that we know."""
    scored, conceded = grid.expected_goals
    odds = (scored / conceded) ** parameters.play.possession_slope
    least, most = POSSESSION_RANGE
    return float(min(max(100 * odds / (1 + odds), least), most))
