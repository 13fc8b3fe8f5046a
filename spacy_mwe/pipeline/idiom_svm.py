"""The `idiom_svm` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..errors import InputError, PipelineError, WeightsError
from ..expression import read, store
from ..features.groups import GROUPS, VECTORS, Context, group_matrix
from ..features.word_space import WordSpace
from ..lexicon.collection import Lexicon
from ..models.svm import IdiomModels, train
from ..models.weights import pack, unpack
from .requirements import gold_spans, require_extensions, require_spans
from .stored import Stored

_WEIGHTS_FILE = "idiom_svm.safetensors"
_BATCH_SIZE = 1000


class IdiomSVM(Stored, Pipe):  # type: ignore[misc]
    """Tells idiomatic from literal use by linear SVMs over a parse, in any language.

    Needs tags, lemmas, a dependency parse, and training: no weights are bundled. Reads the spans in
    `doc.spans[spans_key]` that have the label IDIOM, or none, and writes `mwe_idiomatic`. The
    method is that of Fothergill and Baldwin (2012), with three more feature groups and Platt
    scaling. docs/idiom-paper.md has an example.
    """

    def __init__(self, vocab: Vocab, name: str, *, spans_key: str, groups: Sequence[str]) -> None:
        require_extensions(name)
        if not groups or not set(groups) <= set(GROUPS):
            raise PipelineError(
                f"{name}: groups is {list(groups)}. List one or more of {', '.join(GROUPS)}."
            )
        self.vocab, self.name, self.spans_key = vocab, name, spans_key
        self.groups = [group for group in GROUPS if group in groups]

    def __call__(self, doc: Doc) -> Doc:
        self._make_ready()
        spans = require_spans(self.name, doc, self.spans_key)
        self._require_parse(doc)
        if idioms := [span for span in spans if span.label_ in ("IDIOM", "")]:
            matrix = self._matrix(idioms, self._lexicon, self._space)
            probabilities = self._models(matrix, [span.kb_id_ for span in idioms])
            for span, probability in zip(idioms, probabilities.tolist(), strict=True):
                store(span, mwe_idiomatic=probability)
        return doc

    def fit(self, spans: Iterable[Span], lexicon: Lexicon | None = None) -> dict[str, np.ndarray]:
        """Train on parsed spans whose `mwe_idiomatic` is 1 or 0; `kb_id_` tells the idioms apart.

        The flags are those of `lexicon`, or of the language's bundled one. Returns each span's
        probability when held out, from the "shared" model and from its idiom's "own", if any.
        """
        spans = list(spans)
        labels = [read("mwe_idiomatic", span) for span in spans]
        if None in labels or len({label >= 0.5 for label in labels}) < 2:
            raise InputError(
                f"{self.name}: training needs idiomatic and literal uses. Set mwe_idiomatic to 1 "
                "or 0 on every span; a DocBin keeps it only with store_user_data=True."
            )
        if VECTORS in self.groups and self.vocab.vectors.n_keys <= 0:
            raise PipelineError(
                f"{self.name}: the pipeline has no word vectors. Use one that has, or leave "
                f"{VECTORS!r} out of `groups`."
            )
        for span in spans:
            self._require_parse(span.doc)
        lexicon = Lexicon.bundled(self.vocab.lang) if lexicon is None else lexicon
        space = WordSpace(self.vocab.vectors)
        gold, idioms = np.array(labels) >= 0.5, np.array([span.kb_id_ for span in spans])
        self._models, held_out = train(self._matrix(spans, lexicon, space), gold, idioms)
        self._lexicon, self._space, self._is_ready = lexicon, space, True
        return held_out

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Train on the references, with the lexicon of the pipeline's mwe_boundary."""
        pipes: list[Any] = [pipe for _, pipe in nlp.components] if nlp else []
        lexicon = next((pipe.lexicon for pipe in pipes if hasattr(pipe, "lexicon")), None)
        self.fit(gold_spans(get_examples(), self.spans_key, "mwe_idiomatic"), lexicon)

    def dump(self) -> dict[str, bytes]:
        meta = {
            "lang": self._lexicon.lang,
            "groups": self.groups,
            "idioms": list(self._models.own),
            "lexicon": self._lexicon.lines,
            "vectors": self._space.fingerprint,
        }
        arrays = self._models.to_arrays() | {"classes": self._space.classes}
        return {_WEIGHTS_FILE: pack(arrays, meta)}

    def _restore(self, files: Mapping[str, bytes], origin: str) -> None:
        arrays, meta = unpack(*self._read(files, _WEIGHTS_FILE, origin))
        space = WordSpace(self.vocab.vectors, arrays["classes"])
        present = {"lang": self.vocab.lang, "groups": self.groups, "vectors": space.fingerprint}
        for key, value in present.items():
            if meta[key] != value:
                raise WeightsError(
                    f"{self.name}: the weights in {origin} were trained with the {key} "
                    f"{meta[key]}, not {value}. Restore that, or train the component again."
                )
        self._models = IdiomModels.from_arrays(arrays, meta["idioms"])
        self._lexicon, self._space = Lexicon(meta["lang"], meta["lexicon"]), space

    def _load_default(self) -> None:
        raise WeightsError(
            f"{self.name} is not trained, and no weights are bundled for it. Call its `fit`, or "
            "build the Japanese pipeline with `spacy project run japanese`."
        )

    def _require_parse(self, doc: Doc) -> None:
        if not doc.has_annotation("DEP") and doc.text.strip():
            raise PipelineError(
                f"{self.name}: the Doc has no dependency parse. Add {self.name} after a parser, "
                "or use idiom_token, which needs none."
            )

    def _matrix(
        self, spans: Sequence[Span], lexicon: Lexicon, space: WordSpace
    ) -> sparse.csr_matrix:
        entries = {name: lexicon.named(name) for name in {span.kb_id_ for span in spans}}
        blocks = []
        for batch in minibatch(spans, _BATCH_SIZE):
            uses = [Context(span, entries[span.kb_id_], space) for span in batch]
            blocks.append(sparse.hstack([group_matrix(g, uses) for g in self.groups], "csr"))
        return sparse.vstack(blocks, "csr")
