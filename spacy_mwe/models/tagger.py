"""A small convolutional tagger that also finds where sentences start."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import Convolutions, Spelling
from .network import UNKNOWN, Network

# Long input is read in pieces that stay in the processor's cache.
_PIECE = 2048


class TaggerNetwork(Network):
    """Residual convolutions over each word's vector, affixes and shape."""

    def __init__(
        self, *, vector_width: int, n_labels: int, width: int, depth: int, n_buckets: int
    ) -> None:
        super().__init__()
        self.spelling = Spelling(n_buckets, width // 2)
        self.word = nn.Sequential(
            nn.Linear(vector_width + width // 2, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.layers = Convolutions(width, depth)
        self.output = nn.Linear(width, n_labels + 1)

    def forward(
        self,
        vectors: np.ndarray,
        spellings: np.ndarray,
        words: np.ndarray,
        gold: np.ndarray | None = None,
        dropout: float = 0.0,
    ) -> Tensor:
        """For each word, its label and whether it starts a sentence: (words, 2).

        vectors, spellings: a row for each distinct word.
        words: (words,) rows of these, with `SEPARATOR_WIDTH` times -1 between two texts.
        gold: (words, 2) as returned, or `UNKNOWN`.
        """
        static = functional.layer_norm(self.tensor(vectors), vectors.shape[-1:])
        features = torch.cat([static, self.spelling(self.tensor(spellings)).sum(dim=1)], dim=1)
        table = self.word(functional.dropout(features, dropout, self.training))
        ids = self.tensor(words)
        if gold is not None:
            return _loss(self._score(table, ids, dropout), self.tensor(gold))
        margin = sum(self.layers.reaches)
        answers = []
        for start in range(0, len(ids), _PIECE):
            lead = min(start, margin)
            scores = self._score(table, ids[start - lead : start + _PIECE + margin], 0.0)
            scores = scores[lead : lead + _PIECE]
            answers.append(torch.stack([scores[:, 1:].argmax(dim=1), scores[:, 0] > 0], dim=1))
        return torch.cat(answers)

    def _score(self, table: Tensor, ids: Tensor, dropout: float) -> Tensor:
        states = functional.embedding(ids.clamp(min=0), table)
        scores: Tensor = self.output(self.layers(states, ids >= 0, dropout))
        return scores


def _loss(scores: Tensor, gold: Tensor) -> Tensor:
    labels, starts = gold.T
    known = starts != UNKNOWN
    tags = functional.cross_entropy(scores[:, 1:], labels, ignore_index=UNKNOWN, reduction="sum")
    bounds = functional.binary_cross_entropy_with_logits(
        scores[known, 0], starts[known].float(), reduction="sum"
    )
    return (tags + bounds) / len(gold)
