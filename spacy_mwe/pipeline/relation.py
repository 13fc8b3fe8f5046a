"""The `mwe_relation` component."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from .. import bundled
from ..errors import InputError
from ..expression import has_gap, member_tokens, store
from ..features.phrases import Tokenizer, checked, phrase_words
from ..models.weights import unpack
from ..models.wrappers import Batch, NetworkModel
from ..spelling import fold
from .network_pipe import GetExamples, NetworkPipe
from .requirements import gold_spans, require_spans
from .stored import Folder

_COMPOUNDS_AT_ONCE = 4096


class Relation(NamedTuple):
    label: str
    coarse: str | None
    score: float


class MWERelation(NetworkPipe):
    """Names the relation between a noun compound's head and its modifier.

    Reads `doc.spans[spans_key]`. Writes `mwe_relation`, `mwe_relation_coarse` and
    `mwe_relation_score`; the bundled labels are those of Tratz (2011). Vacareanu et al. (2020)
    classify one averaged vector, which loses the order of the words; this keeps the two apart.

    >>> [relation] = spacy_mwe.load().get_pipe("mwe_relation").classify(["steel knife"])
    >>> relation.label, relation.coarse
    ('SUBSTANCE-MATERIAL-INGREDIENT', 'containment')
    """

    factory = "mwe_relation"

    def __init__(
        self, vocab: Vocab, model: NetworkModel, name: str, *, tokenizer: Tokenizer, spans_key: str
    ) -> None:
        super().__init__(vocab, model, name)
        self.spans_key = spans_key
        self._tokenizer = tokenizer

    @property
    def labels(self) -> tuple[str, ...]:
        # spaCy reads this while it loads a saved pipeline, which must not need the bundled weights.
        if not self._is_ready and (data := Folder(bundled.FOLDER).get(self.weights_file)):
            return tuple(unpack(data, f"{self.name}: {self.weights_file}")[1]["labels"])
        return tuple(self.cfg.get("labels", ()))

    def classify(self, phrases: Iterable[str | Span]) -> list[Relation]:
        """The relation in each compound, whose last word is its head."""
        compounds = []
        for phrase in checked(phrases, f"{self.name}.classify"):
            words = (
                _words(phrase)
                if isinstance(phrase, Span)
                else phrase_words(phrase, self._tokenizer)
            )
            compounds.append(words)
            if len(words) < 2:
                raise InputError(
                    f"{self.name}.classify: {str(phrase)!r} is not a compound. "
                    "Give two words or more, as in 'olive oil'."
                )
        return self._classify(compounds)

    def _predict(self, docs: list[Doc]) -> list[tuple[Span, Relation]]:
        spans = [span for doc in docs for span in require_spans(self.name, doc, self.spans_key)]
        compounds = list(filter(_is_noun_compound, spans))
        return list(zip(compounds, self._classify(list(map(_words, compounds))), strict=True))

    def set_annotations(self, docs: Iterable[Doc], scores: list[tuple[Span, Relation]]) -> None:
        for span, (label, coarse, score) in scores:
            store(span, mwe_relation=label, mwe_relation_coarse=coarse, mwe_relation_score=score)

    def initialize(
        self, get_examples: GetExamples, *, nlp: Language | None = None, vectors: str | None = None
    ) -> None:
        """Start from random weights for the examples' labels. With none, keep the present ones."""
        spans = self._gold(get_examples())
        coarse = {span._.mwe_relation: span._.mwe_relation_coarse for span in spans}
        if self._has_gold(spans, vectors, "mwe_relation"):
            self._start_afresh(vectors, n_labels=len(coarse))
            self.cfg |= {"labels": sorted(coarse), "coarse": coarse}

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Weighted F1 on the references' compounds, whether or not the pipeline finds them."""
        from sklearn.metrics import f1_score

        if not (spans := self._gold(examples)):
            return {"mwe_relation_f": None}
        gold = [span._.mwe_relation for span in spans]
        predicted = [relation.label for relation in self.classify(spans)]
        return {"mwe_relation_f": f1_score(gold, predicted, average="weighted", zero_division=0)}

    def _gold(self, examples: Iterable[Example]) -> list[Span]:
        return gold_spans(examples, self.spans_key, "mwe_relation")

    def _training_batch(self, examples: list[Example]) -> Batch | None:
        if not (spans := self._gold(examples)):
            return None
        labels = [span._.mwe_relation for span in spans]
        if unknown := set(labels) - set(self.labels):
            raise InputError(
                f"{self.name}: the label {min(unknown)!r} is new. Call initialize() with examples "
                "of every label first."
            )
        gold = np.array([self.cfg["labels"].index(label) for label in labels])
        return self._batch(list(map(_words, spans))) | {"gold": gold}

    def _classify(self, compounds: Sequence[Sequence[str]]) -> list[Relation]:
        self._make_ready()
        relations = []
        for some in minibatch(compounds, _COMPOUNDS_AT_ONCE):
            scores = self._run(self._batch(some))
            for best, score in zip(scores.argmax(1).tolist(), scores.max(1).tolist(), strict=True):
                label = self.cfg["labels"][best]
                relations.append(Relation(label, self.cfg["coarse"][label], score))
        return relations

    def _batch(self, compounds: Sequence[Sequence[str]]) -> Batch:
        vectors = self.vectors[[word for words in compounds for word in words]]
        lengths = np.array([len(words) for words in compounds])
        ends = lengths.cumsum()
        # The network scales its input, so the modifiers' sum serves as their mean.
        pairs = np.add.reduceat(vectors, np.stack([ends - lengths, ends - 1], axis=1).ravel())
        return {"pairs": pairs.reshape(len(compounds), 2, -1)}


def _is_noun_compound(span: Span) -> bool:
    label = span.label_
    if label not in ("COMPOUND", "IDIOM", "") or len(members := member_tokens(span)) < 2:
        return False
    if label == "COMPOUND":
        return True
    if not label and not any(token.pos for token in members):
        return not has_gap(span) and not any(token.is_stop for token in members)
    return not has_gap(span) and all(token.pos_ in ("NOUN", "PROPN") for token in members)


def _words(span: Span) -> list[str]:
    """As in Tratz's data, the modifiers stay as they are and the head is a lemma."""
    members = member_tokens(span)
    return [fold(token.text) for token in members[:-1]] + [
        fold(head.lemma_ or head.text) for head in members[-1:]
    ]
