"""Candidates from a lexicon."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..lexicon.entry import Entry
from ..lexicon.grammar import Grammar
from ..lexicon.matcher import LexiconMatcher, Sentence, fullest
from ..lexicon.plausibility import plausibility
from ..spelling import fold
from .candidates import Candidate
from .words import Words


class EntryFinder:
    def __init__(self, entries: Sequence[Entry], grammar: Grammar) -> None:
        # A later entry replaces an earlier one of the same form.
        self.entries = list({entry.dictionary_form: entry for entry in entries}.values())
        self._grammar = grammar
        self._matcher = LexiconMatcher(self.entries, grammar)

    def __call__(self, words: Words) -> Iterator[Candidate]:
        if not self.entries:
            return
        keys, classes = self._read(words)
        hyphened = words.hyphened.tolist()
        for start, end in pairwise(words.sentence_starts.tolist()):
            sentence = Sentence(keys[start:end], classes[start:end], hyphened[start:end])
            for match in fullest(self._matcher(sentence)):
                entry = match.variant.entry
                positions = tuple(start + member for member in match.members)
                score = plausibility(match, sentence, self._grammar)
                yield Candidate(positions, entry.kind, entry.dictionary_form, score, entry.glosses)

    def _read(self, words: Words) -> tuple[list[frozenset[str]], str]:
        """Each word's keys and class, worked out once for each distinct reading."""
        lemmas, tags, poses = (words.types(attr) for attr in ("LEMMA", "TAG", "POS"))
        columns = (words.orths, lemmas, tags, poses)
        shape = [len(column.texts) for column in columns]
        codes = np.ravel_multi_index([column.of_word for column in columns], shape)
        distinct, reading_of = np.unique(codes, return_inverse=True)
        keys, classes = [], []
        for orth, lemma, tag, pos in np.transpose(np.unravel_index(distinct, shape)).tolist():
            word = words.folded[orth]
            keys.append(self._matcher.keys(word, fold(lemmas.texts[lemma])))
            classes.append(self._grammar.word_class(word, tags.texts[tag], poses.texts[pos]))
        readings = reading_of.tolist()
        return [keys[r] for r in readings], "".join([classes[r] for r in readings])
