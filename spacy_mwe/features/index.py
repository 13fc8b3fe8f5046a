"""A stored index from phrases to the sentences of a corpus that have them."""

import heapq
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import spacy
from spacy.util import minibatch

from .. import bundled
from ..errors import InputError
from ..files import write_bytes
from ..lexicon.grammar import grammar_of
from ..models.weights import pack, unpack
from ..spelling import fold
from .context import Reading
from .phrases import Tokenizer, checked, phrase_words
from .words import Words

MAX_SENTENCES = 100
POOLINGS = ("mean", "max")

_WORDS_EACH_SIDE = 40
_TEXTS_AT_ONCE = _PHRASES_AT_ONCE = 256
_RUN = re.compile("[a-z]+")

# A use: the phrase's number, its sentence's words, and the places of its first and last word.
Use = tuple[int, Sequence[str], int, int]


class ContextIndex:
    """The test-time context of Vacareanu et al. (2020), section 3.4, for `embed(corpus=...)`.

    It holds words, not vectors, so it serves any composer for its language.
    """

    def __init__(
        self, lang: str, phrases: list[str], texts: list[str], words: np.ndarray, uses: np.ndarray
    ) -> None:
        self.lang = lang
        # Each is its folded words, with spaces between them.
        self.phrases = phrases
        self._texts, self._words = texts, words
        # For each use, by phrase: its phrase, and its `bounds` as a `Reading` has them.
        self._uses = uses
        self._number = {phrase: number for number, phrase in enumerate(phrases)}

    @classmethod
    def build(
        cls,
        phrases: Iterable[str],
        texts: Iterable[str],
        *,
        lang: str = bundled.LANG,
        max_sentences: int = MAX_SENTENCES,
    ) -> "ContextIndex":
        """Find the phrases, in any letter case, in a stream of paragraphs."""
        if isinstance(texts, str | Path):
            raise InputError("ContextIndex.build takes paragraphs, such as an open file's lines.")
        nlp = spacy.blank(lang)
        spellings = [str(phrase) for phrase in checked(phrases, "ContextIndex.build")]
        keys = {tuple(phrase_words(spelling, nlp.tokenizer)) for spelling in spellings}
        ordered = sorted(keys - {()})
        find = _Finder(ordered, map(fold, filter(str.strip, spellings)))
        docs = map(nlp.tokenizer, filter(find.may_match, texts))
        uses = (use for some in minibatch(docs, _TEXTS_AT_ONCE) for use in find(Words(some)))
        return cls.from_uses(lang, [" ".join(key) for key in ordered], uses, max_sentences)

    @classmethod
    def from_uses(
        cls, lang: str, phrases: list[str], uses: Iterable[Use], max_sentences: int
    ) -> "ContextIndex":
        """Keep each phrase's Hearst sentences, then a sample that no order of texts sways."""
        if max_sentences < 1:
            raise InputError(f"max_sentences is {max_sentences}. Set it to 1 or more.")
        kept: dict[int, list[tuple[bool, int, str, int, int]]] = defaultdict(list)
        for phrase, words, first, last in uses:
            before, after = " ".join([*words[:first], ""]), " ".join(words[last + 1 :])
            text = "\n".join(words)
            is_hearst = grammar_of(lang).is_hearst(before, after)
            use = is_hearst, zlib.crc32(text.encode(errors="replace")), text, first, last
            heap = kept[phrase]
            if (len(heap) < max_sentences or use > heap[0]) and use not in heap:
                (heapq.heappush if len(heap) < max_sentences else heapq.heapreplace)(heap, use)
        rows: dict[str, int] = {}
        ids: list[int] = []
        table = []
        for phrase in sorted(kept):
            for *_, text, first, last in sorted(kept[phrase], reverse=True):
                start = len(ids)
                ids += [rows.setdefault(word, len(rows)) for word in text.split("\n")]
                table.append((phrase, start, start + first, start + last, len(ids) - 1))
        uses_array = np.array(table, np.int64).reshape(-1, 5)
        return cls(lang, phrases, list(rows), np.array(ids, np.int32), uses_array)

    @classmethod
    def from_disk(cls, path: str | Path) -> "ContextIndex":
        arrays, meta = unpack(Path(path).read_bytes(), str(path))
        if set(arrays) != {"words", "uses"}:
            raise InputError(f"{path} is not an index. Give a file that `spacy-mwe index` wrote.")
        return cls(meta["lang"], meta["phrases"], meta["texts"], arrays["words"], arrays["uses"])

    def to_disk(self, path: str | Path) -> None:
        meta = {"lang": self.lang, "phrases": self.phrases, "texts": self._texts}
        write_bytes(Path(path), pack({"words": self._words, "uses": self._uses}, meta))

    def __len__(self) -> int:
        """The number of sentences, over all phrases."""
        return len(self._uses)

    def sentences(self, phrase: str) -> list[str]:
        """A phrase's sentences as their folded words, Hearst sentences first."""
        [uses] = self.uses([phrase_words(phrase, self._tokenizer)])
        spans = (self._words[start : end + 1] for _, start, _, _, end in self._uses[uses])
        return [" ".join(self._texts[row] for row in rows) for rows in spans]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return spacy.blank(self.lang).tokenizer

    def uses(self, phrases: Iterable[Sequence[str]]) -> list[np.ndarray]:
        """The numbers of the uses of each phrase, given as folded words."""
        numbers = np.array([self._number.get(" ".join(words), -1) for words in phrases], np.int64)
        starts, ends = np.searchsorted(self._uses[:, 0], [numbers, numbers + 1])
        return [np.arange(start, end) for start, end in zip(starts, ends, strict=True)]

    def reading(self, uses: np.ndarray, words_each_side: int = _WORDS_EACH_SIDE) -> Reading:
        """Some uses, with their sentences laid end to end."""
        _, start, first, last, end = self._uses[uses].T
        start, end = (
            np.maximum(start, first - words_each_side),
            np.minimum(end, last + words_each_side),
        )
        lengths = end + 1 - start
        shifts = start - (lengths.cumsum() - lengths)
        rows = self._words[np.repeat(shifts, lengths) + np.arange(lengths.sum())]
        distinct, words = np.unique(rows, return_inverse=True)
        bounds = np.stack([start, first, last, end], axis=1) - shifts[:, None]
        return Reading([self._texts[row] for row in distinct.tolist()], words, bounds)


