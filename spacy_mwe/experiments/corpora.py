"""What the paper's models train on: Tratz's compounds, and the pattern's matches, in context."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from .. import bundled
from ..features.index import MAX_SENTENCES, ContextIndex, Use, use_at
from ..files import read_corpus, write_bytes
from ..models.association import Pair
from ..training import tratz
from ..training.counts import Tagged, is_in, read_tagged
from ..training.resume import digest, resumable, run_jobs

N_PATTERN_TYPES = 75_000
COUNTS_FILE = "word-counts.json"
# For each kind of boundary: its index, and the phrases in it that are trained on.
BOUNDARIES = {
    "pattern": ("pattern.index", "pattern.txt"),
    "supervised": ("tratz.index", "supervised.txt"),
    "pattern, strict": ("pattern.index", "pattern-strict.txt"),
    "supervised, strict": ("tratz.index", "supervised-strict.txt"),
}

_SUBSAMPLING = 1e-5
# Fewer than a Tratz compound gets, which keeps the index of 75,000 small.
_SENTENCES_PER_TYPE = 20


def tratz_phrases(data: Path, parts: Iterable[str] = tratz.FILES, kind: str = "") -> set[str]:
    """The lower-cased compounds in some parts of all splits whose name ends in `kind`."""
    splits = [tratz.read_split(data, name) for name in tratz.SPLITS if name.endswith(kind)]
    return {compound.phrase.lower() for split in splits for p in parts for compound in split[p]}


def prepare(data: Path, shards: Path, tagged: Path, output: Path) -> None:
    """Write the files that `BOUNDARIES` names, and how often each word of Tratz's occurs."""
    with resumable(output, inputs=digest([data / "tratz", shards, tagged])):
        jobs = {
            output / "tratz.index": partial(_index_tratz, data, shards),
            output / "pattern.index": partial(_index_pattern, data, tagged),
        }
        run_jobs(jobs, output.name, inputs=[shards])
        types = ContextIndex.from_disk(output / "pattern.index").phrases
        unseen = {w for phrase in tratz_phrases(data, ["test"], "lexical") for w in phrase.split()}
        train = tratz_phrases(data, ["train"])
        phrases = {
            "pattern": types,
            "supervised": train,
            "pattern, strict": [phrase for phrase in types if unseen.isdisjoint(phrase.split())],
            "supervised, strict": train - tratz_phrases(data, ["test"]),
        }
        for name, (_, file) in BOUNDARIES.items():
            write_bytes(output / file, "\n".join(sorted(phrases[name])).encode())


def _index_tratz(data: Path, shards: Path, target: Path) -> None:
    texts = read_corpus(shards, "Tratz's compounds")
    ContextIndex.build(tratz_phrases(data), texts, max_sentences=MAX_SENTENCES).to_disk(target)


def _index_pattern(data: Path, tagged: Path, target: Path) -> None:
    counts: Counter[Pair] = Counter()
    words: Counter[str] = Counter()
    for shard in read_tagged(tagged, "pattern types"):
        counts.update(pair for _, pair in _matches(shard))
        words.update(shard.words.tolist())
    of_tratz = {word: words[word] for phrase in tratz_phrases(data) for word in phrase.split()}
    write_bytes(target.with_name(COUNTS_FILE), json.dumps(of_tratz, sort_keys=True).encode())
    held_out = tratz_phrases(data, ["test"])
    types = sorted(pair for pair in counts if " ".join(pair) not in held_out)
    # A type weighs what word2vec's subsampling leaves of its count.
    shares = np.array([counts[pair] for pair in types]) / counts.total()
    weights = np.minimum(shares, np.sqrt(_SUBSAMPLING * shares) + _SUBSAMPLING)
    size = min(N_PATTERN_TYPES, len(types))
    drawn = np.random.default_rng(0).choice(len(types), size, False, weights / weights.sum())
    number = {types[n]: place for place, n in enumerate(sorted(drawn))}
    uses = (use for shard in read_tagged(tagged, "pattern uses") for use in _uses(shard, number))
    phrases = [" ".join(pair) for pair in number]
    ContextIndex.from_uses(bundled.LANG, phrases, uses, _SENTENCES_PER_TYPE).to_disk(target)


def _matches(shard: Tagged) -> Iterable[tuple[int, Pair]]:
    """Where `(JJ|NN) NN` starts, and its words: the preset "paper", on arrays."""
    is_match = is_in(shard.tags, ("JJ", "NN"))[:-1] & (shard.tags[1:] == "NN") & ~shard.starts[1:]
    firsts = np.flatnonzero(is_match)
    return zip(
        firsts.tolist(), zip(shard.words[firsts], shard.words[firsts + 1], strict=True), strict=True
    )


def _uses(shard: Tagged, number: dict[Pair, int]) -> Iterator[Use]:
    words = shard.words.tolist()
    starts = np.r_[0, np.flatnonzero(shard.starts), len(words)]
    sentence_of = np.cumsum(shard.starts)
    for first, pair in _matches(shard):
        if pair in number:
            start, after = starts[sentence_of[first] :][:2].tolist()
            yield use_at(number[pair], words, (start, first, first + 1, after - 1))
