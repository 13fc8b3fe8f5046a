"""Tagging raw text once, into DocBin shards: by a teacher for the tagger, and for the composer."""

import random
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..errors import InputError
from ..features.words import set_token_array
from ..files import read_lines, write_bytes
from ..loading import COMPONENTS, load_model, model_files
from . import magpie, streusle
from .resume import digest, map_shards, resumable
from .shards import list_shards

_ATTRS = ["ORTH", "TAG", "POS", "LEMMA", "SENT_START"]
# Informal text is scarce beside the corpus, so the tagger reads it more than once an epoch.
_MAGPIE_COPIES, _STREUSLE_COPIES = 2, 4
_PARAGRAPHS_PER_SHARD = 3000
# The share of paragraphs that the tagger sees in each other letter case.
_RECASINGS = {str.lower: 0.08, str.upper: 0.03, str.capitalize: 0.02}


def teach(shards: Path, data: Path, output: Path, *, teacher: str, n_shards: int) -> None:
    """Write `output/train`: corpus shards and informal train sentences, tagged by `teacher`."""
    corpus, informal = list_shards(shards)[:n_shards], _informal_paragraphs(data)
    texts: list[Path] = []
    inputs = digest([*corpus, data / "magpie", data / "streusle"])
    with resumable(output, texts=inputs, teacher=teacher):
        for start in range(0, len(informal), _PARAGRAPHS_PER_SHARD):
            texts.append(output / "informal" / f"informal-{len(texts):03}.txt")
            write_bytes(texts[-1], "\n".join(informal[start:][:_PARAGRAPHS_PER_SHARD]).encode())
        map_shards(partial(_teach_shard, teacher), corpus + texts, output / "train", ".spacy")


def find_expressions(shards: Path, output: Path, *, model: str, n_shards: int) -> None:
    """Write `output/train` and `output/dev`: shards with the tags and expressions of `model`."""
    *train, dev = list_shards(shards)[: n_shards + 1]
    if not train:
        raise InputError(f"{shards} needs two shards or more. Rerun `shards` on more text.")
    with resumable(
        output, texts=digest([*train, dev]), model=[model, digest([model_files(model)])]
    ):
        convert = partial(_mark_shard, model)
        map_shards(convert, train, output / "train", ".spacy")
        map_shards(convert, [dev], output / "dev", ".spacy")


@cache
def _pipeline(model: str, with_boundary: bool) -> Language:
    nlp = load_model(model, exclude=["ner", *COMPONENTS[1:]])
    if with_boundary:
        # Its network is trained later, on the associations that these shards give.
        nlp.add_pipe("mwe_boundary", config={"use_network": False})
    return nlp


def _mark_shard(model: str, shard: Path, target: Path) -> None:
    DocBin(_ATTRS, docs=_pipeline(model, True).pipe(read_lines(shard))).to_disk(target)


def _teach_shard(teacher: str, shard: Path, target: Path) -> None:
    rng = random.Random(shard.name)
    docs = _pipeline(teacher, False).pipe(read_lines(shard), batch_size=64)
    DocBin(_ATTRS, docs=(_recased(doc, rng) for doc in docs)).to_disk(target)


def _recased(doc: Doc, rng: random.Random) -> Doc:
    [recase] = rng.choices(
        [*_RECASINGS, None], [*_RECASINGS.values(), 1 - sum(_RECASINGS.values())]
    )
    if recase is None:
        return doc
    # No lemmas: those of the original would teach that case changes a name's spelling.
    attrs = ["TAG", "POS", "SENT_START"]
    words, spaces = [recase(t.text) for t in doc], [bool(t.whitespace_) for t in doc]
    return set_token_array(Doc(doc.vocab, words, spaces), attrs, doc.to_array([*attrs]))


def _informal_paragraphs(data: Path) -> list[str]:
    sentences = sorted({use.text for use in magpie.read_uses(data / "magpie")["train"]})
    sentences = sentences * _MAGPIE_COPIES
    sentences += streusle.train_sentences(data / "streusle") * _STREUSLE_COPIES
    rng = random.Random(0)
    rng.shuffle(sentences)
    return list(_join(sentences, rng))


def _join(sentences: list[str], rng: random.Random) -> Iterator[str]:
    """Paragraphs of a few sentences, each but the last closed by its punctuation."""
    paragraph = []
    for sentence in sentences:
        paragraph.append(sentence)
        if rng.random() < 0.25 or not sentence.rstrip("'\"\u2019\u201d) ").endswith(
            (".", "!", "?")
        ):
            yield " ".join(paragraph)
            paragraph = []
    if paragraph:
        yield " ".join(paragraph)
