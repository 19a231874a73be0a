"""Reads Wyscout's Premier League events, and turns them into the simulator's transitions."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby, pairwise

import msgspec

from inference.commentary.actions import GOALS, OFFENCES, Action
from inference.simulator.parameters import KICK_OFF, Ball, Miss, PitchZone, Transition
from training.fetch import Fetcher, SourceError

ROOT = (
    "https://raw.githubusercontent.com/koenvo/wyscout-soccer-match-event-dataset/"
    "ebc4c54c1093c420a81ce442c69e4186fab33bb4"
)
SEASON = 2017
LAST_DAY = "2017-12-11"  # The season's first 160 matches were played by then.
# Per cent of the pitch's length and width.
THIRD = 100 / 3
BOX_EDGE = 84
BOX_SIDES = (19, 81)
WOODWORK_TAGS = frozenset(range(1217, 1224))
RESTARTS = {
    "Corner": Action.CORNER_KICK,
    "Free Kick": Action.FREE_KICK,
    "Free kick cross": Action.FREE_KICK,
    "Free kick shot": Action.FREE_KICK,
    "Goal kick": Action.GOAL_KICK,
    "Penalty": Action.PENALTY_AWARDED,
    "Throw in": Action.THROW_IN,
}
RESTART_ZONES = {
    Action.CORNER_KICK: PitchZone.ATTACK,
    Action.GOAL_KICK: PitchZone.DEFENCE,
    Action.PENALTY_AWARDED: PitchZone.BOX,
}
SHOT_KINDS = frozenset({"Shot", "Free kick shot", "Penalty"})


class Code(IntEnum):
    """Wyscout's tags."""

    GOAL = 101  # Also on the beaten keeper's event.
    OWN_GOAL = 102
    RED_CARD = 1701
    YELLOW_CARD = 1702
    SECOND_YELLOW = 1703
    ACCURATE = 1801
    BLOCKED = 2101


class Tag(msgspec.Struct, frozen=True, gc=False):
    id: int


class Point(msgspec.Struct, frozen=True, gc=False):
    x: int
    y: int


class WyscoutEvent(
    msgspec.Struct,
    frozen=True,
    gc=False,
    rename={
        "name": "eventName",
        "kind": "subEventName",
        "team": "teamId",
        "half": "matchPeriod",
        "second": "eventSec",
    },
):
    name: str
    kind: str
    team: int
    half: str
    second: float
    tags: tuple[Tag, ...]
    positions: tuple[Point, ...]  # From the side of `team`, which attacks towards x = 100.

    def has(self, *codes: int) -> bool:
        return any(tag.id in codes for tag in self.tags)


class Recording(msgspec.Struct, frozen=True):
    """Every event of one match."""

    events: tuple[WyscoutEvent, ...]

    @property
    def teams(self) -> list[int]:
        return sorted({event.team for event in self.events})


class _Listed(msgspec.Struct, order=True, rename={"kickoff": "dateutc", "number": "wyId"}):
    kickoff: str
    number: int


@dataclass(frozen=True, slots=True)
class BallAction:
    """One action by, or against, the side with the ball."""

    team: int
    ball: Ball
    action: Action
    miss: Miss | None
    second: float


def read_recordings(fetcher: Fetcher) -> list[Recording]:
    """The matches up to `LAST_DAY`, by kick-off."""
    try:
        with zipfile.ZipFile(io.BytesIO(fetcher.get(f"{ROOT}/raw_data/matches.zip"))) as archive:
            listed = msgspec.json.decode(archive.read("matches_England.json"), type=list[_Listed])
        numbers = [each.number for each in sorted(listed) if each.kickoff.split()[0] <= LAST_DAY]
        files = (fetcher.get(f"{ROOT}/processed-v2/files/{number}.json") for number in numbers)
        return [msgspec.json.decode(file, type=Recording) for file in files]
    except (zipfile.BadZipFile, KeyError, msgspec.DecodeError) as error:
        raise SourceError(f"Wyscout’s events are not laid out as expected: {error}") from error


