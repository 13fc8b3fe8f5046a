"""Candidates from part-of-speech patterns, through spaCy's Matcher."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import exp
from typing import Any

import numpy as np
from spacy.matcher import Matcher
from spacy.parts_of_speech import NAMES as POS_NAMES  # type: ignore[import-not-found]
from spacy.symbols import ADJ, NOUN  # type: ignore[import-not-found]
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import bundled
from ..errors import PipelineError
from ..lexicon.grammar import grammar_of
from ..models.association import ASSOCIATIONS_FILE, PairScores
from .candidates import Candidate, citation_form
from .cues import pattern_cues
from .words import Words, set_token_array

DEFAULT = "default"

_ANNOTATIONS = ("TAG", "POS", "LEMMA", "MORPH", "DEP", "ENT_TYPE")
# The association that scores one half, and how sharply the score rises around it.
_MIDPOINT = 0.32
_STEEPNESS = 12


@dataclass(frozen=True)
class Pattern:
    """One item of the `patterns` setting; docs/components.md describes the keys."""

    label: str
    pattern: list[dict[str, Any]]
    head: int | None = -1
    min_score: float = 0.0
    overlap: bool = False
    gapped: bool = False
    before: Sequence[str] = ()


@cache
def presets() -> dict[str, Any]:
    """Some are named after the language whose default they are."""
    text = (bundled.DATA / "patterns.json").read_text(encoding="utf-8")
    named = json.loads(text)
    return {
        name: named[value] if isinstance(value, str) else value for name, value in named.items()
    }


@cache
def bundled_associations(lang: str) -> PairScores:
    """Empty for a language that has none."""
    if lang != bundled.LANG:
        return PairScores.from_scores([], np.empty(0))
    path = bundled.FOLDER / ASSOCIATIONS_FILE
    return PairScores.from_bytes(path.read_bytes(), str(path))


class PatternFinder:
    def __init__(self, vocab: Vocab, patterns: str | Sequence[dict[str, Any]], name: str) -> None:
        if isinstance(patterns, str):
            if patterns not in presets():
                raise PipelineError(
                    f"{name}: there is no preset {patterns!r}. Set `patterns` to "
                    f"{', '.join(map(repr, presets()))} or a list of your own."
                )
            is_local = patterns == DEFAULT and vocab.lang in presets()
            patterns = presets()[vocab.lang if is_local else patterns]
        self._matcher = Matcher(vocab, validate=True)
        self._patterns: dict[int, Pattern] = {}
        for number, setting in enumerate(patterns):
            key = vocab.strings.add(f"mwe_pattern_{number}")
            try:
                self._patterns[key] = pattern = Pattern(**setting)  # type: ignore[arg-type]
                self._matcher.add(key, [pattern.pattern])
                if pattern.head not in (0, -1, None) or not 0 <= pattern.min_score <= 1:
                    raise ValueError("head is 0, -1 or null, and min_score is from 0 to 1")
                if any("_" in token for token in pattern.pattern):
                    raise ValueError("custom extensions cannot be matched")
            except (TypeError, ValueError) as error:
                raise PipelineError(
                    f"{name}: cannot use the pattern {setting} ({str(error).strip()}). Write it as "
                    '{"label": "ADJ_NOUN", "pattern": [{"POS": "NOUN"}, {"POS": "ADJ"}]}.'
                ) from error
        used = {
            key.upper() for p in self._patterns.values() for token in p.pattern for key in token
        }
        self.annotations = [name for name in _ANNOTATIONS if name in used]

    def __call__(
        self, words: Words, associations: PairScores, nouns: Sequence[int] = ()
    ) -> Iterator[Candidate]:
        """The words at the positions `nouns` are read as nouns, whatever their tags."""
        matches = self._match(words, nouns)
        lemmas = words.lemmas
        pairs = [(lemmas[a], lemmas[b]) for _, places in matches for a, b in pairwise(places)]
        strengths = iter(associations.get(pairs).tolist())
        for pattern, positions in matches:
            # A phrase is only as conventional as its weakest joint.
            strength = min([next(strengths) for _ in positions[1:]])
            score = max(1 / (1 + exp(_STEEPNESS * (_MIDPOINT - strength))), pattern.min_score)
            form = citation_form(words, positions, pattern.head)
            cues = pattern_cues(pattern.label, len(positions), strength)
            yield Candidate(positions, pattern.label, form, score, cues=cues, stays=True)

    def _match(self, words: Words, nouns: Sequence[int]) -> list[tuple[Pattern, tuple[int, ...]]]:
        if not self._patterns:
            return []
        matches = self._matcher(self._as_one_doc(words, nouns), allow_missing=True)
        if not matches:
            return []
        starts, ends = np.array([match[1:] for match in matches]).T
        hyphened = np.append(words.hyphened, False)
        whole = ~hyphened[starts] & ~hyphened[ends] & (ends - starts > 1)
        sentences = words.sentence_of(np.stack([starts, ends - 1, ends]))
        whole &= sentences[0] == sentences[1]
        taken: dict[str, set[int]] = {pattern.label: set() for pattern in self._patterns.values()}
        kept = []
        for number in np.lexsort((starts, starts - ends)).tolist():
            key, start, end = matches[number][:3]
            pattern = self._patterns[key]
            positions = (start, end - 1) if pattern.gapped else tuple(range(start, end))
            if pattern.before and sentences[2, number] == sentences[1, number]:
                whole[number] &= POS_NAMES[words.tags[end, 1]] in pattern.before
            if whole[number] and (pattern.overlap or taken[pattern.label].isdisjoint(positions)):
                taken[pattern.label].update(positions)
                kept.append((pattern, positions))
        return kept

    def _as_one_doc(self, words: Words, nouns: Sequence[int]) -> Doc:
        texts = words.orths.texts
        doc = Doc(words.vocab, words=[texts[orth] for orth in words.orths.of_word.tolist()])
        if self.annotations:
            values = words.token_array(self.annotations)[words.tokens]
            if "POS" in self.annotations:
                poses = values[:, self.annotations.index("POS")]
                poses[list(nouns)] = NOUN
                _restore_nouns(poses, words)
            set_token_array(doc, self.annotations, values)
        return doc


def _restore_nouns(poses: np.ndarray, words: Words) -> None:
    """Read "olive" in "olive oil" as the noun that it is, whatever the tagger made of it."""
    nouns = grammar_of(words.vocab.lang).modifier_nouns
    is_listed = np.array([word in nouns for word in words.folded])[words.orths.of_word]
    poses[:-1][is_listed[:-1] & (poses[:-1] == ADJ) & (poses[1:] == NOUN)] = NOUN
