"""The `mwe_tagger` component."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS as POS_IDS  # type: ignore[import-not-found]
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example

from ..features.words import Words, set_token_array, strings_of
from ..models.layers import SEPARATOR_WIDTH
from ..models.lemmas import learn_rules, lemmatize
from ..models.network import UNKNOWN
from ..models.tagger import TaggerNetwork
from ..models.wrappers import Batch
from ..spelling import plain
from .network_pipe import GetExamples, NetworkPipe

_ATTRS = ["TAG", "POS", "LEMMA", "SENT_START"]
_SPACE_TAG = "_SP"
_STARTS, _CONTINUES = np.uint64(1), np.uint64(2**64 - 1)


class MWETagger(NetworkPipe):
    """Sets tags, parts of speech, lemmas and sentence bounds, where the Doc has none yet.

    It is the small host of `spacy_mwe.load()`. A line break counts as a space, and a blank line
    ends a sentence.

    >>> doc = spacy_mwe.load()("The agencies objected. We left.")
    >>> doc[1].tag_, doc[1].pos_, doc[1].lemma_, len(list(doc.sents))
    ('NNS', 'NOUN', 'agency', 2)
    """

    factory = "mwe_tagger"
    network: TaggerNetwork

    def _predict(self, docs: list[Doc]) -> list[np.ndarray]:
        """For each Doc, its `to_array(["TAG", "POS", "LEMMA", "SENT_START"])` as it should be."""
        if not docs:
            return []
        words, strings = Words(docs, keep_hyphens=True), docs[0].vocab.strings
        present = words.token_array([*_ATTRS, "ORTH"])
        values = np.empty((len(present), len(_ATTRS)), np.uint64)
        values[:] = np.array([strings.add(_SPACE_TAG), POS_IDS["SPACE"], 0, _CONTINUES], np.uint64)
        values[:, 2] = present[:, -1]
        if len(words):
            batch, places = self._batch(words)
            labels, starts = self._run(batch)[places].T
            values[words.tokens, :3] = self._annotations(words, labels)
            starts = (starts > 0) | words.starts_paragraph
            # Whitespace that opens a Doc belongs to its first sentence.
            starts &= np.diff(words.doc_of_word, prepend=-1) == 0
            values[words.tokens[starts], 3] = _STARTS
        values = np.where(present[:, :-1] > 0, present[:, :-1], values)
        return np.split(values, words.doc_starts[1:-1])

    def set_annotations(self, docs: Iterable[Doc], scores: list[np.ndarray]) -> None:
        for doc, values in zip(docs, scores, strict=True):
            if len(doc):
                set_token_array(doc, _ATTRS, values)

    def initialize(
        self, get_examples: GetExamples, *, nlp: Language | None = None, vectors: str | None = None
    ) -> None:
        """Learn the labels and lemma rules. If the examples have no tags, keep the present ones."""
        seen: Counter[tuple[int, ...]] = Counter()
        vocabs = set()
        for example in get_examples():
            vocabs.add(example.reference.vocab)
            rows = example.reference.to_array(["TAG", "POS", "ORTH", "LEMMA", "IS_SPACE"])
            seen.update(map(tuple, rows[(rows[:, 1] > 0) & (rows[:, 4] == 0), :4].tolist()))
        if not self._has_gold(seen, vectors, "part-of-speech tags"):
            return
        lemmas: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for row, count in seen.items():
            tag, pos, word, lemma = strings_of(row, vocabs)
            lemmas[f"{pos} {tag}"].update({(plain(word), plain(lemma)): count} if lemma else {})
        self._start_afresh(vectors, n_labels=len(lemmas))
        self.cfg["labels"] = sorted(lemmas)
        self.cfg["lemmas"] = [learn_rules(lemmas[label]) for label in self.cfg["labels"]]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        scores = Scorer.score_spans(
            [example for example in examples if example.reference.has_annotation("TAG")],
            "sents",
            has_annotation=_has_sentences,
        )
        del scores["sents_per_type"]
        for attr in ("tag", "pos", "lemma"):
            scores |= Scorer.score_token_attr(examples, attr)
        return scores

    def _training_batch(self, examples: list[Example]) -> Batch | None:
        words = Words([example.reference for example in examples], keep_hyphens=True)
        if not len(words):
            return None
        batch, places = self._batch(words)
        tags, poses = words.types("TAG"), words.types("POS")
        number = {label: n for n, label in enumerate(self.cfg["labels"])}
        numbers = np.array(
            [[number.get(f"{p} {t}", UNKNOWN) for t in tags.texts] for p in poses.texts]
        )
        starts = words.token_array(["SENT_START"])[words.tokens, 0]
        gold = np.full((len(batch["words"]), 2), UNKNOWN)
        gold[places, 0] = numbers[poses.of_word, tags.of_word]
        gold[places, 1] = np.where(words.starts_paragraph | (starts == 0), UNKNOWN, starts == 1)
        return batch | {"gold": gold}

    def _batch(self, words: Words) -> tuple[Batch, np.ndarray]:
        """The network's input, and each word's place in it."""
        places = np.arange(len(words)) + SEPARATOR_WIDTH * (words.starts_paragraph.cumsum() - 1)
        sequence = np.full(places[-1] + 1, -1)
        sequence[places] = words.orths.of_word
        spellings = self.network.spelling.rows([plain(text) for text in words.orths.texts], 4)
        batch = {"vectors": self.vectors[words.folded], "spellings": spellings, "words": sequence}
        return batch, places

    def _annotations(self, words: Words, labels: np.ndarray) -> np.ndarray:
        """Each word's tag, part of speech and lemma, worked out once for each distinct pair."""
        add, names, rules = words.vocab.strings.add, self.cfg["labels"], self.cfg["lemmas"]
        pairs, pair_of = np.unique(words.orths.of_word * len(names) + labels, return_inverse=True)
        orths, numbers = np.divmod(pairs, len(names))
        values = np.empty((len(pairs), 3), np.uint64)
        tags = np.zeros((len(names), 2), np.uint64)
        for number in set(numbers.tolist()):
            pos, tag = names[number].split(" ", 1)
            tags[number] = np.array([add(tag), POS_IDS[pos]], np.uint64)
        values[:, :2] = tags[numbers]
        texts = words.orths.texts
        values[:, 2] = [
            add(lemmatize(plain(texts[orth]) or texts[orth], rules[number]))
            for orth, number in zip(orths.tolist(), numbers.tolist(), strict=True)
        ]
        return values[pair_of]


def _has_sentences(doc: Doc) -> bool:
    return doc.has_annotation("SENT_START")
