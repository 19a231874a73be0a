"""Keeps pandas out of a process that has no use for it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_pandas() -> Iterator[None]:
    """sqlite-utils and scikit-learn load pandas if they can, which costs time and 30 MB.

    Hiding it is process-wide, so no other thread may be importing pandas meanwhile.
    """
    if "pandas" in sys.modules:
        yield
        return
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules["pandas"]
