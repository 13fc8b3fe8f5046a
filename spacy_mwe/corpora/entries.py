"""Lexicon entries from the expressions that a corpus marks."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from spacy.vocab import Vocab

from ..errors import InputError
from ..expression import SPANS_KEY, can_be_member, member_tokens
from ..lexicon.entry import Entry
from ..lexicon.grammar import grammar_of
from ..lexicon.phrases import NOTATION, OBJECT
from ..lexicon.reader import parse_form
from ..spelling import fold
from .conllu import read_cupt

_INFLECTING = ("VERB", "AUX", "NOUN", "ADJ", "PRON")


def cupt_entries(vocab: Vocab, path: Path) -> Iterator[Entry]:
    """One for each sequence of lemmas, with an optional slot wherever a use of it has a gap."""
    found: dict[tuple[str, ...], tuple[str, set[int]]] = {}
    for doc in read_cupt(vocab, path):
        for span in doc.spans[SPANS_KEY]:
            members = member_tokens(span)
            if any(NOTATION.search(token.text + token.lemma_) for token in members):
                continue
            words = tuple(
                f"{fold(t.lemma_)}+" if t.lemma_ and t.pos_ in _INFLECTING else fold(t.text)
                for t in members
            )
            gaps = found.setdefault(words, (span.label_, set()))[1]
            for n in range(1, len(members)):
                if any(map(can_be_member, doc[members[n - 1].i + 1 : members[n].i])):
                    gaps.add(n)
    for words, (kind, gaps) in found.items():
        slot = f"{OBJECT} " if kind == "PHRASAL_VERB" else f"{OBJECT} (<a>) *"
        form = " ".join(slot * (n in gaps) + word for n, word in enumerate(words))
        # An expression of one word cannot be an entry.
        with suppress(InputError):
            yield Entry(parse_form(form, grammar_of(vocab.lang)), kind)
