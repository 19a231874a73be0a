"""The paper's game appearance data set (Table 3): one row for each side of each match."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from inference.forecast import OFFENSIVE_POSSESSION
from inference.league.state import LeagueState
from inference.records import History, Match, Side
from inference.roles.profiles import Profiles
from inference.roles.role import Role
from inference.roles.segmenter import PositionSegmenter
from training.paper.notation import five_lines, paper_position
from training.replay import replay

STYLES = ("offensive", "defensive")
OUTCOMES = ("win", "draw", "loss")
LEVELS = ("high", "mid", "low")
POINTS = {"win": 3, "draw": 1, "loss": 0}


@dataclass(frozen=True, slots=True)
class Game:
    match: int  # Shared by its two sides.
    season: int
    order: int  # 1 for the club's first match of the season.
    club: str
    opponent: str
    opponent_level: str  # By its rank when this season ended.
    earlier_level: str  # By its rank the season before; low for a promoted club.
    roles: tuple[Role, ...]
    earlier_roles: tuple[Role, ...]  # Those of the club's previous XI; empty before its first.
    possession: float
    formation: str  # In five lines.
    style: str
    outcome: str


def collect_games(history: History, segmenter: PositionSegmenter) -> list[Game]:
    """Every side whose possession, formation and eleven positions are known."""
    state = LeagueState()
    levels = _levels([match for match in history.matches if match.division == 1])
    played: Counter[tuple[int, str]] = Counter()
    latest: dict[str, tuple[Role, ...]] = {}
    games = []
    for number, match in enumerate(replay(state, history)):
        for side, other in (match.home, match.away), (match.away, match.home):
            played[match.season, side.club] += 1
            roles = _roles(side, state.profiles, segmenter)
            if not roles or side.formation is None or side.possession is None:
                continue
            game = Game(
                match=number,
                season=match.season,
                order=played[match.season, side.club],
                club=side.club,
                opponent=other.club,
                opponent_level=levels[match.season, other.club],
                earlier_level=levels.get((match.season - 1, other.club), LEVELS[-1]),
                roles=roles,
                earlier_roles=latest.get(side.club, ()),
                possession=side.possession,
                formation=five_lines(side.formation),
                style=STYLES[side.possession < OFFENSIVE_POSSESSION],
                outcome=_outcome(side, other),
            )
            games.append(game)
            latest[side.club] = roles
    return games


def _roles(side: Side, profiles: Profiles, segmenter: PositionSegmenter) -> tuple[Role, ...]:
    """The XI's roles, or none unless all of its positions are known."""
    if side.formation is None:
        return ()
    placed = {entry.slot: entry.player for entry in side.appearances if entry.slot is not None}
    if len(placed) < len(side.formation.slots):
        return ()
    roles = []
    for number, slot in enumerate(side.formation.slots):
        role = segmenter.role(profiles, placed[number], slot.spot.position)
        roles.append(replace(role, position=paper_position(slot)))
    return tuple(roles)


def _outcome(side: Side, other: Side) -> str:
    if side.goals == other.goals:
        return "draw"
    return "win" if side.goals > other.goals else "loss"


def _levels(matches: Sequence[Match]) -> dict[tuple[int, str], str]:
    """The third of the table in which each club ended each season."""
    points: defaultdict[int, Counter[str]] = defaultdict(Counter)
    margins: Counter[tuple[int, str]] = Counter()
    for match in matches:
        for side, other in (match.home, match.away), (match.away, match.home):
            points[match.season][side.club] += POINTS[_outcome(side, other)]
            margins[match.season, side.club] += side.goals - other.goals
    levels = {}
    for season, table in points.items():
        ranked = sorted((-won, -margins[season, club], club) for club, won in table.items())
        for rank, (*_, club) in enumerate(ranked):
            levels[season, club] = LEVELS[rank * len(LEVELS) // len(ranked)]
    return levels
