"""How values pass through the Multi-Output model for Soccer, as Lee & Jung's Figure 3 draws it.

The passes are written once, for either kind of array: torch modules take them up for fitting, and
`networks` runs them in NumPy on the fitted weights.

The layers hold several independent networks at once, as (members, batch, width) arrays. Small
networks are bound by call overhead, so an ensemble, or every fold of a cross-validation, costs
little more than one network.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import numpy as np

from inference.football.scores import EVEN_POSSESSION

if TYPE_CHECKING:
    from torch import Tensor

Array = TypeVar("Array", np.ndarray, "Tensor")
Layer = Callable[[Array], Array]

NORM_EPSILON = 1e-5  # Added to each variance in a batch normalisation.
RESIDUAL_SCALE = 0.1
POSSESSION_SCALE = 10.0  # Points.
SHARPNESS = 2.2  # Log odds of the offensive style for each POSSESSION_SCALE above a half.
QUANTITIES = 6  # Possession, three outcome logits and two log goal rates.


@dataclass(frozen=True, slots=True)
class MOSSizes:
    """The sizes of a MOS; the defaults are the paper's, where it gives them."""

    vocabularies: tuple[int, ...]
    binary: int
    continuous: int
    formations: int
    styles: int = 2
    outcomes: int = 3
    members: int = 1
    embedding: int = 16
    width: int = 64
    blocks: int = 2
    dropout: float = 0.2


class Heads(NamedTuple, Generic[Array]):
    """Each head's output before its softmax, as (members, batch, classes)."""

    formation: Array
    style: Array
    outcome: Array


class AnchoredOutputs(NamedTuple, Generic[Array]):
    """Each is (members, batch, ...)."""

    formation: Array  # Logits.
    style: Array  # The log odds of the offensive style.
    quantities: Array
    residuals: Heads[Array]  # What the deep layers added to the skip connections.

    @property
    def possession(self) -> Array:
        share: Array = EVEN_POSSESSION + POSSESSION_SCALE * self.quantities[..., 0]
        return share

    @property
    def outcome(self) -> Array:
        return self.quantities[..., 1:4]

    @property
    def log_rates(self) -> Array:
        return self.quantities[..., 4:]


class ResidualPass(Generic[Array]):
    """Equations 7 and 8."""

    first: Layer[Array]
    second: Layer[Array]
    relu: Layer[Array]

    def forward(self, values: Array) -> Array:
        first = self.first(values)
        joined: Array = first + self.relu(self.second(first))
        return joined


class MOSPass(Generic[Array]):
    """Every input is (members, batch, features), so each member can have a batch of its own."""

    library: ModuleType  # torch or NumPy.
    embeddings: Layer[Array]
    binary: Layer[Array]
    continuous: Layer[Array]
    blocks: Layer[Array]
    formation: Layer[Array]
    style: Layer[Array]
    outcome: Layer[Array]

    def forward(self, categorical: Array, binary: Array, continuous: Array) -> Heads[Array]:
        parts = self.embeddings(categorical), self.binary(binary), self.continuous(continuous)
        shared = self.blocks(self.library.concatenate(parts, axis=-1))  # Equation 5.
        return Heads(self.formation(shared), self.style(shared), self.outcome(shared))


class AnchoredPass(Generic[Array]):
    """MOS with skip connections from the ratings and habits, so that it learns only the residual.

    The style head gives possession and how sure that is; the outcome head, goal rates too.
    """

    mos: MOSPass[Array]
    anchor: Layer[Array]
    evidence: Layer[Array]
    evidence_anchor: Layer[Array]

    def forward(
        self, categorical: Array, binary: Array, continuous: Array, evidence: Array
    ) -> AnchoredOutputs[Array]:
        library, heads = self.mos.library, self.mos.forward(categorical, binary, continuous)
        formation, style, outcome = residuals = Heads(*(RESIDUAL_SCALE * head for head in heads))
        deep = library.concatenate([style[..., :1], outcome], axis=-1)
        quantities = self.anchor(continuous) + deep
        cases = evidence.reshape(len(evidence), -1, evidence.shape[-1])
        case = (self.evidence(cases) + self.evidence_anchor(cases)).reshape(formation.shape)
        offensive = quantities[..., 0] * SHARPNESS * library.exp(style[..., 1])
        return AnchoredOutputs(case + formation, offensive, quantities, residuals)
