"""The features of one use of an idiom."""

from collections.abc import Sequence
from math import log

import numpy as np
from spacy.tokens import Span

from ..expression import member_tokens, read
from ..lexicon.plausibility import VIOLATIONS
from ..models.idiom import CAPITAL, FIRST_VIOLATION, GAP, HAS_ODDS, MEMBER, N_FLAGS, ODDS, PRESENT
from ..models.vectors import WordVectors
from ..models.wrappers import Batch
from ..spelling import plain
from .words import words_around

N_FACTS = FIRST_VIOLATION + len(VIOLATIONS)

_WORDS_EACH_SIDE = 24
# No estimate in a lexicon is surer than this.
_LEAST_RATE = 0.01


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
        return {
            "vectors": vectors[[words.folded[o] for o in orths]],
            "words": rows,
            "flags": flags,
            "facts": np.array([_facts(self._spans[use]) for use in uses], np.float32),
        }

    def texts(self, use: int) -> list[str]:
        """The words of one window, as they are written."""
        texts, of_word = self._words.orths
        return [plain(texts[orth]) for orth in of_word[self._start[use] :][: self.lengths[use]]]


def _facts(span: Span) -> list[float]:
    facts = [0.0] * N_FACTS
    if (rate := read("mwe_literal_rate", span)) is not None:
        rate = min(max(rate, _LEAST_RATE), 1 - _LEAST_RATE)
        facts[ODDS], facts[HAS_ODDS] = log((1 - rate) / rate) / 2, 1
    for violation in read("mwe_violations", span) or ():
        facts[FIRST_VIOLATION + VIOLATIONS.index(violation)] = 1
    return facts
