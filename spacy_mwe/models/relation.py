"""The classifier of the relation inside a noun compound."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .calibration import best_temperature
from .network import Network

_LABEL_SMOOTHING = 0.05


class RelationNetwork(Network):
    """One hidden layer over the modifier's and the head's vectors, side by side."""

    centre: Tensor
    spread: Tensor
    temperature: Tensor

    def __init__(
        self, *, vector_width: int, noun_width: int, state_width: int, n_labels: int, width: int
    ) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * (vector_width + noun_width) + state_width, width)
        self.output = nn.Linear(width, n_labels)
        self.register_buffer("centre", torch.zeros(state_width))
        self.register_buffer("spread", torch.ones(state_width))
        self.register_buffer("temperature", torch.ones(1))

    def forward(
        self,
        vectors: np.ndarray,
        states: np.ndarray,
        gold: np.ndarray | None = None,
        dropout: float = 0.0,
    ) -> Tensor:
        """Each label's log-probability.

        vectors: (compounds, 2 * (vector_width + noun_width)).
        states: (compounds, state_width) from an encoder that has read both words.
        gold: (compounds,).
        """
        standard = (self.tensor(states) - self.centre) / self.spread
        inputs = torch.cat([self.tensor(vectors), standard], dim=1)
        hidden = self.hidden(functional.dropout(inputs, dropout, self.training)).relu()
        logits = self.output(functional.dropout(hidden, dropout, self.training))
        if gold is None:
            return torch.log_softmax(logits / self.temperature, dim=1)
        return functional.cross_entropy(logits, self.tensor(gold), label_smoothing=_LABEL_SMOOTHING)

    def standardize(self, states: np.ndarray) -> None:
        """Bring an encoder's states to the scale of the vectors, given those of the train set."""
        self.centre.copy_(self.tensor(states.mean(axis=0)))
        self.spread.copy_(self.tensor(states.std(axis=0) + 1e-3))

    def calibrate(self, answers: np.ndarray, gold: np.ndarray) -> None:
        """Take the temperature that makes held-out `gold` likeliest. `answers` are `forward`'s."""
        logits, labels = self.tensor(answers) * self.temperature, self.tensor(gold)
        self.temperature.fill_(best_temperature(logits, labels))
