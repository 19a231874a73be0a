"""Versioned JSON files, written whole or not at all."""

import os
from collections.abc import Callable, Mapping
from operator import methodcaller
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import msgspec
import numpy as np
import tenacity
from isal import isal_zlib

from inference.errors import BundleError

Content = TypeVar("Content")
Json = dict[str, Any]
Upgrades = Mapping[int, Callable[[Json], Json]]  # By the older version that each reads.

GZIP = 16 + isal_zlib.MAX_WBITS  # How zlib is asked for gzip's header and checksum.
_ZlibError = cast(type[Exception], isal_zlib.error)  # Its stub calls it an instance.
UNREADABLE = (OSError, _ZlibError, msgspec.DecodeError, UnicodeError)

# Windows refuses to replace a file that is open, and to open one that is being replaced.
_once_free = tenacity.retry(
    retry=tenacity.retry_if_exception_type(PermissionError),
    wait=tenacity.wait_exponential(0.005, max=0.2),
    stop=tenacity.stop_after_delay(2),
    reraise=True,
)


class _Envelope(msgspec.Struct, Generic[Content]):
    format_version: int
    content: Content


def write_whole(path: Path, data: bytes) -> None:
    """A kill or a full disk leaves the file as it was."""
    draft = path.with_name(f"{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _once_free(draft.replace)(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, content: object, version: int) -> None:
    """A path that ends in .gz is compressed."""
    data = msgspec.json.encode(_Envelope(version, content), enc_hook=methodcaller("tolist"))
    if path.suffix == ".gz":
        write_whole(path, isal_zlib.compress(data, wbits=GZIP))
    else:
        write_whole(path, msgspec.json.format(data, indent=1) + b"\n")


def read_json(
    path: Path, kind: type[Content], version: int, upgrades: Upgrades | None = None
) -> Content:
    try:
        envelope = _read_envelope(path)
        if upgrades and (upgrade := upgrades.get(envelope.format_version)):
            content = msgspec.json.encode(upgrade(msgspec.json.decode(envelope.content)))
            return msgspec.json.decode(content, type=kind, dec_hook=_to_array)
        if envelope.format_version != version:
            raise BundleError(
                f"{path} is in format {envelope.format_version}, and this Touchline reads format "
                f"{version}.{' Upgrade Touchline.' * (envelope.format_version > version)}"
            )
        return msgspec.json.decode(envelope.content, type=kind, dec_hook=_to_array)
    except (*UNREADABLE, LookupError, TypeError, AttributeError) as error:
        raise BundleError(f"{path} is missing or damaged ({error}).") from error


def stored_version(path: Path) -> int | None:
    """None if the file is missing or damaged."""
    try:
        return _read_envelope(path).format_version
    except UNREADABLE:
        return None


def _read_envelope(path: Path) -> _Envelope[msgspec.Raw]:
    stored = _once_free(path.read_bytes)()
    data = isal_zlib.decompress(stored, GZIP) if path.suffix == ".gz" else stored
    return msgspec.json.decode(data, type=_Envelope[msgspec.Raw])


def _to_array(_: type, values: object) -> np.ndarray:
    return np.array(values, dtype=float)
