"""The lexicon's text format, which docs/lexicon.md describes."""

import re
from collections.abc import Collection, Iterable

from ..errors import InputError
from ..expression import LABELS
from ..spelling import fold, plain
from .entry import Entry, Slot, Word

FORMAT = 1
MAX_PARTS = 24
MAX_OPTIONAL_WORDS = 6

_HEADER = re.compile(r"#\s*spacy-mwe lexicon (\d+)", re.IGNORECASE)
_SLOT = re.compile(r"<([^<>]+)>")
_WORD = re.compile(r"(\*?)([^/*+()<>]+(?:/[^/*+()<>]+)*)(\+?)")
# Text has a token for the possessive ending, and none that counts for a hyphen.
_WORD_BREAK = re.compile(r"(?<=\w)-(?=\w)|(?<=\w)(?='s(?:\s|$))")
_DEFAULT_KIND = "IDIOM"


def parse_lexicon(lines: Iterable[str], name: str, slots: Collection[str]) -> list[Entry]:
    """The entries in `lines`. An error gives `name` and the number of the line."""
    entries = []
    for number, line in enumerate(lines, 1):
        line = line.strip()
        try:
            if (header := _HEADER.match(line)) and int(header[1]) > FORMAT:
                raise InputError(f"format {header[1]} is from a later release. Upgrade spacy-mwe.")
            if line.strip("| ") and not line.startswith("#"):
                entries.append(_parse_entry(line, slots))
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
    return entries


def format_lexicon(entries: Iterable[Entry]) -> str:
    lines = [f"# spacy-mwe lexicon {FORMAT}"]
    for entry in entries:
        form, flags = " ".join(map(str, entry.parts)), "passive" if entry.passive else "-"
        lines.append(f"{form} | {entry.kind} | {flags} | {'; '.join(entry.glosses)}")
    return "\n".join(lines) + "\n"


def _parse_entry(line: str, slots: Collection[str]) -> Entry:
    form, kind, flags, glosses = [*map(str.strip, line.split("|", 3)), "", "", ""][:4]
    if mark := re.search(r'[\t;,"]', form):
        raise InputError(f"a form cannot hold {mark[0]!r}. Write: form | KIND | flags | gloss")
    kind = re.sub(r"[\s-]+", "_", kind.upper()) or _DEFAULT_KIND
    if kind not in LABELS:
        raise InputError(f"{kind} is not a kind. Use one of {', '.join(LABELS)}.")
    if flags.lower() not in ("passive", "-", ""):
        raise InputError(f"{flags!r} is not a flag. Write passive or - as the third field.")
    parts = tuple(_parse_part(text, slots) for text in _WORD_BREAK.sub(" ", plain(form)).split())
    words = [part for part in parts if isinstance(part, Word)]
    n_optional = sum(word.optional for word in words)
    if len(words) - n_optional < 2:
        raise InputError(f"{form!r} needs at least two words that are not optional.")
    if len(parts) > MAX_PARTS or n_optional > MAX_OPTIONAL_WORDS:
        raise InputError(
            f"an entry has at most {MAX_PARTS} parts and {MAX_OPTIONAL_WORDS} optional words. "
            "Shorten it, or split it in two."
        )
    meanings = tuple(filter(None, (" ".join(gloss.split()) for gloss in glosses.split(";"))))
    return Entry(parts, kind, flags.lower() == "passive", meanings)


def _parse_part(text: str, slots: Collection[str]) -> Word | Slot:
    optional = text.startswith("(") and text.endswith(")")
    inner = text[1:-1] if optional else text
    if slot := _SLOT.fullmatch(inner):
        if fold(slot[1]) not in slots:
            known = ", ".join(f"<{name}>" for name in slots)
            raise InputError(f"{inner} is not a slot. Use one of {known}.")
        return Slot(fold(slot[1]), optional)
    if word := _WORD.fullmatch(inner):
        return Word(tuple(fold(word[2]).split("/")), bool(word[3]), bool(word[1]), optional)
    raise InputError(
        f"cannot read {text!r}. Write word, word+, *word, this/that, (word) or <slot>."
    )
