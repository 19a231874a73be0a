"""The words that the game's replies and posts share."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from bot.core.markup import counted, listed, percents, plain
from bot.core.scorelines import score_text
from bot.features.picks.cards import Integers
from bot.features.picks.standings import TableRow
from inference.football.pick_points import EXACT_POINTS, RESULT_POINTS
from inference.football.records import Fixture
from inference.football.ties import Score

RULES = f"{EXACT_POINTS} points for the exact score and {RESULT_POINTS} for the result"
RIGHT_TO_LEFT = {"R", "AL"}  # Unicode's classes of letter.
LEFT_TO_RIGHT_MARK = "\u200e"
MOST_NAMED = 8


def result_in_words(fixture: Fixture, score: Score) -> str:
    if score[0] == score[1]:
        return "a draw"
    return f"{fixture.home if score[0] > score[1] else fixture.away} to win"


def member_name(name: str) -> str:
    """As text, whatever it holds; nor may a right-to-left name take the next figure with it."""
    is_reversed = any(unicodedata.bidirectional(letter) in RIGHT_TO_LEFT for letter in name)
    return plain(" ".join(name.split())) + LEFT_TO_RIGHT_MARK * is_reversed


def row_name(row: TableRow) -> str:
    return f"🤖 {row.name}" if row.is_bot else member_name(row.name)


def some_names(names: Sequence[str], count: int) -> str:
    """The first few of `count` members."""
    shown = [f"**{member_name(name)}**" for name in names[:MOST_NAMED]]
    return listed(shown + [counted(count - len(shown), "other")] * (count > len(shown)))


def lead_in_words(lead: int) -> str:
    return f"{abs(lead)} {'ahead of' if lead > 0 else 'behind'} me" if lead else "level with me"


def split(fixture: Fixture, scores: Integers) -> str:
    """How some picks divide among the results, and the commonest score if there is one."""
    margins = np.sign(scores[:, 1] - scores[:, 0]) + 1
    counts, picks = np.bincount(margins, minlength=3), counted(len(scores), "pick")
    if counts.max() == len(scores):
        backed = (fixture.home, "a draw", fixture.away)[int(counts.argmax())]
        text = f"{picks}, {'all ' * (len(scores) > 1)}for {backed}"
    else:
        shares = percents((counts / len(scores)).tolist())
        results = zip((fixture.home, "draw", fixture.away), shares, counts, strict=True)
        backing = (f"{name} {share}" for name, share, count in results if count)
        text = f"{picks}: {' · '.join(backing)}"
    base = int(scores.max()) + 1
    tally = np.bincount(scores[:, 0] * base + scores[:, 1])
    if tally.max() > 1 and (tally == tally.max()).sum() == 1:
        text += f"; most often {score_text(divmod(int(tally.argmax()), base))}"
    return text
