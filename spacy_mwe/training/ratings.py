"""Reading people's ratings of compositionality, which serve evaluation only."""

import csv
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..expression import SPANS_KEY, make_span, store
from ..files import read_lines

# Reddy et al. (2011) and NCTTI (Garcia et al. 2021).
FILES = {"Reddy": "reddy2011/reddy2011.csv", "NCTTI": "nctti/data_en.tsv"}

_TOP_RATING = 5


def read_rated(nlp: Language, data: Path, name: str) -> Iterator[Doc]:
    """A Doc for each compound that has a rating."""
    lines = read_lines(data / FILES[name])
    if name == "Reddy":
        rows = [(f"{row[0]} {row[1]}", row[4]) for row in csv.reader(lines, "excel-tab") if row]
    else:
        rows = [(r["compound"], r["CompType"]) for r in csv.DictReader(lines, dialect="excel-tab")]
    for phrase, rating in rows:
        if rating:
            doc = nlp.make_doc(phrase)
            doc.spans[SPANS_KEY] = [span := make_span(doc, "COMPOUND")]
            store(span, mwe_compositionality=float(rating) / _TOP_RATING)
            yield doc
