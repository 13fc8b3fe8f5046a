"""All the candidates that a lexicon and patterns give, with the scores of the rules."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from spacy.tokens import Span
from spacy.vocab import Vocab

from ..corpora.entries import cupt_entries
from ..corpora.gold import is_use_of
from ..expression import THRESHOLD, member_tokens
from ..lexicon.collection import Lexicon
from ..lexicon.entry import ANY_KIND
from ..lexicon.files import read_entries
from ..models.association import PairScores
from .candidates import Candidate
from .entries import EntryFinder
from .patterns import PatternFinder
from .phrases import Tokenizer
from .words import Words, words_around

Positions = tuple[int, ...]


class Finder:
    def __init__(
        self,
        lexicon: Lexicon,
        patterns: PatternFinder,
        associations: PairScores,
        tokenizer: Tokenizer,
    ) -> None:
        self.lexicon, self.associations = lexicon, associations
        self._patterns, self._tokenizer = patterns, tokenizer

    def __call__(self, words: Words) -> dict[Positions, Candidate]:
        """One for each set of members."""
        entries, nouns = self._entries(words) if self.lexicon else ([], [])
        candidates = {c.positions: c for c in self._patterns(words, self.associations, nouns)}
        labels = {positions: candidate.label for positions, candidate in candidates.items()}
        for entry in sorted(
            entries, key=lambda entry: (entry.score, entry.lemma in self.lexicon.own)
        ):
            if entry.label == ANY_KIND:
                entry = entry._replace(label=labels.get(entry.positions, "IDIOM"))
            if (stays := entry.positions in labels) and entry.score < THRESHOLD:
                continue
            score = entry.score
            if entry.is_rated and entry.lemma not in self.lexicon.own:
                score *= 1 - (entry.literal_rate or 0)
            candidates[entry.positions] = entry._replace(score=score, stays=stays)
        return candidates

    def nearest_entries(self, spans: Sequence[Span]) -> list[Candidate | None]:
        """For each idiom that a user has marked, the match that is most like it."""
        if not spans or not self.lexicon:
            return [None] * len(spans)
        words = words_around(spans)
        at = defaultdict(list)
        for entry in self._lenient_entries(words).candidates:
            for position in entry.positions:
                at[position].append(entry)
        nearest = []
        for span, offset in zip(spans, words.offsets(spans).tolist(), strict=True):
            tokens = [offset + token.i for token in member_tokens(span)]
            marked = set(np.searchsorted(words.tokens, tokens).tolist())
            near = [e for position in sorted(marked) for e in at[position]]
            near = [entry for entry in near if is_use_of(entry.positions, marked)]
            nearest.append(min(near, key=partial(_distance, marked), default=None))
        return nearest

    @cached_property
    def _lenient_entries(self) -> EntryFinder:
        return EntryFinder(self.lexicon, self._tokenizer, lenient=True)

    @cached_property
    def _entries(self) -> EntryFinder:
        return EntryFinder(self.lexicon, self._tokenizer)


def _distance(marked: set[int], entry: Candidate) -> tuple[int, bool, int]:
    return len(marked ^ set(entry.positions)), entry.label != "IDIOM", len(entry.violations)


def with_file(lexicon: Lexicon, path: Path, vocab: Vocab) -> Lexicon:
    """The expressions of a corpus add to the entries. Those of any other file replace them."""
    if ".cupt" in map(str.lower, path.suffixes):
        return lexicon.completed(cupt_entries(vocab, path))
    return lexicon.updated(read_entries(path, lexicon), are_own=True)
