"""Lee & Jung's feature engineering: min-max scaling, Boruta, then K-means, for each position."""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import minmax_scale

from inference.formations import Position
from inference.records import History
from inference.roles.archetypes import ARCHETYPES
from inference.roles.profiles import Table, columns_of
from inference.roles.role import DEFENSIVE, OFFENSIVE, Role
from inference.roles.segmenter import PositionSegmenter, Segment
from inference.statistics import COMMON
from training.roles.boruta import boruta
from training.roles.samples import Sample, collect_samples, in_position

MOST_CLUSTERS = 6  # The end of the elbow curve.
RESTARTS = 3


def fit_segmenter(history: History, seed: int) -> PositionSegmenter:
    """Learn two roles for each position from everything in this history."""
    samples = collect_samples(history)
    rng = np.random.default_rng(seed)
    segments = {
        position: fit_segment(position, in_position(samples, position), rng)
        for position in Position
    }
    return PositionSegmenter(segments)


def fit_segment(position: Position, samples: Sequence[Sample], rng: np.random.Generator) -> Segment:
    offensive, defensive = ARCHETYPES[position]
    roles = Role(position, OFFENSIVE, offensive.name), Role(position, DEFENSIVE, defensive.name)
    if len(samples) < MOST_CLUSTERS:
        return Segment(roles, prior=(1.0,) * len(COMMON))
    prior, table = estimates(samples)
    scaled = minmax_scale(table)  # Eq. 1.
    possession = np.array([sample.possession for sample in samples])
    kept, added = _select(position, scaled, possession, rng)
    columns = kept + added
    if not columns:
        return Segment(roles, tuple(prior.tolist()))
    points = scaled[:, columns]
    first, second = _centres(points, _resemblance(position, scaled))
    return Segment(
        roles,
        tuple(prior.tolist()),
        features=tuple(COMMON[column] for column in columns),
        lowest=tuple(table[:, columns].min(axis=0).tolist()),
        highest=tuple(table[:, columns].max(axis=0).tolist()),
        centres=(tuple(first.tolist()), tuple(second.tolist())),
        elbow=_elbow(points, rng),
        confirmed=len(kept),
        samples=len(samples),
    )


def estimates(samples: Sequence[Sample]) -> tuple[Table, Table]:
    """The position's prior, and each sample's indices once they have leaned on it."""
    indices = np.array([sample.profile.indices for sample in samples])
    minutes = np.array([sample.profile.minutes for sample in samples])
    minutes += np.finfo(float).tiny  # A statistic that nobody has gets a prior all the same.
    prior = np.average(indices, axis=0, weights=minutes)
    return prior, np.array([sample.profile.estimate(prior) for sample in samples])


def candidates(position: Position, scaled: Table) -> list[int]:
    """The columns that Boruta may choose from: the position's own, if they vary at all."""
    return [column for column in columns_of(position) if scaled[:, column].any()]


def _select(
    position: Position, scaled: Table, target: Table, rng: np.random.Generator
) -> tuple[list[int], list[int]]:
    """The columns that Boruta keeps, best first, and those of the archetypes' marks that it drops.

    The marks stay in regardless: a cluster's name must rest on what it was clustered by.
    """
    columns = candidates(position, scaled)
    if not columns:
        return [], []
    is_kept, importance = boruta(scaled[:, columns], target, rng)
    kept = [columns[place] for place in np.argsort(-importance) if is_kept[place]]
    marks = [COMMON.index(name) for archetype in ARCHETYPES[position] for name in archetype.marks]
    return kept, [column for column in marks if column in columns and column not in kept]


def _resemblance(position: Position, scaled: Table) -> Table:
    """How much more each sample is like the offensive archetype than the defensive one."""
    offensive, defensive = (
        scaled[:, [COMMON.index(name) for name in archetype.marks]].mean(axis=1)
        for archetype in ARCHETYPES[position]
    )
    difference: Table = offensive - defensive
    return difference


def _centres(points: Table, resemblance: Table) -> Table:
    """Eq. 2 for K = 2, offensive centre first.

    Starting from the archetypes, not at random, makes every retrain find the same split.
    """
    halves = np.array_split(np.argsort(-resemblance), 2)
    start = np.array([points[half].mean(axis=0) for half in halves])
    clusters = KMeans(2, init=start, n_init=1, tol=0).fit(points)
    likeness = [resemblance[clusters.labels_ == label].mean() for label in range(2)]
    centres: Table = clusters.cluster_centers_[np.argsort(likeness)[::-1]]
    return centres


def _elbow(points: Table, rng: np.random.Generator) -> tuple[float, ...]:
    seed = int(rng.integers(2**32))
    most = min(MOST_CLUSTERS, len(np.unique(points, axis=0)))
    return tuple(
        float(KMeans(count, n_init=RESTARTS, random_state=seed).fit(points).inertia_)
        for count in range(1, most + 1)
    )
