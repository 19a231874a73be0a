"""A finished picture, as replies carry it."""

from dataclasses import dataclass, field

ALT_LIMIT = 1024  # Characters; Discord's limit for an attachment's description.


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes = field(repr=False)
    filename: str
    alt: str  # What the picture says, for readers who cannot see it.
