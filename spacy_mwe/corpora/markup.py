"""Plain text with its expressions in brackets: `She [turned|P1] it [off|1] [at once|F].`"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import InputError
from ..files import read_lines
from .gold import Covers, Marked, with_marks

# A file that begins so marks only some of its expressions.
PARTIAL = "# partial"

_MARK = re.compile(r"\[([^][|]+)\|([^][|]*)\]")
_CODE = re.compile(r"([A-Z]?)(\d?)")
_LITERAL = "X"
_LABELS = {
    "C": "COMPOUND",
    "A": "ADJ_NOUN",
    "N": "NAME",
    "P": "PHRASAL_VERB",
    "L": "LIGHT_VERB",
    "I": "IDIOM",
    _LITERAL: "IDIOM",
    "F": "FIXED",
}


def read_markup(tokenizer: Callable[[str], Doc], path: Path) -> Iterator[Doc]:
    """A Doc for each line that is not empty or a comment."""
    covers = Covers.all
    for number, line in enumerate(read_lines(path), 1):
        line = line.strip()
        if line.lower().startswith(PARTIAL):
            covers = Covers.marked
        elif line and not line.startswith("# "):
            try:
                yield _to_doc(tokenizer, line, covers)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None


def _to_doc(tokenizer: Callable[[str], Doc], line: str, covers: Covers) -> Doc:
    doc = tokenizer(_MARK.sub(r"\1", line))
    marks: list[Marked] = []
    opened: dict[str, Marked] = {}
    removed = 0
    for mark in _MARK.finditer(line):
        start = mark.start() - removed
        removed += len(mark[0]) - len(mark[1])
        code = _CODE.fullmatch(mark[2].strip().upper())
        if not code or not (code[1] in _LABELS or (not code[1] and code[2] in opened)):
            raise InputError(
                f"cannot read {mark[0]}. Write one of {', '.join(_LABELS)} after the bar, with a "
                "digit if more parts follow, and only that digit in those parts."
            )
        if code[1]:
            idiomatic = {"I": 1.0, _LITERAL: 0.0}.get(code[1])
            marks.append(Marked([], _LABELS[code[1]], idiomatic=idiomatic))
            opened |= {code[2]: marks[-1]} if code[2] else {}
        part = doc.char_span(start, start + len(mark[1]), alignment_mode="expand")
        (marks[-1] if code[1] else opened[code[2]]).members.extend(t.i for t in part or ())
    return with_marks(doc, marks, covers)
