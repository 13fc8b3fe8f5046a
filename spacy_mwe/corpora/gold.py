"""Marked expressions on a Doc, and how much of its text the marking covers."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..expression import SPANS_KEY, can_be_member, make_span, member_tokens, read, store, was_found

_COVERS = "mwe_covers"
# In a span group's attrs: its marks help training, but follow conventions that are not the aim.
AUXILIARY = "mwe_auxiliary"


class Covers(StrEnum):
    """What is known of the words that are not marked."""

    # They are in no expression.
    all = "all"
    # They are in no verbal expression.
    verbal = "verbal"
    # Nothing.
    marked = "marked"


class Marked(NamedTuple):
    members: list[int]
    label: str
    # The corpus's own name for its kind.
    category: str = ""
    idiomatic: float | None = None


def with_marks(doc: Doc, expressions: Iterable[Marked], covers: Covers = Covers.all) -> Doc:
    spans = []
    for members, label, category, idiomatic in sorted(expressions, key=lambda e: e.members):
        tokens = [doc[i] for i in members if can_be_member(doc[i])]
        # A word and its hyphen are not two words.
        if len(tokens) >= min(len(members), 2):
            lemma = " ".join(token.lemma_ or token.lower_ for token in tokens)
            spans.append(make_span(tokens, label, lemma))
            store(spans[-1], **{"mwe_category": category} if category else {})
            store(spans[-1], **{} if idiomatic is None else {"mwe_idiomatic": idiomatic})
    return with_spans(doc, spans, covers)


def with_spans(doc: Doc, spans: Sequence[Span], covers: Covers) -> Doc:
    doc.spans[SPANS_KEY] = SpanGroup(
        doc, name=SPANS_KEY, attrs={_COVERS: covers.value}, spans=spans
    )
    return doc


def with_spans_of(doc: Doc, marked: Doc) -> Doc:
    """`doc`, with the marks of another Doc that has the same words."""
    marks = [
        Marked(
            [token.i for token in member_tokens(span)], span.label_, "", read("mwe_idiomatic", span)
        )
        for span in marked.spans.get(SPANS_KEY, ())
    ]
    return with_marks(doc, marks, covers_of(marked, SPANS_KEY) or Covers.marked)


def covers_of(doc: Doc, spans_key: str) -> Covers | None:
    """None if the Doc has no marks, or has what a pipeline found."""
    group = doc.spans.get(spans_key)
    if group is None or any(map(was_found, group)):
        return None
    return Covers(group.attrs.get(_COVERS, Covers.all))


def is_verbal(span: Span) -> bool:
    if span.label_ == "IDIOM":
        return any(token.pos_ == "VERB" for token in member_tokens(span))
    return span.label_ in ("PHRASAL_VERB", "LIGHT_VERB")


def is_use_of(members: Iterable[int], marked: set[int]) -> bool:
    """Whether they are enough of a marked idiom to count as finding it: two, and half."""
    shared = len(marked.intersection(members))
    return shared >= min(2, len(marked)) and 2 * shared >= len(marked)
