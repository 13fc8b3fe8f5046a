"""Candidates from a lexicon."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from spacy.parts_of_speech import NAMES as POS_NAMES  # type: ignore[import-not-found]
from spacy.strings import get_string_id

from ..expression import THRESHOLD
from ..lexicon.collection import Lexicon
from ..lexicon.grammar import grammar_of
from ..lexicon.matcher import LexiconMatcher, Match, Reading, Text
from ..lexicon.plausibility import Judged, fullest, judge
from ..spelling import fold
from .candidates import Candidate
from .cues import entry_cues
from .phrases import Tokenizer
from .words import Words, strings_of

_MAX_READINGS = 200_000
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 1], np.uint64)


class Found(NamedTuple):
    candidates: list[Candidate]
    # The positions of words that a likely match shows to be nouns, though they are not tagged so.
    nouns: list[int]


class EntryFinder:
    def __init__(self, lexicon: Lexicon, tokenizer: Tokenizer, *, lenient: bool = False) -> None:
        self._grammar, self._tokenizer = grammar_of(lexicon.lang, lenient), tokenizer
        self._special_cases = getattr(tokenizer, "rules", None) or {}
        self._matcher = LexiconMatcher(lexicon.lines, self._grammar, self._split)
        self._readings: dict[int, Reading] = {}
        self._break = Reading(frozenset(), (), self._grammar.codes["BREAK"])

    def __call__(self, words: Words) -> Found:
        text, positions = self._read(words)
        hyphened = np.append(words.hyphened, False)[positions].tolist()
        judged = [judge(match, text, hyphened, self._grammar) for match in self._matcher(text)]
        taken = {match.match.members for match in judged if match}
        judged += [
            judge(match, text, hyphened, self._grammar, is_parsed=True)
            for match in self._parsed(words, text, positions)
            if match.members not in taken
        ]
        position_of = positions.tolist()
        found = Found([], [])
        for match in fullest(filter(None, judged)):
            found.candidates.append(self._candidate(match, position_of))
            if match.plausibility >= THRESHOLD:
                found.nouns.extend(position_of[place] for place in match.misread)
        return found

    def _candidate(self, judged: Judged, position_of: list[int]) -> Candidate:
        variant, members = judged.match
        entry = variant.entry
        form = entry.dictionary_form
        return Candidate(
            tuple([position_of[member] for member in members]),
            entry.kind,
            form.replace(" ", "") if self._grammar.unspaced else form,
            judged.plausibility,
            entry.glosses,
            judged.literal_rate,
            judged.violations,
            () if judged.is_parsed or len(members) == 1 else entry_cues(judged),
        )

    def _split(self, spelling: str) -> list[str]:
        if spelling.isascii() and spelling.isalpha() and spelling not in self._special_cases:
            return [spelling]
        return [fold(token.text) for token in self._tokenizer(spelling)]

    def _read(self, words: Words) -> tuple[Text, np.ndarray]:
        """The text to match, and the position of each of its words: -1 for a break."""
        rows = words.token_array(["ORTH", "LEMMA", "TAG", "POS"])[words.tokens]
        keys, firsts, reading_of = np.unique(rows @ _MIXERS, return_index=True, return_inverse=True)
        if len(self._readings) > _MAX_READINGS:
            self._readings.clear()
        known, vocabs = self._readings, {doc.vocab for doc in words.docs}
        for key, first in zip(keys.tolist(), firsts.tolist(), strict=True):
            if key not in known:
                *hashes, pos = rows[first].tolist()
                text, lemma, tag = strings_of(hashes, vocabs)
                code = self._grammar.word_class(fold(text), tag, POS_NAMES[pos])
                known[key] = self._matcher.read(fold(text), fold(lemma), code)
        readings = [*map(known.__getitem__, keys.tolist()), self._break]
        skipped = self._grammar.codes["SKIPPED"]
        is_seen = np.array([reading.code != skipped for reading in readings])
        reading_of = np.append(reading_of, len(keys))
        positions = np.insert(np.arange(len(words)), words.sentence_starts, -1)
        positions = positions[is_seen[reading_of[positions]]]
        return Text([readings[n] for n in reading_of[positions].tolist()]), positions

    def _parsed(self, words: Words, text: Text, positions: np.ndarray) -> Iterator[Match]:
        """The entries whose two words a dependency joins across a gap."""
        if not any(doc.has_annotation("DEP") for doc in words.docs):
            return
        deps, offsets = words.token_array(["DEP", "HEAD"])[words.tokens].T
        heads = np.searchsorted(words.tokens, words.tokens + offsets.astype(np.int64))
        place_of = np.zeros(len(words) + 1, int)
        place_of[positions] = np.arange(len(positions))
        here = np.arange(len(words))
        is_apart = (heads < here - 1) & (words.sentence_of(heads) == words.sentence_of(here))
        for kind, labels in self._grammar.arcs.items():
            is_arc = np.isin(deps, np.array(list(map(get_string_id, labels)), np.uint64))
            for position in np.flatnonzero(is_arc & is_apart):
                first, second = place_of[[heads[position], position]].tolist()
                matches = self._matcher.pairs(text, first, second)
                yield from (match for match in matches if match.variant.entry.kind == kind)
