"""Reading labelled compounds from a CSV or TSV file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..corpora.gold import Covers, with_spans
from ..errors import InputError
from ..expression import make_span, store
from ..features.compounds import compound_words
from ..lexicon.relations import tratz_labels
from ..spelling import fold
from ..tables import Columns, Row, below_header, read_rows

_HEADERS = {
    "phrase": ("phrase", "compound", "noun compound", "expression", "term", "text"),
    "modifier": ("modifier",),
    "head": ("head",),
    "label": ("label", "relation", "class", "category"),
    "coarse": ("coarse", "coarse label"),
}
_WITHOUT_HEADER = {2: ["phrase", "label"], 3: ["modifier", "head", "label"]}
_FIX = "Give the columns phrase and label, or modifier, head and label, under those headers."


class Labelled(NamedTuple):
    phrase: str
    label: str
    coarse: str | None
    # The file and the line, for errors.
    place: str


def read_compounds(path: Path) -> list[Labelled]:
    """The file's rows. Labels that differ only in letter case get their commonest spelling."""
    columns, rows = _columns(path, read_rows(path))
    compounds = []
    for number, cells in rows:
        row, place = dict(zip(columns, cells, strict=False)), f"{path}, line {number}"
        parts = [
            row.get(name) for name in (["phrase"] if "phrase" in columns else ["modifier", "head"])
        ]
        if not all(parts) or not row.get("label") or len(cells) > len(columns):
            raise InputError(
                f"{place}: expected {', '.join(filter(None, columns))}, but found {cells}."
            )
        compounds.append(
            Labelled(" ".join(map(str, parts)), row["label"], row.get("coarse"), place)
        )
    if not compounds:
        raise InputError(f"{path} has no rows. {_FIX}")
    return with_one_spelling(compounds)


def with_one_spelling(compounds: list[Labelled]) -> list[Labelled]:
    spellings = Counter(compound.label for compound in compounds).most_common()
    commonest = {fold(label): label for label, _ in reversed(spellings)}
    return [compound._replace(label=commonest[fold(compound.label)]) for compound in compounds]


def to_docs(nlp: Language, compounds: Iterable[Labelled]) -> Iterator[Doc]:
    """A Doc for each compound, as `mwe_relation` trains on."""
    known = tratz_labels()
    for phrase, label, coarse, place in compounds:
        doc = nlp.make_doc(phrase)
        if len(compound_words(doc[:])) < 2:
            raise InputError(f"{place}: {phrase!r} is not a compound of two words or more. {_FIX}")
        span = make_span(doc, "COMPOUND", doc.text)
        coarse = coarse or (known[label].coarse if label in known else None)
        store(span, mwe_relation=label, mwe_relation_coarse=coarse)
        yield with_spans(doc, [span], Covers.marked)


def _has_both(columns: Columns) -> bool:
    return "label" in columns and ("phrase" in columns or {"modifier", "head"} <= set(columns))


def _columns(path: Path, rows: list[Row]) -> tuple[Columns, list[Row]]:
    """What each column holds, and the rows below the header and any title above it."""
    if found := below_header(path, rows, _HEADERS, _has_both):
        return found
    if not rows:
        return [], []
    rows = list(dropwhile(lambda row: len(row[1]) == 1, rows)) or rows
    number, cells = rows[0]
    labels = Counter(fold(row[-1]) for _, row in rows)
    # A first row whose label is its own, in a file where labels recur, may be an unknown header.
    is_odd = labels[fold(cells[-1])] == 1 and len(rows) > 2 * len(labels)
    if len(cells) not in _WITHOUT_HEADER or is_odd:
        raise InputError(f"{path}, line {number}: cannot tell the columns from {cells}. {_FIX}")
    return list(_WITHOUT_HEADER[len(cells)]), rows
