"""Figures beside their targets, as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

Row = Sequence[str]

RATIO_COLUMNS = ("Work", "Ours", "Against", "Theirs", "Ratio", "Target", "Met")
LIMIT_COLUMNS = ("Measure", "Figure", "Target", "Met")
MEGABYTE = 10**6


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    columns: Row
    rows: Sequence[Row]

    def markdown(self) -> str:
        lines = [self.columns, ["---"] * len(self.columns), *self.rows]
        return f"### {self.title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def faster(work: str, ours: float, peer: str, theirs: float, target: float | None = None) -> Row:
    ratio = theirs / ours
    verdict = (f"{target:g}× faster", met(ratio >= target)) if target else ("", "")
    return work, seconds(ours), peer, seconds(theirs), f"{ratio:.1f}× faster", *verdict


def as_long(work: str, ours: float, peer: str, theirs: float, target: float | None = None) -> Row:
    ratio = ours / theirs
    verdict = (f"at most {target:g}×", met(ratio <= target)) if target else ("", "")
    return work, seconds(ours), peer, seconds(theirs), f"{ratio:.2f}× as long", *verdict


def noted(measure: str, figure: str) -> Row:
    """A figure that has no target."""
    return measure, figure, "", ""


def met(is_met: bool) -> str:
    return "yes" if is_met else "**no**"


def seconds(span: float) -> str:
    if span >= 1:
        return f"{span:.1f} s" if span >= 10 else f"{span:.2f} s"
    return f"{1000 * span:.0f} ms" if span >= 0.1 else f"{1000 * span:.1f} ms"


def megabytes(size: float) -> str:
    return f"{size / MEGABYTE:.0f} MB"
