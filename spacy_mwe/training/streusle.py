"""Reading STREUSLE (Schneider et al.)."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..corpora.conllu import label_of, read_sentences, to_doc
from ..corpora.gold import Marked, with_marks
from ..files import read_lines

FILES = {
    "train": "train/streusle.ud_train.vis",
    "dev": "dev/streusle.ud_dev.conllulex",
    "test": "test/streusle.ud_test.conllulex",
}

_N_COLUMNS = 10


def held_out(folder: Path) -> set[str]:
    """The `sentence_key` of every dev and test sentence."""
    return {
        sentence_key([row[1] for row in sentence.rows])
        for part in ("dev", "test")
        for sentence in read_sentences(folder / FILES[part], _N_COLUMNS)
    }


def sentence_key(words: list[str]) -> str:
    """The same however the sentence is tokenized or its marks are spelled."""
    text = "".join(words).lower()
    return re.sub(r"[\W_]", "", text) or text


def train_sentences(folder: Path) -> list[str]:
    return [" ".join(words) for _, words, _ in _read_train(folder)]


def train_reviews(vocab: Vocab, folder: Path) -> Iterator[Doc]:
    """A Doc for each review, with its sentence bounds and strong expressions."""
    for _, sentences in groupby(_read_train(folder), key=lambda sentence: sentence[0]):
        words: list[str] = []
        starts: list[bool | int | None] = []
        marks = []
        for _, some, expressions in sentences:
            marks += [e._replace(members=[len(words) + i for i in e.members]) for e in expressions]
            starts += [True] + [False] * (len(some) - 1)
            words += some
        # The file does not say where the spaces were. Most hyphens have none.
        spaces = ["-" not in words[i : i + 2] or len(words) % 4 == 0 for i in range(len(words))]
        yield with_marks(Doc(vocab, words, spaces, sent_starts=starts), marks)


def read_reviews(vocab: Vocab, folder: Path, part: str) -> Iterator[Doc]:
    """Each dev or test review, with its gold words, tags, lemmas and sentence bounds."""
    sentences = list(read_sentences(folder / FILES[part], _N_COLUMNS))
    reviews = accumulate(any(c.startswith("newdoc") for c in s.comments) for s in sentences)
    for _, pairs in groupby(zip(reviews, sentences, strict=True), key=lambda pair: int(pair[0])):
        yield to_doc(vocab, [sentence for _, sentence in pairs])


def _read_train(folder: Path) -> Iterator[tuple[str, list[str], list[Marked]]]:
    """The review, words and expressions of the sentences that dev and test do not have."""
    others = held_out(folder) | {""}
    for name, _, text in (line.partition("\t") for line in read_lines(folder / FILES["train"])):
        words, marks = _read_vis(text)
        if sentence_key(words) not in others:
            yield name.rpartition("-")[0], words, marks


def _read_vis(text: str) -> tuple[list[str], list[Marked]]:
    """`_` joins members, also across a gap; `|` gives the category after the last."""
    words: list[str] = []
    marks = []
    waiting: list[list[int]] = []
    for before, word, category, after in re.findall(r"(_?)([^\s_~|]+)(\|[^\s_~]+)?(?=(_?))", text):
        members = waiting.pop() if before and waiting else []
        members.append(len(words))
        words.append(word)
        if after and not category:
            waiting.append(members)
        elif len(members) > 1:
            category = category[1:].partition("-")[0]
            marks.append(Marked(members, label_of(category, [words[i] for i in members]), category))
    return words, marks
