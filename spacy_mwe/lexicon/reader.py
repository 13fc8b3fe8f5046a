"""The lexicon's text format, which docs/lexicon.md describes."""

import re
from collections.abc import Iterable

from ..errors import InputError
from ..expression import LABELS
from ..spelling import fold, plain
from .brackets import apply_brackets
from .entry import ANY_KIND, COMMA, Entry, Slot, Word
from .grammar import Grammar

FORMAT = 2
HEADER = re.compile(r"#\s*spacy-mwe lexicon (\d+)", re.IGNORECASE)
MAX_PARTS = 24
MAX_OPTIONAL_WORDS = 6

_SLOT = re.compile(r"<([^<>]+)>")
_WORD = re.compile(r"(\*?)([^/*+()<>,]+(?:/[^/*+()<>,]+)*)(\+?)")
_HYPHEN = re.compile(r"(?<=[\w+])-(?=[\w*])")
_LITERAL = re.compile(r"literal (100|\d\d?) ?%")
_DEFAULT_KIND = "IDIOM"


def format_entry(entry: Entry) -> str:
    flags = ["passive"] * entry.passive
    if entry.literal_percent is not None:
        flags.append(f"literal {entry.literal_percent}%")
    return f"{entry.form} | {entry.kind} | {', '.join(flags) or '-'} | {'; '.join(entry.glosses)}"


def format_lexicon(lines: Iterable[str]) -> str:
    """The text of a file that holds the formatted entries."""
    return "\n".join([f"# spacy-mwe lexicon {FORMAT}", *lines, ""])


def is_entry(line: str) -> bool:
    """False for a comment or an empty line."""
    if line.startswith("#"):
        if (header := HEADER.match(line)) and int(header[1]) > FORMAT:
            raise InputError(f"format {header[1]} is from a later release. Upgrade spacy-mwe.")
        return False
    return bool(line.strip("| "))


def parse_entry(line: str, grammar: Grammar) -> Entry:
    form, kind, flags, glosses = [*map(str.strip, line.split("|", 3)), "", "", ""][:4]
    parts, flags = apply_brackets(parse_form(form, grammar), flags)
    passive, percent = parse_flags(flags)
    kind = parse_kind(kind) or _DEFAULT_KIND
    return Entry(parts, kind, passive, parse_glosses([glosses]), percent)


def parse_form(form: str, grammar: Grammar) -> tuple[Word | Slot, ...]:
    form = plain(form)
    if mark := re.search(r'[\x00-\x1f;"|]|,(?! )', form):
        raise InputError(
            f"a form cannot hold {mark[0]!r}. Write: form | KIND | flags | gloss, "
            "or name a table's file .csv."
        )
    texts = _HYPHEN.sub(" ", form).replace(COMMA, f" {COMMA}").split()
    parts = tuple(_parse_part(text, grammar) for text in texts)
    words = [part for part in parts if isinstance(part, Word)]
    n_optional = sum(word.optional for word in words)
    if len(words) - n_optional < (1 if grammar.unspaced else 2):
        raise InputError(f"{form!r} needs at least two words that are not optional.")
    if len(parts) > MAX_PARTS or n_optional > MAX_OPTIONAL_WORDS:
        raise InputError(
            f"an entry has at most {MAX_PARTS} parts and {MAX_OPTIONAL_WORDS} optional words. "
            "Shorten it, or split it in two."
        )
    commas = "".join(COMMA if text == COMMA else " " for text in texts)
    if re.search("^,|,,|,$", commas) or texts[0].startswith("#"):
        raise InputError(f"{form!r} has a stray mark. Remove it.")
    return parts


def parse_kind(text: str) -> str:
    kind = re.sub(r"[\s-]+", "_", text.strip().upper())
    if kind not in (*LABELS, ANY_KIND, ""):
        raise InputError(f"{kind} is not a kind. Use one of {', '.join(LABELS)}.")
    return kind


def parse_flags(text: str) -> tuple[bool, int | None]:
    """Whether it can be passive, and its percentage of literal uses."""
    passive, percent = False, None
    for flag in (" ".join(flag.split()) for flag in text.lower().split(",")):
        if literal := _LITERAL.fullmatch(flag):
            percent = int(literal[1])
        elif flag == "passive":
            passive = True
        elif flag not in ("-", ""):
            raise InputError(f"{flag!r} is not a flag. Write passive, literal 20% or -.")
    return passive, percent


def parse_glosses(texts: Iterable[str]) -> tuple[str, ...]:
    glosses = (" ".join(gloss.split()) for text in texts for gloss in text.split(";"))
    return tuple(filter(None, glosses))


def _parse_part(text: str, grammar: Grammar) -> Word | Slot:
    if text == COMMA:
        return Slot(COMMA)
    optional = text.startswith("(") and text.endswith(")")
    inner = text[1:-1] if optional else text
    if slot := _SLOT.fullmatch(inner):
        if fold(slot[1]) not in grammar.slots:
            known = ", ".join(f"<{name}>" for name in grammar.slots)
            raise InputError(f"{inner} is not a slot. Use one of {known}.")
        return Slot(fold(slot[1]), optional)
    if word := _WORD.fullmatch(inner):
        return Word(tuple(fold(word[2]).split("/")), bool(word[3]), bool(word[1]), optional)
    raise InputError(
        f"cannot read {text!r}. Write word, word+, *word, this/that, (word) or <slot>."
    )
