"""Turns a file that someone saved into text."""

from charset_normalizer import from_bytes

from inference.errors import TouchlineError

# What Notepad, PowerShell and spreadsheets write; a wider search misreads short files.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]


class NotTextError(TouchlineError):
    """A file that holds something other than text."""


def decode(data: bytes, name: str) -> str:
    reading = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5).best()
    if reading is None:
        raise NotTextError(f"“{name}” does not look like a text file. Save it as UTF-8 text.")
    return str(reading)
