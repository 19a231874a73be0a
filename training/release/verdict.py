"""What a retrain found, in a form that the bot can read without the training libraries."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class GateScore:
    """One measure's mean error on the held-out matches, beside a simple baseline's."""

    measure: str
    error: float
    baseline: str
    baseline_error: float


@dataclass(frozen=True, slots=True)
class RetrainVerdict:
    unseen: int  # How many matches were held out.
    scores: tuple[GateScore, ...] = ()
    objections: tuple[str, ...] = ()  # Why the new model was refused.
    promoted: str | None = None  # The new bundle's name.
    matches: int = 0  # How many it was fitted on.
