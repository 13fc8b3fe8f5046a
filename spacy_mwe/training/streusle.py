"""Reading the sentences and tags of STREUSLE (Schneider et al.)."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from ..files import read_lines

FILES = {
    "train": "train/streusle.ud_train.vis",
    "dev": "dev/streusle.ud_dev.conllulex",
    "test": "test/streusle.ud_test.conllulex",
}

_N_COLUMNS = 10


def train_sentences(folder: Path) -> list[str]:
    """The text of the train sentences, but for those that dev or test has as well."""
    held_out = {
        "".join(row[1] for row in rows).lower()
        for part in ("dev", "test")
        for _, rows in _sentences(folder / FILES[part])
    }
    held_out.add("")
    marked = (line.partition("\t")[2] for line in read_lines(folder / FILES["train"]))
    sentences = (re.sub(r"\|\S+|[_~]", " ", text).split() for text in marked)
    return [" ".join(words) for words in sentences if "".join(words).lower() not in held_out]


def read_reviews(vocab: Vocab, folder: Path, part: str) -> Iterator[Doc]:
    """Each dev or test review, with its gold words, tags, lemmas and sentence bounds."""
    for _, sentences in groupby(_sentences(folder / FILES[part]), key=lambda pair: pair[0]):
        rows = [row for _, sentence in sentences for row in sentence]
        yield Doc(
            vocab,
            words=[row[1] for row in rows],
            spaces=["SpaceAfter=No" not in row[9] for row in rows],
            lemmas=[row[2] for row in rows],
            pos=[row[3] for row in rows],
            tags=[row[4] for row in rows],
            sent_starts=[row[0] == "1" for row in rows],
        )


def _sentences(path: Path) -> Iterator[tuple[int, list[list[str]]]]:
    """The number of each sentence's review, and the columns of its words."""
    review, rows = 0, []
    for number, line in enumerate([*read_lines(path), ""], 1):
        columns = line.split("\t")
        review += line.startswith("# newdoc")
        if columns[0].isdigit():
            if len(columns) < _N_COLUMNS:
                raise InputError(f"{path}, line {number}: expected CoNLL-U's ten columns or more.")
            rows.append(columns)
        elif rows and not line.strip():
            yield review, rows
            rows = []
