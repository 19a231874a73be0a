"""What a retrain found, in a form that the bot can read without the training libraries."""

from dataclasses import dataclass

LEAST_UNSEEN = 30  # Three rounds; over fewer matches a comparison says nothing.


@dataclass(frozen=True, slots=True)
class ModelComparison:
    """One measure of the serving model and the candidate, on matches that neither has seen."""

    measure: str
    digits: int
    higher_is_better: bool
    serving: float
    candidate: float
    interval: tuple[float, float]  # 95% paired interval of the candidate's less the other's.
    margin: float  # A smaller loss may be no more than the luck of the random seed.

    @property
    def is_clearly_worse(self) -> bool:
        sign = -1 if self.higher_is_better else 1
        is_sure = min(sign * end for end in self.interval) > 0
        return is_sure and sign * (self.candidate - self.serving) > self.margin


@dataclass(frozen=True, slots=True)
class RetrainVerdict:
    unseen: int  # The matches compared on or, if they are too few, all that there were.
    contests: tuple[ModelComparison, ...] = ()
    objections: tuple[str, ...] = ()  # Why the candidate was refused.
    promoted: str | None = None  # The new bundle's name.
    matches: int = 0  # How many it was fitted on.