def transitions_of(recording: Recording) -> Iterator[tuple[int, Transition, float]]:
    """Each transition, with the side that had the ball and the seconds that it took."""
    teams = recording.teams
    for _, events in groupby(recording.events, key=lambda event: event.half):
        found = (_step(event, teams) for event in events)
        steps = _with_kick_offs([step for step in found if step])
        whistle = replace(steps[-1], ball=Ball(PitchZone.MIDFIELD))
        for step, following in pairwise([*steps, whistle]):
            yield step.team, _transition(step, following), max(following.second - step.second, 0)


def _step(event: WyscoutEvent, teams: list[int]) -> BallAction | None:
    """Duels, touches, saves and the ball going out show only in what happens next."""
    action = _action(event)
    if action is None:
        return None
    point, team = event.positions[0], event.team
    if action in OFFENCES or action is Action.OWN_GOAL:
        point, team = Point(100 - point.x, 100 - point.y), sum(teams) - team
    restart = RESTARTS.get(event.kind)
    zone = _zone(point)
    if restart:
        zone = RESTART_ZONES.get(restart, min(zone, PitchZone.ATTACK))
    miss = _miss(event) if action in (Action.SHOT, Action.PENALTY_MISS) else None
    return BallAction(team, Ball(zone, restart), action, miss, event.second)


def _action(event: WyscoutEvent) -> Action | None:
    if event.has(Code.OWN_GOAL):
        return Action.OWN_GOAL
    if event.kind == "Penalty":
        return Action.PENALTY_GOAL if event.has(Code.GOAL) else Action.PENALTY_MISS
    if event.kind in SHOT_KINDS:
        return Action.GOAL if event.has(Code.GOAL) else Action.SHOT
    if event.name == "Foul":
        if event.has(Code.RED_CARD, Code.SECOND_YELLOW):
            return Action.RED_CARD
        return Action.YELLOW_CARD if event.has(Code.YELLOW_CARD) else Action.FOUL
    if event.kind == "Clearance":
        return Action.CLEARANCE
    return {"Pass": Action.PASS, "Offside": Action.OFFSIDE}.get(
        event.name, RESTARTS.get(event.kind)
    )


def _zone(point: Point) -> PitchZone:
    if point.x >= BOX_EDGE and BOX_SIDES[0] <= point.y <= BOX_SIDES[1]:
        return PitchZone.BOX
    return PitchZone(min(int(point.x / THIRD), PitchZone.ATTACK))


def _miss(event: WyscoutEvent) -> Miss:
    if event.has(Code.BLOCKED):
        return Miss.BLOCKED
    if event.has(*WOODWORK_TAGS):
        return Miss.WOODWORK
    return Miss.SAVED if event.has(Code.ACCURATE) else Miss.WIDE


def _with_kick_offs(steps: list[BallAction]) -> list[BallAction]:
    """Wyscout records a kick-off as an ordinary pass."""
    after_break = [True, *(step.action in GOALS for step in steps[:-1])]
    return [
        replace(step, ball=KICK_OFF, action=Action.KICK_OFF)
        if restarts and step.action is Action.PASS
        else step
        for step, restarts in zip(steps, after_break, strict=True)
    ]


def _transition(step: BallAction, following: BallAction) -> Transition:
    """Where the laws fix what comes next they overrule the record, which replays interrupt."""
    action, keeps_ball, target = step.action, step.team == following.team, following.ball
    if action in GOALS:
        keeps_ball, target = False, KICK_OFF
    elif action is Action.OFFSIDE:
        keeps_ball, target = False, Ball(PitchZone.DEFENCE, Action.FREE_KICK)
    elif target.restart is Action.PENALTY_AWARDED:
        return Transition(Ball(PitchZone.BOX), Action.PENALTY_AWARDED, None, True, target)
    elif action in OFFENCES:
        keeps_ball, target = True, Ball(min(step.ball.zone, PitchZone.ATTACK), Action.FREE_KICK)
    return Transition(step.ball, action, step.miss, keeps_ball, target)
