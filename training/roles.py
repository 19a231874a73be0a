"""Lee & Jung's feature engineering: min-max scaling, Boruta, then K-means, for each position."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.preprocessing import minmax_scale
from sklearn.tree import DecisionTreeRegressor

from inference.football.formations import Position
from inference.football.records import STATISTICS, History, Match, PlayerSeason
from inference.football.scores import Floats
from inference.roles.archetypes import ARCHETYPES, DEFENSIVE, OFFENSIVE, Role
from inference.roles.profiles import Profile, Profiles, columns_of, usual_indices
from inference.roles.segmenter import PositionSegment, PositionSegmenter

FEWEST_STARTS = 6  # In one position, in one season.
FEWEST_MINUTES = 450  # With detailed statistics.

# Boruta (Kursa & Rudnicki, 2010) keeps the features that keep beating their shuffled copies.
MOST_ROUNDS = 30
TREES = 40
BORUTA_DEPTH = 5
SIGNIFICANCE = 0.05
FEWEST_SHADOWS = 5
COIN_TOSS = 0.5

MOST_CLUSTERS = 6  # The end of the elbow curve.
RESTARTS = 3


@dataclass(frozen=True, slots=True)
class RoleSample:
    """A player in one position, described by one season's statistics alone."""

    player: int
    season: int
    position: Position
    profile: Profile
    possession: float  # His side's mean share in those starts: the target for Boruta.


def fit_segmenter(history: History, seed: int) -> PositionSegmenter:
    """Learn two roles for each position from everything in this history."""
    samples = collect_samples(history)
    rng = np.random.default_rng(seed)
    segments = {
        position: fit_segment(position, in_position(samples, position), rng)
        for position in Position
    }
    return PositionSegmenter(segments)


def fit_segment(
    position: Position, samples: Sequence[RoleSample], rng: np.random.Generator
) -> PositionSegment:
    roles = Role(position, OFFENSIVE), Role(position, DEFENSIVE)
    if len(samples) < MOST_CLUSTERS:
        return PositionSegment(roles, prior=(1.0,) * len(STATISTICS))
    prior, table = estimates(samples)
    scaled = minmax_scale(table)  # Eq. 1.
    possession = np.array([sample.possession for sample in samples])
    kept, added = _select(position, scaled, possession, rng)
    columns = kept + added
    if not columns:
        return PositionSegment(roles, tuple(prior.tolist()))
    points = scaled[:, columns]
    first, second = _centres(points, _resemblance(position, scaled))
    return PositionSegment(
        roles,
        tuple(prior.tolist()),
        features=tuple(STATISTICS[column] for column in columns),
        lowest=tuple(table[:, columns].min(axis=0).tolist()),
        highest=tuple(table[:, columns].max(axis=0).tolist()),
        centres=(tuple(first.tolist()), tuple(second.tolist())),
        elbow=_elbow(points, rng),
        confirmed=len(kept),
        samples=len(samples),
    )


def collect_samples(history: History) -> list[RoleSample]:
    seasons: defaultdict[int, list[Match]] = defaultdict(list)
    for match in history.matches:
        if match.home.appearances or match.away.appearances:
            seasons[match.season].append(match)
    totals = {
        season: list(rows) for season, rows in groupby(history.player_seasons, attrgetter("season"))
    }
    samples = [
        sample
        for season, matches in seasons.items()
        for sample in _regulars(matches, _profiles(matches, totals.get(season, ())))
    ]
    if samples or not (seasons and totals):
        return samples
    # The first season's own totals are not out yet, so the season before stands in for them.
    matches = seasons[max(seasons)]
    return list(_regulars(matches, _profiles(matches, totals[max(totals)])))


def in_position(samples: Sequence[RoleSample], position: Position) -> list[RoleSample]:
    return [sample for sample in samples if sample.position is position]


def _profiles(matches: Sequence[Match], totals: Sequence[PlayerSeason]) -> Profiles:
    profiles = Profiles()
    for match in matches:
        profiles.observe(match)
    profiles.observe_season(totals)
    return profiles


def _regulars(matches: Sequence[Match], profiles: Profiles) -> Iterator[RoleSample]:
    for (player, position), shares in sorted(_possession_in_starts(matches).items()):
        profile = profiles.of(player)
        if len(shares) >= FEWEST_STARTS and profile.detailed_minutes >= FEWEST_MINUTES:
            yield RoleSample(player, matches[0].season, position, profile, float(np.mean(shares)))


def _possession_in_starts(matches: Sequence[Match]) -> dict[tuple[int, Position], list[float]]:
    shares = defaultdict(list)
    for side in (side for match in matches for side in (match.home, match.away)):
        if side.formation is None or side.possession is None:
            continue
        for entry in side.appearances:
            if entry.started and entry.slot is not None:
                position = side.formation.slots[entry.slot].spot.position
                shares[entry.player, position].append(side.possession)
    return shares


