"""How strongly two adjacent words go together in a corpus."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from .weights import pack, unpack

ASSOCIATIONS_FILE = "associations.safetensors"

Pair = tuple[str, str]

_MIN_COUNT = 4
# Taken from every count, so that a few chance meetings of two rare words weigh little.
_DISCOUNT = 3


class Associations:
    """The normalised pointwise mutual information (Bouma 2009) of pairs of folded lemmas."""

    def __init__(self, keys: np.ndarray, percents: np.ndarray) -> None:
        self._keys, self._percents = keys, percents

    @classmethod
    def from_counts(cls, pairs: Mapping[Pair, int], words: Mapping[str, int]) -> "Associations":
        kept = [pair for pair, count in pairs.items() if count >= _MIN_COUNT]
        total = max(sum(words.values()), 1)
        joint = np.array([pairs[pair] - _DISCOUNT for pair in kept]) / total
        apart = np.array([words[left] * words[right] for left, right in kept]) / total**2
        npmi = np.clip(np.log(joint / apart) / -np.log(joint), 0, 1)
        keys, first = np.unique(_hash(kept), return_index=True)
        return cls(keys, np.round(100 * npmi[first]).astype(np.uint8))

    @classmethod
    def from_bytes(cls, data: bytes, name: str = ASSOCIATIONS_FILE) -> "Associations":
        arrays, _ = unpack(data, name)
        return cls(arrays["keys"], arrays["percents"])

    def to_bytes(self) -> bytes:
        return pack({"keys": self._keys, "percents": self._percents}, {})

    def __getitem__(self, pairs: Sequence[Pair]) -> np.ndarray:
        """From 0, also for a pair that was rare or unseen, to 1."""
        if not len(self._keys):
            return np.zeros(len(pairs))
        keys = _hash(pairs)
        places = np.searchsorted(self._keys, keys) % len(self._keys)
        return np.where(self._keys[places] == keys, self._percents[places] / 100, 0.0)


def _hash(pairs: Sequence[Pair]) -> np.ndarray:
    # Among a few hundred thousand keys, one unseen pair in ten thousand meets another's.
    return np.array([zlib.crc32(" ".join(p).encode(errors="replace")) for p in pairs], np.uint32)
