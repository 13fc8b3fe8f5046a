"""The classifier of idiomatic and literal use."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Network

# The columns of `flags`.
PRESENT, MEMBER, GAP, CAPITAL = range(4)
N_FLAGS = 4


class IdiomNetwork(Network):
    """A biLSTM over the words around one use, told which are members and how alike they are.

    Literal uses tend to have context words that resemble the members (Sporleder and Li 2009).
    """

    def __init__(self, *, vector_width: int, width: int) -> None:
        super().__init__()
        self.words = nn.Linear(vector_width, width)
        self.cues = nn.Linear(N_FLAGS + 1, width, bias=False)
        self.rightward = nn.LSTM(width, width, batch_first=True)
        self.leftward = nn.LSTM(width, width, batch_first=True)
        self.hidden = nn.Linear(4 * width + 3, width)
        self.output = nn.Linear(width, 1)

    def forward(
        self,
        vectors: np.ndarray,
        words: np.ndarray,
        flags: np.ndarray,
        gold: np.ndarray | None = None,
        dropout: float = 0.0,
    ) -> Tensor:
        """The probability that each use is idiomatic.

        vectors: (distinct words, vector_width).
        words: (uses, length) rows of `vectors`, padded at the end.
        flags: (uses, length, N_FLAGS).
        gold: (uses,) from 0 for literal to 1 for idiomatic.
        """
        marks = self.tensor(flags)
        present, member = marks[..., PRESENT, None], marks[..., MEMBER, None]
        inputs = self.tensor(vectors)[self.tensor(words)]
        likeness, fit = _fit(inputs, member, present - member)
        inputs = functional.layer_norm(inputs, inputs.shape[-1:])
        inputs = self.words(functional.dropout(inputs, dropout, self.training))
        inputs = inputs + self.cues(4 * torch.cat([marks, likeness], dim=-1))
        states = self._encode(inputs, present.sum(dim=1).long())
        at_members = (states * member).sum(dim=1) / member.sum(dim=1)
        anywhere = states.masked_fill(present == 0, -1).amax(dim=1)
        pooled = functional.dropout(torch.cat([at_members, anywhere], 1), dropout, self.training)
        logits = self.output(self.hidden(torch.cat([pooled, fit], dim=1)).relu())[:, 0]
        if gold is None:
            return logits.sigmoid()
        return functional.binary_cross_entropy_with_logits(logits, self.tensor(gold))

    def _encode(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        # Mirroring each row within its length leaves the padding last for both directions.
        steps = torch.arange(inputs.shape[1], device=inputs.device)
        mirror = (lengths - 1 - steps).clamp(min=0)[..., None].expand_as(inputs)
        leftward = self.leftward(inputs.gather(1, mirror))[0].gather(1, mirror)
        return torch.cat([self.rightward(inputs)[0], leftward], dim=-1)


def _fit(inputs: Tensor, member: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
    """Each context word's cosine with the members, and three summaries of the whole context."""
    members = functional.normalize((inputs * member).sum(dim=1, keepdim=True), dim=-1)
    likeness = (functional.normalize(inputs, dim=-1) * members).sum(-1, keepdim=True) * context
    whole = functional.cosine_similarity((inputs * context).sum(dim=1), members[:, 0])
    mean = likeness.sum(dim=1) / context.sum(dim=1).clamp(min=1)
    greatest = likeness.amax(dim=1).clamp(min=0)
    return likeness, 4 * torch.cat([whole[:, None], mean, greatest], dim=1)
