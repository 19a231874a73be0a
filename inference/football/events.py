"""What happens in a real match: its goals and cards, their minutes, and each side's figures."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

SIDES = HOME, AWAY = 0, 1


class Minute(NamedTuple):
    """As the match clock counts: the first is 1, and 45+2 is (45, 2). They sort as they pass."""

    regular: int
    added: int = 0

    def __str__(self) -> str:
        return f"{self.regular}+{self.added}'" if self.added else f"{self.regular}'"


class EventKind(StrEnum):
    GOAL = "goal"
    PENALTY = "penalty"
    OWN_GOAL = "own goal"
    YELLOW_CARD = "yellow card"
    RED_CARD = "red card"

    @property
    def is_goal(self) -> bool:
        return self not in (EventKind.YELLOW_CARD, EventKind.RED_CARD)


@dataclass(frozen=True, slots=True)
class MatchEvent:
    kind: EventKind
    side: int  # HOME or AWAY. An own goal is the side's that gains.
    minute: Minute | None = None
    player: int | None = None
    name: str = ""
    assist: str = ""


@dataclass(frozen=True, slots=True)
class PlayFigures:
    """How a whole match was played, home side first."""

    possession: float  # The home side's, per cent.
    shots: tuple[int, int] | None = None
    xg: tuple[float, float] | None = None


def goals_in(events: Iterable[MatchEvent]) -> list[MatchEvent]:
    return [event for event in events if event.kind.is_goal]


def red_cards_in(events: Iterable[MatchEvent]) -> list[MatchEvent]:
    return [event for event in events if event.kind is EventKind.RED_CARD]


def count_by_side(events: Iterable[MatchEvent]) -> tuple[int, int]:
    sides = [event.side for event in events]
    return sides.count(HOME), sides.count(AWAY)
