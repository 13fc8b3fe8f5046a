"""A pipeline's word vectors, and clusters of them that stand in for semantic classes."""

from collections.abc import Sequence

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Token
from spacy.vectors import Vectors

from ..models.weights import fingerprint

# Coarse classes and fine ones.
_N_CLASSES = (60, 600)
_MAX_CLUSTERED = 20_000


class WordSpace:
    """Row -1 stands for a word that has no vector. A table with no rows gives no classes."""

    def __init__(self, vectors: Vectors, classes: np.ndarray | None = None) -> None:
        """`classes` is (rows, levels); without it the vectors are clustered."""
        table = np.asarray(vectors.data, np.float32)
        self.fingerprint, self._rows = fingerprint(table.tobytes()), vectors.key2row
        centred = unit(table - table.mean(axis=0)) if len(table) else table
        self.table = np.vstack([centred, np.zeros((1, table.shape[1]), np.float32)])
        self.classes = _clusters(centred) if classes is None else classes
        self._names = [[f"c{n}:{c}" for n, c in enumerate(row)] for row in self.classes.tolist()]
        self._names.append([])

    def row(self, token: Token) -> int:
        for key in (token.norm, token.lemma, token.orth):
            if (row := self._rows.get(key)) is not None:
                return row  # type: ignore[no-any-return]
        return -1

    def row_of_text(self, text: str) -> int:
        return self._rows.get(get_string_id(text), -1)  # type: ignore[no-any-return]

    def class_names(self, row: int) -> list[str]:
        return self._names[row]

    def vectors(self, tokens: Sequence[Token]) -> np.ndarray:
        """(tokens, width), centred and of length 1."""
        return self.table[[self.row(token) for token in tokens]]


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-6)  # type: ignore[no-any-return]


def _clusters(table: np.ndarray) -> np.ndarray:
    from sklearn.cluster import KMeans

    if not len(table):
        return np.zeros((0, len(_N_CLASSES)), np.int16)
    commonest = table[:_MAX_CLUSTERED]
    n_distinct = len(np.unique(commonest, axis=0))
    levels = [
        KMeans(min(n, n_distinct), init="random", n_init=1, max_iter=20, random_state=0)
        .fit(commonest)
        .predict(table)
        for n in _N_CLASSES
    ]
    return np.stack(levels, axis=1).astype(np.int16)
