"""The classifier of the relation inside a noun compound."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Network


class RelationNetwork(Network):
    """One hidden layer over the modifier's and the head's vectors, side by side."""

    def __init__(self, *, vector_width: int, n_labels: int, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * vector_width, width)
        self.output = nn.Linear(width, n_labels)

    def forward(
        self, pairs: np.ndarray, gold: np.ndarray | None = None, dropout: float = 0.0
    ) -> Tensor:
        """Each label's probability. pairs: (compounds, 2, vector_width); gold: (compounds,)."""
        inputs = functional.layer_norm(self.tensor(pairs), pairs.shape[-1:]).flatten(1)
        hidden = self.hidden(functional.dropout(inputs, dropout / 2, self.training)).relu()
        logits = self.output(functional.dropout(hidden, dropout, self.training))
        if gold is None:
            return torch.softmax(logits, dim=1)
        return functional.cross_entropy(logits, self.tensor(gold))
