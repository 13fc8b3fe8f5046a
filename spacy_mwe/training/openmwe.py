"""Reading the Japanese OpenMWE corpus (Hashimoto and Kawahara 2009), and parsing it once."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span, Token
from spacy.vocab import Vocab

from ..errors import InputError, PipelineError
from ..expression import SPANS_KEY, make_span, member_tokens, store
from ..files import read_archive, read_lines
from ..lexicon.grammar import grammar_of
from ..loading import load_model
from ..pipeline.boundary import MWEBoundary
from .resume import digest, resumable, run_jobs

ARCHIVE = "corpus.tar.xz"

_GINZA = "ja_ginza"
_ENCODING = "euc_jp"
_ATTRS = ["ORTH", "NORM", "TAG", "POS", "LEMMA", "MORPH", "HEAD", "DEP"]
_CHUNK = re.compile(r"<([^<>]*)>")


class Use(NamedTuple):
    text: str
    # The character ranges of the chunks that hold the idiom's words.
    chunks: list[tuple[int, int]]
    idiom: str
    idiomatic: bool


def listed_files(readme: Path) -> list[str]:
    """The corpus's files, as its README lists them: "C/0262" and so on."""
    names, kind = [], ""
    for line in read_lines(readme):
        if heading := re.fullmatch(r"- Class ([CD])", line.strip()):
            kind = heading[1]
        elif kind and (row := re.fullmatch(r"\d+ (\d{4}) \S+", line.strip())):
            names.append(f"{kind}/{row[1]}")
    return names


def read_uses(folder: Path, min_each: int = 0) -> dict[str, list[Use]]:
    """The uses of each idiom that has `min_each` of both classes, by the idiom's number."""
    uses = defaultdict(list)
    for name, data in sorted(_files(folder)):
        for number, line in enumerate(data.decode(_ENCODING).split("\n"), 1):
            if not line.strip():
                continue
            fields = line.rstrip("\r").split(" ", 3)
            if len(fields) < 4 or fields[0] not in ("I", "L"):
                raise InputError(
                    f"{folder}, {name}, line {number}: expected I or L, a number, an idiom and "
                    "a sentence."
                )
            label, key, idiom, marked = fields
            chunks = [
                (chunk.start() - 2 * n, chunk.end() - 2 * n - 2)
                for n, chunk in enumerate(_CHUNK.finditer(marked))
            ]
            uses[key].append(Use(_CHUNK.sub(r"\1", marked), chunks, idiom, label == "I"))
    if not uses:
        raise InputError(f"{folder} holds no OpenMWE files. Run the `openmwe_fetch` step.")
    counts = {key: Counter(use.idiomatic for use in uses[key]) for key in uses}
    if not (keys := sorted(key for key, n in counts.items() if min(n[True], n[False]) >= min_each)):
        raise InputError(f"{folder} has no idiom with {min_each} of each class. Lower --min-each.")
    return {key: uses[key] for key in keys}


def load_parser(model: str, exclude: Collection[str] = ()) -> Language:
    try:
        return load_model(model, exclude=exclude)
    except PipelineError as error:
        if model != _GINZA:
            raise
        raise PipelineError("GiNZA is missing. Install it: pip install 'spacy-mwe[ja]'") from error


def parse(folder: Path, output: Path, *, model: str) -> None:
    """Write `output/<number>.spacy`: a parsed Doc for each use, in the order of `read_uses`."""
    jobs = {
        output / f"{key}.spacy": partial(_parse, model, [use.text for use in uses])
        for key, uses in read_uses(folder).items()
    }
    with resumable(output, corpus=digest([folder]), model=model):
        run_jobs(jobs, "parse", [folder])


def parser_name(parsed: Path) -> str:
    """The `model` with which `parse` wrote a folder."""
    path = parsed / "inputs.json"
    record = json.loads(path.read_text()) if path.is_file() else {}
    if not (record.get("finished") and "model" in record):
        raise InputError(f"{parsed} holds no finished parse. Run the `openmwe` step.")
    return str(record["model"])


def labelled_spans(boundary: MWEBoundary, uses: list[Use], parsed: Path) -> list[Span]:
    """An expression for each of an idiom's uses, given the file that `parse` wrote for them.

    It is the one that `boundary` finds in the marked chunks. Failing that, it is made
    of the chunks' words, and `was_found` is false of it.
    """
    docs = _read_parsed(parsed, boundary.vocab)
    if [doc.text for doc in docs] != [use.text for use in uses]:
        raise InputError(f"{parsed} is not of this corpus. Rerun the `openmwe` step.")
    spans = []
    for use, doc in zip(uses, boundary.pipe(docs), strict=True):
        chunks = [
            [t for t in doc if start < t.idx + len(t) and t.idx < end] for start, end in use.chunks
        ]
        marked = {token for chunk in chunks for token in chunk}
        found = [span for span in doc.spans[SPANS_KEY] if span.kb_id_ == use.idiom]
        found = [span for span in found if not marked or marked.intersection(member_tokens(span))]
        spans.append(found[0] if found else make_span(_words(chunks, doc), "IDIOM", use.idiom))
        store(spans[-1], mwe_idiomatic=float(use.idiomatic))
    return spans


def _words(chunks: list[list[Token]], doc: Doc) -> list[Token]:
    """The first occurrence's chunks, less the last one's endings. With no marks, the root."""
    chunks = [[t for t in chunk if not (t.is_punct or t.is_space)] for chunk in chunks]
    *others, last = list(filter(None, chunks))[:2] or [[doc[:].root]]
    endings = grammar_of(doc.vocab.lang).function_words
    stem = next((token for token in last if token.text not in endings), last[0])
    return [*(token for chunk in others for token in chunk[-2:]), stem]


def _read_parsed(path: Path, vocab: Vocab) -> list[Doc]:
    if not path.is_file():
        raise InputError(f"{path} is missing. Rerun the `openmwe` step.")
    return list(DocBin().from_disk(path).get_docs(vocab))


@cache
def _parser(model: str) -> Language:
    return load_parser(model, exclude=["ner"])


def _parse(model: str, texts: list[str], target: Path) -> None:
    DocBin(_ATTRS, docs=_parser(model).pipe(texts, batch_size=32)).to_disk(target)


def _files(folder: Path) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of each idiom's file, whether they lie loose or in an archive."""
    archive = folder / ARCHIVE
    if not archive.exists():
        paths = folder.glob("[CD]/[0-9]*")
        yield from ((str(p.relative_to(folder)), p.read_bytes()) for p in paths)
        return
    yield from read_archive(archive)
