"""Estimating how far each established compound means what its words do.

The evidence is a compound's definitions and its contexts in the corpus. A ridge regression on a few
hundred ratings weighs it.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from scipy.stats import spearmanr
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .. import bundled
from ..files import read_lines, write_bytes
from ..lexicon.collection import Lexicon
from ..lexicon.entry import Entry
from ..models.association import Pair, PairScores
from ..models.compositionality import COMPOSITIONALITY_FILE, Compositionality, likeness
from ..models.vectors import WordVectors, normalized
from .counts import Tagged, is_in, read_tagged
from .resume import digest, resumable
from .states import transformer_states
from .wordnet import WordNet

_MIN_COUNT = 12
_TOP_RATING = 5
# Content words on each side.
_WINDOW = 6
# A compound with this many uses gets half the weight of a common one for its contexts.
_HALF_TRUST = 3
_STEM_LENGTH = 5
_RIDGE = 30


def build_compositionality(
    corpus: Path,
    wordnet_folder: Path,
    ratings_file: Path,
    output: Path,
    *,
    vectors: WordVectors,
    transformer: str,
) -> None:
    """Write `output/compositionality.safetensors`."""
    wordnet, ratings = WordNet(wordnet_folder), read_ratings(ratings_file)
    with resumable(output, corpus=digest([corpus]), transformer=transformer):
        entries = _idioms()
        pairs = sorted({*_common(corpus), *_listed(wordnet, vectors), *entries})
        definitions = [_definitions(pair, wordnet, entries) for pair in pairs]
        evidence = np.column_stack(
            [
                likeness(pairs, vectors),
                [pair in entries for pair in pairs],
                [_from_wordnet(pair, wordnet) for pair in pairs],
                _from_definitions(pairs, definitions, transformer, output),
                _from_contexts(pairs, corpus, vectors),
            ]
        )
        rows = [n for n, pair in enumerate(pairs) if pair in ratings]
        known, answers = evidence[rows], np.array([ratings[pairs[n]] for n in rows])
        model = make_pipeline(StandardScaler(), Ridge(_RIDGE))
        folds = KFold(min(len(rows), 10), shuffle=True, random_state=0)
        rho = spearmanr(cross_val_predict(model, known, answers, cv=folds), answers)[0]
        print(f"{len(pairs):,} compounds; cross-validated rho on {len(rows)} ratings: {rho:.3f}")
        established = PairScores.from_scores(pairs, model.fit(known, answers).predict(evidence))
        others = sorted(ratings.keys() - set(pairs))
        line = Ridge(0.3).fit(likeness(others, vectors)[:, None], [ratings[p] for p in others])
        table = Compositionality(established, float(line.intercept_), float(line.coef_[0]))
        write_bytes(output / COMPOSITIONALITY_FILE, table.to_bytes())


def read_ratings(path: Path) -> dict[Pair, float]:
    """Lines of two words and a rating from 0 to 5, as shares of 5."""
    rows = (line.split() for line in read_lines(path) if line.strip())
    return {(modifier, head): float(rating) / _TOP_RATING for modifier, head, rating in rows}


def _idioms() -> dict[Pair, Entry]:
    """The glosses of other kinds avoid their own words, which would make them seem opaque."""
    entries = {}
    for entry in Lexicon.bundled(bundled.LANG):
        words = entry.dictionary_form.split()
        if len(words) == 2 and entry.kind == "IDIOM":
            entries[words[0], words[1]] = entry
    return entries


def _listed(wordnet: WordNet, vectors: WordVectors) -> list[Pair]:
    """WordNet's two-word nouns, less its names and those with a rare word."""
    common, pairs = set(vectors.words), []
    for noun, senses in wordnet.senses.items():
        words = noun.split()
        is_name = any(symbol == "@i" for symbol, _ in wordnet.synsets[senses[0]].pointers)
        if len(words) == 2 and common.issuperset(words) and not is_name:
            pairs.append((words[0], words[1]))
    return pairs


def _common(corpus: Path) -> list[Pair]:
    counts: Counter[Pair] = Counter()
    for shard in read_tagged(corpus, "compounds"):
        starts = np.flatnonzero(
            is_in(shard.poses, ("ADJ", "NOUN"))[:-1] & (shard.poses[1:] == "NOUN")
        )
        counts.update(zip(shard.words[starts], shard.lemmas[starts + 1], strict=True))
    return [pair for pair, count in counts.items() if count >= _MIN_COUNT]


def _definitions(pair: Pair, wordnet: WordNet, entries: dict[Pair, Entry]) -> list[str]:
    senses = wordnet.senses.get(" ".join(pair), [])[:2]
    glosses = list(entries[pair].glosses[:1]) if pair in entries else []
    return list(filter(None, [wordnet.synsets[sense].definition for sense in senses] or glosses))


