"""The record of a walk-forward backtest, which a bundle carries so that it can show its worth."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Comparison:
    """One measure, ours beside a baseline's on the same matches."""

    measure: str
    is_share: bool  # Shown as a percentage.
    higher_is_better: bool
    ours: float
    baseline_name: str
    baseline: float
    interval: tuple[float, float]  # 95% paired bootstrap interval of ours less the baseline's.
    by_season: dict[int, tuple[float, float]]  # Ours, and the baseline's.


@dataclass(frozen=True, slots=True)
class Bin:
    confidence: float
    accuracy: float
    count: int


@dataclass(frozen=True, slots=True)
class Calibration:
    """How often a head's top choice was right, against how sure it was."""

    head: str
    error: float
    by_chance: float  # What a perfect forecaster stays under, 19 times in 20.
    by_season: dict[int, float]
    bins: tuple[Bin, ...]


@dataclass(frozen=True, slots=True)
class Backtest:
    seasons: tuple[int, ...]
    matches: int
    comparisons: dict[str, Comparison]
    degraded: dict[str, Comparison]
    calibrations: tuple[Calibration, ...]
