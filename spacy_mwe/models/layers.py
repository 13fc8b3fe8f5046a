"""Layers that the tagger and the boundary network share."""

import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from spacy.lang.lex_attrs import word_shape
from torch import Tensor, nn
from torch.nn import functional

# How far each layer looks to either side; deeper networks repeat the cycle.
_REACHES = (1, 1, 2)
# So many absent words keep two texts from seeing each other.
SEPARATOR_WIDTH = max(_REACHES)


class Spelling(nn.Embedding):
    """Embeddings of hashed affixes and shapes."""

    def __init__(self, n_buckets: int, width: int) -> None:
        super().__init__(n_buckets, width)
        nn.init.normal_(self.weight, std=0.2)

    def rows(self, texts: Sequence[str], n_features: int) -> np.ndarray:
        """(texts, n_features): the rows of the first so many of each text's `_features`."""
        hashes = np.frombuffer(b"".join(map(_features, texts)), np.uint32).reshape(len(texts), -1)
        return hashes[:, :n_features].astype(np.int64) % self.num_embeddings


@lru_cache(maxsize=100_000)
def _features(text: str) -> bytes:
    """The hashes of its shape, first letter, two endings, and beginning, such as a particle."""
    lower = text.lower()
    features = word_shape(text), lower[:1], lower[-2:], lower[-3:], lower[:3]
    hashes = [zlib.crc32(x.encode(errors="replace"), seed) for seed, x in enumerate(features)]
    return struct.pack("5I", *hashes)


class Convolutions(nn.ModuleList):
    """Residual layers, each over a word and one to either side."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__(nn.Linear(3 * width, width) for _ in range(depth))
        self.reaches = [_REACHES[n % len(_REACHES)] for n in range(depth)]

    def forward(self, states: Tensor, present: Tensor, dropout: float) -> Tensor:
        """states: (words, width). present: (words,), false for a separator."""
        for layer, reach in zip(self, self.reaches, strict=True):
            normed = functional.layer_norm(states, states.shape[-1:]) * present[:, None]
            padded = functional.pad(normed, (0, 0, reach, reach))
            window = torch.cat([padded[: -2 * reach], normed, padded[2 * reach :]], dim=1)
            states = states + functional.dropout(layer(window).relu(), dropout, self.training)
        return functional.layer_norm(states, states.shape[-1:])
