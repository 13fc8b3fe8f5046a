"""How an expression is stored on a Doc.

An expression is one Span from its first member to its last. Its `id` reads
`mwe1:<found or given>:<ranges>`. The ranges place the runs of members, in characters from the
Span's start, and are empty when there is no gap. Every other field is in `doc.user_data`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup, Token

from .errors import InputError, PipelineError
from .spelling import HYPHENS

SPANS_KEY = "mwe"
THRESHOLD = 0.5
LABELS = ("COMPOUND", "ADJ_NOUN", "NAME", "PHRASAL_VERB", "LIGHT_VERB", "IDIOM", "FIXED")

_PREFIX = "mwe1:"
_FOUND = f"{_PREFIX}found:"
_GIVEN = f"{_PREFIX}given:"
_FIELDS = (
    "mwe_score",
    "mwe_gloss",
    "mwe_glosses",
    "mwe_literal_rate",
    "mwe_violations",
    "mwe_category",
    "mwe_vector",
    "mwe_compositionality",
    "mwe_relation",
    "mwe_relation_coarse",
    "mwe_relation_score",
    "mwe_relation_paraphrase",
    "mwe_bracketing",
    "mwe_idiomatic",
)


def make_span(tokens: Iterable[Token], label: str = "IDIOM", lemma: str = "") -> Span:
    """An expression with `tokens` as its members, to put in `doc.spans["mwe"]`."""
    tokens = list(tokens)
    if not all(isinstance(token, Token) and token.doc is tokens[0].doc for token in tokens):
        raise InputError("make_span takes tokens of one Doc, such as [doc[1], doc[4]].")
    members = sorted({token.i for token in tokens if can_be_member(token)})
    if not members:
        raise InputError("make_span got no words. Give a token that is not a space or a hyphen.")
    span = _new_span(tokens[0].doc, members, label, lemma, _GIVEN)
    store(span, mwe_score=1.0)
    return span


def found_span(doc: Doc, members: Sequence[int], label: str, lemma: str) -> Span:
    """An expression that a component found, from its members' ascending token indices."""
    return _new_span(doc, members, label, lemma, _FOUND)


def was_found(span: Span) -> bool:
    """False for the user's own spans."""
    return span.id_.startswith(_FOUND)


def has_gap(span: Span) -> bool:
    return bool(_ranges(span))


def has_members(span: Span) -> bool:
    return span.id_.startswith(_PREFIX) or any(map(can_be_member, span))


def member_tokens(span: Span) -> list[Token]:
    tokens = [token for token in span if can_be_member(token)]
    if ranges := _ranges(span):
        origin = span.start_char
        runs = [[origin + int(edge) for edge in run.split("-")] for run in ranges.split(",")]
        return [
            t for t in tokens if any(t.idx < end and start < t.idx + len(t) for start, end in runs)
        ]
    return tokens


def store(span: Span, **fields: object) -> None:
    """Set extension values, as `span._.name = value` does, only faster."""
    user_data, suffix = _user_data(span), _key_suffix(span)
    start, end = span.start_char, span.end_char
    for name, value in fields.items():
        user_data["._.", name + suffix, start, end] = value


def forget(span: Span) -> None:
    """Remove every value that is stored for an expression."""
    for name in _FIELDS:
        _user_data(span).pop(_key(name, span), None)


def best(doc: Doc, *, spans_key: str = SPANS_KEY, threshold: float = THRESHOLD) -> list[Span]:
    """The expressions that a reader would mark: over the threshold, not literal, disjoint.

    Of two that share a token, the one with the greater score times members stays.
    """
    if spans_key not in doc.spans:
        raise PipelineError(
            f"best: the Doc has no spans[{spans_key!r}]. Run a pipeline with mwe_boundary on it."
        )
    ranked = []
    for span in doc.spans[spans_key]:
        score = span._.mwe_score if was_found(span) else 1.0
        if score is None:
            raise PipelineError(
                "best: the Doc has lost its scores. Store it with DocBin(store_user_data=True), "
                "or run the pipeline on it again."
            )
        idiomatic = span._.mwe_idiomatic
        if score >= threshold and (idiomatic is None or idiomatic >= 0.5):
            members = {token.i for token in member_tokens(span)}
            ranked.append((score * len(members), members, span))
    taken: set[int] = set()
    chosen = []
    for _, members, span in sorted(ranked, key=lambda item: -item[0]):
        if taken.isdisjoint(members):
            taken |= members
            chosen.append(span)
    return sorted(chosen, key=lambda span: (span.start, span.end))


