"""The paper's last experiment, on Euro 2024: principal components of each match's actions."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from inference.commentary.actions import Action
from inference.commentary.classifier import Classifier
from inference.commentary.timeline import build_timeline
from inference.commentary.transcript import read_transcript
from training.commentary import espn
from training.fetch import Fetcher

CHAMPIONS = "Spain"
COMPONENTS = 3
SHUFFLES = 10_000


@dataclass(frozen=True)
class MatchPoint:
    home: str
    away: str
    place: tuple[float, ...]  # Along each component.

    @property
    def champions_opponent(self) -> str | None:
        return {self.home: self.away, self.away: self.home}.get(CHAMPIONS)


@dataclass(frozen=True)
class Component:
    variance: float  # Its share of the whole.
    leading_actions: tuple[Action, ...]  # Those that grow most along it.


@dataclass(frozen=True)
class EuroMap:
    matches: tuple[MatchPoint, ...]
    components: tuple[Component, ...]
    p_value: float  # How often as many random matches centre as far out as the champions' do.


def map_euro(fetcher: Fetcher, classifier: Classifier, seed: int = 0) -> EuroMap:
    rows: dict[int, list[str]] = defaultdict(list)
    for remark in espn.read_remarks(fetcher, espn.EURO):
        rows[remark.match].append(f"{remark.clock} {remark.text}")
    counts = [
        build_timeline(read_transcript("\n".join(match)), classifier).counts
        for match in rows.values()
    ]
    analysis = PCA(COMPONENTS)
    vectors = np.array([[count[action] for action in Action] for count in counts], dtype=float)
    places = analysis.fit_transform(scale(vectors))

    pairings = espn.read_pairings(fetcher, set(rows))
    matches = tuple(
        MatchPoint(pairings[match].home, pairings[match].away, tuple(place))
        for match, place in zip(rows, places.tolist(), strict=True)
    )
    components = tuple(
        Component(float(variance), tuple(list(Action)[at] for at in np.argsort(-loadings)[:2]))
        for variance, loadings in zip(
            analysis.explained_variance_ratio_, analysis.components_, strict=True
        )
    )
    return EuroMap(matches, components, _p_value(matches, np.random.default_rng(seed)))


def _p_value(matches: tuple[MatchPoint, ...], random: np.random.Generator) -> float:
    places = np.array([match.place for match in matches])
    is_champions = np.array([match.champions_opponent is not None for match in matches])
    shuffled = random.permuted(np.tile(is_champions, (SHUFFLES, 1)), axis=1)
    distances = np.linalg.norm(shuffled @ places, axis=1)
    return float(np.mean(distances >= np.linalg.norm(is_champions @ places)))