def pool(
    index: ContextIndex,
    phrases: Sequence[Sequence[str]],
    threshold: int,
    compose: Callable[[Reading], np.ndarray],
) -> Iterator[tuple[list[int], dict[str, np.ndarray]]]:
    """In batches: which phrases have more than `threshold` sentences, and each pooling of them."""
    uses = index.uses(phrases)
    found = (n for n, some in enumerate(uses) if len(some) > threshold)
    for batch in minibatch(found, _PHRASES_AT_ONCE):
        counts = np.array([len(uses[n]) for n in batch])
        vectors = compose(index.reading(np.concatenate([uses[n] for n in batch])))
        starts = counts.cumsum() - counts
        mean = np.add.reduceat(vectors, starts) / counts[:, None]
        yield batch, {"mean": mean, "max": np.maximum.reduceat(vectors, starts)}


def use_at(phrase: int, words: Sequence[str], bounds: Iterable[int]) -> Use:
    """A use from the `bounds` of its sentence and of itself in `words`."""
    start, first, last, end = bounds
    start, end = max(start, first - _WORDS_EACH_SIDE), min(end, last + _WORDS_EACH_SIDE)
    return phrase, words[start : end + 1], first - start, last - start


class _Finder:
    """Finds phrases, which are tuples of folded words, by their first words."""

    def __init__(self, phrases: Sequence[tuple[str, ...]], spellings: Iterable[str]) -> None:
        self._number = {phrase: number for number, phrase in enumerate(phrases)}
        self._lengths = defaultdict(set)
        for phrase in phrases:
            self._lengths[phrase[0]].add(len(phrase))
        runs = [_RUN.findall(spelling) for spelling in spellings]
        self._pairs = {tuple(some[:2]) for some in runs if len(some) > 1}
        self._singles = {some[0] for some in runs if len(some) == 1}
        # A phrase with no Latin letters, such as a Japanese one, cannot be screened for.
        self._can_screen = all(runs)

    def may_match(self, text: str) -> bool:
        """Whether `text` has a phrase's first two runs of letters. It is faster than tokenizing."""
        runs = _RUN.findall(fold(text))
        return not (
            self._can_screen
            and self._pairs.isdisjoint(pairwise(runs))
            and self._singles.isdisjoint(runs)
        )

    def __call__(self, words: Words) -> Iterator[Use]:
        folded = [words.folded[orth] for orth in words.orths.of_word.tolist()]
        for start, after in pairwise(words.sentence_starts.tolist()):
            for first in range(start, after):
                for length in self._lengths.get(folded[first], ()):
                    phrase = self._number.get(tuple(folded[first : first + length]))
                    if phrase is not None and first + length <= after:
                        yield use_at(phrase, folded, (start, first, first + length - 1, after - 1))
