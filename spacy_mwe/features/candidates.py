"""A possible expression, before it is written to its Doc."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..expression import found_span, store
from .words import Words


class Candidate(NamedTuple):
    positions: tuple[int, ...]
    label: str
    lemma: str
    score: float
    glosses: tuple[str, ...] = ()


def by_doc(words: Words, candidates: Iterable[Candidate]) -> list[dict[tuple[int, ...], Candidate]]:
    """Each Doc's candidates by their members' token indices. The last for a set of members wins."""
    grouped: list[dict[tuple[int, ...], Candidate]] = [{} for _ in words.docs]
    doc_of_word = words.doc_of_word.tolist()
    indices = (words.tokens - words.doc_starts[words.doc_of_word]).tolist()
    for candidate in candidates:
        members = tuple([indices[position] for position in candidate.positions])
        grouped[doc_of_word[candidate.positions[0]]][members] = candidate
    return grouped


def describe(span: Span, score: float, glosses: tuple[str, ...]) -> None:
    store(span, mwe_score=score)
    if glosses:
        store(span, mwe_gloss=glosses[0], mwe_glosses=glosses)


def to_spans(doc: Doc, candidates: dict[tuple[int, ...], Candidate]) -> list[Span]:
    """The candidates as expressions, in text order."""
    spans = []
    for members in sorted(candidates, key=lambda members: (members[0], members[-1], members)):
        candidate = candidates[members]
        spans.append(found_span(doc, members, candidate.label, candidate.lemma))
        describe(spans[-1], candidate.score, candidate.glosses)
    return spans
