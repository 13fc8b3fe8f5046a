"""Every feature group of OpenMWE's and MAGPIE's uses, extracted once and kept in shards."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
from scipy import sparse
from spacy.tokens import Span

from .. import bundled
from ..errors import InputError
from ..expression import SPANS_KEY
from ..features.constituents import Modification
from ..features.groups import FLAG_GROUPS, GROUPS, Context, group_matrix
from ..features.word_space import WordSpace
from ..lexicon.collection import Lexicon
from ..lexicon.entry import Entry
from ..lexicon.phrases import phrase_entry
from ..loading import load_model
from ..models.weights import pack, unpack
from ..pipeline.boundary import MWEBoundary
from ..training import magpie, openmwe
from ..training.resume import digest, resumable, run_jobs

_STORED = [group for group in GROUPS if group not in FLAG_GROUPS]
_CSR = ("data", "indices", "indptr")
_MAGPIE_SHARD = 2000
# The OpenMWE idioms on which the feature groups and costs were chosen, in order of their numbers.
_DEVELOPMENT = slice(2, None, 5)


@dataclass(frozen=True)
class Corpus:
    idioms: np.ndarray
    gold: np.ndarray
    is_development: np.ndarray
    # With the lexicon's flags.
    modifications: list[Modification]
    groups: dict[str, sparse.csr_matrix]


def extract_openmwe(corpus: Path, parsed: Path, output: Path, *, min_each: int) -> None:
    nlp = openmwe.load_parser(openmwe.parser_name(parsed))
    boundary = cast(MWEBoundary, nlp.add_pipe("mwe_boundary"))
    space, uses = WordSpace(nlp.vocab.vectors), openmwe.read_uses(corpus, min_each)

    def extract(key: str, target: Path) -> None:
        spans = openmwe.labelled_spans(boundary, uses[key], parsed / f"{key}.spacy")
        entry = boundary.lexicon.named(spans[0].kb_id_)
        contexts = [Context(span, entry, space) for span in spans]
        _write(contexts, target, is_development=key in list(uses)[_DEVELOPMENT])

    jobs = {key: partial(extract, key) for key in uses}
    _run(
        jobs,
        output,
        inputs=digest([corpus, parsed, bundled.DATA / nlp.vocab.lang]),
        min_each=min_each,
    )


def extract_magpie(corpus: Path, output: Path, *, model: str, vectors: str) -> None:
    nlp, lexicon = load_model(model, exclude=["ner"]), Lexicon.bundled(bundled.LANG)
    space = WordSpace(load_model(vectors).vocab.vectors)
    uses = [use for part in magpie.read_uses(corpus).values() for use in part]
    entries = {idiom: _english_entry(idiom, lexicon) for idiom in {use.idiom for use in uses}}

    def context(span: Span) -> Context:
        entry = entries[span.kb_id_]
        use = Context(span, entry, space)
        if not lexicon.get(entry.dictionary_form):
            use.modification = use.modification._replace(allowed=())
        return use

    def extract(start: int, target: Path) -> None:
        docs = (magpie.to_doc(nlp, use) for use in uses[start : start + _MAGPIE_SHARD])
        parsed = nlp.pipe(docs, batch_size=64)
        _write([context(doc.spans[SPANS_KEY][0]) for doc in parsed], target, is_development=False)

    jobs = {f"{n:06}": partial(extract, n) for n in range(0, len(uses), _MAGPIE_SHARD)}
    inputs = digest([corpus, bundled.FOLDER / "lexicon.txt"])
    _run(jobs, output, inputs=inputs, model=model, vectors=vectors)


def read_corpus(folder: Path) -> Corpus:
    shards = [unpack(p.read_bytes(), str(p)) for p in sorted(folder.glob("[0-9]*.safetensors"))]
    if not shards:
        raise InputError(f"{folder} holds no features. Run the workflow `idiom_paper`.")
    groups = {
        group: sparse.vstack(
            [
                sparse.csr_matrix(
                    tuple(arrays[f"{group}.{k}"] for k in _CSR), meta["shapes"][group]
                )
                for arrays, meta in shards
            ],
            "csr",
        )
        for group in _STORED
    }
    idioms, gold, is_development, modifications = zip(
        *(use for _, meta in shards for use in meta["uses"]), strict=True
    )
    return Corpus(
        np.array(idioms),
        np.array(gold),
        np.array(is_development),
        [Modification(*map(tuple, fields)) for fields in modifications],
        groups,
    )


def _english_entry(idiom: str, lexicon: Lexicon) -> Entry:
    """The lexicon's entry, or else one that is guessed from MAGPIE's name for the idiom."""
    idiom = re.sub(r"\byourself\b", "oneself", idiom)
    entries = [phrase_entry(re.sub(r"\byour\b", x, idiom), lexicon) for x in ("one's", "someone's")]
    return lexicon.get(idiom) or max(entries, key=lambda e: bool(lexicon.get(e.dictionary_form)))


def _run(jobs: Mapping[str, Callable[[Path], None]], output: Path, **inputs: object) -> None:
    # The jobs share a loaded pipeline, so they run in this process.
    with resumable(output, **inputs):
        run_jobs({output / f"{key}.safetensors": job for key, job in jobs.items()}, "features", [])


def _write(uses: Sequence[Context], target: Path, *, is_development: bool) -> None:
    groups = {group: group_matrix(group, uses) for group in _STORED}
    arrays = {f"{group}.{k}": getattr(matrix, k) for group, matrix in groups.items() for k in _CSR}
    meta = {
        "shapes": {group: matrix.shape for group, matrix in groups.items()},
        "uses": [
            (use.span.kb_id_, use.span._.mwe_idiomatic >= 0.5, is_development, use.modification)
            for use in uses
        ],
    }
    target.write_bytes(pack(arrays, meta))
