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

    @property
    def lead(self) -> int:
        """1 if we are clearly ahead, -1 if clearly behind, and 0 if the interval holds zero."""
        low, high = self.interval
        return ((low > 0) - (high < 0)) * (1 if self.higher_is_better else -1)

    def show(self, value: float, sign: str = "") -> str:
        if self.is_share:
            return f"{value:{sign}.1%}"
        return f"{value:{sign}.{2 if self.ours > 2 else 4}f}"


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
