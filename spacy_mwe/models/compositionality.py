"""How far a compound means what its words do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .association import Pair, PairScores
from .vectors import WordVectors
from .weights import pack, unpack

COMPOSITIONALITY_FILE = "compositionality.safetensors"


@dataclass
class Compositionality:
    """Estimates for the established compounds, and a line that rates the others."""

    established: PairScores
    # A new compound is nearly always transparent, and more surely so if its words are alike.
    intercept: float
    slope: float

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Compositionality":
        arrays, meta = unpack(data, name)
        return cls(PairScores.from_bytes(arrays["established"].tobytes(), name), **meta)

    def to_bytes(self) -> bytes:
        arrays = {"established": np.frombuffer(self.established.to_bytes(), np.uint8)}
        return pack(arrays, {"intercept": self.intercept, "slope": self.slope})

    def rate(
        self, pairs: Sequence[Pair], lemmas: Sequence[str], vectors: WordVectors
    ) -> np.ndarray:
        """From 0 to 1. A pair is looked up as it is written, then with its head's lemma."""
        with_lemmas = [(pair[0], lemma) for pair, lemma in zip(pairs, lemmas, strict=True)]
        guesses = (self.intercept + self.slope * likeness(with_lemmas, vectors)).clip(0, 1)
        return self.established.get(pairs, self.established.get(with_lemmas, guesses))


def likeness(pairs: Sequence[Pair], vectors: WordVectors) -> np.ndarray:
    """The cosine of each pair's words."""
    rows = vectors.unit([word for pair in pairs for word in pair])
    return (rows[::2] * rows[1::2]).sum(axis=1)  # type: ignore[no-any-return]
