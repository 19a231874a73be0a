"""What the simulator has learned from real matches, and the file that holds it."""

from enum import IntEnum, StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from inference.commentary.actions import Action
from inference.data_folder import model_file
from inference.football.scores import MATCH_MINUTES
from inference.storage import read_json, write_json

FORMAT = 1
SHIPPED = Path(__file__).with_name("parameters.json.gz")
HALF_MINUTES = MATCH_MINUTES // 2
OVERRUN = 0.5  # Minutes that a half lasts beyond the time announced.


class PitchZone(IntEnum):
    """Where the ball is, as the side that has it sees the pitch."""

    DEFENCE = 0
    MIDFIELD = 1
    ATTACK = 2
    BOX = 3


class Ball(NamedTuple):
    zone: PitchZone
    restart: Action | None = None  # None in open play.


KICK_OFF = Ball(PitchZone.MIDFIELD, Action.KICK_OFF)


class Miss(StrEnum):
    """What became of a shot that did not go in."""

    SAVED = "saved"
    WIDE = "wide"
    BLOCKED = "blocked"
    WOODWORK = "woodwork"


class Transition(NamedTuple):
    """One action, seen from the side with the ball: it suffers a foul and gains an own goal."""

    origin: Ball
    action: Action
    miss: Miss | None
    keeps_ball: bool
    target: Ball


class Observed(NamedTuple):
    transition: Transition
    times: int
    seconds: float  # Until the next action, on average.


class PlayParameters(msgspec.Struct, frozen=True):
    """From Wyscout's events."""

    matches: int
    transitions: tuple[Observed, ...]
    usual_goals: float  # For one side in an average league match, which has the average shots.
    shot_elasticity: float  # A side's shots grow as its goals to this power.
    possession_slope: float  # The log-odds of having the ball, per unit of log goal ratio.


class StoppageParameters(msgspec.Struct, frozen=True):
    """From ESPN's commentary. Each tuple counts how often its index was seen."""

    matches: int
    added_minutes: tuple[tuple[int, ...], tuple[int, ...]]  # By half.
    substitutes_used: tuple[int, ...]
    substitution_minutes: tuple[int, ...]
    injuries: float  # Per match.
    forced_off: float  # The share of injured players who are replaced.
    disallowed_goals: float  # Per match.
    second_yellows: float  # As a share of red cards.
    scoring_a_man_down: float  # As multiples of the usual rate.
    scoring_a_man_up: float


class MatchParameters(msgspec.Struct, frozen=True):
    play: PlayParameters
    stoppages: StoppageParameters

    @staticmethod
    @cache
    def read(path: Path) -> "MatchParameters":
        return read_json(path, MatchParameters, FORMAT)

    def save(self, path: Path) -> None:
        write_json(path, self, FORMAT)
        MatchParameters.read.cache_clear()


def load_parameters(folder: Path | None = None) -> MatchParameters:
    """The refitted parameters in a folder of models, or else the packaged ones."""
    return MatchParameters.read(model_file(SHIPPED, folder))
