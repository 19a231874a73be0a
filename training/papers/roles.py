"""Tables of the position segmenter, and of whether its roles hold across providers and refits."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from rich.table import Table
from sklearn.metrics import normalized_mutual_info_score

from inference.football.records import STATISTIC_LABELS, History
from inference.football.seasons import season_name, season_start
from inference.roles.archetypes import OFFENSIVE
from inference.roles.segmenter import PositionSegment, PositionSegmenter
from training.evaluation.tables import text_table
from training.replay import between
from training.roles import RoleSample, collect_samples, fit_segmenter, in_position


def segmenter_tables(segmenter: PositionSegmenter) -> Iterator[Table]:
    segments = segmenter.segments
    yield text_table(
        "Selected features, the most important first (the paper's Table 7)",
        ("Position", "Player-seasons", "Kept by Boruta", "Added to name the roles"),
        [
            (
                position,
                str(segment.samples),
                ", ".join(STATISTIC_LABELS[name] for name in segment.features[: segment.confirmed]),
                ", ".join(STATISTIC_LABELS[name] for name in segment.features[segment.confirmed :]),
            )
            for position, segment in segments.items()
        ],
    )
    counts = range(1, max(len(segment.elbow) for segment in segments.values()) + 1)
    yield text_table(
        "Elbow curves: the sum of squared errors, as a share of that for one cluster",
        ("Position", *(f"K = {count}" for count in counts)),
        [
            (position, *(f"{error / segment.elbow[0]:.2f}" for error in segment.elbow))
            for position, segment in segments.items()
        ],
    )


def stability_tables(history: History, segmenter: PositionSegmenter, seed: int) -> list[Table]:
    samples = collect_samples(history)
    if not samples:
        return []
    from_totals = {row.season for row in history.player_seasons}
    seasons = sorted({sample.season for sample in samples})
    refits = {"Another seed": fit_segmenter(history, seed ^ 1)}
    for season in dict.fromkeys((seasons[0], seasons[len(seasons) // 2])):
        earlier = between(history, None, season_start(season + 1))
        refits[f"Fitted to {season_name(season)}"] = fit_segmenter(earlier, seed)
    origins = Table(
        "Position",
        *map(season_name, seasons),
        "Provider (NMI)",
        "Season (NMI)",
        title="The share of players in role 0, and what a role tells of its data's origin",
    )
    stability = Table("Position", *refits, title="Player-seasons whose role a refit keeps")
    for position, segment in segmenter.segments.items():
        if own := in_position(samples, position):
            origins.add_row(position, *_origin_cells(segment, own, seasons, from_totals))
            kept = (agreement(segment, each.segments[position], own) for each in refits.values())
            stability.add_row(position, *(f"{share:.0%}" for share in kept))
    return [origins, stability]


def agreement(
    first: PositionSegment, second: PositionSegment, samples: Sequence[RoleSample]
) -> float:
    """The share of the samples to which both give the same role."""
    return float(np.mean(_labels(first, samples) == _labels(second, samples)))


def tells(
    segment: PositionSegment, samples: Sequence[RoleSample], groups: Sequence[Hashable]
) -> float:
    """Normalised mutual information: 0 if roles say nothing of the groups, 1 if they are them."""
    labels = _labels(segment, samples)
    return float(normalized_mutual_info_score(groups, labels, average_method="min"))


def _origin_cells(
    segment: PositionSegment,
    samples: Sequence[RoleSample],
    seasons: Sequence[int],
    from_totals: set[int],
) -> list[str]:
    years = [sample.season for sample in samples]
    is_offensive = _labels(segment, samples) == OFFENSIVE
    shares = [
        f"{is_offensive[np.equal(years, season)].mean():.0%}" if season in years else ""
        for season in seasons
    ]
    providers = [year in from_totals for year in years]
    return [*shares, *(f"{tells(segment, samples, groups):.3f}" for groups in (providers, years))]


def _labels(segment: PositionSegment, samples: Sequence[RoleSample]) -> np.ndarray:
    return np.array([segment.role(sample.profile).label for sample in samples])
