"""The features of one use of an idiom."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Span

from ..expression import member_tokens
from ..models.idiom import CAPITAL, GAP, MEMBER, N_FLAGS, PRESENT
from ..models.vectors import WordVectors
from ..models.wrappers import Batch
from .words import words_around

_WORDS_EACH_SIDE = 24


class Uses:
    """The window of words around each span, within its sentence."""

    def __init__(self, spans: Sequence[Span]) -> None:
        words = words_around(spans)
        self._words, self._spans, self._offsets = words, spans, words.offsets(spans)
        start, self._first, self._last, end = words.locate(spans)
        self._start = np.maximum(start, self._first - _WORDS_EACH_SIDE)
        self.lengths = np.minimum(end, self._last + _WORDS_EACH_SIDE) + 1 - self._start

    def batch(self, uses: np.ndarray, vectors: WordVectors) -> Batch:
        """The input of `IdiomNetwork` for the spans at the indices `uses`."""
        words, lengths = self._words, self.lengths[uses, None]
        steps = np.arange(lengths.max())
        positions = self._start[uses, None] + np.minimum(steps, lengths - 1)
        orths, rows = np.unique(words.orths.of_word[positions], return_inverse=True)
        rows = rows.reshape(positions.shape)
        flags = np.zeros((*positions.shape, N_FLAGS), np.float32)
        for row, use in enumerate(uses):
            tokens = [self._offsets[use] + token.i for token in member_tokens(self._spans[use])]
            flags[row, np.searchsorted(words.tokens, tokens) - self._start[use], MEMBER] = 1
        inside = (positions >= self._first[uses, None]) & (positions <= self._last[uses, None])
        flags[..., GAP] = inside - flags[..., MEMBER]
        flags[..., CAPITAL] = np.array([words.orths.texts[o][0].isupper() for o in orths])[rows]
        flags[..., PRESENT] = 1
        flags[steps >= lengths] = 0
        return {"vectors": vectors[[words.folded[o] for o in orths]], "words": rows, "flags": flags}
