"""The stored forms: an immutable bundle, and the present that is rebuilt from it."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from inference.backtest import Backtest
from inference.errors import BundleError
from inference.league.state import LeagueState
from inference.records import Fixture
from inference.roles.segmenter import PositionSegmenter
from inference.storage import read_json, write_json, write_whole

if TYPE_CHECKING:  # Rebuilding the present needs no torch, which is slow to load.
    from inference.model import Model

FORMAT_VERSION = 1
STARTER = Path(__file__).parent / "starter"
MANIFEST, WEIGHTS = "manifest.json", "weights.safetensors"
SEGMENTER, CHECKPOINT = "segmenter.json.gz", "checkpoint.json.gz"
PRESENT = "present.json.gz"


@dataclass(frozen=True, slots=True)
class Provenance:
    seasons: tuple[int, ...]  # Those that MOS was fitted on.
    matches: int
    trained_through: datetime  # The last kick-off that it has seen.
    checkpoint_season: int  # The checkpoint holds all that came before this season.
    backtest: Backtest | None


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
        cls, folder: Path, model: "Model", checkpoint: LeagueState, provenance: Provenance
    ) -> Self:
        import safetensors.torch

        folder.mkdir(parents=True, exist_ok=True)
        weights = safetensors.torch.save(model.networks.state_dict())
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
    def provenance(self) -> Provenance:
        return self._manifest.provenance

    @cached_property
    def model(self) -> "Model":
        import safetensors.torch

        from inference.model import Model, Networks

        path = self.folder / WEIGHTS
        weights = path.read_bytes() if path.is_file() else b""
        if hashlib.sha256(weights).hexdigest() != self._manifest.weights_sha256:
            raise BundleError(f"{path} is missing or damaged (its checksum is wrong).")
        networks = Networks()
        try:
            networks.load_state_dict(safetensors.torch.load(weights))
        except RuntimeError as error:
            raise BundleError(f"{path} was made by another version of Touchline.") from error
        segmenter = read_json(self.folder / SEGMENTER, PositionSegmenter, FORMAT_VERSION)
        return Model(segmenter, networks.eval())

    def checkpoint(self) -> LeagueState:
        """A fresh copy, to replay later matches into."""
        return read_json(self.folder / CHECKPOINT, LeagueState, FORMAT_VERSION)

    @cached_property
    def _manifest(self) -> _Manifest:
        return read_json(self.folder / MANIFEST, _Manifest, FORMAT_VERSION)


@dataclass(frozen=True)
class Present:
    """A bundle's checkpoint with all later news replayed, and the season's fixtures."""

    state: LeagueState
    fixtures: tuple[Fixture, ...] = ()

    @classmethod
    def read(cls, path: Path) -> Self:
        return read_json(path, cls, FORMAT_VERSION)

    def write(self, path: Path) -> None:
        write_json(path, self, FORMAT_VERSION)
