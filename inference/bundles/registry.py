"""The data folder's bundles, and the one pointer file through which model and state swap."""

import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from inference.bundles.bundle import FORMAT_VERSION, MANIFEST, SNAPSHOT, STARTER, Bundle, Snapshot
from inference.bundles.version_one import upgrade_pointer
from inference.errors import BundleError
from inference.storage import read_json, stored_version, write_json

BUNDLES_KEPT = 3
WITHDRAWN = "withdrawn"  # An empty file that marks a bundle as rolled back.
NUMBERED = "[0-9]" * 4

FileName = Annotated[str, msgspec.Meta(pattern=r"\A\w[\w.-]*\Z", max_length=100)]


class NewerRegistryError(BundleError):
    """A data folder that a newer Touchline has written, which must not be taken for damage."""


@dataclass(frozen=True, slots=True)
class Pointer:
    bundle: FileName = STARTER.name
    present: FileName | None = None  # The snapshot's file; None for the starter's own.


class ModelRegistry:
    """Anyone may read it at any time; a writer must hold the data folder's writer lock."""

    def __init__(self, home: Path) -> None:
        self._pointer = home / "current.json"
        self._bundles = home / "bundles"
        self._snapshots = home / "presents"

    def pointer(self) -> Pointer:
        if not self._pointer.exists():
            return Pointer()
        try:
            return read_json(self._pointer, Pointer, FORMAT_VERSION, {1: upgrade_pointer})
        except BundleError as error:
            if (stored_version(self._pointer) or FORMAT_VERSION) > FORMAT_VERSION:
                raise NewerRegistryError(str(error)) from error
            raise

    def pointer_stamp(self) -> tuple[int, ...]:
        """It changes whenever the pointer does, and is far quicker to read."""
        try:
            status = self._pointer.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def bundle(self, name: str) -> Bundle:
        return Bundle(STARTER if name == STARTER.name else self._bundles / name)

    def current(self) -> Bundle:
        return self.bundle(self.pointer().bundle)

    def snapshot(self, pointer: Pointer) -> Snapshot:
        return Snapshot.read(
            self._snapshots / pointer.present if pointer.present else STARTER / SNAPSHOT
        )

    def bundles(self) -> list[Bundle]:
        """The starter, then the whole bundles that were trained here, oldest first."""
        folders = sorted(path.parent for path in self._bundles.glob(f"{NUMBERED}/{MANIFEST}"))
        return [Bundle(folder) for folder in (STARTER, *folders)]

    def fallbacks(self, before: str | None = None) -> list[Bundle]:
        """Those neither withdrawn nor outdated, newest first and ending with the starter."""
        starter, *trained = self.bundles()
        if before == starter.name:
            return []
        earlier = [bundle for bundle in trained if before is None or bundle.name < before]
        usable = [each for each in earlier if not (_is_withdrawn(each) or each.is_outdated)]
        return [*reversed(usable), starter]

    @property
    def is_rolled_back(self) -> bool:
        return _is_withdrawn(self.bundles()[-1])

    def next_folder(self) -> Path:
        numbers = [int(folder.name) for folder in self._bundles.glob(NUMBERED)]
        return self._bundles / f"{max(numbers, default=0) + 1:04d}"

    def withdraw(self, bundle: Bundle) -> None:
        (bundle.folder / WITHDRAWN).touch()

    def publish(self, bundle: Bundle, snapshot: Snapshot) -> None:
        """Start serving this model and state, together."""
        self._snapshots.mkdir(parents=True, exist_ok=True)
        pointer = Pointer(bundle.name, f"{uuid.uuid4().hex}.json.gz")
        path = self._snapshots / str(pointer.present)
        snapshot.write(path)
        try:
            Snapshot.read(path)  # What could not be served must never be pointed to.
        except BundleError:
            path.unlink()
            raise
        write_json(self._pointer, pointer, FORMAT_VERSION)
        self._prune(bundle, pointer)

    def _prune(self, serving: Bundle, pointer: Pointer) -> None:
        """The newest bundle stays even if withdrawn, as the record of the rollback."""
        _, *trained = self.bundles()
        wanted = [serving, *trained[-1:], *self.fallbacks(serving.name), *reversed(trained)]
        kept = list(dict.fromkeys(each.folder for each in wanted if each.folder != STARTER))
        for folder in set(self._bundles.glob(NUMBERED)) - set(kept[:BUNDLES_KEPT]):
            with suppress(OSError):
                (folder / MANIFEST).unlink(missing_ok=True)  # First: it marks a whole bundle.
                shutil.rmtree(folder)
        older = [path for path in self._snapshots.iterdir() if path.name != pointer.present]
        # The last but one stays, for a reader that has only just read the old pointer.
        for path in sorted(older, key=lambda path: path.stat().st_mtime_ns)[:-1]:
            with suppress(OSError):
                path.unlink()


def _is_withdrawn(bundle: Bundle) -> bool:
    return (bundle.folder / WITHDRAWN).exists()
