"""Counting the words of a tagged corpus, and which go together."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.attrs import LEMMA, ORTH, POS, SENT_START, TAG  # type: ignore[import-not-found]
from spacy.strings import StringStore
from spacy.tokens import DocBin
from tqdm import tqdm

from ..errors import InputError
from ..files import write_bytes
from ..models.association import Pair, PairScores, associations
from ..spelling import HYPHENS, fold


class Tagged(NamedTuple):
    """A shard's words, without hyphens, as arrays of strings. Words and lemmas are folded."""

    words: np.ndarray
    lemmas: np.ndarray
    poses: np.ndarray
    tags: np.ndarray
    # Whether each starts a sentence.
    starts: np.ndarray


def read_tagged(corpus: Path, description: str) -> Iterator[Tagged]:
    """Each DocBin in a folder, read from its arrays, which is far faster than making Docs."""
    if not (paths := sorted(corpus.glob("*.spacy"))):
        raise InputError(
            f"{corpus} has no .spacy files. Give the `expressions` step's train folder."
        )
    for path in tqdm(paths, desc=description, unit="shard"):
        docs = DocBin().from_disk(path)
        strings, values = StringStore(docs.strings), np.concatenate(docs.tokens)
        columns = []
        for attr in (ORTH, LEMMA, POS, TAG):
            keys, key_of = np.unique(values[:, docs.attrs.index(attr)], return_inverse=True)
            texts = [strings[key] for key in keys.tolist()]
            texts = list(map(fold, texts)) if attr in (ORTH, LEMMA) else texts
            columns.append(np.array(texts, object)[key_of])
        columns.append(values[:, docs.attrs.index(SENT_START)] == 1)
        is_word = ~is_in(columns[0], HYPHENS)
        yield Tagged(*(column[is_word] for column in columns))


def is_in(column: np.ndarray, values: Collection[str]) -> np.ndarray:
    return np.logical_or.reduce([column == value for value in values])  # type: ignore[no-any-return]


class PairCounter:
    """Counts the lemmas of adjacent words that both have one of some parts of speech."""

    def __init__(self, poses: Collection[str]) -> None:
        self._poses = poses
        self._singles: Counter[str] = Counter()
        self._pairs: Counter[Pair] = Counter()

    def update(self, shard: Tagged) -> None:
        paired = is_in(shard.poses, self._poses)
        joints = np.flatnonzero(paired[:-1] & paired[1:])
        self._singles.update(shard.lemmas.tolist())
        self._pairs.update(zip(shard.lemmas[joints], shard.lemmas[joints + 1], strict=True))

    def associations(self) -> PairScores:
        return associations(self._pairs, self._singles)


def count_associations(corpus: Path, output: Path) -> None:
    """Write the associations of the adjacent adjectives, nouns and names in a tagged corpus."""
    counter = PairCounter(("ADJ", "NOUN", "PROPN"))
    for shard in read_tagged(corpus, "associations"):
        counter.update(shard)
    write_bytes(output, counter.associations().to_bytes())
