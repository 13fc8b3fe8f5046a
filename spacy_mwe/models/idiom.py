"""The classifier of idiomatic and literal use."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Network

# The columns of `flags`.
PRESENT, MEMBER, GAP, CAPITAL = range(4)
N_FLAGS = 4
# What the lexicon says of a use: the log-odds that the idiom is figurative, whether those are
# known, and each way in which the use breaks the flags of its entry.
ODDS, HAS_ODDS, FIRST_VIOLATION = range(3)


class IdiomNetwork(Network):
    """A biLSTM over the words around one use, told which are members and how alike they are.

    Literal uses tend to have context words that resemble the members (Sporleder and Li 2009).
    """

    def __init__(
        self, *, vector_width: int, width: int, n_facts: int = 0, state_width: int = 0
    ) -> None:
        super().__init__()
        self.words = nn.Linear(vector_width, width)
        self.cues = nn.Linear(N_FLAGS + 1, width, bias=False)
        self.rightward = nn.LSTM(width, width, batch_first=True)
        self.leftward = nn.LSTM(width, width, batch_first=True)
        self.hidden = nn.Linear(4 * width + 3 + n_facts, width)
        self.output = nn.Linear(width, 1)
        self.n_facts = n_facts
        self.facts = nn.Linear(n_facts, 1, bias=False) if n_facts else None
        self.state = nn.Linear(state_width, width) if state_width else None
        self.direct = nn.Linear(state_width, 1) if state_width else None

    def forward(
        self,
        vectors: np.ndarray,
        words: np.ndarray,
        flags: np.ndarray,
        facts: np.ndarray,
        states: Callable[[], Tensor] | None = None,
        gold: np.ndarray | None = None,
        dropout: float = 0.0,
    ) -> Tensor:
        """The log-odds that each use is idiomatic.

        vectors: (distinct words, vector_width).
        words: (uses, length) rows of `vectors`, padded at the end.
        flags: (uses, length, N_FLAGS).
        facts: (uses, `n_facts` or more).
        states: gives (uses, length, state_width) from a transformer, out of the sight of Thinc.
        gold: (uses,) from 0 for literal to 1 for idiomatic.
        """
        marks = self.tensor(flags)
        present, member = marks[..., PRESENT, None], marks[..., MEMBER, None]
        inputs = self.tensor(vectors)[self.tensor(words)]
        likeness, fit = _fit(inputs, member, present - member)
        inputs = functional.layer_norm(inputs, inputs.shape[-1:])
        inputs = self.words(functional.dropout(inputs, dropout, self.training))
        inputs = inputs + self.cues(4 * torch.cat([marks, likeness], dim=-1))
        known, shares = self.tensor(facts[:, : self.n_facts]), member / member.sum(1, keepdim=True)
        logits = self.facts(known) if self.facts else 0
        if states and self.state and self.direct:
            read = functional.dropout(states(), dropout, self.training)
            inputs = inputs + self.state(read)
            logits = logits + self.direct((read * shares).sum(dim=1))
        encoded = self._encode(inputs, present.sum(dim=1).long())
        anywhere = encoded.masked_fill(present == 0, -1).amax(dim=1)
        pooled = torch.cat([(encoded * shares).sum(dim=1), anywhere], dim=1)
        pooled = functional.dropout(pooled, dropout, self.training)
        logits = logits + self.output(self.hidden(torch.cat([pooled, fit, known], dim=1)).relu())
        if gold is None:
            return logits[:, 0].float()
        return functional.binary_cross_entropy_with_logits(logits[:, 0].float(), self.tensor(gold))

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
