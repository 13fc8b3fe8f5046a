"""The feature groups of `idiom_svm`: those of Fothergill and Baldwin (2012), and some more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse
from spacy.tokens import Span, Token

from ..lexicon.entry import Entry
from ..spelling import fold
from .constituents import MARKERS, Modification, ParsedUse
from .word_space import WordSpace, unit

_N_BUCKETS = 2**19
_PARAGRAPH_REACH = 60
_LOCAL_REACH = 3
_CHARACTER_REACH = 6
_NEAR_WEIGHT = 2
_CONTENT = frozenset(["ADJ", "ADV", "NOUN", "PROPN", "VERB"])
# A morphological feature that only spells the word again.
_READING = "Reading="


class Context(ParsedUse):
    """A use with the words around it."""

    def __init__(self, span: Span, entry: Entry | None, space: WordSpace) -> None:
        super().__init__(span, entry)
        self.space, doc = space, span.doc
        start = max(span.start - _PARAGRAPH_REACH, 0)
        self.before = _to_blank_line(reversed(list(doc[start : span.start])))
        self.after = _to_blank_line(doc[span.end : span.end + _PARAGRAPH_REACH])
        self.gap = [token for token in span if not (self.is_member(token) or token.is_space)]

    @cached_property
    def content(self) -> list[Token]:
        return [token for token in self.before + self.gap + self.after if token.pos_ in _CONTENT]

    @cached_property
    def arguments(self) -> list[Token]:
        return self.dependents(self.head)

    @cached_property
    def modifiers(self) -> list[Token]:
        """Those of every constituent but the head."""
        return [t for c in self.constituents[1:] for t in c.internal + c.adnominal]

    def lexical(self, role: str, token: Token) -> list[str]:
        """Part of speech, lemma and semantic classes."""
        classes = self.space.class_names(self.space.row(token))
        return [f"{role} {x}" for x in (f"t:{token.tag_ or token.pos_}", token.lemma_, *classes)]


def _to_blank_line(tokens: Iterable[Token]) -> list[Token]:
    words = []
    for token in tokens:
        if not token.is_space:
            words.append(token)
        elif token.text.count("\n") > 1:
            break
    return words


def _markers(token: Token) -> list[str]:
    return [child.lemma_ for child in token.children if child.dep_ in MARKERS]


def _modifiability(modification: Modification) -> list[str]:
    return [str(position) for position, allowed in enumerate(modification.allowed) if allowed]


def _lexical_type(use: Context) -> Iterator[str]:
    for position, (lemma, token, *_) in enumerate(use.constituents):
        role = "other" if position else "head"
        classes = use.space.class_names(use.space.row_of_text(lemma))
        yield from (f"{role} {x}" for x in (lemma, *classes))
        if token is not None:
            yield f"{role} t:{token.pos_}"


def _modifiers(use: Context) -> Iterator[str]:
    _, internal, adnominal = use.modification
    yield from ["internal"] * any(internal) + ["adnominal"] * any(adnominal)


def _modifier_words(use: Context) -> Iterator[str]:
    for constituent in use.constituents:
        for token in constituent.internal:
            yield from use.lexical("internal", token)
        for token in constituent.adnominal:
            yield from use.lexical("adnominal", token)


def _inflection(use: Context) -> Iterator[str]:
    yield use.head.tag_
    for feature in use.head.morph:
        if not feature.startswith(_READING):
            yield from feature.split(";")
    yield from _markers(use.head)


def _paragraph(use: Context) -> Iterator[str]:
    for token in use.content:
        yield from use.lexical("", token)


def _local(use: Context) -> Iterator[str]:
    for side, tokens in (("<", use.before), (">", use.after)):
        for distance, token in enumerate(tokens[:_LOCAL_REACH]):
            yield from use.lexical(f"{side}{distance}", token)
        for token in [token for token in tokens if token.pos_ in _CONTENT][:_LOCAL_REACH]:
            yield from use.lexical(side, token)


def _syntactic(use: Context) -> Iterator[str]:
    yield use.head.dep_
    related = {"argument": use.arguments, "modifier": use.modifiers, "governor": use.governors}
    for role, tokens in related.items():
        for token in tokens:
            yield from use.lexical(role, token)
    for token in use.arguments:
        case = f"{token.dep_} {' '.join(_markers(token))}"
        yield from (case, *use.lexical(case, token))


def _characters(use: Context) -> Iterator[str]:
    """The idiom as it is written here, and the characters that lead up to it and follow it."""
    before = fold("".join(token.text for token in reversed(use.before[:_CHARACTER_REACH])))
    after = fold("".join(token.text for token in use.after[:_CHARACTER_REACH]))
    yield f"={fold(use.span.text)}"
    yield from (f"={fold(token.text)}" for token in use.members)
    yield from (f"_{fold(token.text)}" for token in use.gap)
    for length in range(1, _CHARACTER_REACH + 1):
        yield from (f"<{before[-length:]}", f">{after[:length]}")


def _ngrams(use: Context) -> Iterator[str]:
    for tokens in (use.before[::-1], use.after):
        text = fold("".join(token.text for token in tokens))
        yield from text
        yield from (text[n : n + 2] for n in range(len(text) - 1))


def _vectors(use: Context) -> np.ndarray:
    """Two mean vectors: of the content words, nearer ones weighing more, and of the dependents."""
    span = use.span
    distances = [max(span.start - token.i, token.i - span.end + 1, 1) for token in use.content]
    near = (1 / (2 + np.array(distances, np.float32))) @ use.space.vectors(use.content)
    dependents = use.space.vectors(use.arguments + use.modifiers).sum(axis=0)
    return np.concatenate([_NEAR_WEIGHT * unit(near), unit(dependents)])


# These read nothing but a use's `modification`, so other flags need no second pass over the text.
FLAG_GROUPS: dict[str, Callable[[Modification], Iterable[str]]] = {
    "modifiability": _modifiability,
    "violations": lambda modification: modification.violations,
}
_NAMED_GROUPS: dict[str, Callable[[Context], Iterable[str]]] = {
    "lexical_type": _lexical_type,
    "modifiers": _modifiers,
    "modifier_words": _modifier_words,
    "inflection": _inflection,
    "paragraph": _paragraph,
    "local": _local,
    "syntactic": _syntactic,
    "characters": _characters,
    "ngrams": _ngrams,
}
VECTORS = "vectors"
GROUPS = (*FLAG_GROUPS, *_NAMED_GROUPS, VECTORS)

TOKEN_GROUPS = ("modifiers", "modifier_words", "inflection")
CONTEXT_GROUPS = ("paragraph", "local", "syntactic")
# The paper has none of the last three. Its type features did no good on development idioms.
DEFAULT_GROUPS = (*TOKEN_GROUPS, "violations", *CONTEXT_GROUPS, "characters", "ngrams", VECTORS)


def group_matrix(group: str, uses: Sequence[Context]) -> sparse.csr_matrix:
    """(uses, the group's columns)"""
    if group in FLAG_GROUPS:
        return flag_matrix(group, [use.modification for use in uses])
    if group == VECTORS:
        return sparse.csr_matrix(np.array([_vectors(use) for use in uses], np.float32))
    return _hashed(map(_NAMED_GROUPS[group], uses))


def flag_matrix(group: str, modifications: Iterable[Modification]) -> sparse.csr_matrix:
    return _hashed(map(FLAG_GROUPS[group], modifications))


def _hashed(rows: Iterable[Iterable[str]]) -> sparse.csr_matrix:
    """Each row has length 1, so that a long paragraph does not outweigh the other groups."""
    from sklearn.feature_extraction import FeatureHasher
    from sklearn.preprocessing import normalize

    hasher = FeatureHasher(_N_BUCKETS, input_type="string", dtype=np.float32, alternate_sign=False)
    return normalize(hasher.transform(map(set, rows)))
