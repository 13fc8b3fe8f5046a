"""What the composer reads of each expression, and what it must predict."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from ..models.vectors import WordVectors
from ..models.wrappers import Batch
from .words import words_around

# An LSTM has long forgotten what lay this many words back. A longer "sentence" is read in
# overlapping stretches, so that memory does not grow with it.
_STRETCH = 128


class Reading(NamedTuple):
    """Distinct folded words, and the `words` and `bounds` that `Composer` describes."""

    texts: list[str]
    words: np.ndarray
    bounds: np.ndarray

    def batch(self, vectors: WordVectors) -> Batch:
        return {"vectors": vectors[self.texts], "words": self.words, "bounds": self.bounds}

    def contexts(self, rows: np.ndarray, window: int) -> np.ndarray:
        """The `rows` of the words to the right and the left: (expressions, 2, window), or -1.

        As in word2vec, the window reaches past the words that have no row.
        """
        start, first, last, end = self.bounds.T[:, :, None]
        kept = np.r_[-1, np.flatnonzero(rows >= 0), len(rows)]
        steps = np.arange(window)
        right, left = np.searchsorted(kept, last + 1), np.searchsorted(kept, first) - 1
        positions = kept.take(np.stack([right + steps, left - steps], axis=1), mode="clip")
        inside = (positions >= start[:, None]) & (positions <= end[:, None])
        return np.where(inside, rows.take(positions, mode="clip"), -1)

    def with_copies_alone(self, expressions: np.ndarray) -> "Reading":
        """This reading, followed by some of its expressions again with no sentence."""
        copies = self.bounds[expressions][:, [1, 1, 2, 2]]
        return self._replace(bounds=np.concatenate([self.bounds, copies]))


def in_context(spans: Sequence[Span]) -> Reading:
    words = words_around(spans)
    start, first, last, end = words.locate(spans)
    start += np.maximum((first - start) // _STRETCH - 1, 0) * _STRETCH
    end -= np.maximum((end - last) // _STRETCH - 1, 0) * _STRETCH
    return Reading(words.folded, words.orths.of_word, np.stack([start, first, last, end], axis=1))


def alone(phrases: Sequence[Sequence[str]]) -> Reading:
    """Each phrase, a list of folded words, as its own whole context."""
    rows: dict[str, int] = {}
    words = np.array([rows.setdefault(word, len(rows)) for phrase in phrases for word in phrase])
    last = np.cumsum([len(phrase) for phrase in phrases]) - 1
    first = np.append(0, last[:-1] + 1)
    return Reading(list(rows), words, np.stack([first, first, last, last], axis=1))
