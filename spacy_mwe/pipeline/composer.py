"""The `mwe_composer` component."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from .. import bundled
from ..errors import InputError, PipelineError, WeightsError
from ..expression import SPANS_KEY, has_gap, has_members, store
from ..features.candidates import by_doc, to_spans
from ..features.compounds import two_word_compounds
from ..features.context import Reading, alone, in_context
from ..features.index import POOLINGS, ContextIndex, pool
from ..features.patterns import PatternFinder, bundled_associations
from ..features.phrases import Tokenizer, checked, phrase_words
from ..features.words import Words
from ..models.bilstm import Composer
from ..models.compositionality import COMPOSITIONALITY_FILE, Compositionality
from ..models.skipgram import SkipGram
from ..models.weights import Arrays
from ..models.wrappers import Batch, NetworkModel
from .network_pipe import GetExamples, NetworkPipe
from .requirements import STAND_IN, require_annotations, require_spans
from .stored import Folder

_ENTS, _NOUN_CHUNKS = "ents", "noun_chunks"
_PHRASES_AT_ONCE = 8192


class Composed(NamedTuple):
    spans: list[Span]
    vectors: np.ndarray
    compositionality: list[tuple[Span, float]]
    # For the Docs that had no expressions: the default pattern's matches.
    matches: list[tuple[Doc, list[Span]]]


class MWEComposer(NetworkPipe):
    """Gives each expression a `mwe_vector`, and each two-word compound a `mwe_compositionality`.

    Reads `doc.spans[spans_key]`, or `doc.ents` or `doc.noun_chunks` if `spans_key` names them. If
    nothing has filled the default group, it fills that with the default pattern's matches.

    The model is that of Vacareanu et al. (2020), section 3.1. Unlike theirs it also trains on the
    expressions with no sentence around them, as `embed` meets them.

    >>> composer = spacy_mwe.load().get_pipe("mwe_composer")
    >>> composer.embed(["olive oil", "give up"]).shape
    (2, 200)
    """

    factory = "mwe_composer"
    network: Composer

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
        alone_rate: float,
    ) -> None:
        self.window, self.n_negatives = int(window), int(n_negatives)
        self.alone_rate = float(alone_rate)
        if min(self.window, self.n_negatives) < 1 or not 0 <= self.alone_rate <= 1:
            raise PipelineError(
                f"{name}: set window and n_negatives to 1 or more, and alone_rate from 0 to 1."
            )
        super().__init__(vocab, model, name)
        self.spans_key = spans_key
        self._tokenizer = tokenizer
        self._compositionality: Compositionality | None = None
        self._find_patterns = PatternFinder(vocab, "default", name)

    def embed(
        self,
        phrases: Iterable[str | Span],
        *,
        context: bool = True,
        corpus: ContextIndex | None = None,
        pooling: str = "mean",
        threshold: int = 5,
    ) -> np.ndarray:
        """A float32 row for each phrase. Without `context`, a Span is read as its string.

        A string with more than `threshold` sentences in `corpus` gets their vectors, pooled.
        """
        phrases = checked(phrases, f"{self.name}.embed")
        self._make_ready()
        if pooling not in POOLINGS or threshold < 0:
            raise InputError(
                f"{self.name}.embed: pooling is 'mean' or 'max'; threshold is 0 or more."
            )
        if corpus is not None and getattr(corpus, "lang", None) != self.cfg["lang"]:
            raise InputError(
                f"{self.name}.embed: corpus must be a ContextIndex for the language "
                f"{self.cfg['lang']!r}. Make one with ContextIndex.build or ContextIndex.from_disk."
            )
        result = np.empty((len(phrases), self.network.width), np.float32)
        spans = {
            n: phrase
            for n, phrase in enumerate(phrases)
            if context and isinstance(phrase, Span) and has_members(phrase)
        }
        if spans:
            result[list(spans)] = self.compose(in_context(list(spans.values())))
        for rows in minibatch((n for n in range(len(phrases)) if n not in spans), _PHRASES_AT_ONCE):
            words = [self._words(phrases[n]) for n in rows]
            result[rows] = self.compose(alone(words))
            if corpus is not None:
                for found, pooled in pool(corpus, words, threshold, self.compose):
                    result[np.array(rows)[found]] = pooled[pooling]
        return result

    def compose(self, reading: Reading) -> np.ndarray:
        return self.states(reading).mean(axis=1)  # type: ignore[no-any-return]

    def states(self, reading: Reading) -> np.ndarray:
        """(expressions, 2, width): the rightward and the leftward state."""
        self._make_ready()
        return self._run(reading.batch(self.vectors))

    def use_compositionality(self, compositionality: Compositionality) -> None:
        """Rate compounds by another table."""
        self._make_ready()
        self._compositionality = compositionality

    def _predict(self, docs: list[Doc]) -> Composed:
        matches = self._match([doc for doc in docs if self._lacks_expressions(doc)])
        spans = [span for _, found in matches for span in found]
        spans += [s for doc in docs if not self._lacks_expressions(doc) for s in self._spans(doc)]
        vectors = self.compose(in_context(spans)) if spans else np.empty(0)
        return Composed(spans, vectors, self._rate(spans), matches)

    def set_annotations(self, docs: Iterable[Doc], scores: Composed) -> None:
        for doc, spans in scores.matches:
            attrs = {STAND_IN: self.name}
            doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs=attrs, spans=spans)
        for span, vector in zip(scores.spans, scores.vectors, strict=True):
            store(span, mwe_vector=vector.copy())
        for span, rating in scores.compositionality:
            store(span, mwe_compositionality=rating)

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
        # What the bundled table says of English compounds holds for any composer.
        files = Folder(bundled.FOLDER)
        applies = self.vocab.lang == bundled.LANG and COMPOSITIONALITY_FILE in files
        self._read_compositionality(files if applies else None, str(bundled.FOLDER))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """How often a word beside an expression outscores a noise word."""
        self._make_ready()
        objective = self.network.objective
        if not objective or not (spans := self._training_spans(examples)):
            return {"mwe_context_acc": None}
        reading = in_context(spans)
        states = self.states(reading)
        rows = self.vectors.rows(reading.texts)[reading.words]
        contexts = reading.contexts(rows, self.window)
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

    def _rate(self, spans: list[Span]) -> list[tuple[Span, float]]:
        if not self._compositionality or not (compounds := list(two_word_compounds(spans))):
            return []
        rated, pairs, lemmas = zip(*compounds, strict=True)
        ratings = self._compositionality.rate(pairs, lemmas, self.vectors)
        return list(zip(rated, ratings.tolist(), strict=True))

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
        contexts = reading.contexts(rows, self.window)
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

    def dump(self) -> dict[str, bytes]:
        self.cfg["compositionality"] = self._compositionality is not None
        table = self._compositionality
        return super().dump() | ({COMPOSITIONALITY_FILE: table.to_bytes()} if table else {})

    def _restore(self, files: Mapping[str, bytes], origin: str) -> None:
        super()._restore(files, origin)
        self._read_compositionality(files if self.cfg.get("compositionality") else None, origin)

    def _read_compositionality(self, files: Mapping[str, bytes] | None, origin: str) -> None:
        self._compositionality = None
        if files is not None:
            file = self._read(files, COMPOSITIONALITY_FILE, origin)
            self._compositionality = Compositionality.from_bytes(*file)

    def _load_arrays(self, arrays: Arrays) -> None:
        if "learned_outputs" in self.cfg:
            self._set_objective(None, learned=self.cfg["learned_outputs"])
        super()._load_arrays(arrays)
