"""Entries from phrases that come with no notation."""

import re
from collections.abc import Iterable
from dataclasses import replace

from .brackets import apply_brackets
from .collection import Lexicon
from .entry import ANY_KIND, Entry, Slot, Word
from .grammar import Grammar
from .reader import parse_flags, parse_form, parse_glosses, parse_kind

NOTATION = re.compile(r"[*+<>()/]")

OBJECT = Slot("something", optional=True)
_CLOSING_MARKS = " .!?,;"


def phrase_entry(
    phrase: str, lexicon: Lexicon, kind: str = "", glosses: Iterable[str] = (), flags: str = ""
) -> Entry:
    """What is not given comes from the lexicon's own entry, if it has one, or is guessed."""
    kind, meanings = parse_kind(kind), parse_glosses(glosses)
    parts = parse_form(phrase.strip(_CLOSING_MARKS), lexicon.grammar)
    marked, flags = apply_brackets(parts, flags)
    has_notation, parts = NOTATION.search(phrase) or marked is not parts, marked
    entry = Entry(parts, kind or ANY_KIND)
    if not has_notation:
        entry = _guess(parts, kind, lexicon.grammar)
    if known := lexicon.get(entry.dictionary_form):
        entry = replace(known, parts=parts) if has_notation else known
    if flags:
        passive, percent = parse_flags(flags)
        entry = replace(entry, passive=passive, literal_percent=percent)
    return replace(entry, kind=kind or entry.kind, glosses=meanings or entry.glosses)


def _guess(written: tuple[Word | Slot, ...], kind: str, grammar: Grammar) -> Entry:
    parts = [_slot_for(part, grammar) for part in written]
    if sum(isinstance(part, Word) for part in parts) < 2:
        parts = list(written)
    places = [n for n, part in enumerate(parts) if isinstance(part, Word)]
    first, *others = (str(parts[n]) for n in places)
    is_phrasal = bool(others) and set(others) <= grammar.particles | grammar.prepositions
    if not kind:
        is_verb = is_phrasal and first not in grammar.function_words
        kind = "PHRASAL_VERB" if is_verb else ANY_KIND
    if kind == "PHRASAL_VERB" and others:
        if others[0] in grammar.particles and len(parts) == 2:
            parts.insert(1, OBJECT)
        elif isinstance(parts[-1], Word) and len(places) == len(parts):
            parts.append(OBJECT)
        elif len(places) == 2 and places[1] == 2 and others[0] in grammar.particles:
            parts[1] = OBJECT
    if kind == "LIGHT_VERB":
        articles = [n for n in places[1:-1] if str(parts[n]) in grammar.articles]
        parts = [Slot("a") if n in articles else part for n, part in enumerate(parts)]
    places = [n for n, part in enumerate(parts) if isinstance(part, Word)]
    inflecting = {"FIXED": [], "NAME": [], "COMPOUND": places[-1:], "ADJ_NOUN": places[-1:]}
    for n in inflecting.get(kind, [places[0], places[-1]]):
        if isinstance(word := parts[n], Word) and word.spellings[0] not in grammar.function_words:
            modifiable = kind == "LIGHT_VERB" and n > 0
            parts[n] = replace(word, inflects=True, modifiable=modifiable)
    has_object = len(parts) > 2 and (
        isinstance(parts[1], Slot) or str(parts[1]) in grammar.articles
    )
    return Entry(tuple(parts), kind, passive=has_object and first not in grammar.function_words)


def _slot_for(part: Word | Slot, grammar: Grammar) -> Word | Slot:
    name = grammar.placeholders.get(str(part))
    return Slot(name) if name else part
