"""How much commentary is read at once. The limits bound a reading's time and memory."""

from inference.errors import TouchlineError

MOST_ROWS = 100_000  # Of a file as it was saved, with its markup and empty rows.
MOST_COLUMNS = 250
MOST_RECORDS = 50_000  # JSON's lists and objects.
MOST_LEVELS = 30  # Of JSON within JSON.
MOST_LINES = 5_000
MOST_WORDS = 100_000  # Some 40 matches. A number or a mark of punctuation is a word.
LONGEST_LINE = 10_000  # Characters.


class CommentaryError(TouchlineError):
    """Text that cannot be read as commentary."""


def check_limit(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise CommentaryError(
            f"That is more than I can read: the limit is {limit:,} {unit}. "
            "Send one match’s commentary at a time."
        )
