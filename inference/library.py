"""The data folder's bundles, and the one pointer file through which model and state swap."""

import os
import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from inference.bundle import FORMAT_VERSION, MANIFEST, PRESENT, STARTER, Bundle, Present
from inference.storage import read_json, write_json

BUNDLES_KEPT = 3


def default_home() -> Path:
    return Path(os.environ.get("TOUCHLINE_HOME") or user_data_path("touchline", appauthor=False))


@dataclass(frozen=True, slots=True)
class Pointer:
    bundle: str = STARTER.name
    present: str | None = None  # None for the starter's own.


class Library:
    """Anyone may read it at any time; a writer must hold the data folder's writer lock."""

    def __init__(self, home: Path) -> None:
        self._pointer = home / "current.json"
        self._bundles = home / "bundles"
        self._presents = home / "presents"

    def pointer(self) -> Pointer:
        if not self._pointer.exists():
            return Pointer()
        return read_json(self._pointer, Pointer, FORMAT_VERSION)

    def bundle(self, name: str) -> Bundle:
        return Bundle(STARTER if name == STARTER.name else self._bundles / name)

    def current(self) -> Bundle:
        return self.bundle(self.pointer().bundle)

    def present(self, pointer: Pointer) -> Present:
        return Present.read(
            self._presents / pointer.present if pointer.present else STARTER / PRESENT
        )

    def bundles(self) -> list[Bundle]:
        """The starter, then the whole bundles that were trained here, oldest first."""
        folders = sorted(path.parent for path in self._bundles.glob(f"*/{MANIFEST}"))
        return [Bundle(folder) for folder in (STARTER, *folders)]

    def next_folder(self) -> Path:
        numbers = [int(folder.name) for folder in self._bundles.glob("[0-9]" * 4)]
        return self._bundles / f"{max(numbers, default=0) + 1:04d}"

    def publish(self, bundle: Bundle, present: Present) -> None:
        """Start serving this model and state, together."""
        self._presents.mkdir(parents=True, exist_ok=True)
        pointer = Pointer(bundle.name, f"{uuid.uuid4().hex}.json.gz")
        present.write(self._presents / str(pointer.present))
        write_json(self._pointer, pointer, FORMAT_VERSION)
        self._prune(bundle, pointer)

    def _prune(self, serving: Bundle, pointer: Pointer) -> None:
        kept = {serving.name, *(bundle.name for bundle in self.bundles()[-BUNDLES_KEPT:])}
        for folder in self._bundles.glob("*"):
            if folder.name not in kept:
                shutil.rmtree(folder, ignore_errors=True)
        older = [path for path in self._presents.iterdir() if path.name != pointer.present]
        # The last but one stays, for a reader that has only just read the old pointer.
        for path in sorted(older, key=lambda path: path.stat().st_mtime_ns)[:-1]:
            path.unlink()
