"""Chooses which of a match's incidents to tell."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np

from inference.commentary.actions import GOALS, Action
from inference.simulator.contest import Footballer
from inference.simulator.incidents import Fact, Incident
from inference.simulator.match import SimulatedMatch

LINES = 36  # About as many as fit in one message.
LEAST_COLOUR = 12  # Lines beyond those that must be told.
LANDMARK, RECORD = 100, 50  # Both are always told, but a record gives way first if room is short.
INTEREST: dict[Action, float] = {
    **dict.fromkeys(GOALS, LANDMARK),
    Action.KICK_OFF: LANDMARK,
    Action.GAME_BREAK: LANDMARK,
    Action.RED_CARD: LANDMARK,
    Action.PENALTY_AWARDED: LANDMARK,
    Action.PENALTY_MISS: LANDMARK,
    Action.OTHER: LANDMARK,
    Action.DISALLOWED_GOAL: RECORD,
    Action.YELLOW_CARD: RECORD,
    Action.SUBSTITUTE: RECORD,
    Action.SHOT: 4,
    Action.INJURY: 3.5,
    Action.PASS: 3.5,
    Action.OFFSIDE: 3,
    Action.ADDED_TIME: 2,
    Action.CORNER_KICK: 2,
    Action.FOUL: 2,
    Action.FREE_KICK: 1,
    Action.CLEARANCE: 1,
    Action.THROW_IN: 0,
    Action.GOAL_KICK: 0,
}
SHOT_INTEREST = {Fact.WOODWORK: 20, Fact.SAVED: 4, Fact.BOX: 1, Fact.BLOCKED: -1.5, Fact.LATE: 1}
SILENCE_INTEREST = 0.9  # For each minute that would otherwise pass without a word.
LONGEST_SILENCE = 6
SAMENESS = 1.5  # Taken off for each line already told of the same action, shots apart.
WHIM = 1.5


class Highlight(NamedTuple):
    incident: Incident
    interest: float
    changes: Sequence[tuple[Footballer, Footballer]] = ()  # On and off, if made together.


def choose_highlights(match: SimulatedMatch, rng: Random) -> list[Highlight]:
    """All that matters, then whatever is most interesting or best breaks a silence."""
    candidates = _candidates(match.incidents, rng)
    times = np.array([match.time_of(each.incident.clock) for each in candidates])
    interests = np.array([each.interest for each in candidates])
    actions = np.array([each.incident.action for each in candidates])
    is_told, repeats = interests >= RECORD, np.zeros(len(candidates))
    for _ in range(min(max(LINES - is_told.sum(), LEAST_COLOUR), (~is_told).sum())):
        silences = np.abs(times - times[is_told, None]).min(axis=0, initial=LONGEST_SILENCE)
        worths = interests + SILENCE_INTEREST * silences - SAMENESS * repeats
        best = np.where(is_told, -np.inf, worths).argmax()
        is_told[best] = True
        if actions[best] != Action.SHOT:
            repeats += actions == actions[best]
    chosen = set(np.flatnonzero(is_told).tolist())
    return [candidates[index] for index in sorted(chosen | _causes(candidates, chosen))]


def _candidates(incidents: Sequence[Incident], rng: Random) -> list[Highlight]:
    candidates = []
    for _, together in groupby(incidents, key=_change_made):
        first, *others = group = list(together)
        if first.action is Action.SUBSTITUTE:
            facts = first.facts | {Fact.SINGLE}
            if others:
                facts = first.facts - {Fact.BOLDER, Fact.SAFER} | {Fact.SEVERAL}
            changes = [(each.player, each.mate) for each in group if each.player and each.mate]
            interest = LANDMARK if Fact.IN_GOAL in facts else RECORD
            candidates.append(Highlight(replace(first, facts=facts), interest, changes))
        else:
            candidates.append(Highlight(first, _interest(first) + WHIM * rng.random()))
    return candidates


def _change_made(incident: Incident) -> object:
    """Equal for the substitutions that one side chooses to make at once, and for nothing else."""
    is_chosen = not incident.facts & {Fact.FORCED, Fact.IN_GOAL}
    if incident.action is Action.SUBSTITUTE and is_chosen:
        return incident.side, incident.clock
    return object()


def _interest(incident: Incident) -> float:
    if incident.action is Action.SHOT:
        return INTEREST[Action.SHOT] + sum(SHOT_INTEREST.get(fact, 0) for fact in incident.facts)
    is_tense = Fact.STOPPAGE in incident.facts and Fact.CLEAR not in incident.facts
    return (
        RECORD if incident.action is Action.ADDED_TIME and is_tense else INTEREST[incident.action]
    )


def _causes(candidates: Sequence[Highlight], chosen: Collection[int]) -> set[int]:
    """A rebound makes sense only after the shot that it came from."""
    causes = set()
    for index in chosen:
        while Fact.REBOUND in candidates[index].incident.facts:
            index -= 1
            causes.add(index)
    return causes
