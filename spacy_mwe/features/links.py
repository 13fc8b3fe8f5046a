"""What the boundary network reads of a stretch of words, and the expressions in its answers."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from spacy.strings import get_string_id
from spacy.symbols import ADJ, NOUN, PART, PROPN  # type: ignore[import-not-found]

from ..models.association import PairScores
from ..models.boundary import N_CUES, N_PAIR_FEATURES, N_TAG_BUCKETS, Answers
from ..models.layers import SEPARATOR_WIDTH, Spelling
from ..models.memory import is_among
from ..models.vectors import WordVectors
from ..models.wrappers import Batch
from ..spelling import fold, plain
from .candidates import Candidate
from .words import Words

# Long input is read in pieces that stay in the processor's cache.
_PIECE = 4096
# A proposal loses its last members while they are less likely than this to end one.
_CAN_END = 0.3
_LATER, _EARLIER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class Passage:
    """The words from `start` to `end`, laid out with separators between their sentences."""

    def __init__(
        self, words: Words, start: int, end: int, candidates: Sequence[Candidate], n_distances: int
    ) -> None:
        self.words, self.start, self.candidates = words, start, candidates
        self.positions = np.arange(start, end)
        sentences = words.sentence_of(self.positions)
        self.places = np.arange(end - start) + SEPARATOR_WIDTH * (sentences - sentences[0])
        self.length = self.places[-1] + 1
        depths = self.positions - np.maximum(words.sentence_starts[sentences], start)
        self.possible = self.spread(depths, -1)[:, None] >= np.arange(n_distances)
        self.members = self._members(n_distances)

    def spread(self, values: np.ndarray, filler: int = 0) -> np.ndarray:
        """A value for each word, with `filler` at the separators."""
        spread = np.full((self.length, *values.shape[1:]), filler, values.dtype)
        spread[self.places] = values
        return spread

    @cached_property
    def pair_keys(self) -> np.ndarray:
        """(places, distances): a hash of the two lemmas, and of whether they are adjacent."""
        texts, of_word = self.words.lemma_types
        distinct, lemma_of = np.unique(of_word[self.positions], return_inverse=True)
        lemmas = self.spread(_hashes(texts[n] for n in distinct.tolist())[lemma_of])
        distances = np.arange(self.possible.shape[1])
        earlier = lemmas[(np.arange(self.length)[:, None] - distances).clip(0)]
        return _keys(earlier, lemmas[:, None], distances.clip(0, 2))

    def listed(self) -> np.ndarray:
        """(places, distances): whether the two are consecutive members of a candidate."""
        listed = np.zeros(self.possible.shape, bool)
        listed[self.members[:, 1], self.members[:, 3]] = True
        listed[:, 0] = False
        return listed

    def batch(
        self,
        vectors: WordVectors,
        spelling: Spelling,
        associations: PairScores,
        counts: np.ndarray,
        terms: np.ndarray,
    ) -> Batch:
        """The input of `BoundaryNetwork`. `counts` are those of `pair_keys`."""
        words = self.words
        orths, rows = np.unique(words.orths.of_word[self.positions], return_inverse=True)
        tags = (words.tags[self.positions] % np.uint64(N_TAG_BUCKETS)).astype(np.int64)
        pairs = np.zeros((*self.possible.shape, N_PAIR_FEATURES), np.float32)
        # The memory keeps no other pairs, so training must not learn from their being in it.
        is_known = ((counts[..., 0] > 0) | self.listed()) & self.possible
        linked, unlinked = counts[is_known].T
        pairs[is_known, :3] = np.stack(
            [np.log1p(linked), np.log1p(unlinked), 2 * linked / (linked + unlinked + 0.5)], axis=1
        )
        pairs[self.places[1:], 1, 3] = 3 * self._strengths(associations)
        pairs[:, 1, 4] = is_among(self.pair_keys[:, 1], terms)
        folded = [words.folded[n] for n in words.orths.of_word[self.positions].tolist()]
        # Two words that are also written as one, as in "week end".
        pairs[self.places[1:], 1, 5] = vectors.rows([a + b for a, b in pairwise(folded)]) >= 0
        pairs[:, 1] *= self.possible[:, 1, None]
        distinct = [words.folded[n] for n in orths.tolist()]
        written = [plain(words.orths.texts[n]) for n in orths.tolist()]
        return {
            "vectors": vectors[distinct],
            "spellings": spelling.rows(written, 5),
            "words": self.spread(rows, -1),
            "tags": self.spread(tags),
            "pairs": pairs,
            "possible": self.possible,
            "cues": np.array([c.cues for c in self.candidates], np.int64).reshape(-1, N_CUES),
            "members": self.members,
        }

    def sentences(self) -> list[list[str]]:
        texts, of_word = self.words.orths
        firsts = np.flatnonzero(np.diff(self.places) > 1) + 1
        orths = np.split(of_word[self.positions], firsts)
        return [[plain(texts[n]) for n in some.tolist()] for some in orths]

    def chains(self, answers: Answers) -> Iterator[tuple[tuple[int, ...], float, int]]:
        """The positions, score and label of each expression that the links make."""
        links, scores, labels, ends = (values[self.places] for values in answers[1:])
        poses = self.words.tags[self.positions, 1]
        # Reviews teach that a name may end in a possessive, but "Mary's homework" has none.
        ends[:-1][
            (poses[:-1] == PART) & np.roll(poses == PROPN, 1)[:-1] & _is_nominal(poses[1:])
        ] = 0
        following: dict[int, int] = {}
        linked = np.flatnonzero(links)
        # Of two words that would follow one member, the surer does.
        for word in linked[np.argsort(scores[linked])].tolist():
            if links[word] > 1:
                following[word + 1 - int(links[word])] = word
            else:
                yield (self.start + word,), float(scores[word]), int(labels[word])
        for first in sorted(following.keys() - following.values()):
            members = [first]
            while members[-1] in following:
                members.append(following[members[-1]])
            while len(members) > 1 and ends[members[-1]] < _CAN_END:
                members.pop()
            if len(members) > 1:
                score = float(scores[members[1:]].prod())
                yield tuple(self.start + n for n in members), score, int(labels[members[-1]])

    def _members(self, n_distances: int) -> np.ndarray:
        sizes = np.array([len(candidate.positions) for candidate in self.candidates], np.int64)
        positions = np.fromiter(chain.from_iterable(c.positions for c in self.candidates), np.int64)
        roles, ends = np.ones(len(positions), np.int64), sizes.cumsum()
        roles[ends - 1], roles[ends - sizes] = 2, 0
        # Only a sentence longer than a piece has candidates that run past its end.
        places = self.places.take(positions - self.start, mode="clip")
        distances = np.diff(places, prepend=0)
        distances[(roles == 0) | (distances >= n_distances)] = 0
        return np.stack([np.repeat(np.arange(len(sizes)), sizes), places, roles, distances], axis=1)

    def _strengths(self, associations: PairScores) -> np.ndarray:
        """The association of each word but the first with the one before it."""
        poses, lemmas = self.words.tags[self.positions, 1], self.words.lemmas
        counted = _is_nominal(poses)
        joints = np.flatnonzero(counted[:-1] & counted[1:])
        strengths = np.zeros(len(poses) - 1, np.float32)
        pairs = [(lemmas[p], lemmas[p + 1]) for p in (joints + self.start).tolist()]
        strengths[joints] = associations.get(pairs)
        return strengths


def passages(words: Words, candidates: Sequence[Candidate], n_distances: int) -> Iterator[Passage]:
    """Pieces that end with a sentence wherever one ends."""
    cuts, starts = [0], words.sentence_starts
    while cuts[-1] < len(words):
        last = starts[np.searchsorted(starts, cuts[-1] + _PIECE, "right") - 1]
        cuts.append(int(last) if last > cuts[-1] else cuts[-1] + _PIECE)
    ordered = sorted(candidates, key=lambda candidate: candidate.positions[0])
    firsts = np.searchsorted([candidate.positions[0] for candidate in ordered], cuts)
    for (start, end), (first, after) in zip(pairwise(cuts), pairwise(firsts), strict=True):
        yield Passage(words, start, end, ordered[first:after], n_distances)


def term_keys(phrases: Iterable[str]) -> np.ndarray:
    """The distinct `pair_keys` of the adjacent words in `phrases`."""
    pairs = [pair for phrase in phrases for pair in pairwise(fold(phrase).split())]
    earlier, later = (_hashes(pair[side] for pair in pairs) for side in (0, 1))
    return np.unique(_keys(earlier, later, np.ones(1)))


def _is_nominal(poses: np.ndarray) -> np.ndarray:
    return (poses == NOUN) | (poses == PROPN) | (poses == ADJ)  # type: ignore[no-any-return]


def _hashes(lemmas: Iterable[str]) -> np.ndarray:
    return np.array(list(map(get_string_id, lemmas)), np.uint64)


def _keys(earlier: np.ndarray, later: np.ndarray, distances: np.ndarray) -> np.ndarray:
    keys = later * _LATER + earlier * _EARLIER + distances.astype(np.uint64)
    return (keys ^ (keys >> np.uint64(32))).astype(np.uint32)  # type: ignore[no-any-return]
