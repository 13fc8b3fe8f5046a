"""A compound's two halves, and the vectors that stand for them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from ..expression import has_gap, member_tokens
from ..models.association import Pair
from ..models.nouns import Nouns
from ..models.vectors import WordVectors
from ..spelling import HYPHENS, fold

_NOT_COMPOUNDS = ("NAME", "PHRASAL_VERB", "LIGHT_VERB", "FIXED")
_NOT_MODIFIERS = ("DET", "ADP", "PRON")
# Bracketing is quadratic, and only the end of a longer run of nouns bears on its head.
_MOST_BRACKETED = 12
# Two in three compounds branch to the left, so the later words must be bound more strongly.
_LEFT_BIAS = 0.03


class Compound(NamedTuple):
    """Folded words, of which the last is singular. A hyphenated word counts as one."""

    modifier: tuple[str, ...]
    head: tuple[str, ...]
    # Such as "[income tax] rate".
    bracketing: str

    @property
    def pair(self) -> Pair:
        """The word that heads each half."""
        return self.modifier[-1], self.head[-1]


def compound_words(span: Span) -> list[str]:
    """The folded members, but for punctuation and possessive endings."""
    words: list[str] = []
    for token in member_tokens(span):
        # The tokenizer keeps the stop of "Mrs." but not that of "mrs.".
        if (word := fold(token.text).rstrip("."))[:1].isalnum():
            before = span.doc[token.i - 1]
            if words and before.text in HYPHENS and not before.whitespace_:
                words[-1] += f"-{word}"
            else:
                words.append(word)
    return words if len(words) != 1 else [part for part in words[0].split("-") if part]


def two_word_compounds(spans: Iterable[Span]) -> Iterator[tuple[Span, Pair, str]]:
    """The spans that are a modifier and a noun, with their folded words and the noun's lemma."""
    for span in spans:
        if len(span) > 3 or span.label_ in _NOT_COMPOUNDS or has_gap(span):
            continue
        if len(members := member_tokens(span)) == 2:
            modifier, head = members
            is_nominal = head.pos_ in ("NOUN", "PROPN", "") and modifier.pos_ not in _NOT_MODIFIERS
            if is_nominal or span.label_ in ("COMPOUND", "ADJ_NOUN"):
                yield span, (fold(modifier.text), fold(head.text)), fold(head.lemma_ or head.text)


def bracket(words: Sequence[str], nouns: Nouns | None) -> Compound:
    """Join the neighbours that go together most, until two halves are left."""
    words = [*words[:-1], nouns.singular(words[-1]) if nouns else words[-1]]
    start = max(len(words) - _MOST_BRACKETED, 0) + 1
    first = " ".join(words[:start])
    parts = [(tuple(words[:start]), first if start == 1 else f"[{first}]")]
    parts += [((word,), word) for word in words[start:]]
    while len(parts) > 2:
        heads = [nouns.singular(part[-1]) if nouns else "" for part, _ in parts]
        bonds = nouns.associations.get(list(pairwise(heads))) if nouns else np.zeros(len(parts) - 1)
        n = int(np.argmax(bonds - _LEFT_BIAS * np.arange(len(bonds))))
        (left, left_text), (right, right_text) = parts[n : n + 2]
        parts[n : n + 2] = [(left + right, f"[{left_text} {right_text}]")]
    (modifier, modifier_text), (head, head_text) = parts
    return Compound(modifier, head, f"{modifier_text} {head_text}")


def pair_vectors(pairs: Sequence[Pair], tables: Iterable[WordVectors]) -> np.ndarray:
    """Both words' rows in each table, side by side and of unit variance."""
    parts = [word.split("-") for pair in pairs for word in pair]
    starts = np.cumsum([0] + [len(some) for some in parts[:-1]])
    blocks = []
    for table in tables:
        rows = table[[part for some in parts for part in some]]
        rows = np.add.reduceat(rows, starts) if len(rows) > len(parts) else rows
        rows /= np.sqrt((rows**2).mean(axis=1, keepdims=True)) + 1e-6
        blocks.append(rows.reshape(len(pairs), -1))
    return np.hstack(blocks)


def paraphrase(template: str, compound: Compound, nouns: Nouns | None) -> str:
    *others, last = compound.modifier
    halves = {
        "{head}": compound.head,
        "{modifier}": compound.modifier,
        "{modifiers}": (*others, nouns.plurals.get(last, last) if nouns else last),
    }
    for name, words in halves.items():
        template = template.replace(name, " ".join(words))
    return template
