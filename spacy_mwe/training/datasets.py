"""From the labelled sets to the DocBins that `spacy train` and `spacy evaluate` read."""

from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from .. import bundled
from ..files import write_bytes
from . import magpie, streusle, tratz


def convert_datasets(data: Path, output: Path) -> None:
    """Write `output/{tratz,magpie,streusle}/{train,dev,test}.spacy`, as far as a set has them."""
    nlp = spacy.blank(bundled.LANG)

    def write(name: str, part: str, docs: Iterable[Doc]) -> None:
        docbin = DocBin(store_user_data=True, docs=docs)
        write_bytes(output / name / f"{part}.spacy", docbin.to_bytes())
        print(f"{name} {part}: {len(docbin):,} Docs")

    for part in tratz.FILES:
        write("tratz", part, tratz.read_tratz(nlp, data / "tratz" / tratz.SHIPPED_SPLIT, part))
    for part, uses in magpie.read_uses(data / "magpie").items():
        write("magpie", part, (magpie.to_doc(nlp, use) for use in uses))
    for part in ("dev", "test"):
        write("streusle", part, streusle.read_reviews(nlp.vocab, data / "streusle", part))
