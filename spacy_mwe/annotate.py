"""From text files to records of their expressions, and from a record to a table."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from .errors import InputError, PipelineError
from .expression import SPANS_KEY, to_record
from .files import STDIN, open_text
from .pipeline.boundary import MWEBoundary
from .spelling import HYPHENS

Record = dict[str, Any]

# Few enough that memory stays flat over a run of long files.
_BATCH_CHARACTERS = 100_000
_COLUMNS = ("expression", "dictionary form", "kind", "score", "relation or use", "gloss")


class Split(StrEnum):
    file = "file"
    line = "line"
    paragraph = "paragraph"


class Document(NamedTuple):
    id: str
    text: str


def read_documents(path: Path, split: Split, encoding: str, limit: int) -> Iterator[Document]:
    """The documents of a file. The id of a line or paragraph ends in its first line's number."""
    name = "stdin" if path == STDIN else str(path)
    with open_text(path, encoding, "Name its encoding, as in --encoding cp1252.") as file:
        if split is Split.file:
            documents: Iterable[Document] = [Document(name, file.read(limit + 1))]
        else:
            documents = _parts(name, iter(lambda: file.readline(limit + 3), ""), split)
        for document in documents:
            if len(document.text) > limit:
                raise InputError(
                    f"{document.id} has more than {limit:,} characters, the limit for one "
                    "document. Divide it with --split paragraph or --split line."
                )
            if "\0" in document.text:
                raise InputError(
                    f"{name} is not plain {encoding} text. Save it as text, or name its encoding, "
                    "as in --encoding utf-16-le."
                )
            yield document


def _parts(name: str, lines: Iterable[str], split: Split) -> Iterator[Document]:
    for is_blank, run in groupby(enumerate(lines, 1), key=lambda pair: pair[1].isspace()):
        if not is_blank:
            for part in [list(run)] if split is Split.paragraph else ([pair] for pair in run):
                text = "".join(line for _, line in part).rstrip("\r\n")
                yield Document(f"{name}:{part[0][0]}", text)


def annotate(nlp: Language, documents: Iterable[Document], min_score: float) -> Iterator[Record]:
    """A record for each document, with the expressions that score `min_score` or more."""
    spans_key = next(
        (p.spans_key for _, p in nlp.pipeline if isinstance(p, MWEBoundary)), SPANS_KEY
    )
    for batch in _batches(documents):
        for document, doc in zip(batch, nlp.pipe(d.text for d in batch), strict=True):
            if spans_key not in doc.spans:
                raise PipelineError("The pipeline finds no expressions. Add mwe_boundary to it.")
            records = (to_record(span) for span in doc.spans[spans_key])
            kept = [r for r in records if r["score"] is None or r["score"] >= min_score]
            yield {"id": document.id, "text": document.text, "expressions": kept}


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def format_table(record: Record) -> str:
    if not record["expressions"]:
        return f"{_printable(record['id'])}: no expressions\n"
    rows = [_COLUMNS, *(_row(record["text"], found) for found in record["expressions"])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([_printable(record["id"]), *lines, ""])


def _row(text: str, found: Record) -> tuple[str, ...]:
    shown, position = "", found["start"]
    for start, end in found["members"]:
        between = text[position:start]
        shown += (" ... " if between.strip() not in ("", *HYPHENS) else between) + text[start:end]
        position = end
    meaning = found["relation"] or ""
    if (idiomatic := found["idiomatic"]) is not None:
        use = "idiomatic" if idiomatic >= 0.5 else "literal"
        meaning = f"{use} ({max(idiomatic, 1 - idiomatic):.0%})"
    score = "" if found["score"] is None else f"{found['score']:.2f}"
    cells = (shown, found["lemma"], found["label"], score, meaning, found["gloss"] or "")
    return tuple(map(_printable, cells))


def _printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() else "?" for c in " ".join(text.split()))