def estimates(samples: Sequence[RoleSample]) -> tuple[Floats, Floats]:
    """The position's prior, and each sample's indices once they have leaned on it."""
    prior = usual_indices([sample.profile for sample in samples])
    return prior, np.array([sample.profile.estimate(prior) for sample in samples])


def candidates(position: Position, scaled: Floats) -> list[int]:
    """The columns that Boruta may choose from: the position's own, if they vary at all."""
    return [column for column in columns_of(position) if scaled[:, column].any()]


def _select(
    position: Position, scaled: Floats, target: Floats, rng: np.random.Generator
) -> tuple[list[int], list[int]]:
    """The columns that Boruta keeps, best first, and those of the archetypes' marks that it drops.

    The marks stay in regardless: a cluster's name must rest on what it was clustered by.
    """
    columns = candidates(position, scaled)
    if not columns:
        return [], []
    is_kept, importance = boruta(scaled[:, columns], target, rng)
    kept = [columns[place] for place in np.argsort(-importance) if is_kept[place]]
    marks = [
        STATISTICS.index(name) for archetype in ARCHETYPES[position] for name in archetype.marks
    ]
    return kept, [column for column in marks if column in columns and column not in kept]


def _resemblance(position: Position, scaled: Floats) -> Floats:
    """How much more each sample is like the offensive archetype than the defensive one."""
    offensive, defensive = (
        scaled[:, [STATISTICS.index(name) for name in archetype.marks]].mean(axis=1)
        for archetype in ARCHETYPES[position]
    )
    difference: Floats = offensive - defensive
    return difference


def _centres(points: Floats, resemblance: Floats) -> Floats:
    """Eq. 2 for K = 2, offensive centre first.

    Starting from the archetypes, not at random, makes every retrain find the same split.
    """
    halves = np.array_split(np.argsort(-resemblance), 2)
    start = np.array([points[half].mean(axis=0) for half in halves])
    clusters = KMeans(2, init=start, n_init=1, tol=0).fit(points)
    likeness = [resemblance[clusters.labels_ == label].mean() for label in range(2)]
    centres: Floats = clusters.cluster_centers_[np.argsort(likeness)[::-1]]
    return centres


def _elbow(points: Floats, rng: np.random.Generator) -> tuple[float, ...]:
    seed = int(rng.integers(2**32))
    most = min(MOST_CLUSTERS, len(np.unique(points, axis=0)))
    return tuple(
        float(KMeans(count, n_init=RESTARTS, random_state=seed).fit(points).inertia_)
        for count in range(1, most + 1)
    )


def boruta(
    features: Floats, target: Floats, rng: np.random.Generator
) -> tuple[NDArray[np.bool_], Floats]:
    """Which columns matter to the target, and each one's mean importance to the forests.

    A column scores a hit when it outranks every shadow. It is confirmed or rejected as soon as a
    binomial test can tell its hits from coin tosses; if still undecided, it needs a majority.
    """
    columns = features.shape[1]
    hits, importance = np.zeros(columns), np.zeros(columns)
    confirmed, rejected = np.zeros(columns, dtype=bool), np.zeros(columns, dtype=bool)
    for rounds in range(1, MOST_ROUNDS + 1):
        alive = ~rejected
        real, best_shadow = _against_shadows(features[:, alive], target, rng)
        hits[alive] += real > best_shadow
        importance[alive] += real
        level = SIGNIFICANCE / rounds  # Bonferroni's correction for testing after every round.
        confirmed |= alive & (binom.sf(hits - 1, rounds, COIN_TOSS) < level)
        rejected |= ~confirmed & (binom.cdf(hits, rounds, COIN_TOSS) < level)
        if (confirmed | rejected).all():
            break
    return confirmed | (~rejected & (hits > rounds / 2)), importance / rounds


def _against_shadows(
    features: Floats, target: Floats, rng: np.random.Generator
) -> tuple[Floats, float]:
    """The importance of each feature, and of the best shadow, in one forest grown on both."""
    columns = features.shape[1]
    copies = features[:, np.arange(max(columns, FEWEST_SHADOWS)) % columns]
    table = np.hstack([features, rng.permuted(copies, axis=0)]).astype(np.float32)
    importance = _forest_importance(table, target, rng)
    return importance[:columns], float(importance[columns:].max())


def _forest_importance(
    table: NDArray[np.float32], target: Floats, rng: np.random.Generator
) -> Floats:
    """A random forest's impurity importance.

    On tables this small, RandomForestRegressor spends most of its time checking and cloning.
    """
    rows = len(table)
    bootstraps = rng.multinomial(rows, np.full(rows, 1 / rows), size=TREES).astype(np.float64)
    splitter = np.random.RandomState(rng.integers(2**32))
    tree = DecisionTreeRegressor(max_depth=BORUTA_DEPTH, max_features="sqrt", random_state=splitter)
    importance = np.zeros(table.shape[1])
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for bootstrap in bootstraps:
            tree.fit(table, target, sample_weight=bootstrap, check_input=False)
            importance += tree.tree_.compute_feature_importances()
    return importance / TREES
