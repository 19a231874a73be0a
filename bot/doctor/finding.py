"""What one check found."""

from dataclasses import dataclass
from enum import StrEnum


class Mark(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"  # The bot will run, but not at its best.
    FAILED = "FAILED"


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    mark: Mark
    text: str
    fix: str = ""
