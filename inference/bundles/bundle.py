"""The stored forms: an immutable bundle with its backtest, and the snapshot rebuilt from it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Self

from inference.bundles.version_one import upgrade_snapshot
from inference.errors import BundleError
from inference.football.leagues import LeagueSeason
from inference.football.records import Fixture
from inference.forecast.model import Model
from inference.forecast.networks import Networks
from inference.roles.segmenter import PositionSegmenter
from inference.state.league import LeagueState
from inference.storage import read_json, stored_version, write_json, write_whole

FORMAT_VERSION = 2
STARTER = Path(__file__).parent / "starter"
MANIFEST, WEIGHTS = "manifest.json", "weights.safetensors"
SEGMENTER, CHECKPOINT = "segmenter.json.gz", "checkpoint.json.gz"
SNAPSHOT = "present.json.gz"


@dataclass(frozen=True, slots=True)
class BaselineComparison:
    """One measure, ours beside a baseline's on the same matches."""

    measure: str
    is_share: bool  # Shown as a percentage.
    higher_is_better: bool
    ours: float
    baseline_name: str
    baseline: float
    interval: tuple[float, float]  # 95% paired bootstrap interval of ours less the baseline's.
    by_season: dict[int, tuple[float, float]]  # Ours, and the baseline's.
    places: int = 4  # Of decimals, unless it is a share.

    @property
    def lead(self) -> int:
        """1 if we are clearly ahead, -1 if clearly behind, and 0 if the interval holds zero."""
        low, high = self.interval
        return ((low > 0) - (high < 0)) * (1 if self.higher_is_better else -1)

    def show(self, value: float, sign: str = "") -> str:
        if self.is_share:
            return f"{value:{sign}.1%}"
        return f"{value:{sign}.{self.places}f}"


@dataclass(frozen=True, slots=True)
class CalibrationBin:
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
    bins: tuple[CalibrationBin, ...]


@dataclass(frozen=True, slots=True)
class BacktestRecord:
    """A walk-forward backtest, which a bundle carries so that it can show its worth."""

    seasons: tuple[int, ...]
    matches: int
    comparisons: dict[str, BaselineComparison]
    degraded: dict[str, BaselineComparison]
    calibrations: tuple[Calibration, ...]


@dataclass(frozen=True, slots=True)
class Provenance:
    seasons: tuple[int, ...]  # Those that MOS was fitted on.
    matches: int
    trained_through: datetime  # The last kick-off that it has seen.
    checkpoint_season: int  # The checkpoint holds all that came before this season.
    backtest: BacktestRecord | None


@dataclass(frozen=True, slots=True)
class _Manifest:
    provenance: Provenance
    weights_sha256: str


@dataclass(frozen=True)
class Bundle:
    """A bundle's folder; each part is read when it is first needed."""

    folder: Path

    @classmethod
    def write(
        cls, folder: Path, model: Model, checkpoint: LeagueState, provenance: Provenance
    ) -> Self:
        folder.mkdir(parents=True, exist_ok=True)
        weights = model.networks.to_bytes()
        write_whole(folder / WEIGHTS, weights)
        write_json(folder / SEGMENTER, model.segmenter, FORMAT_VERSION)
        write_json(folder / CHECKPOINT, checkpoint, FORMAT_VERSION)
        manifest = _Manifest(provenance, hashlib.sha256(weights).hexdigest())
        write_json(folder / MANIFEST, manifest, FORMAT_VERSION)  # Last: it marks a whole bundle.
        return cls(folder)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_outdated(self) -> bool:
        """Whether an earlier release fitted it, on inputs that are no longer made."""
        return (stored_version(self.folder / MANIFEST) or FORMAT_VERSION) < FORMAT_VERSION

    @property
    def provenance(self) -> Provenance:
        return self._manifest.provenance

    @cached_property
    def model(self) -> Model:
        path = self.folder / WEIGHTS
        weights = path.read_bytes() if path.is_file() else b""
        if hashlib.sha256(weights).hexdigest() != self._manifest.weights_sha256:
            raise BundleError(f"{path} is missing or damaged (its checksum is wrong).")
        try:
            networks = Networks.from_bytes(weights)
        except (KeyError, ValueError) as error:
            raise BundleError(f"{path} was made by another version of Touchline.") from error
        segmenter = read_json(self.folder / SEGMENTER, PositionSegmenter, FORMAT_VERSION)
        return Model(segmenter, networks)

    def checkpoint(self) -> LeagueState:
        """A fresh copy, to replay later matches into."""
        return read_json(self.folder / CHECKPOINT, LeagueState, FORMAT_VERSION)

    @cached_property
    def _manifest(self) -> _Manifest:
        return read_json(self.folder / MANIFEST, _Manifest, FORMAT_VERSION)


@dataclass(frozen=True)
class Snapshot:
    """A bundle's checkpoint with all later news replayed, and the season's fixtures."""

    state: LeagueState
    fixtures: tuple[Fixture, ...] = ()
    deductions: Mapping[str, int] = field(default_factory=dict)  # This season's, by club.
    leagues: Mapping[str, LeagueSeason] = field(default_factory=dict)  # The others, by key.

    @classmethod
    def read(cls, path: Path) -> Self:
        return read_json(path, cls, FORMAT_VERSION, {1: upgrade_snapshot})

    def write(self, path: Path) -> None:
        write_json(path, self, FORMAT_VERSION)
