"""Reading labelled compounds from a CSV or TSV file."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..expression import SPANS_KEY, make_span, store
from ..features.compounds import compound_words
from ..files import open_text
from ..lexicon.relations import tratz_labels
from ..spelling import fold

_DELIMITERS = "\t;|,"
_HEADERS = {
    "phrase": ("phrase", "compound", "noun compound", "expression", "term", "text"),
    "modifier": ("modifier",),
    "head": ("head",),
    "label": ("label", "relation", "class", "category"),
    "coarse": ("coarse", "coarse label"),
}
_COLUMN_OF = {header: column for column, headers in _HEADERS.items() for header in headers}
_WITHOUT_HEADER = {2: ["phrase", "label"], 3: ["modifier", "head", "label"]}
_FIX = "Give the columns phrase and label, or modifier, head and label, under those headers."

Row = tuple[int, list[str]]


class Labelled(NamedTuple):
    phrase: str
    label: str
    coarse: str | None
    # The file and the line, for errors.
    place: str


def read_compounds(path: Path) -> list[Labelled]:
    """The file's rows. Labels that differ only in letter case get their commonest spelling."""
    columns, rows = _columns(path, _rows(path))
    compounds = []
    for number, cells in rows:
        row, place = dict(zip(columns, cells, strict=False)), f"{path}, line {number}"
        if [_column(cell) for cell in cells] == columns:
            continue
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
        doc.spans[SPANS_KEY] = [span]
        yield doc


def _rows(path: Path) -> list[Row]:
    """The rows that are not empty, by the delimiter that splits the most of them."""
    with open_text(path) as file:
        lines = file.readlines()
    try:
        readings = [list(_split(lines, delimiter)) for delimiter in _DELIMITERS]
    except csv.Error as error:
        raise InputError(f"{path} is not a table ({error}). Save it as CSV.") from error
    return max(readings, key=lambda rows: sum(len(cells) > 1 for _, cells in rows))


def _split(lines: list[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield reader.line_num, cells


def _column(header: str) -> str | None:
    return _COLUMN_OF.get(" ".join(fold(header).replace("_", " ").split()))


def _columns(path: Path, rows: list[Row]) -> tuple[list[str | None], list[Row]]:
    """What each column holds, and the rows below the header and any title above it."""
    for place, (number, cells) in enumerate(rows):
        columns = [_column(cell) for cell in cells]
        if "label" in columns and ("phrase" in columns or {"modifier", "head"} <= set(columns)):
            if repeated := [c for c in columns if c and columns.count(c) > 1]:
                raise InputError(
                    f"{path}, line {number}: two columns give the {repeated[0]}. Rename one."
                )
            return columns, rows[place + 1 :]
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
