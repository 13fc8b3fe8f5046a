"""From the labelled sets to the DocBins that `spacy train` and `spacy evaluate` read."""

from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from .. import bundled
from ..files import write_bytes
from . import idiom_uses, magpie, marked, ratings, streusle, tratz
from .compound_table import to_docs


def convert_datasets(data: Path, written: Path, output: Path) -> None:
    """Write `output/<set>/{train,dev,test}.spacy`, as far as a set has them.

    `output/marked/<part>` is a folder of sets. `written` holds the project's own marked text.
    """
    nlp = spacy.blank(bundled.LANG)

    def write(name: str, part: str, docs: Iterable[Doc]) -> None:
        docbin = DocBin(store_user_data=True, docs=docs)
        write_bytes(output / name / f"{part}.spacy", docbin.to_bytes())
        print(f"{name} {part}: {len(docbin):,} Docs")

    for part, compounds in tratz.read_split(data, tratz.SHIPPED_SPLIT).items():
        write("tratz", part, to_docs(nlp, compounds))
    idioms = magpie.read_uses(data / "magpie")
    for part, sets in marked.read_sets(nlp, data, written, idioms["train"]):
        for name, docs in sets.items():
            write(f"marked/{part}", name, docs)
    finder = idiom_uses.looking_up()
    for name, train in idiom_uses.train_sets(finder, idioms, written).items():
        write("idioms/train", name, train)
    for part in ("dev", "test"):
        uses = (magpie.to_doc(finder, use) for use in idioms[part])
        write("idioms", part, idiom_uses.looked_up(finder, uses))
    for part in ("dev", "test"):
        write("streusle", part, streusle.read_reviews(nlp.vocab, data / "streusle", part))
    for name in ratings.FILES:
        write(name.lower(), "test", ratings.read_rated(nlp, data, name))
