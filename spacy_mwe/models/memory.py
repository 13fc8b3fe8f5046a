"""How often pairs of lemmas were, and were not, consecutive members in the training text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class LinkCounts(NamedTuple):
    keys: np.ndarray
    # (keys, 2): the times linked, and the times not.
    counts: np.ndarray

    @classmethod
    def tally(cls, keys: np.ndarray, is_linked: np.ndarray) -> "LinkCounts":
        distinct, key_of = np.unique(keys, return_inverse=True)
        counts = np.zeros((len(distinct), 2), np.int32)
        np.add.at(counts, (key_of, (~is_linked).astype(int)), 1)
        return cls(distinct, counts)

    @classmethod
    def total(cls, parts: Sequence["LinkCounts"], keys: np.ndarray) -> "LinkCounts":
        """The sum of `parts`, for `keys` alone."""
        distinct = np.unique(keys)
        return cls(distinct, np.stack([part.of(distinct) for part in parts]).sum(0, np.int32))

    def linked(self) -> np.ndarray:
        return self.keys[self.counts[:, 0] > 0]  # type: ignore[no-any-return]

    def of(self, keys: np.ndarray) -> np.ndarray:
        """(*keys.shape, 2)."""
        counts = np.zeros((*keys.shape, 2), np.int32)
        is_known = is_among(keys, self.keys)
        counts[is_known] = self.counts[np.searchsorted(self.keys, keys[is_known])]
        return counts


def is_among(keys: np.ndarray, ascending: np.ndarray) -> np.ndarray:
    if not len(ascending):
        return np.zeros(keys.shape, bool)
    return ascending.take(np.searchsorted(ascending, keys), mode="clip") == keys  # type: ignore[no-any-return]