def _from_wordnet(pair: Pair, wordnet: WordNet) -> np.ndarray:
    """Whether a compound is a kind of its head, and its synonyms and definitions have its words."""
    facts = np.zeros(6)
    for sense, share in wordnet.weighted_senses(" ".join(pair)):
        synset, kinds = wordnet.synsets[sense], wordnet.ancestors(sense)
        synonyms = " ".join(lemma for lemma in synset.lemmas if lemma != " ".join(pair))
        head_files = [wordnet.synsets[s].file for s in wordnet.senses.get(pair[1], ())]
        found = [
            not kinds.isdisjoint(wordnet.senses.get(pair[1], ())),
            not kinds.isdisjoint(wordnet.senses.get(pair[1], ())[:1]),
            synset.file in head_files[:2],
            *(f" {w[:_STEM_LENGTH]}" in f" {synset.definition.lower()}" for w in pair),
            any(word in synonyms.split() for word in pair),
        ]
        facts += share * np.array(found)
    return facts


def _from_definitions(
    pairs: Sequence[Pair], definitions: Sequence[Sequence[str]], transformer: str, work: Path
) -> np.ndarray:
    """How alike a sentence encoder finds each compound, its two words and its definitions."""
    texts = {text for pair in pairs for text in (*pair, " ".join(pair))}
    ordered = sorted(texts.union(*definitions), key=lambda text: (len(text), text))
    states = transformer_states([(text,) for text in ordered], transformer, work)[:, 0]
    state = dict(zip(ordered, normalized(states - states.mean(axis=0)), strict=True))
    rows = np.zeros((len(pairs), 8))
    for row, pair, texts_of_pair in zip(rows, pairs, definitions, strict=True):
        parts = np.array([state[text] for text in (*pair, " ".join(pair))])
        row[:3] = (parts @ parts.T)[np.triu_indices(3, 1)]
        if texts_of_pair:
            cosines = parts @ np.mean([state[text] for text in texts_of_pair], axis=0)
            row[3:] = 1, *cosines, cosines[:2].min()
    return rows


def _from_contexts(pairs: Sequence[Pair], corpus: Path, vectors: WordVectors) -> np.ndarray:
    """How far the words around each compound are those around its two words elsewhere."""
    words = sorted({word for pair in pairs for word in pair})
    row_of: dict[object, int] = {key: row for row, key in enumerate([*pairs, *words])}
    # The last column counts the uses.
    totals = np.zeros((len(row_of), vectors.width + 1), np.float32)
    for shard in read_tagged(corpus, "contexts"):
        totals += _context_sums(shard, row_of, vectors)
    own, counts = totals[: len(pairs), :-1], totals[: len(pairs), -1:]
    # A sum over few uses is shrunk towards nothing, and the regression is told by how much.
    mean = own / (counts + _HALF_TRUST)
    columns = [counts / (counts + _HALF_TRUST), np.log1p(counts)]
    for side in zip(*pairs, strict=True):
        elsewhere = totals[[row_of[word] for word in side], :-1] - own
        for target in (normalized(elsewhere), vectors.unit(side)):
            columns += [
                (source * target).sum(1, keepdims=True) for source in (mean, normalized(own))
            ]
    return np.hstack(columns)


def _context_sums(shard: Tagged, row_of: dict[object, int], vectors: WordVectors) -> np.ndarray:
    places = np.flatnonzero(is_in(shard.poses, ("NOUN", "PROPN", "ADJ", "VERB")))
    lemmas, types = shard.lemmas[places].tolist(), {}  # type: ignore[var-annotated]
    type_of = [types.setdefault(lemma, len(types)) for lemma in lemmas]
    rows = vectors.unit(list(types))[type_of]
    sums = np.cumsum(np.pad(rows - rows.mean(axis=0), ((_WINDOW + 1, _WINDOW + 1), (0, 0))), axis=0)
    # Around each word and the next, so that a compound's context holds neither of its words.
    before = sums[_WINDOW : -_WINDOW - 2] - sums[: -2 * _WINDOW - 2]
    after = sums[2 * _WINDOW + 2 :] - sums[_WINDOW + 2 : -_WINDOW]
    contexts = np.pad(normalized(before + after), ((0, 0), (0, 1)), constant_values=1)
    heads = np.minimum(places + 1, len(shard.words) - 1)
    forms = zip(shard.words[places], shard.lemmas[heads], shard.words[heads], strict=True)
    found = [row_of.get(lemma, -1) for lemma in lemmas]
    found += [
        row_of.get((word, lemma), row_of.get((word, head), -1)) for word, lemma, head in forms
    ]
    uses = np.flatnonzero(np.array(found) >= 0)
    cells = (np.array(found)[uses], uses % len(places))
    return (
        csr_matrix((np.ones(len(uses), np.float32), cells), (len(row_of), len(places))) @ contexts
    )  # type: ignore[no-any-return]
