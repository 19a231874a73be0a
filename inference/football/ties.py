"""What sets a cup tie apart from a league match: its stage, its terms and how it ended."""

import re
import tomllib
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from importlib.resources import files

import msgspec

from inference.football.seasons import FIRST_MONTH

Score = tuple[int, int]


class Decider(StrEnum):
    """What follows if the sides are level after 90 minutes, on aggregate in a second leg."""

    NOTHING = "nothing"  # The draw stands.
    PENALTIES = "penalties"
    EXTRA_TIME = "extra time"  # And then penalties.


@dataclass(frozen=True, slots=True)
class TieStage:
    """One round of a cup; `stages.toml` explains the fields."""

    name: str
    starts: tuple[int, int]
    rotation: float
    called: str = ""
    decider: Decider = Decider.EXTRA_TIME
    legs: int = 1
    is_neutral: bool = False
    meeting: int = 1


@dataclass(frozen=True, slots=True)
class TieTerms:
    """What is at stake in one match of a cup."""

    stage: str = ""  # Such as "third round"; nothing for a one-off final, or if it is not known.
    decider: Decider | None = None  # The whole tie's. None unless the stage and leg are known.
    leg: int | None = None  # 1 or 2, in a tie of two legs.
    first_leg: Score | None = None  # In a second leg, with this match's hosts' goals first.
    is_neutral: bool = False
    rotation: float = 0.0  # The stage's.

    @property
    def head_start(self) -> int | None:
        """The hosts' lead at kick-off, if this match settles the tie and we know it."""
        if self.decider in (None, Decider.NOTHING) or self.leg == 1:
            return None
        if self.leg == 2:
            return self.first_leg[0] - self.first_leg[1] if self.first_leg else None
        return 0

    @property
    def prize(self) -> str:
        """What the winners do. A one-off final has no stage."""
        return "lift the trophy" if self.stage in ("final", "") and not self.leg else "go through"

    @property
    def may_have_extra_time(self) -> bool:
        return self.leg != 1 and self.decider in (None, Decider.EXTRA_TIME)


@dataclass(frozen=True, slots=True)
class TieEnding:
    """How a finished tie ended. Home side first; None is "not known"."""

    had_extra_time: bool | None = None
    had_shoot_out: bool = False
    normal_time: Score | None = None  # If it had extra time.
    shoot_out: Score | None = None  # Only as a source gives it.


def _read_stages() -> dict[str, tuple[TieStage, ...]]:
    text = files(__package__).joinpath("stages.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, tuple[TieStage, ...]])


STAGES = _read_stages()


def stage_of(competition: str, when: datetime, label: str = "") -> TieStage:
    """The stage that is played at that time of year, or the one beside it that a source names."""
    stages = STAGES[competition]
    begun = sum(_in_season(*each.starts) <= _in_season(when.month, when.day) for each in stages)
    nearby = stages[max(begun - 2, 0) : begun + 1]
    named = [each for each in nearby if each.called and re.search(each.called, label.lower())]
    return named[0] if len(named) == 1 else stages[begun - 1]


def _in_season(month: int, day: int) -> tuple[bool, int, int]:
    return month < FIRST_MONTH, month, day
