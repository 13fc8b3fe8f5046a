"""The `mwe_composer` component."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..errors import InputError, PipelineError, WeightsError
from ..expression import SPANS_KEY, has_gap, has_members, store
from ..features.candidates import by_doc, to_spans
from ..features.context import Reading, alone, in_context
from ..features.patterns import PatternFinder, bundled_associations
from ..features.phrases import Tokenizer, checked, phrase_words
from ..features.words import Words
from ..models.bilstm import BiLSTMComposer
from ..models.skipgram import SkipGram
from ..models.weights import Arrays
from ..models.wrappers import Batch, NetworkModel
from .network_pipe import GetExamples, NetworkPipe
from .requirements import STAND_IN, require_annotations, require_spans

_ENTS, _NOUN_CHUNKS = "ents", "noun_chunks"
_PHRASES_AT_ONCE = 8192


class Composed(NamedTuple):
    spans: list[Span]
    vectors: np.ndarray
    # For the Docs that had no expressions: the default pattern's matches.
    matches: list[tuple[Doc, list[Span]]]


class MWEComposer(NetworkPipe):
    """Gives each expression a vector, in `span._.mwe_vector`.

    Reads `doc.spans[spans_key]`, or `doc.ents` or `doc.noun_chunks` if `spans_key` names them. If
    nothing has filled the default group, it fills that with the default pattern's matches.

    The model is that of Vacareanu et al. (2020), section 3.1. Unlike theirs it also trains on a
    share of the expressions with no sentence around them, as `embed` meets them.

    >>> composer = spacy_mwe.load().get_pipe("mwe_composer")
    >>> composer.embed(["olive oil", "give up"]).shape
    (2, 200)
    """

    factory = "mwe_composer"
    network: BiLSTMComposer

    def __init__(
        self,
        vocab: Vocab,
        model: NetworkModel,
        name: str,
        *,
        tokenizer: Tokenizer,
        spans_key: str,
        window: int,
        n_negatives: int,
        subsampling: float,
        alone_rate: float,
    ) -> None:
        self.window, self.n_negatives = int(window), int(n_negatives)
        self.subsampling, self.alone_rate = rates = float(subsampling), float(alone_rate)
        if min(self.window, self.n_negatives) < 1 or not 0 <= min(rates) <= max(rates) <= 1:
            raise PipelineError(
                f"{name}: set window and n_negatives to 1 or more, and subsampling and alone_rate "
                "from 0 to 1."
            )
        super().__init__(vocab, model, name)
        self.spans_key = spans_key
        self._tokenizer = tokenizer
        self._find_patterns = PatternFinder(vocab, "default", name)

    def embed(self, phrases: Iterable[str | Span], *, context: bool = True) -> np.ndarray:
        """A float32 row for each phrase. Without `context`, a Span is read as its string."""
        phrases = checked(phrases, f"{self.name}.embed")
        self._make_ready()
        result = np.empty((len(phrases), self.network.width), np.float32)
        spans = {
            n: phrase
            for n, phrase in enumerate(phrases)
            if context and isinstance(phrase, Span) and has_members(phrase)
        }
        if spans:
            result[list(spans)] = self._compose(in_context(list(spans.values())))
        for rows in minibatch((n for n in range(len(phrases)) if n not in spans), _PHRASES_AT_ONCE):
            result[rows] = self._compose(alone([self._words(phrases[n]) for n in rows]))
        return result

    def _predict(self, docs: list[Doc]) -> Composed:
        matches = self._match([doc for doc in docs if self._lacks_expressions(doc)])
        spans = [span for _, found in matches for span in found]
        spans += [s for doc in docs if not self._lacks_expressions(doc) for s in self._spans(doc)]
        return Composed(spans, self._compose(in_context(spans)) if spans else np.empty(0), matches)

    def set_annotations(self, docs: Iterable[Doc], scores: Composed) -> None:
        for doc, spans in scores.matches:
            attrs = {STAND_IN: self.name}
            doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs=attrs, spans=spans)
        for span, vector in zip(scores.spans, scores.vectors, strict=True):
            store(span, mwe_vector=vector.copy())

    def initialize(
        self, get_examples: GetExamples, *, nlp: Language | None = None, vectors: str | None = None
    ) -> None:
        """Start from random weights over `vectors`. Without them, keep the present weights."""
        if vectors is None:
            return
        outputs = self._start_afresh(vectors)
        if outputs is not None and outputs.shape[1] != self.network.width:
            raise WeightsError(
                f"{self.name}: the output vectors of {vectors} are {outputs.shape[1]} wide, the "
                f"composer {self.network.width}. Set the model's width to {outputs.shape[1]}."
            )
        self._set_objective(outputs, learned=outputs is None)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """How often a word beside an expression outscores a noise word."""
        self._make_ready()
        objective = self.network.objective
        if not objective or not (spans := self._training_spans(examples)):
            return {"mwe_context_acc": None}
        reading = in_context(spans)
        states = self._run(reading.batch(self.vectors))
        rows = self.vectors.rows(reading.texts)[reading.words]
        draws = np.random.default_rng(0).random(len(rows))
        contexts = reading.contexts(objective.subsample(rows, self.subsampling, draws), self.window)
        with torch.no_grad():
            wins = objective.wins(self.network.tensor(states), self.network.tensor(contexts))
        return {"mwe_context_acc": float(wins.mean()) if len(wins) else None}

    def drop_objective(self) -> None:
        """Forget the output vectors, which are large and serve only training and `score`."""
        self.network.objective = None
        self.cfg.pop("learned_outputs", None)

    def _lacks_expressions(self, doc: Doc) -> bool:
        return self.spans_key == SPANS_KEY and SPANS_KEY not in doc.spans

    def _spans(self, doc: Doc) -> Iterable[Span]:
        if self.spans_key == _ENTS and _ENTS not in doc.spans:
            require_annotations(self.name, [doc], ["ENT_IOB"])
            return filter(has_members, doc.ents)
        if self.spans_key == _NOUN_CHUNKS and _NOUN_CHUNKS not in doc.spans:
            require_annotations(self.name, [doc], ["DEP"])
            return filter(has_members, doc.noun_chunks) if doc.has_annotation("DEP") else ()
        return require_spans(self.name, doc, self.spans_key)

    def _match(self, docs: list[Doc]) -> list[tuple[Doc, list[Span]]]:
        if not docs:
            return []
        require_annotations(self.name, docs, self._find_patterns.annotations)
        words = Words(docs)
        found = self._find_patterns(words, bundled_associations(self.vocab.lang))
        return [(d, to_spans(d, c)) for d, c in zip(docs, by_doc(words, found), strict=True)]

    def _compose(self, reading: Reading) -> np.ndarray:
        return self._run(reading.batch(self.vectors)).mean(axis=1)  # type: ignore[no-any-return]

    def _words(self, phrase: str | Span) -> list[str]:
        if words := phrase_words(phrase, self._tokenizer):
            return words
        raise InputError(f"{self.name}.embed: {str(phrase)!r} has no words. Leave it out.")

    def _training_spans(self, examples: Iterable[Example]) -> list[Span]:
        """The reference's expressions, or else those that the pipeline has found."""
        spans: list[Span] = []
        for example in examples:
            doc = (
                example.reference
                if self.spans_key in example.reference.spans
                else example.predicted
            )
            if self._lacks_expressions(doc):
                raise PipelineError(
                    f"{self.name}: the examples have no expressions. Train on the output of the "
                    "`expressions` step, or list the tagger, all that it needs, and mwe_boundary "
                    "in [training] annotating_components."
                )
            spans += self._spans(doc)
        return spans

    def _training_batch(self, examples: list[Example]) -> Batch | None:
        if not (spans := self._training_spans(examples)):
            return None
        reading = in_context(spans)
        rows = self.vectors.rows(reading.texts)[reading.words]
        objective = self.network.objective or self._set_objective(None, learned=True)
        objective.count(self.network.tensor(rows))
        draws = np.random.random(len(rows))
        contexts = reading.contexts(objective.subsample(rows, self.subsampling, draws), self.window)
        drawn = np.flatnonzero(np.random.random(len(spans)) < self.alone_rate)
        repeated = np.array([n for n in drawn if not has_gap(spans[n])], np.int64)
        reading = reading.with_copies_alone(repeated)
        return reading.batch(self.vectors) | {"contexts": np.r_[contexts, contexts[repeated]]}

    def _set_objective(self, outputs: np.ndarray | None, *, learned: bool) -> SkipGram:
        if outputs is None:
            outputs = np.zeros((len(self.vectors.words), self.network.width), np.float32)
        tensor = self.network.tensor(np.array(outputs))
        objective = SkipGram(tensor, learned=learned, n_negatives=self.n_negatives)
        self.network.objective = objective.to(tensor.device)
        self.cfg["learned_outputs"] = learned
        return objective

    def _load_arrays(self, arrays: Arrays) -> None:
        if "learned_outputs" in self.cfg:
            self._set_objective(None, learned=self.cfg["learned_outputs"])
        super()._load_arrays(arrays)
