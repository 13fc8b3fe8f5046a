"""The word orders in which an entry can occur."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from .entry import Entry, Slot, Word
from .grammar import Grammar


def inflected(base: str) -> str:
    """The key of any form of `base`. The key of one exact form is that form."""
    return f"{base} +"


@dataclass(frozen=True)
class Variant:
    """Members in a fixed order. `gaps[n]` says what may stand before member n, if anything."""

    entry: Entry
    keys: tuple[frozenset[str], ...]
    gaps: tuple[re.Pattern[str] | None, ...]
    # The position of the entry's first word, which the passive moves.
    head: int = 0


def variants(entry: Entry, grammar: Grammar) -> Iterator[Variant]:
    choices = [
        [part, None] if isinstance(part, Word) and part.optional else [part] for part in entry.parts
    ]
    for chosen in product(*choices):
        words, gaps = _words_and_gaps([part for part in chosen if part], grammar)
        yield _variant(entry, words, gaps, grammar)
        if not entry.passive or entry.kind == "PHRASAL_VERB":
            continue
        if gaps[1].startswith("noun_phrase"):
            # The object is a slot, so the passive only empties it: "he was thrown to the wolves".
            yield _variant(entry, words, [gaps[0], "", *gaps[2:]], grammar)
            continue
        # Nothing says where the object ends, so try each: "the cat was let out of the bag".
        for end in range(2, len(words) + 1):
            moved = [*words[1:end], words[0], *words[end:]]
            yield _variant(entry, moved, [*gaps[1:end], "passive", *gaps[end:]], grammar, end - 1)


def _words_and_gaps(parts: Sequence[Word | Slot], grammar: Grammar) -> tuple[list[Word], list[str]]:
    words, gaps, pending = [], [], []
    for part in parts:
        if isinstance(part, Slot):
            pending.append(grammar.slots[part.name] + "?" * part.optional)
        else:
            words.append(part)
            gaps.append(" ".join(pending + ["modifiers"] * part.modifiable))
            pending = []
    return words, gaps


def _variant(
    entry: Entry, words: list[Word], gaps: list[str], grammar: Grammar, head: int = 0
) -> Variant:
    keys = [frozenset(map(inflected, w.spellings) if w.inflects else w.spellings) for w in words]
    patterns = [grammar.pattern(gap) if gap else None for gap in gaps]
    return Variant(entry, tuple(keys), tuple(patterns), head)
