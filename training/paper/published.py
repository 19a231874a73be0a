"""The figures that Lee & Jung report, in per cent, for formation, style and outcome."""

from dataclasses import dataclass

from training.paper.splits import Scheme

CLUB = "Tottenham"

# Table 10. Here and below, the rows run: feed-forward, Wide & Deep, GRN, MOS without feature
# engineering, MOS.
ACCURACY = {
    Scheme.HOLD_OUT: (
        (74.35, 72.4, 42.5),
        (91.78, 82.14, 57.96),
        (93.54, 83.65, 56.64),
        (60.58, 58.1, 34.2),
        (93.67, 83.35, 57.59),
    ),
    Scheme.K_FOLD: (
        (73.58, 69.57, 43.51),
        (90.85, 81.87, 56.85),
        (94.84, 83.62, 57.78),
        (59.34, 57.76, 33.1),
        (94.97, 83.82, 57.82),
    ),
    Scheme.STRATIFIED: (
        (71.64, 70.26, 42.41),
        (90.69, 81.23, 56.94),
        (93.11, 82.49, 55.81),
        (59.28, 54.32, 34.97),
        (94.85, 82.97, 56.16),
    ),
    Scheme.REPEATED: (
        (70.86, 68.38, 43.76),
        (89.85, 82.47, 56.81),
        (93.94, 82.57, 56.21),
        (57.58, 53.88, 33.62),
        (93.53, 83.07, 57.54),
    ),
}
PRECISION = (  # Table 11, 5-fold.
    (72.07, 70.61, 45.43),
    (91.81, 82.97, 56.07),
    (93.51, 81.72, 56.53),
    (56.75, 53.76, 35.60),
    (93.84, 83.35, 56.26),
)
RECALL = (  # Table 12, 5-fold.
    (70.09, 66.37, 42.93),
    (90.15, 80.83, 53.17),
    (90.58, 80.94, 54.33),
    (57.06, 56.98, 32.79),
    (91.92, 81.18, 54.26),
)


@dataclass(frozen=True, slots=True)
class Case:
    """One of Table 14's matches of 2020-21."""

    opponent: str
    order: int
    actual: tuple[str, str, str]
    predicted: tuple[str, str, str]


CASES = (
    Case(
        "Manchester City", 9, ("4-2-0-1-3", "offensive", "loss"), ("4-2-0-1-3", "offensive", "loss")
    ),
    Case("Everton", 32, ("3-2-2-0-3", "defensive", "win"), ("3-2-2-0-3", "defensive", "draw")),
    Case(
        "Sheffield United",
        18,
        ("3-1-2-1-3", "offensive", "win"),
        ("3-1-2-1-3", "offensive", "win"),
    ),
)
