"""The `idiom_token` component."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..expression import store
from ..features.idiom import Uses
from ..models.network import batches_of_like_length
from ..models.wrappers import Batch, NetworkModel
from .network_pipe import GetExamples, NetworkPipe
from .requirements import gold_spans, require_spans

_SCORES = ("mwe_idiomatic_acc", "mwe_idiomatic_macro_f", "mwe_literal_r")


class IdiomToken(NetworkPipe):
    """Tells idiomatic from literal use, for idioms that it has never seen too.

    Reads the spans in `doc.spans[spans_key]` that have the label IDIOM, or none. Writes
    `mwe_idiomatic`. The task is the crosstype classification of Fothergill and Baldwin (2012); the
    model is a biLSTM over word vectors, not their SVM over a parse.

    >>> doc = spacy_mwe.load()("The minister finally spilled the beans.")
    >>> doc.spans["mwe"][0]._.mwe_idiomatic > 0.5
    True
    """

    factory = "idiom_token"

    def __init__(self, vocab: Vocab, model: NetworkModel, name: str, *, spans_key: str) -> None:
        super().__init__(vocab, model, name)
        self.spans_key = spans_key

    def _predict(self, docs: list[Doc]) -> list[tuple[Span, float]]:
        spans = [span for doc in docs for span in require_spans(self.name, doc, self.spans_key)]
        idioms = [span for span in spans if span.label_ in ("IDIOM", "")]
        return list(zip(idioms, self._probabilities(idioms).tolist(), strict=True))

    def set_annotations(self, docs: Iterable[Doc], scores: list[tuple[Span, float]]) -> None:
        for span, probability in scores:
            store(span, mwe_idiomatic=probability)

    def initialize(
        self, get_examples: GetExamples, *, nlp: Language | None = None, vectors: str | None = None
    ) -> None:
        """Start from random weights. If the examples have no labels, keep the present ones."""
        if self._has_gold(self._gold(get_examples()), vectors, "mwe_idiomatic"):
            self._start_afresh(vectors)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Scores on the references' idioms, whether or not the pipeline finds them."""
        from sklearn.metrics import accuracy_score, f1_score, recall_score

        if not (spans := self._gold(examples)):
            return dict.fromkeys(_SCORES)
        gold, predicted = _answers(spans) >= 0.5, self._probabilities(spans) >= 0.5
        scores = (
            accuracy_score(gold, predicted),
            f1_score(gold, predicted, average="macro", zero_division=0),
            recall_score(~gold, ~predicted, zero_division=0),
        )
        return dict(zip(_SCORES, scores, strict=True))

    def _gold(self, examples: Iterable[Example]) -> list[Span]:
        return gold_spans(examples, self.spans_key, "mwe_idiomatic")

    def _training_batch(self, examples: list[Example]) -> Batch | None:
        if not (spans := self._gold(examples)):
            return None
        return Uses(spans).batch(np.arange(len(spans)), self.vectors) | {"gold": _answers(spans)}

    def _probabilities(self, spans: Sequence[Span]) -> np.ndarray:
        self._make_ready()
        probabilities = np.empty(len(spans), np.float32)
        if spans:
            uses = Uses(spans)
            for some in batches_of_like_length(uses.lengths):
                probabilities[some] = self._run(uses.batch(some, self.vectors))
        return probabilities


def _answers(spans: Sequence[Span]) -> np.ndarray:
    return np.array([span._.mwe_idiomatic for span in spans], np.float32)