def to_record(span: Span) -> dict[str, Any]:
    """An expression as JSON data, with offsets in characters."""
    return {
        "start": span.start_char,
        "end": span.end_char,
        "members": [[token.idx, token.idx + len(token)] for token in member_tokens(span)],
        "label": span.label_,
        "lemma": span.kb_id_,
        "score": read("mwe_score", span),
        "gloss": read("mwe_gloss", span),
        "relation": read("mwe_relation", span),
        "idiomatic": read("mwe_idiomatic", span),
    }


def can_be_member(token: Token) -> bool:
    return not token.is_space and token.text not in HYPHENS


def _new_span(doc: Doc, members: Sequence[int], label: str, lemma: str, origin: str) -> Span:
    start, end = members[0], members[-1] + 1
    ranges = "" if end - start == len(members) else _encode_ranges(doc, members)
    return Span(doc, start, end, label=label, kb_id=lemma, span_id=origin + ranges)


def _encode_ranges(doc: Doc, members: Sequence[int]) -> str:
    runs = [[members[0], members[0]]]
    for i in members[1:]:
        if any(can_be_member(doc[between]) for between in range(runs[-1][1] + 1, i)):
            runs.append([i, i])
        runs[-1][1] = i
    if len(runs) == 1:
        return ""
    origin = doc[members[0]].idx
    return ",".join(
        f"{doc[first].idx - origin}-{doc[last].idx + len(doc[last]) - origin}"
        for first, last in runs
    )


def _ranges(span: Span) -> str:
    span_id = span.id_
    return span_id.rpartition(":")[2] if span_id.startswith(_PREFIX) else ""


def _user_data(span: Span) -> dict[Any, Any]:
    return span.doc.user_data


def _key_suffix(span: Span) -> str:
    # spaCy keys a value by the outer bounds alone, which two gapped expressions can share.
    ranges = _ranges(span)
    return f"|{ranges}" if ranges else ""


def _key(name: str, span: Span) -> tuple[str, str, int, int]:
    return "._.", name + _key_suffix(span), span.start_char, span.end_char


def read(name: str, span: Span) -> Any:
    """An extension's value, as `span._.get(name)` gives it, only faster."""
    user_data = _user_data(span)
    value = user_data.get(_key(name, span))
    if name == "mwe_glosses" and (value is not None or _key("mwe_score", span) in user_data):
        return list(value or ())
    return value


def _set(name: str, span: Span, value: object) -> None:
    store(span, **{name: value})


_Index = dict[int, list[tuple[SpanGroup, int]]]
_indexes: "WeakKeyDictionary[Doc, tuple[list[tuple[SpanGroup, bytes | int]], _Index]]"
_indexes = WeakKeyDictionary()
_SMALL_GROUP = 64


def _spans_of(token: Token) -> list[Span]:
    doc = token.doc
    # Reading every token's spans must not cost tokens times spans, so the index is kept until a
    # group is replaced or changes: in any way if it is small, in length if it is large.
    state: list[tuple[SpanGroup, bytes | int]] = [
        (group, group.to_bytes() if len(group) <= _SMALL_GROUP else len(group))
        for group in doc.spans.values()
    ]
    if doc not in _indexes or _indexes[doc][0] != state:
        index: _Index = defaultdict(list)
        for key, group in doc.spans.items():
            for position, span in enumerate(group):
                if key == SPANS_KEY or span.id_.startswith(_PREFIX):
                    for member in member_tokens(span):
                        index[member.i].append((group, position))
        _indexes[doc] = state, index
    return [group[position] for group, position in _indexes[doc][1].get(token.i, ())]


_EXTENSIONS: list[tuple[Any, str, Any, Any]] = [
    (Token, "mwe_spans", _spans_of, None),
    (Span, "mwe_tokens", member_tokens, None),
    *((Span, name, partial(read, name), partial(_set, name)) for name in _FIELDS),
]


def register_extensions() -> list[str]:
    """Register the `mwe_` extensions; return the names that something else has taken."""
    taken = []
    for owner, name, getter, setter in _EXTENSIONS:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter, setter=setter)
        present = owner.get_extension(name)[2]
        if getattr(getattr(present, "func", present), "__module__", None) != __name__:
            taken.append(name)
    return taken
