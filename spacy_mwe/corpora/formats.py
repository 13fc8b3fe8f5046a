"""Reading marked text in the format that a file's name tells."""

import random
from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle, islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from ..errors import InputError
from ..features.words import set_token_array
from .conllu import read_conllulex, read_cupt
from .dimsum import read_dimsum
from .markup import read_markup

_TAGS = ["TAG", "POS", "LEMMA"]


def read_marked(nlp: Language, path: Path) -> Iterable[Doc]:
    """The Docs of a file, or of the .spacy files in a folder."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if path.is_dir():
        return (doc for file in _files(path) for doc in read_marked(nlp, file))
    if ".spacy" in suffixes:
        return DocBin(store_user_data=True).from_disk(path).get_docs(nlp.vocab)
    if ".cupt" in suffixes:
        return read_cupt(nlp.vocab, path)
    if ".conllulex" in suffixes:
        return read_conllulex(nlp.vocab, path)
    if "dimsum" in path.name.lower():
        return read_dimsum(nlp.vocab, path)
    if ".txt" in suffixes:
        return read_markup(nlp.make_doc, path)
    raise InputError(
        f"Cannot tell the format of {path}. Name it .cupt, .conllulex, .dimsum, .txt or .spacy."
    )


def to_examples(docs: Iterable[Doc], *, keep_tags: bool) -> Iterator[Example]:
    """The pipeline is given each Doc's words and sentence bounds, and perhaps its tags."""
    attrs = ["SENT_START", *(_TAGS if keep_tags else ())]
    for doc in docs:
        words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
        given = Doc(doc.vocab, words, spaces)
        if len(doc):
            set_token_array(given, attrs, doc.to_array([*attrs]))
        yield Example(given, doc)


class MarkedCorpus:
    """Marked text is small and read many times, so it is kept in memory."""

    def __init__(self, path: str, keep_tags: bool, weights: Mapping[str, float]) -> None:
        """`weights` say how many times over, or what share of it, each named file is read."""
        self._path, self._keep_tags, self._weights = path, keep_tags, weights
        self._examples: list[Example] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for path in () if self._examples else _files(Path(self._path)):
            examples = list(to_examples(read_marked(nlp, path), keep_tags=self._keep_tags))
            if path.stem in self._weights:
                random.Random(0).shuffle(examples)
            count = round(self._weights.get(path.stem, 1) * len(examples))
            self._examples += islice(cycle(examples), count)
        return iter(self._examples)


def _files(path: Path) -> list[Path]:
    return sorted(path.glob("*.spacy")) if path.is_dir() else [path]
