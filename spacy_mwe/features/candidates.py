"""A possible expression, before it is written to its Doc."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..expression import found_span, store
from ..lexicon.grammar import grammar_of
from .words import Words


class Candidate(NamedTuple):
    positions: tuple[int, ...]
    label: str
    lemma: str
    score: float
    glosses: tuple[str, ...] = ()
    literal_rate: float | None = None
    violations: tuple[str, ...] = ()
    # What the network is told of a match; see `N_CUES`.
    cues: tuple[int, ...] = ()
    # A pattern matches its words, so it is reported at any score.
    stays: bool = False

    @property
    def is_rated(self) -> bool:
        """Whether its entry says how often its words are no expression. An idiom's always are."""
        return self.literal_rate is not None and self.label != "IDIOM"


def citation_form(words: Words, positions: Sequence[int], head: int | None) -> str:
    """The dictionary form of words that no entry lists. The member at `head` is lemmatized."""
    texts = [words.spellings[position] for position in positions]
    if head is not None:
        texts[head] = words.lemmas[positions[head]]
    return ("" if grammar_of(words.vocab.lang).unspaced else " ").join(texts)


def by_doc(words: Words, candidates: Iterable[Candidate]) -> list[dict[tuple[int, ...], Candidate]]:
    """Each Doc's candidates by their members' token indices. The last for a set of members wins."""
    grouped: list[dict[tuple[int, ...], Candidate]] = [{} for _ in words.docs]
    doc_of_word = words.doc_of_word.tolist()
    indices = (words.tokens - words.doc_starts[words.doc_of_word]).tolist()
    for candidate in candidates:
        members = tuple([indices[position] for position in candidate.positions])
        grouped[doc_of_word[candidate.positions[0]]][members] = candidate
    return grouped


def describe(span: Span, candidate: Candidate) -> None:
    store(span, mwe_score=candidate.score)
    if candidate.glosses:
        store(span, mwe_gloss=candidate.glosses[0], mwe_glosses=candidate.glosses)
    if candidate.literal_rate is not None and candidate.label == "IDIOM":
        store(span, mwe_literal_rate=candidate.literal_rate)
    if candidate.violations:
        store(span, mwe_violations=candidate.violations)


def to_spans(doc: Doc, candidates: dict[tuple[int, ...], Candidate]) -> list[Span]:
    """The candidates as expressions, in text order."""
    spans = []
    for members in sorted(candidates, key=lambda members: (members[0], members[-1], members)):
        candidate = candidates[members]
        spans.append(found_span(doc, members, candidate.label, candidate.lemma))
        describe(spans[-1], candidate)
    return spans
