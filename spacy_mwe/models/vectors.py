"""Frozen word vectors, with a subword table for the words that have no row."""

import hashlib
import zlib
from collections.abc import Sequence
from weakref import WeakValueDictionary

import numpy as np

from .weights import pack, unpack

VECTORS_FILE = "vectors.safetensors"

_GRAM_LENGTHS = (3, 4, 5)
# A URL or a hash says nothing more after this many characters.
_LONGEST_WORD = 40
_MAX_FITTED_WORDS = 200_000

_loaded: "WeakValueDictionary[str, WordVectors]" = WeakValueDictionary()


class WordVectors:
    """One 8-bit table: a row for each common word, then rows for hashed character n-grams.

    As in fastText (Bojanowski et al. 2017), another word is the mean of its n-grams' rows. Here
    those rows are fitted to finished word vectors, so that a few thousand of them are enough and
    any source of vectors can have them.
    """

    def __init__(self, data: bytes, name: str, fingerprint: str) -> None:
        arrays, meta = unpack(data, name)
        self.fingerprint = fingerprint
        self.words: list[str] = meta["words"]
        self._table, self._scales = arrays["table"], arrays["scales"]
        self._rows = {word: row for row, word in enumerate(self.words)}

    @classmethod
    def from_bytes(cls, data: bytes, name: str = VECTORS_FILE) -> "WordVectors":
        """Components that load the same vectors share one copy."""
        fingerprint = hashlib.sha256(data).hexdigest()[:16]
        vectors = _loaded.get(fingerprint) or cls(data, name, fingerprint)
        _loaded[fingerprint] = vectors
        return vectors

    @classmethod
    def fit(
        cls, words: Sequence[str], vectors: np.ndarray, *, n_words: int, n_buckets: int
    ) -> "WordVectors":
        """Compress the `vectors` of folded `words`, which come commonest first."""
        grams = _fit_grams(words[:_MAX_FITTED_WORDS], vectors[:_MAX_FITTED_WORDS], n_buckets)
        table = np.concatenate([vectors[:n_words], grams])
        scales = np.maximum(np.abs(table).max(axis=1), 1e-12).astype(np.float32) / 127
        codes = np.round(table / scales[:, None]).astype(np.int8)
        return cls.from_bytes(_pack(codes, scales, list(words[:n_words])))

    def to_bytes(self) -> bytes:
        return _pack(self._table, self._scales, self.words)

    @property
    def width(self) -> int:
        return int(self._table.shape[1])

    def rows(self, words: Sequence[str]) -> np.ndarray:
        """Each folded word's place in `self.words`, or -1."""
        return np.array([self._rows.get(word, -1) for word in words], np.int64)

    def __getitem__(self, words: Sequence[str]) -> np.ndarray:
        """A float32 row for each folded word."""
        rows = self.rows(words)
        vectors = self._decode(rows)
        n_buckets = len(self._table) - len(self.words)
        for i in np.flatnonzero(rows < 0).tolist():
            buckets = np.array(_buckets(words[i], n_buckets))
            vectors[i] = self._decode(buckets + len(self.words)).mean(axis=0)
        return vectors

    def _decode(self, rows: np.ndarray) -> np.ndarray:
        return np.multiply(self._table[rows], self._scales[rows, None], dtype=np.float32)


def _pack(table: np.ndarray, scales: np.ndarray, words: list[str]) -> bytes:
    return pack({"table": table, "scales": scales}, {"words": words})


def _buckets(word: str, n_buckets: int) -> list[int]:
    marked = f"<{word[:_LONGEST_WORD] or ' '}>".encode(errors="replace")
    return [
        zlib.crc32(marked[start : start + length]) % n_buckets
        for length in _GRAM_LENGTHS
        for start in range(len(marked) - length + 1)
    ]


def _fit_grams(words: Sequence[str], vectors: np.ndarray, n_buckets: int) -> np.ndarray:
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import Ridge

    buckets = [_buckets(word, n_buckets) for word in words]
    counts = np.array([len(row) for row in buckets])
    means = csr_matrix(
        (np.repeat(1 / counts, counts), np.concatenate(buckets), np.r_[0, counts.cumsum()]),
        shape=(len(words), n_buckets),
        dtype=np.float32,
    )
    ridge = Ridge(alpha=0.03, fit_intercept=False, solver="sparse_cg", tol=3e-3)
    return np.asarray(ridge.fit(means, vectors).coef_.T, np.float32)
