"""The part of `mwe_boundary` that learns."""

import zlib
from collections.abc import Iterable

import numpy as np
import torch
from spacy.language import Language
from spacy.symbols import VERB  # type: ignore[import-not-found]
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from .. import bundled
from ..corpora.gold import Covers, covers_of
from ..corpora.scores import lemma_key
from ..errors import InputError
from ..expression import member_tokens
from ..features.candidates import Candidate, citation_form
from ..features.finder import Finder, Positions
from ..features.links import Passage, passages
from ..features.sources import NONE
from ..features.targets import Targets
from ..features.transformers import TunedTransformer
from ..features.words import Words
from ..models.boundary import Answers, BoundaryNetwork
from ..models.memory import LinkCounts
from ..models.weights import Arrays
from ..models.wrappers import Batch, NetworkModel
from .network_pipe import NetworkPipe
from .requirements import require_annotations

# The share of candidates that training hides, so that the links learn to do without.
_HIDDEN = 0.1
_DOCS_AT_ONCE = 256
_HEADS = {"COMPOUND": -1, "ADJ_NOUN": -1, "PHRASAL_VERB": 0, "LIGHT_VERB": 0, "IDIOM": 0}


class Linker(NetworkPipe):
    """Scores the candidates of its `finder`, and proposes others."""

    factory = "mwe_boundary"
    network: BoundaryNetwork
    finder: Finder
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
        # The hashes of the expressions that training marked.
        self._seen: set[int] = set()
        # The sorted keys of the adjacent words in a dictionary's expressions.
        self._terms = np.empty(0, np.uint32)

    @property
    def has_network(self) -> bool:
        return "sizes" in self.cfg

    def has_seen(self, key: str) -> bool:
        """Whether the training text marks an expression with this `lemma_key`."""
        return _hash(key) in self._seen

    def _rescored(
        self, words: Words, candidates: dict[Positions, Candidate], *, propose: bool
    ) -> dict[Positions, Candidate]:
        scored, own, kinds = dict(candidates), self.finder.lexicon.own, set(self.cfg["kinds"])
        known = [c for c in candidates.values() if c.cues and c.cues[0] in kinds]
        for passage in passages(words, known, self.network.n_distances):
            batch = self._batch(passage, self._memory.of(passage.pair_keys), is_training=False)
            answers = Answers.split(self._run(batch), len(passage.candidates))
            for candidate, score in zip(passage.candidates, answers.scores.tolist(), strict=True):
                if candidate.lemma in own:
                    score = candidate.score if candidate.violations else max(score, candidate.score)
                elif candidate.is_rated:
                    # Training meets few of the entries, and guesses poorly at the rest.
                    score = (score + candidate.score) / 2
                scored[candidate.positions] = candidate._replace(score=score)
            for positions, score, number in passage.chains(answers) if propose else ():
                if positions not in scored:
                    label = self.cfg["labels"][number]
                    if label == "IDIOM" and VERB not in words.tags[list(positions), 1]:
                        # Marked text has few idioms without a verb, and these guesses are poor.
                        score **= 2
                    form = citation_form(words, positions, _HEADS.get(label))
                    scored[positions] = Candidate(positions, label, form, score)
        return scored

    def _batch(self, passage: Passage, counts: np.ndarray, *, is_training: bool) -> Batch:
        batch = passage.batch(
            self.vectors, self.network.spelling, self.finder.associations, counts, self._terms
        )
        if self._encoder:
            states = self._encoder.states(passage.sentences(), is_training=is_training)
            spread = states.new_zeros(passage.length, states.shape[1])
            spread[torch.as_tensor(passage.places)] = states
            batch["states"] = lambda: spread
        return batch

    def _start_learning(
        self, examples: Iterable[Example], vectors: str | None, nlp: Language | None
    ) -> None:
        """Take random weights and remember the marked pairs. With no marks, do nothing."""
        # A corpus may repeat a text, which the memory must count once.
        marked = list({id(e.reference): e for e in self._marked(examples)}.values())
        coverings = {covers_of(example.reference, self.spans_key) for example in marked}
        complete = Covers.all if Covers.all in coverings else Covers.verbal
        marked = [e for e in marked if covers_of(e.reference, self.spans_key) is complete]
        spans = [(e, span) for e in marked for span in e.reference.spans[self.spans_key]]
        if not self._has_gold(spans, vectors, f"expressions in spans[{self.spans_key!r}]"):
            return
        annotating = nlp.config["training"]["annotating_components"] if nlp else ()
        for name, pipe in nlp.components if nlp else ():
            if pipe is self:
                break
            if name in annotating:
                # spaCy runs these before each update, but not before this call.
                for example in marked:
                    example.predicted = pipe(example.predicted)
        labels = sorted({span.label_ or "IDIOM" for _, span in spans})
        self._start_afresh(
            vectors or (bundled.BUNDLED if self.vocab.lang == bundled.LANG else NONE),
            n_labels=len(labels),
            state_width=self._encoder.width if self._encoder else 0,
        )
        self.cfg |= {"labels": labels, "complete": complete.value, "kinds": []}
        self._seen = {
            _hash(lemma_key(self._tagged(example), (token.i for token in member_tokens(span))))
            for example, span in spans
        }
        counts, kept = [], []
        for some in minibatch(marked, _DOCS_AT_ONCE):
            if read := self._read_marked(some, hidden=0):
                passage, targets = read
                counts.append(targets.counts())
                kept += [passage.pair_keys[passage.listed()], counts[-1].linked()]
        self._memory = LinkCounts.total(counts, np.concatenate(kept))

    def _training_batch(self, examples: list[Example]) -> Batch | None:
        if not self.has_network or not (read := self._read_marked(self._marked(examples), _HIDDEN)):
            return None
        passage, targets = read
        # In use the memory has not seen the text, so it must not seem to have here.
        keys = passage.pair_keys
        counts = (self._memory.of(keys) - targets.counts().of(keys)).clip(0)
        gold = targets.gold(self.cfg["labels"])
        taught = {c.cues[0] for c, w in zip(passage.candidates, gold.weights, strict=True) if w}
        self.cfg["kinds"] = sorted(taught.union(self.cfg["kinds"]))
        return self._batch(passage, counts, is_training=True) | {"gold": gold}

    def _marked(self, examples: Iterable[Example]) -> list[Example]:
        return [example for example in examples if covers_of(example.reference, self.spans_key)]

    def _tagged(self, example: Example) -> Doc:
        """The reference's words with tags: the pipeline's own, if it gave any."""
        predicted, reference = example.predicted, example.reference
        if predicted.has_annotation("POS") and np.array_equal(
            predicted.to_array("ORTH"), reference.to_array("ORTH")
        ):
            return predicted
        if len(reference) and not reference.has_annotation("POS"):
            raise InputError(
                f"{self.name}: the training text has no part-of-speech tags. Give it some, or "
                "list a tagger in [training] annotating_components."
            )
        return reference

    def _read_marked(
        self, examples: list[Example], hidden: float
    ) -> tuple[Passage, Targets] | None:
        if not examples or not len(words := Words(list(map(self._tagged, examples)))):
            return None
        require_annotations(self.name, words.docs, ["LEMMA"])
        candidates = [c for c in self.finder(words).values() if c.cues]
        candidates = [c for c in candidates if np.random.random() >= hidden]
        passage = Passage(words, 0, len(words), candidates, self.network.n_distances)
        marks = [example.reference for example in examples]
        return passage, Targets(passage, marks, self.spans_key, Covers(self.cfg["complete"]))

    def _arrays(self) -> Arrays:
        seen = np.array(sorted(self._seen), np.uint32)
        return super()._arrays() | {"seen": seen, "terms": self._terms} | self._memory._asdict()

    def _load_arrays(self, arrays: Arrays) -> None:
        self._seen = set(arrays.pop("seen").tolist())
        self._terms = arrays.pop("terms")
        self._memory = LinkCounts(arrays.pop("keys"), arrays.pop("counts"))
        super()._load_arrays(arrays)


def _hash(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))
