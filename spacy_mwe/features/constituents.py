"""The constituents of one use of an idiom in a parse, and what modifies them."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..expression import member_tokens
from ..lexicon.entry import Entry, Slot, Word
from ..lexicon.grammar import Grammar, grammar_of
from ..spelling import fold

# Dependencies that mark a word's role or form, or join its equals.
MARKERS = frozenset(["aux", "aux:pass", "auxpass", "case", "cop", "fixed", "mark", "neg"])
_NOT_MODIFIERS = MARKERS | {"cc", "conj", "punct"}


class Constituent(NamedTuple):
    lemma: str
    # None if no member spells it.
    token: Token | None
    # Its dependents between the first member and the last.
    internal: list[Token]
    # Its other dependents. The head has none, for its arguments are not modifiers.
    adnominal: list[Token]


class Modification(NamedTuple):
    """One value for each constituent."""

    # Empty if the lexicon lacks the idiom.
    allowed: tuple[bool, ...]
    internal: tuple[bool, ...]
    adnominal: tuple[bool, ...]

    @property
    def violations(self) -> list[str]:
        kinds = {"internal": self.internal, "adnominal": self.adnominal}
        return [
            f"{kind} {position}"
            for kind, modified in kinds.items()
            for position, allowed in enumerate(self.allowed)
            if modified[position] and not allowed
        ]


class ParsedUse:
    """A constituent's position is 0 for the head, and grows with its distance from the head."""

    def __init__(self, span: Span, entry: Entry | None) -> None:
        self.span, self.members = span, member_tokens(span)
        self._places = {token.i for token in self.members}
        grammar = grammar_of(span.doc.vocab.lang)
        content = [t for t in self.members if fold(t.text) not in grammar.function_words]
        content = content or self.members
        top = min(content, key=lambda token: sum(1 for _ in token.ancestors))
        # An entry that is written as one word does not tell its constituents apart.
        if entry and len(entry.parts) > 1:
            words = _ranked(entry, grammar)
            named = [(word.spellings[0], _spelling(word, self.members, grammar)) for word in words]
        else:
            words, content = [], sorted(content, key=lambda token: abs(token.i - top.i))
            named = [(fold(token.lemma_), token) for token in content]
        self.head = top if named[0][1] is None else named[0][1]
        self.constituents = []
        for position, (lemma, token) in enumerate(named):
            modifiers = [] if token is None else self.dependents(token)
            modifiers = [t for t in modifiers if fold(t.text) not in grammar.articles]
            internal = [t for t in modifiers if span.start <= t.i < span.end]
            adnominal = [t for t in modifiers if position and t not in internal]
            self.constituents.append(Constituent(lemma, token, internal, adnominal))
        self.modification = Modification(
            tuple(word.modifiable for word in words),
            tuple(bool(c.internal) for c in self.constituents),
            tuple(bool(c.adnominal) for c in self.constituents),
        )

    def is_member(self, token: Token) -> bool:
        return token.i in self._places

    def dependents(self, token: Token) -> list[Token]:
        """Those that are neither members nor markers."""
        return [
            child
            for child in token.children
            if not (child.dep_ in _NOT_MODIFIERS or child.is_space or self.is_member(child))
        ]

    @property
    def governors(self) -> list[Token]:
        """The word that the idiom depends on, unless it is the root."""
        return [token for token in self.head.ancestors if not self.is_member(token)][:1]


def _ranked(entry: Entry, grammar: Grammar) -> list[Word]:
    """The content words by position. The head is the first that inflects, or else the last."""
    words = {n: part for n, part in enumerate(entry.parts) if isinstance(part, Word)}
    words = {n: word for n, word in words.items() if not word.optional}
    words = {
        n: word
        for n, word in words.items()
        if word.inflects or word.spellings[0] not in grammar.function_words
    } or words
    head = next((n for n, word in words.items() if word.inflects), max(words))
    # What fills a slot depends on the word after it, or on the head.
    slots = {n + 1 for n, part in enumerate(entry.parts) if isinstance(part, Slot)}
    open_words = {n if n in words else head for n in slots if n < len(entry.parts)}
    return [
        Word(words[n].spellings, modifiable=words[n].modifiable or n in open_words)
        for n in sorted(words, key=lambda n: abs(n - head))
    ]


def _spelling(word: Word, members: Sequence[Token], grammar: Grammar) -> Token | None:
    """The member that is `word`, or else begins it."""
    for token in members:
        if {fold(token.lemma_), *grammar.bases(fold(token.text))}.intersection(word.spellings):
            return token
    starts = (t for t in members if any(s.startswith(fold(t.text)) for s in word.spellings))
    return next(starts, None)
