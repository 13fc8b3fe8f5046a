"""The words of a batch of Docs, as flat arrays."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IS_SPACE, ORTH, SENT_START, SPACY  # type: ignore[import-not-found]
from spacy.pipeline import Sentencizer
from spacy.strings import get_string_id
from spacy.symbols import PROPN  # type: ignore[import-not-found]
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..spelling import HYPHENS, fold, plain

_HYPHEN_IDS = [np.uint64(get_string_id(hyphen)) for hyphen in HYPHENS]
_SENTENCIZER = Sentencizer()


class Types(NamedTuple):
    """The distinct values of a token attribute, and which of them each word has."""

    texts: list[str]
    of_word: np.ndarray


class Words:
    """Every token but whitespace and the hyphens inside words, so that neither parts two members.

    A *position* counts these words through the whole batch. `docs` must not be empty.
    """

    def __init__(self, docs: Sequence[Doc], *, keep_hyphens: bool = False) -> None:
        self.docs = docs
        self.vocab = docs[0].vocab
        self.doc_starts = np.cumsum([0] + [len(doc) for doc in docs])
        columns = self.token_array([ORTH, IS_SPACE, SPACY, SENT_START])
        self._orths, self._starts = columns[:, 0], columns[:, 3] == 1
        self.is_space = columns[:, 1] > 0
        touches_next = np.append(~self.is_space[1:], False) & ~self.is_space & (columns[:, 2] == 0)
        touches_next[self.doc_starts[1:][self.doc_starts[1:] > 0] - 1] = False
        joins = np.logical_or.reduce([self._orths == hyphen for hyphen in _HYPHEN_IDS])
        joins &= touches_next & _previous(touches_next) & (not keep_hyphens)
        # Each word's token, counted through the batch.
        self.tokens = np.flatnonzero(~(self.is_space | joins))
        self.hyphened = _previous(joins)[self.tokens]

    def __len__(self) -> int:
        return len(self.tokens)

    def token_array(self, attrs: Sequence[int | str]) -> np.ndarray:
        """(tokens, attrs), whitespace and hyphens included."""
        attrs = list(attrs)
        return np.concatenate([doc.to_array(attrs).reshape(-1, len(attrs)) for doc in self.docs])

    def types(self, attr: str) -> Types:
        return self._types(self.token_array([attr])[self.tokens, 0])

    @cached_property
    def orths(self) -> Types:
        return self._types(self._orths[self.tokens])

    @cached_property
    def folded(self) -> list[str]:
        """The folded spelling of each of `orths.texts`."""
        return [fold(text) for text in self.orths.texts]

    @cached_property
    def lemma_types(self) -> Types:
        """The folded lemmas. A word that has none stands for its own."""
        lemmas = self.token_array(["LEMMA"])[:, 0]
        texts, of_word = self._types(np.where(lemmas > 0, lemmas, self._orths)[self.tokens])
        return Types(list(map(fold, texts)), of_word)

    @cached_property
    def lemmas(self) -> list[str]:
        texts, of_word = self.lemma_types
        return [texts[number] for number in of_word.tolist()]

    @cached_property
    def tags(self) -> np.ndarray:
        """(words, 2): the hash of each word's tag, and the number of its part of speech."""
        return self.token_array(["TAG", "POS"])[self.tokens]

    @cached_property
    def spellings(self) -> list[str]:
        """Each word, folded unless it is a name."""
        texts, of_word = self.orths
        spellings = list(map(self.folded.__getitem__, of_word.tolist()))
        for position in np.flatnonzero(self.tags[:, 1] == PROPN).tolist():
            spellings[position] = plain(texts[of_word[position]])
        return spellings

    @cached_property
    def doc_of_word(self) -> np.ndarray:
        return np.searchsorted(self.doc_starts, self.tokens, "right") - 1

    @cached_property
    def starts_paragraph(self) -> np.ndarray:
        """Whether each word is the first of its Doc, or follows a blank line."""
        starts = np.zeros(len(self._orths) + 1, bool)
        starts[self.doc_starts] = True
        for orth in np.unique(self._orths[self.is_space]).tolist():
            if len(f"{self.vocab.strings[orth]}.".splitlines()) > 2:
                starts[:-1] |= self._orths == orth
        return self._carry_to_words(starts)

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """The position of each sentence's first word, and then the number of words."""
        starts = self._starts.copy()
        for doc, offset in zip(self.docs, self.doc_starts, strict=False):
            if not doc.has_annotation("SENT_START"):
                starts[offset : offset + len(doc)] = _SENTENCIZER.predict([doc])[0]
        is_first = self._carry_to_words(starts) | self.starts_paragraph
        return np.append(np.flatnonzero(is_first), len(self))

    def sentence_of(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.sentence_starts, positions, "right") - 1

    def locate(self, spans: Sequence[Span]) -> tuple[np.ndarray, ...]:
        """Four positions for each span: its sentence's first word, its own, and their last."""
        edges = np.array([(span.start, span.end) for span in spans])
        first, after = np.searchsorted(self.tokens, edges + self.offsets(spans)[:, None]).T
        start = self.sentence_starts[self.sentence_of(first)]
        end = self.sentence_starts[self.sentence_of(after - 1) + 1] - 1
        return start, first, after - 1, end

    def offsets(self, spans: Sequence[Span]) -> np.ndarray:
        """What to add to a token index of each span's Doc to count it through the batch."""
        offset_of = dict(zip(map(id, self.docs), self.doc_starts.tolist(), strict=False))
        return np.array([offset_of[id(span.doc)] for span in spans])

    def _types(self, values: np.ndarray) -> Types:
        distinct, of_word = np.unique(values, return_inverse=True)
        return Types(strings_of(distinct.tolist(), {doc.vocab for doc in self.docs}), of_word)

    def _carry_to_words(self, marks: np.ndarray) -> np.ndarray:
        """Whether each word, or a token left out just before it, is marked."""
        return np.diff(np.cumsum(marks)[self.tokens], prepend=0) > 0


def strings_of(keys: Iterable[int], vocabs: Collection[Vocab]) -> list[str]:
    """The string of each hash. Docs that were made by different pipelines have several vocabs."""
    stores: list[Any] = [vocab.strings for vocab in vocabs]
    if len(stores) == 1:
        return [stores[0][key] for key in keys]
    return [next(store[key] for store in stores if key in store) for key in keys]


def set_token_array(doc: Doc, attrs: Sequence[str], values: Any) -> Doc:
    """`Doc.from_array`, whose type stub rejects NumPy's arrays."""
    return doc.from_array(list(attrs), values)


def words_around(spans: Sequence[Span]) -> Words:
    """The words of the Docs that `spans` belong to."""
    return Words(list({id(span.doc): span.doc for span in spans}.values()))


def _previous(marks: np.ndarray) -> np.ndarray:
    return np.append(False, marks)[:-1]
