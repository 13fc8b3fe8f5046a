"""A small convolutional tagger that also finds where sentences start."""

import zlib
from collections.abc import Sequence

import numpy as np
import torch
from spacy.lang.lex_attrs import word_shape
from torch import Tensor, nn
from torch.nn import functional

from .network import Network

# Long input is read in pieces that stay in the processor's cache.
_PIECE = 2048
# How far each layer looks to either side; deeper networks repeat the cycle.
_REACHES = (1, 1, 2)
SEPARATOR_WIDTH = max(_REACHES)
UNKNOWN = -100


class TaggerNetwork(Network):
    """Residual convolutions over each word's vector, affixes and shape."""

    def __init__(
        self, *, vector_width: int, n_labels: int, width: int, depth: int, n_buckets: int
    ) -> None:
        super().__init__()
        self.spelling = nn.Embedding(n_buckets, width // 2)
        nn.init.normal_(self.spelling.weight, std=0.2)
        self.word = nn.Sequential(
            nn.Linear(vector_width + width // 2, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(depth))
        self.reaches = [_REACHES[n % len(_REACHES)] for n in range(depth)]
        self.output = nn.Linear(width, n_labels + 1)

    def spell(self, texts: Sequence[str]) -> np.ndarray:
        """The hashed affixes and shape of each text: the `spellings` that `forward` takes."""
        hashes = [
            zlib.crc32(feature.encode(errors="replace"), seed)
            for text in texts
            for lower in [text.lower()]
            for seed, feature in enumerate((word_shape(text), lower[:1], lower[-2:], lower[-3:]))
        ]
        return np.array(hashes, np.int64).reshape(len(texts), -1) % self.spelling.num_embeddings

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
        margin = sum(self.reaches)
        answers = []
        for start in range(0, len(ids), _PIECE):
            lead = min(start, margin)
            scores = self._score(table, ids[start - lead : start + _PIECE + margin], 0.0)
            scores = scores[lead : lead + _PIECE]
            answers.append(torch.stack([scores[:, 1:].argmax(dim=1), scores[:, 0] > 0], dim=1))
        return torch.cat(answers)

    def _score(self, table: Tensor, ids: Tensor, dropout: float) -> Tensor:
        present = (ids >= 0)[:, None]
        states = functional.embedding(ids.clamp(min=0), table)
        for layer, reach in zip(self.layers, self.reaches, strict=True):
            normed = functional.layer_norm(states, states.shape[-1:]) * present
            padded = functional.pad(normed, (0, 0, reach, reach))
            window = torch.cat([padded[: -2 * reach], normed, padded[2 * reach :]], dim=1)
            states = states + functional.dropout(layer(window).relu(), dropout, self.training)
        scores: Tensor = self.output(functional.layer_norm(states, states.shape[-1:]))
        return scores


def _loss(scores: Tensor, gold: Tensor) -> Tensor:
    labels, starts = gold.T
    known = starts != UNKNOWN
    tags = functional.cross_entropy(scores[:, 1:], labels, ignore_index=UNKNOWN, reduction="sum")
    bounds = functional.binary_cross_entropy_with_logits(
        scores[known, 0], starts[known].float(), reduction="sum"
    )
    return (tags + bounds) / len(gold)
