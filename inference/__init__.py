"""Football: the league state, the models and what they forecast."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inference.predictor import Predictor

__all__ = ["Predictor"]


def __getattr__(name: str) -> "type[Predictor]":
    """Imports NumPy and the models only for those who want a forecast."""
    if name != "Predictor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from inference.predictor import Predictor

    return Predictor
