"""Building what the relation classifier knows of nouns. No label plays a part."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import ortho_group
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ..files import write_bytes
from ..models.lemmas import Rules, learn_rules, lemmatize, with_exceptions
from ..models.nouns import NOUNS_FILE, Nouns
from ..models.vectors import WordVectors
from .counts import PairCounter, is_in, read_tagged
from .resume import digest, resumable
from .states import transformer_states
from .wordnet import WordNet

# How likely a word of each kind is to stand in a user's compound, beside a noun.
_WEIGHTS = {"NOUN": 1.0, "PROPN": 0.05, "ADJ": 0.2, "VERB": 0.02}
_CLASS_WIDTH, _STATE_WIDTH = 96, 224
_N_BUCKETS = 4000
# The layers above these serve the transformer's own objective more than meaning.
_LAYERS = 9
_MASK = "[MASK]"
# A noun is countable if this share of its uses as a head are plural.
_PLURAL_SHARE = 0.25
_RARE_SINGULAR = 0.1
# A word that is a name this many times as often as a noun, such as "paris", is no plural.
_NAME_RATIO = 30

# How often a word has a lemma and a part of speech, and stands before a noun or not.
Uses = Counter[tuple[str, str, str, bool]]


def build_nouns(
    corpus: Path, wordnet_folder: Path, output: Path, *, transformer: str, n_words: int
) -> None:
    """Write `output/nouns.safetensors` from a tagged corpus, WordNet and a BERT-like model."""
    wordnet = WordNet(wordnet_folder)
    with resumable(output, corpus=digest([corpus]), transformer=transformer, n_words=n_words):
        pairs = PairCounter(("NOUN", "PROPN"))
        uses: Uses = Counter()
        for shard in read_tagged(corpus, "nouns"):
            pairs.update(shard)
            is_modifier = np.append(shard.poses[1:] == "NOUN", False)
            kept = is_in(shard.poses, _WEIGHTS)
            columns = (shard.words, shard.lemmas, shard.poses, is_modifier)
            uses.update(zip(*(column[kept].tolist() for column in columns), strict=True))
        singulars, plurals = _inflections(uses, wordnet)
        words = _commonest(uses, wordnet, singulars, n_words)
        classes = _classes([wordnet.classes(lemmatize(word, singulars)) for word in words])
        table = np.hstack([classes, _roles(words, transformer, output)])
        # Rotating spreads the variance evenly, which four bits a value need.
        table = (table @ ortho_group.rvs(table.shape[1], random_state=0)).astype(np.float32)
        vectors = WordVectors.fit(words, table, n_words=n_words, n_buckets=_N_BUCKETS)
        nouns = Nouns(vectors, pairs.associations(), singulars, plurals, _common_nouns(uses))
        write_bytes(output / NOUNS_FILE, nouns.to_bytes())


def _inflections(uses: Uses, wordnet: WordNet) -> tuple[Rules, dict[str, str]]:
    """The rules that make a noun singular, and the plural of each countable one."""
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    as_head: Counter[str] = Counter()
    as_name: Counter[str] = Counter()
    for (word, lemma, pos, is_modifier), count in uses.items():
        as_name[word] += count * (pos == "PROPN")
        if pos == "NOUN" and word.isalpha():
            lemmas[word][lemma] += count
            as_head[word] += count * (not is_modifier)
    pairs = {}
    for word, tagged in lemmas.items():
        bases = wordnet.irregular.get(word) or [tagged.most_common(1)[0][0]]
        base = max(bases, key=as_head.__getitem__)
        # A noun in its own right, such as "species" or "clothes", whose singular is hardly used.
        is_own = word in wordnet.senses and as_head[base] < _RARE_SINGULAR * as_head[word]
        if word in wordnet.senses or base in wordnet.senses:
            pairs[word, word if is_own else base] = 1
    names = (w for w, count in as_name.items() if count > _NAME_RATIO * (as_head[w] + 1))
    singulars = with_exceptions(learn_rules(pairs), names)
    plurals: dict[str, str] = {}
    for word, count in as_head.most_common():
        singular = lemmatize(word, singulars)
        if singular != word and count > max(_PLURAL_SHARE * (count + as_head[singular]), 2):
            plurals.setdefault(singular, word)
    return singulars, plurals


def _common_nouns(uses: Uses) -> frozenset[str]:
    counts: Counter[tuple[str, str]] = Counter()
    for (word, lemma, pos, _), count in uses.items():
        counts[lemma if pos == "NOUN" else word, pos] += count
    return frozenset(
        word
        for (word, pos), count in counts.items()
        if pos == "NOUN" and count > max(2, counts[word, "PROPN"] / 2, counts[word, "ADJ"] / 4)
    )


def _commonest(uses: Uses, wordnet: WordNet, singulars: Rules, n_words: int) -> list[str]:
    """The words that the classifier will meet: modifiers as they are, and heads in the singular."""
    weights: dict[str, float] = {}
    for (word, _, pos, is_modifier), count in uses.items():
        if word.isalpha():
            word = word if is_modifier else lemmatize(word, singulars)
            weight = count * _WEIGHTS[pos] * (3 if word in wordnet.senses else 1)
            weights[word] = weights.get(word, 0) + weight
    return sorted(weights, key=lambda word: (-weights[word], word))[:n_words]


def _classes(classes: Sequence[dict[str, float]]) -> np.ndarray:
    matrix = DictVectorizer(dtype=np.float32).fit_transform(classes)
    rarity = np.sqrt(np.log(len(classes) / matrix.getnnz(axis=0) + 1))
    return _principal(normalize(matrix.multiply(rarity).tocsr()), _CLASS_WIDTH)


def _roles(words: Sequence[str], transformer: str, work: Path) -> np.ndarray:
    """The states of each word as a head and as a modifier, and of the unknown word beside it."""
    texts = [("the", *pair, ".") for word in words for pair in ((_MASK, word), (word, _MASK))]
    states = transformer_states(texts, transformer, work, parts=slice(1, 3), n_layers=_LAYERS)
    states = states.reshape(len(words), -1)
    states -= states.mean(axis=0)
    # A few dimensions of a transformer are many times larger than the rest.
    states /= np.sqrt(states.std(axis=0)) + 1e-6
    return _principal(normalize(states, copy=False), _STATE_WIDTH)


def _principal(matrix: np.ndarray, width: int) -> np.ndarray:
    """The main directions, partly evened out, with unit variance in each row."""
    left, values, _ = randomized_svd(matrix, min(width, *matrix.shape), n_iter=3, random_state=0)
    reduced = (left - left.mean(axis=0)) * values**0.4
    return normalize(reduced) * np.sqrt(reduced.shape[1])  # type: ignore[no-any-return]
