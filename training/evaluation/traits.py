"""Checks which traits last: each half of a season must predict the other better than average."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rich.table import Table

from inference.analysis.traits import (
    DUEL_STATISTICS,
    LASTING_KINDS,
    Phase,
    counts_in,
    player_ratio,
    shrunk_rate,
)
from inference.football.formations import Position
from inference.football.records import STATISTIC_LABELS, STATISTICS, History, Match
from inference.football.scores import Floats
from inference.football.seasons import season_name
from inference.football.shots import ShotKind
from inference.roles.archetypes import POSITION_NOUNS
from inference.state.shots import ShotTally
from training.evaluation.tables import text_table
from training.roles import RoleSample, collect_samples, estimates, in_position

CHECKED_SEASON = 2025  # The first whose shots are on record.
PHASE_VERBS = {Phase.ATTACK: "taken", Phase.DEFENCE: "allowed"}


@dataclass(frozen=True, slots=True)
class TraitCheck:
    name: str
    is_claimed: bool
    forward: float  # The share of the average's squared error that the first half removes
    backward: float  # from the second, and the second from the first.

    @property
    def lasts(self) -> bool:
        return min(self.forward, self.backward) > 0


def check_traits(history: History, season: int = CHECKED_SEASON) -> list[TraitCheck]:
    """There are none if the season's shots are not on record."""
    matches = [match for match in history.matches if match.season == season and match.shots]
    halves = matches[: len(matches) // 2], matches[len(matches) // 2 :]
    return [*_club_checks(halves), *_player_checks(halves)] if all(halves) else []


def traits_table(checks: Sequence[TraitCheck]) -> Table:
    return text_table(
        f"Traits in {season_name(CHECKED_SEASON)}: squared error saved on the league’s average",
        ("Trait", "First half to second", "Second to first", "Claimed"),
        (
            (each.name, f"{each.forward:+.0%}", f"{each.backward:+.0%}", "yes" * each.is_claimed)
            for each in checks
        ),
    )


def _club_checks(halves: Sequence[Sequence[Match]]) -> Iterator[TraitCheck]:
    first, second = map(_tallies, halves)
    pairs = [(first[club], second[club]) for club in sorted(first.keys() & second.keys())]
    matches = np.array([[each.matches for each in pair] for pair in pairs]).T
    for phase in Phase:
        for kind in ShotKind:
            shots = np.array(
                [[counts_in(each, phase).shots.get(kind, 0) for each in pair] for pair in pairs]
            ).T
            league = shots.sum(axis=1, keepdims=True) / matches.sum(axis=1, keepdims=True)
            if league.all():
                said = np.vectorize(shrunk_rate)(shots, matches, league) / league
                name = f"Shots {PHASE_VERBS[phase]}: {kind}"
                yield _check(name, kind in LASTING_KINDS[phase], said, shots / matches / league)


def _tallies(matches: Sequence[Match]) -> dict[str, ShotTally]:
    tallies: dict[str, ShotTally] = defaultdict(ShotTally)
    for match in matches:
        tallies[match.home.club].observe(match.shots, is_home=True)
        tallies[match.away.club].observe(match.shots, is_home=False)
    return tallies


def _player_checks(halves: Sequence[Sequence[Match]]) -> Iterator[TraitCheck]:
    """Among those who were regulars in the position in both halves."""
    regulars = [collect_samples(History(matches=tuple(half))) for half in halves]
    for position, statistic in DUEL_STATISTICS.items():
        first, second = (_ratios(samples, position, statistic) for samples in regulars)
        if both := sorted(first.keys() & second.keys()):
            said, seen = np.array([[first[each], second[each]] for each in both]).T
            name = f"{POSITION_NOUNS[position].capitalize()}s: {STATISTIC_LABELS[statistic]}"
            yield _check(name, True, said, seen)


def _ratios(
    samples: Sequence[RoleSample], position: Position, statistic: str
) -> dict[int, tuple[float, float]]:
    """Each player's rate over his position's: as we would state it, and as it was."""
    if not (own := in_position(samples, position)):
        return {}
    prior, column = estimates(own)[0], STATISTICS.index(statistic)
    return {
        each.player: (
            player_ratio(each.profile, statistic, prior),
            each.profile.indices[column] / prior[column],
        )
        for each in own
        if prior[column]
    }


def _check(name: str, is_claimed: bool, said: Floats, seen: Floats) -> TraitCheck:
    """A row for each half, in ratios to that half's average."""
    ours, average = (((guess - seen[::-1]) ** 2).sum(axis=1) for guess in (said, 1))
    saved = (average - ours) / np.where(average > 0, average, 1)
    return TraitCheck(name, is_claimed, *saved.tolist())
