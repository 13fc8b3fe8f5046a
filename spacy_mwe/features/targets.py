"""What the boundary network should answer for marked text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..corpora.gold import AUXILIARY, Covers, covers_of, is_use_of
from ..expression import member_tokens, read
from ..models.boundary import Gold
from ..models.memory import LinkCounts
from ..models.network import UNKNOWN
from .candidates import Candidate
from .links import Passage

_VERBAL = ("PHRASAL_VERB", "LIGHT_VERB")
# The target of a candidate that shares links with an expression, times the share.
_NEAR_MISS = 0.7


class _Expression(NamedTuple):
    positions: tuple[int, ...]
    label: str
    is_literal: bool


class Targets:
    """For a passage that holds all the words of its Docs.

    `complete` is the widest marking that training has. Only such text says which words are not
    linked.
    """

    def __init__(
        self, passage: Passage, marks: Sequence[Doc], spans_key: str, complete: Covers
    ) -> None:
        words = passage.words
        self._passage = passage
        self._covers = [covers_of(doc, spans_key) for doc in marks]
        is_complete = np.array([covers is complete for covers in self._covers])[words.doc_of_word]
        self.is_complete = passage.spread(is_complete)
        conventions = [
            2
            if covers not in (complete, Covers.marked)
            else AUXILIARY in doc.spans[spans_key].attrs
            for doc, covers in zip(marks, self._covers, strict=True)
        ]
        self._conventions = passage.spread(np.array(conventions, np.int64)[words.doc_of_word])
        self.links = passage.spread(np.where(is_complete, 0, UNKNOWN), UNKNOWN)
        self._at: dict[int, list[_Expression]] = defaultdict(list)
        self._linked: list[_Expression] = []
        position_of = dict(zip(words.tokens.tolist(), range(len(words)), strict=True))
        for doc, offset in zip(marks, words.doc_starts.tolist(), strict=False):
            for span in doc.spans[spans_key]:
                positions = tuple(position_of[offset + token.i] for token in member_tokens(span))
                self._add(_Expression(positions, span.label_, read("mwe_idiomatic", span) == 0))

    def counts(self) -> LinkCounts:
        possible = self._passage.possible & self.is_complete[:, None]
        is_linked = self.links[:, None] == 1 + np.arange(possible.shape[1])
        return LinkCounts.tally(self._passage.pair_keys[possible], is_linked[possible])

    def gold(self, labels: Sequence[str]) -> Gold:
        passage = self._passage
        targets = np.array(list(map(self._target, passage.candidates)), np.float32).reshape(-1, 2)
        numbers, ends = np.full((2, passage.length), UNKNOWN)
        for positions, label, _ in self._linked:
            places = passage.places[list(positions)]
            ends[places] = places == places[-1]
            if label in labels:
                numbers[places] = labels.index(label)
        scores, weights = targets.T.copy()
        return Gold(scores, weights, self.links, numbers, ends, self._conventions)

    def _add(self, expression: _Expression) -> None:
        positions, passage = expression.positions, self._passage
        for position in positions:
            self._at[position].append(expression)
        if not positions or not self.is_complete[passage.places[positions[0]]]:
            return
        self._linked.append(expression)
        for before, position in list(pairwise(positions)) or [(positions[0], positions[0])]:
            place, distance = passage.places[position], position - before
            is_possible = passage.possible[place, distance : distance + 1].any()
            self.links[place] = (
                distance + 1 if is_possible and not expression.is_literal else UNKNOWN
            )

    def _target(self, candidate: Candidate) -> tuple[float, float]:
        """Its score, and its weight."""
        positions = candidate.positions
        covers = self._covers[self._passage.words.doc_of_word[positions[0]]]
        near = {expression for position in positions for expression in self._at.get(position, ())}
        if any(expression.positions == positions for expression in near):
            return 1, 1
        if covers is Covers.marked:
            is_use = any(is_use_of(positions, set(expression.positions)) for expression in near)
            return 1, is_use and candidate.label == "IDIOM"
        if covers is Covers.verbal and candidate.label not in _VERBAL:
            return 0, 0
        links = set(pairwise(positions))
        shares = (
            2 * len(links & theirs) / (len(links) + len(theirs))
            for theirs in (set(pairwise(expression.positions)) for expression in near)
        )
        return _NEAR_MISS * max(shares, default=0), 1
