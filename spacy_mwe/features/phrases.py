"""Phrases that stand alone, with no sentence around them."""

import reprlib
from collections.abc import Callable, Iterable

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..expression import has_gap, member_tokens
from ..spelling import HYPHENS, fold

Tokenizer = Callable[[str], Doc]


def checked(phrases: Iterable[str | Span], caller: str) -> list[str | Span]:
    if isinstance(phrases, str | Span | Doc):
        raise InputError(f"{caller} takes a list of phrases. Put a single one in a list.")
    phrases = list(phrases)
    for phrase in phrases:
        if not isinstance(phrase, str | Span):
            raise InputError(f"{caller} takes strings and Spans, but got {reprlib.repr(phrase)}.")
    return phrases


def phrase_words(phrase: str | Span, tokenizer: Tokenizer) -> list[str]:
    """The folded words of a string, or of the string that a Span makes without its gaps."""
    if isinstance(phrase, Span):
        phrase = _without_gaps(phrase) if has_gap(phrase) else phrase.text
    words = (fold(token.text) for token in tokenizer(phrase))
    return [word for word in words if word.strip() and word not in HYPHENS]


def _without_gaps(span: Span) -> str:
    members = member_tokens(span)
    indices = {token.i for token in members}
    return "".join(t.text_with_ws if t.i + 1 in indices else f"{t.text} " for t in members)
