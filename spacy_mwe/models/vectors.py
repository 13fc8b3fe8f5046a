"""Frozen word vectors, with a subword table for the words that have no row."""

import zlib
from collections.abc import Sequence
from weakref import WeakValueDictionary

import numpy as np

from .weights import fingerprint, pack, unpack

VECTORS_FILE = "vectors.safetensors"

_GRAM_LENGTHS = (3, 4, 5)
# A URL or a hash says nothing more after this many characters.
_LONGEST_WORD = 40
_MAX_FITTED_WORDS = 200_000
# The step between 16 even levels that loses least of a normal distribution.
_STEP = 0.335
_MIDDLE = 7.5
# The two values that each byte stands for, in units of its row's scale.
_LEVELS = (np.stack(np.divmod(np.arange(256), 16), axis=1) - _MIDDLE).astype(np.float32)

_loaded: "WeakValueDictionary[str, WordVectors]" = WeakValueDictionary()


class WordVectors:
    """One 4-bit table: a row for each common word, then rows for hashed character n-grams.

    As in fastText (Bojanowski et al. 2017), another word is the mean of its n-grams' rows. Here
    those rows are fitted to finished word vectors, so that a few thousand of them are enough and
    any source of vectors can have them.
    """

    def __init__(self, data: bytes, name: str, fingerprint: str) -> None:
        arrays, meta = unpack(data, name)
        self.fingerprint = fingerprint
        self.words: list[str] = meta["words"]
        self.width: int = meta["width"]
        self._table, self._scales = arrays["table"], arrays["scales"]
        self._rows = {word: row for row, word in enumerate(self.words)}

    @classmethod
    def from_bytes(cls, data: bytes, name: str = VECTORS_FILE) -> "WordVectors":
        """Components that load the same vectors share one copy."""
        key = fingerprint(data)
        vectors = _loaded[key] = _loaded.get(key) or cls(data, name, key)
        return vectors

    @classmethod
    def zeros(cls) -> "WordVectors":
        """For a language that has no vectors."""
        return cls.from_bytes(_pack(np.zeros((1, 1), np.uint8), np.zeros(1, np.float32), [], 2))

    @classmethod
    def fit(
        cls, words: Sequence[str], vectors: np.ndarray, *, n_words: int, n_buckets: int
    ) -> "WordVectors":
        """Compress the `vectors` of folded `words`, which come commonest first.

        They are centred and scaled to unit variance, so that one config suits any source.
        """
        fitted = max(n_words, _MAX_FITTED_WORDS)
        vectors = vectors[:fitted] - vectors[:n_words].mean(axis=0)
        vectors /= max(vectors[:n_words].std(), 1e-12)
        table = np.concatenate([vectors[:n_words], _fit_grams(words[:fitted], vectors, n_buckets)])
        return cls.from_bytes(_pack(*_quantize(table), list(words[:n_words]), table.shape[1]))

    def to_bytes(self) -> bytes:
        return _pack(self._table, self._scales, self.words, self.width)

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

    def unit(self, words: Sequence[str]) -> np.ndarray:
        """The same rows, of length 1."""
        return normalized(self[words])

    def _decode(self, rows: np.ndarray) -> np.ndarray:
        levels = _LEVELS.take(self._table[rows], axis=0).reshape(-1, 2 * self._table.shape[1])
        return levels[:, : self.width] * self._scales[rows, None]  # type: ignore[no-any-return]


def normalized(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-12)  # type: ignore[no-any-return]


def _quantize(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two values to a byte, and each row's scale."""
    # Some sources have a few outsize dimensions, for which rows need a coarser step.
    steps = np.maximum(_STEP * np.sqrt((table**2).mean(axis=1)), np.abs(table).max(axis=1) / 10)
    codes = np.round(table / (steps[:, None] + 1e-12) + _MIDDLE).clip(0, 15).astype(np.uint8)
    codes = np.pad(codes, ((0, 0), (0, table.shape[1] % 2)))
    return 16 * codes[:, ::2] + codes[:, 1::2], steps.astype(np.float32)


def _pack(table: np.ndarray, scales: np.ndarray, words: list[str], width: int) -> bytes:
    return pack({"table": table, "scales": scales}, {"words": words, "width": width})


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
