"""Scores for pairs of words, such as how strongly two adjacent ones go together in a corpus."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from .weights import pack, unpack

ASSOCIATIONS_FILE = "associations.safetensors"

Pair = tuple[str, str]

_MIN_COUNT = 4
# Taken from every count, so that a few chance meetings of two rare words weigh little.
_DISCOUNT = 3


class PairScores:
    """A score from 0 to 1 for some pairs of folded words, in five bytes each."""

    def __init__(self, keys: np.ndarray, percents: np.ndarray) -> None:
        self._keys, self._percents = keys, percents

    @classmethod
    def from_scores(cls, pairs: Sequence[Pair], scores: np.ndarray) -> "PairScores":
        keys, first = np.unique(_hash(pairs), return_index=True)
        return cls(keys, np.round(100 * scores[first].clip(0, 1)).astype(np.uint8))

    @classmethod
    def from_bytes(cls, data: bytes, name: str = ASSOCIATIONS_FILE) -> "PairScores":
        arrays, _ = unpack(data, name)
        return cls(arrays["keys"], arrays["percents"])

    def to_bytes(self) -> bytes:
        return pack({"keys": self._keys, "percents": self._percents}, {})

    def get(self, pairs: Sequence[Pair], default: float | np.ndarray = 0.0) -> np.ndarray:
        if not len(self._keys):
            return np.zeros(len(pairs)) + default
        keys = _hash(pairs)
        places = np.searchsorted(self._keys, keys) % len(self._keys)
        return np.where(self._keys[places] == keys, self._percents[places] / 100, default)


def associations(pairs: Mapping[Pair, int], words: Mapping[str, int]) -> PairScores:
    """The normalised pointwise mutual information (Bouma 2009) of the pairs that are not rare."""
    kept = [pair for pair, count in pairs.items() if count >= _MIN_COUNT]
    total = max(sum(words.values()), 1)
    joint = np.array([pairs[pair] - _DISCOUNT for pair in kept]) / total
    apart = np.array([words[left] * words[right] for left, right in kept]) / total**2
    return PairScores.from_scores(kept, np.log(joint / apart) / -np.log(joint))


def _hash(pairs: Sequence[Pair]) -> np.ndarray:
    # Among a few hundred thousand keys, one unseen pair in ten thousand meets another's.
    return np.array([zlib.crc32(" ".join(p).encode(errors="replace")) for p in pairs], np.uint32)
