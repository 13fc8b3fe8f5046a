"""The `mwe_relation` component."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from .. import bundled
from ..errors import InputError
from ..expression import has_gap, member_tokens, read, store, was_found
from ..features.compounds import Compound, bracket, compound_words, pair_vectors, paraphrase
from ..features.phrases import Tokenizer, checked
from ..features.transformers import Encoder
from ..lexicon.relations import tratz_labels
from ..models.association import Pair
from ..models.calibration import calibration_error
from ..models.nouns import NOUNS_FILE, Nouns
from ..models.relation import RelationNetwork
from ..models.weights import unpack
from ..models.wrappers import Batch, NetworkModel
from ..spelling import fold
from .network_pipe import GetExamples, NetworkPipe
from .requirements import gold_spans, require_spans
from .stored import Folder

_COMPOUNDS_AT_ONCE = 2048
_JOINING = ("ADP", "CCONJ", "DET", "PART")


class Relation(NamedTuple):
    label: str
    coarse: str | None
    score: float
    paraphrase: str | None
    bracketing: str


class MWERelation(NetworkPipe):
    """Names the relation between a noun compound's head and its modifier.

    Reads `doc.spans[spans_key]`. Writes `mwe_relation`, its `_coarse`, `_score` and `_paraphrase`,
    and `mwe_bracketing`; the bundled labels are those of Tratz (2011). Vacareanu et al. (2020)
    classify one averaged vector, which loses the order of the words; this keeps the two apart.

    >>> [relation] = spacy_mwe.load().get_pipe("mwe_relation").classify(["steel knife"])
    >>> relation.label, relation.coarse, relation.paraphrase
    ('SUBSTANCE-MATERIAL-INGREDIENT', 'containment', 'knife made of steel')
    """

    factory = "mwe_relation"
    network: RelationNetwork
    _encoder: Encoder | None

    def __init__(
        self,
        vocab: Vocab,
        model: NetworkModel,
        name: str,
        *,
        tokenizer: Tokenizer,
        spans_key: str,
        encoder: Encoder | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.spans_key = spans_key
        self.nouns: Nouns | None = None
        self._tokenizer, self._encoder = tokenizer, encoder
        # The encoder is frozen and slow, so it reads each training compound once.
        self._training_states: dict[Pair, np.ndarray] = {}

    @property
    def labels(self) -> tuple[str, ...]:
        # spaCy reads this while it loads a saved pipeline, which must not need the bundled weights.
        if not self._is_ready and (data := Folder(bundled.FOLDER).get(self.weights_file)):
            return tuple(unpack(data, f"{self.name}: {self.weights_file}")[1]["labels"])
        return tuple(self.cfg.get("labels", ()))

    @property
    def paraphrases(self) -> dict[str, str]:
        """Each label's template. Changes to it are saved with the pipeline."""
        self._make_ready()
        return self.cfg["paraphrases"]  # type: ignore[no-any-return]

    def classify(self, phrases: Iterable[str | Span]) -> list[Relation]:
        """The relation in each compound, whose last word is its head."""
        phrases = checked(phrases, f"{self.name}.classify")
        self._make_ready()
        return self._classify(self._compounds(phrases))

    def _predict(self, docs: list[Doc]) -> list[tuple[Span, Relation]]:
        spans, compounds = [], []
        for span in (s for doc in docs for s in require_spans(self.name, doc, self.spans_key)):
            if _is_noun_compound(span, self.nouns) and len(words := compound_words(span)) > 1:
                spans.append(span)
                compounds.append(bracket(words, self.nouns))
        return list(zip(spans, self._classify(compounds), strict=True))

    def set_annotations(self, docs: Iterable[Doc], scores: list[tuple[Span, Relation]]) -> None:
        for span, relation in scores:
            store(
                span,
                mwe_relation=relation.label,
                mwe_relation_coarse=relation.coarse,
                mwe_relation_score=relation.score,
                mwe_relation_paraphrase=relation.paraphrase,
                mwe_bracketing=relation.bracketing,
            )

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        vectors: str | None = None,
        nouns: str | None = bundled.BUNDLED,
    ) -> None:
        """Start from random weights for the examples' labels. With none, keep the present ones."""
        spans = self._gold(get_examples())
        if not self._has_gold(spans, vectors, "mwe_relation"):
            return
        coarse = {read("mwe_relation", s): read("mwe_relation_coarse", s) for s in spans}
        self.nouns, self._training_states = self._load_nouns(nouns), {}
        states = self._states([c.pair for c in self._compounds(spans)], remember=True)
        noun_width = self.nouns.vectors.width if self.nouns else 0
        self._start_afresh(
            vectors, n_labels=len(coarse), noun_width=noun_width, state_width=states.shape[1]
        )
        self.network.standardize(states)
        known = tratz_labels() if self.vocab.lang == bundled.LANG else {}
        self.cfg |= {
            "labels": sorted(coarse),
            "coarse": coarse,
            "paraphrases": {label: known[label].paraphrase for label in coarse.keys() & known},
            "nouns": self.nouns and self.nouns.fingerprint,
        }

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit the probabilities to held-out examples. No label changes."""
        self._make_ready()
        spans = [s for s in self._gold(examples) if read("mwe_relation", s) in self.cfg["labels"]]
        if spans:
            answers = np.concatenate(list(self._answers(self._compounds(spans), remember=True)))
            self.network.calibrate(answers, self._label_numbers(spans))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Scores on the references' compounds, whether or not the pipeline finds them."""
        from sklearn.metrics import f1_score

        if not (spans := self._gold(examples)):
            return {"mwe_relation_f": None, "mwe_relation_ece": None}
        gold = np.array([read("mwe_relation", span) for span in spans])
        labels, _, scores, *_ = map(np.array, zip(*self.classify(spans), strict=True))
        return {
            "mwe_relation_f": f1_score(gold, labels, average="weighted", zero_division=0),
            "mwe_relation_ece": calibration_error(scores, labels == gold),
        }

    def _gold(self, examples: Iterable[Example]) -> list[Span]:
        return gold_spans(examples, self.spans_key, "mwe_relation")

    def _label_numbers(self, spans: Sequence[Span]) -> np.ndarray:
        labels = [read("mwe_relation", span) for span in spans]
        if unknown := set(labels) - set(self.labels):
            raise InputError(
                f"{self.name}: the label {min(unknown)!r} is new. Call initialize() with examples "
                "of every label first."
            )
        return np.searchsorted(self.labels, labels)

    def _training_batch(self, examples: list[Example]) -> Batch | None:
        if not (spans := self._gold(examples)):
            return None
        gold = self._label_numbers(spans)
        return self._batch(self._compounds(spans), remember=True) | {"gold": gold}

    def _compounds(self, phrases: Iterable[str | Span]) -> list[Compound]:
        compounds = []
        for phrase in phrases:
            words = compound_words(
                self._tokenizer(phrase)[:] if isinstance(phrase, str) else phrase
            )
            if len(words) < 2:
                raise InputError(
                    f"{self.name}: {str(phrase)!r} is not a compound. "
                    "Give two words or more, as in 'olive oil'."
                )
            compounds.append(bracket(words, self.nouns))
        return compounds

    def _classify(self, compounds: Sequence[Compound]) -> list[Relation]:
        distinct = list(dict.fromkeys(compounds))
        answers = (
            pair
            for some in self._answers(distinct)
            for pair in zip(some.argmax(1).tolist(), np.exp(some.max(1)).tolist(), strict=True)
        )
        relations = {}
        for compound, (number, score) in zip(distinct, answers, strict=True):
            label = self.cfg["labels"][number]
            template = self.cfg["paraphrases"].get(label)
            said = template and paraphrase(template, compound, self.nouns)
            coarse = self.cfg["coarse"][label]
            relations[compound] = Relation(label, coarse, score, said, compound.bracketing)
        return [relations[compound] for compound in compounds]

    def _answers(
        self, compounds: Sequence[Compound], remember: bool = False
    ) -> Iterator[np.ndarray]:
        for some in minibatch(compounds, _COMPOUNDS_AT_ONCE):
            yield self._run(self._batch(some, remember))

    def _batch(self, compounds: Sequence[Compound], remember: bool) -> Batch:
        pairs = [compound.pair for compound in compounds]
        tables = [self.vectors, self.nouns.vectors] if self.nouns else [self.vectors]
        return {"vectors": pair_vectors(pairs, tables), "states": self._states(pairs, remember)}

    def _states(self, pairs: Sequence[Pair], remember: bool) -> np.ndarray:
        if self._encoder is None:
            return np.empty((len(pairs), 0), np.float32)
        known = self._training_states if remember else {}
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            known.update(zip(new, self._encoder(new).reshape(len(new), -1), strict=True))
        return np.stack([known[pair] for pair in pairs])

    def _load_nouns(self, source: str | None) -> Nouns | None:
        if source is None or (source == bundled.BUNDLED and self.vocab.lang != bundled.LANG):
            return None
        path = (bundled.FOLDER if source == bundled.BUNDLED else Path(source)) / NOUNS_FILE
        if not path.is_file():
            raise InputError(
                f"{self.name}: there is no {path}. Set `nouns` to {bundled.BUNDLED!r}, null, or "
                "the folder that the `nouns` step writes."
            )
        return Nouns.from_bytes(path.read_bytes(), str(path))

    def dump(self) -> dict[str, bytes]:
        files = super().dump()
        if self.nouns:
            files[NOUNS_FILE] = self.nouns.to_bytes()
        return files

    def _restore(self, files: Mapping[str, bytes], origin: str) -> None:
        super()._restore(files, origin)
        self.nouns, self._training_states = None, {}
        if self.cfg["nouns"]:
            self.nouns = Nouns.from_bytes(*self._read(files, NOUNS_FILE, origin))
            self._require_match(NOUNS_FILE, self.cfg["nouns"], self.nouns.fingerprint, origin)


def _is_noun_compound(span: Span, nouns: Nouns | None) -> bool:
    label = span.label_
    if label == "COMPOUND":
        # The lexicon and the proposals also give this label to the likes of "point of view".
        is_phrase = has_gap(span) or any(token.pos_ in _JOINING for token in span[1:-1])
        return not (is_phrase and was_found(span))
    if label == "NAME" and nouns:
        # A tagger takes any nouns for a name if they have capitals, as in a title.
        return all(
            nouns.singular(fold(token.text)) in nouns.common for token in span if token.is_alpha
        )
    if label not in ("IDIOM", "") or has_gap(span):
        return False
    members = member_tokens(span)
    if not label and not any(token.pos for token in members):
        return not any(token.is_stop for token in members)
    return all(token.pos_ in ("NOUN", "PROPN") for token in members)
