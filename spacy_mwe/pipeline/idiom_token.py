"""The `idiom_token` component."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from scipy.special import expit
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import InputError
from ..expression import has_members, store
from ..features.explanations import Cue, Explanation, without_each_cue
from ..features.idiom import N_FACTS, Uses
from ..features.transformers import TunedTransformer
from ..models.calibration import best_line, calibration_error
from ..models.idiom import FIRST_VIOLATION
from ..models.network import batches_of_like_length
from ..models.wrappers import Batch, NetworkModel
from .network_pipe import GetExamples, NetworkPipe
from .requirements import gold_spans, require_spans

_SCORES = (
    "mwe_idiomatic_acc",
    "mwe_idiomatic_macro_f",
    "mwe_literal_r",
    "mwe_ambiguous_acc",
    "mwe_idiomatic_ece",
)
# An idiom counts as ambiguous if it has so many uses of each class.
_MIN_EACH = 10
# The share of uses whose entry training hides, so that a user's new idiom needs none.
_HIDDEN = 0.15


class IdiomToken(NetworkPipe):
    """Tells idiomatic from literal use, for idioms that it has never seen too.

    Reads the spans in `doc.spans[spans_key]` that have the label IDIOM, or none, with their
    `mwe_literal_rate` and `mwe_violations`. Writes `mwe_idiomatic`. The task is the crosstype
    classification of Fothergill and Baldwin (2012); the model is a biLSTM over word vectors, not
    their SVM over a parse.

    >>> doc = spacy_mwe.load()("The minister finally spilled the beans.")
    >>> doc.spans["mwe"][0]._.mwe_idiomatic > 0.5
    True
    """

    factory = "idiom_token"
    _encoder: TunedTransformer | None

    def __init__(
        self,
        vocab: Vocab,
        model: NetworkModel,
        name: str,
        *,
        spans_key: str,
        encoder: TunedTransformer | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.spans_key, self._encoder = spans_key, encoder

    def explain(self, span: Span) -> Explanation:
        """The probability for one expression, and how far each cue moves its log-odds."""
        if not isinstance(span, Span) or not has_members(span):
            raise InputError(f'{self.name}.explain takes one Span, such as doc.spans["mwe"][0].')
        self._make_ready()
        uses = Uses([span])
        names, batch, texts = without_each_cue(span, uses, self.vectors)
        whole, *others = self._calibrated(self._run(self._with_states(batch, texts)))
        cues = [Cue(*name, float(whole - other)) for name, other in zip(names, others, strict=True)]
        return Explanation(float(expit(whole)), sorted(cues, key=lambda cue: -abs(cue.weight)))

    def set_annotations(self, docs: Iterable[Doc], scores: list[tuple[Span, float]]) -> None:
        for span, probability in scores:
            store(span, mwe_idiomatic=probability)

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        vectors: str | None = None,
        adapt: bool = False,
    ) -> None:
        """Start from random weights, unless told to `adapt` or the examples have no labels."""
        if self._has_gold(self._gold(get_examples()), vectors, "mwe_idiomatic") and not adapt:
            state_width = self._encoder.width if self._encoder else 0
            self._start_afresh(vectors, n_facts=N_FACTS, state_width=state_width)

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit the probabilities to held-out examples."""
        if spans := self._gold(examples):
            self.cfg["calibration"] = best_line(self._log_odds(spans), _answers(spans) >= 0.5)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Scores on the references' idioms, whether or not the pipeline finds them."""
        from sklearn.metrics import f1_score, recall_score

        if not (spans := self._gold(examples)):
            return dict.fromkeys(_SCORES)
        gold, probabilities = _answers(spans) >= 0.5, self._probabilities(spans)
        predicted = probabilities >= 0.5
        is_ambiguous = ambiguous([span.kb_id_ for span in spans], gold.tolist())
        scores = (
            float(np.mean(gold == predicted)),
            f1_score(gold, predicted, average="macro", zero_division=0),
            recall_score(~gold, ~predicted, zero_division=0),
            float(np.mean((gold == predicted)[is_ambiguous])) if any(is_ambiguous) else None,
            calibration_error(probabilities, gold),
        )
        return dict(zip(_SCORES, scores, strict=True))

    def _calibrated(self, odds: np.ndarray) -> np.ndarray:
        temperature, shift = self.cfg.get("calibration", (1, 0))
        return odds / temperature + shift  # type: ignore[no-any-return]

    def _predict(self, docs: list[Doc]) -> list[tuple[Span, float]]:
        spans = [span for doc in docs for span in require_spans(self.name, doc, self.spans_key)]
        idioms = [span for span in spans if span.label_ in ("IDIOM", "")]
        return list(zip(idioms, self._probabilities(idioms).tolist(), strict=True))

    def _gold(self, examples: Iterable[Example]) -> list[Span]:
        return gold_spans(examples, self.spans_key, "mwe_idiomatic")

    def _training_batch(self, examples: list[Example]) -> Batch | None:
        if not (spans := self._gold(examples)):
            return None
        batch = self._batch(Uses(spans), np.arange(len(spans)), is_training=True)
        draws = np.random.random(len(spans))
        batch["facts"][draws < _HIDDEN, :FIRST_VIOLATION] = 0
        batch["facts"][draws < _HIDDEN / 2] = 0
        return batch | {"gold": _answers(spans)}

    def _batch(self, uses: Uses, some: np.ndarray, *, is_training: bool = False) -> Batch:
        return self._with_states(uses.batch(some, self.vectors), map(uses.texts, some), is_training)

    def _with_states(
        self, batch: Batch, texts: Iterable[list[str]], is_training: bool = False
    ) -> Batch:
        if self._encoder:
            texts = list(texts)
            states = self._encoder.states(texts, is_training=is_training)
            rows = list(states.split(list(map(len, texts))))
            batch["states"] = lambda: torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        return batch

    def _probabilities(self, spans: Sequence[Span]) -> np.ndarray:
        return expit(self._calibrated(self._log_odds(spans)))  # type: ignore[no-any-return]

    def _log_odds(self, spans: Sequence[Span]) -> np.ndarray:
        self._make_ready()
        odds = np.empty(len(spans), np.float32)
        if spans:
            uses = Uses(spans)
            for some in batches_of_like_length(uses.lengths):
                odds[some] = self._run(self._batch(uses, some))
        return odds


def ambiguous(idioms: Sequence[str], classes: Sequence[bool]) -> list[bool]:
    """Whether each use's idiom has enough uses of both classes that the sentence must decide."""
    counts = Counter(zip(idioms, classes, strict=True))
    return [min(counts[idiom, True], counts[idiom, False]) >= _MIN_EACH for idiom in idioms]


def _answers(spans: Sequence[Span]) -> np.ndarray:
    return np.array([span._.mwe_idiomatic for span in spans], np.float32)
