"""Reading the Japanese OpenMWE corpus (Hashimoto and Kawahara 2009), and parsing it once."""

import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import DocBin

from ..errors import InputError
from ..loading import load_model
from .resume import digest, resumable, run_jobs

_ENCODING = "euc_jp"
_ATTRS = ["ORTH", "NORM", "TAG", "POS", "LEMMA", "MORPH", "HEAD", "DEP"]
_CHUNK = re.compile(r"<([^<>]*)>")


class Use(NamedTuple):
    text: str
    # The character ranges of the chunks that hold the idiom's words.
    chunks: list[tuple[int, int]]
    idiom: str
    idiomatic: bool


def read_uses(folder: Path, min_each: int) -> dict[str, list[Use]]:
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
    counts = {key: Counter(use.idiomatic for use in uses[key]) for key in uses}
    return {key: uses[key] for key, n in counts.items() if min(n[True], n[False]) >= min_each}


def parse(folder: Path, output: Path, *, model: str, min_each: int) -> None:
    """Write `output/<number>.spacy`: a parsed Doc for each use, in the order of `read_uses`."""
    jobs = {
        output / f"{key}.spacy": partial(_parse, model, [use.text for use in uses])
        for key, uses in read_uses(folder, min_each).items()
    }
    with resumable(output, corpus=digest([folder]), model=model, min_each=min_each):
        run_jobs(jobs, "parse", [folder])


@cache
def _parser(model: str) -> Language:
    return load_model(model, exclude=["ner"])


def _parse(model: str, texts: list[str], target: Path) -> None:
    DocBin(_ATTRS, docs=_parser(model).pipe(texts, batch_size=32)).to_disk(target)


def _files(folder: Path) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of each idiom's file, whether they lie loose or in an archive."""
    archive = folder / "corpus.tar.xz"
    if not archive.exists():
        yield from ((str(p.relative_to(folder)), p.read_bytes()) for p in folder.glob("[CD]/*"))
        return
    with tarfile.open(archive) as files:
        for entry in files:
            if file := files.extractfile(entry):
                yield entry.name, file.read()
