"""The `mwe_boundary` component."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from .. import bundled
from ..corpora.scores import score_expressions
from ..errors import InputError, PipelineError
from ..expression import forget, has_members, member_tokens, read, store, was_found
from ..features.candidates import Candidate, by_doc, describe, to_spans
from ..features.finder import Finder, with_file
from ..features.links import term_keys
from ..features.patterns import PatternFinder, bundled_associations, presets
from ..features.phrases import Tokenizer
from ..features.transformers import TunedTransformer
from ..features.words import Words
from ..files import read_lines
from ..lexicon.collection import Lexicon
from ..lexicon.files import to_entries
from ..lexicon.wordnet import wordnet_entries
from ..models.association import ASSOCIATIONS_FILE, PairScores
from ..models.weights import pack, unpack
from ..models.wrappers import NetworkModel
from .linker import Linker
from .network_pipe import GetExamples
from .requirements import STAND_IN, require_annotations
from .stored import Folder

SAVED_LEXICON_FILE = "lexicon.safetensors"

Candidates = dict[tuple[int, ...], Candidate]


class MWEBoundary(Linker):
    """Finds expressions by a lexicon, by part-of-speech patterns and by a network.

    Needs part-of-speech tags and lemmas. Writes `doc.spans[spans_key]`, with `mwe_score` and what
    the lexicon says of each expression. The preset "paper" is the `(JJ|NN) NN` of Vacareanu et al.
    (2020), section 3.2.

    >>> doc = spacy_mwe.load()("She turned the old radio off.")
    >>> [(span.kb_id_, span._.mwe_tokens) for span in doc.spans["mwe"]]
    [('turn off', [turned, off]), ('old radio', [old, radio])]
    """

    def __init__(
        self,
        vocab: Vocab,
        model: NetworkModel,
        name: str,
        *,
        tokenizer: Tokenizer,
        spans_key: str,
        patterns: str | Sequence[dict[str, Any]],
        lexicons: Sequence[str],
        threshold: float,
        keep_spans: bool,
        use_network: bool,
        propose: bool,
        encoder: TunedTransformer | None,
    ) -> None:
        if not 0 <= float(threshold) <= 1:
            raise PipelineError(f"{name}: threshold is {threshold}. Set it from 0 to 1, as in 0.5.")
        super().__init__(vocab, model, name, spans_key=spans_key, encoder=encoder)
        self.threshold, self.keep_spans, self.propose = float(threshold), keep_spans, propose
        self._lexicons, self._use_network, self._tokenizer = lexicons, use_network, tokenizer
        self._patterns = PatternFinder(vocab, patterns, name)

    @property
    def lexicon(self) -> Lexicon:
        """Iterate over it for the entries; `str` gives the text of a lexicon file."""
        self._make_ready()
        return self.finder.lexicon

    def add_entries(self, entries: Iterable[str | Mapping[str, Any]]) -> None:
        """Add phrases, lexicon lines, or records with "phrase", "kind", "gloss" and "flags"."""
        if isinstance(entries, str | Path | Mapping):
            raise InputError(
                f"{self.name}.add_entries takes a list. Put one entry in a list, or use add_file."
            )
        self._use(self.lexicon.updated(to_entries(entries, self.lexicon), are_own=True))

    def add_file(self, path: str | Path) -> None:
        """Add the entries of a lexicon, list, .csv, .tsv or .jsonl, or those of a .cupt file."""
        self._use(with_file(self.lexicon, Path(path), self.vocab))

    def add_wordnet(self, specifier: str = "oewn:2024") -> None:
        """Add the expressions that the lexicon lacks from a wordnet that `wn` has downloaded."""
        self._use(self.lexicon.completed(wordnet_entries(specifier, self.lexicon)))

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Candidates]) -> None:
        idioms = []
        for doc, candidates in zip(docs, scores, strict=True):
            given = self._take_given(doc, candidates)
            idioms += [s for s in given.values() if s.label_ in ("IDIOM", "") and has_members(s)]
            found = {
                members: candidate
                for members, candidate in candidates.items()
                if members not in given and (candidate.score >= self.threshold or candidate.stays)
            }
            spans = to_spans(doc, found)
            if given:
                spans = sorted([*given.values(), *spans], key=lambda span: (span.start, span.end))
            doc.spans[self.spans_key] = spans
        for span, entry in zip(idioms, self.finder.nearest_entries(idioms), strict=True):
            if entry and read("mwe_literal_rate", span) is None:
                # Only an idiom's rate is that of another sense, which a fixed expression lacks.
                rate = {"IDIOM": entry.literal_rate, "FIXED": 0.0}.get(entry.label)
                store(span, mwe_literal_rate=rate, mwe_violations=entry.violations or None)

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        vectors: str | None = None,
        associations: str | None = None,
        terms: str | None = None,
    ) -> None:
        """Start from random weights if given `vectors`, or if there is no network to go on with."""
        if vectors is None and not self._encoder:
            self._make_ready()
        elif not self._is_ready:
            self._use_rules(*self._configured())
            self._is_ready = True
        if associations:
            data = Path(associations).read_bytes()
            self.finder.associations = PairScores.from_bytes(data, associations)
        if self._use_network and (vectors is not None or not self.has_network):
            self._start_learning(get_examples(), vectors, nlp)
            self._terms = term_keys(read_lines(Path(terms)) if terms else ())

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_expressions(examples, self.spans_key, is_seen=self.has_seen)

    def _predict(self, docs: list[Doc]) -> list[Candidates]:
        for doc in docs:
            self._check(doc)
        if not docs or not len(words := Words(docs)):
            return [{} for _ in docs]
        candidates = self.finder(words)
        if self.has_network and self._use_network:
            candidates = self._rescored(words, candidates, propose=self.propose)
        return by_doc(words, candidates.values())

    def _check(self, doc: Doc) -> None:
        needed = ["POS", "LEMMA"] if self.finder.lexicon or self.has_network else []
        require_annotations(self.name, [doc], needed + self._patterns.annotations)
        group = doc.spans.get(self.spans_key)
        if group is not None and (composer := group.attrs.get(STAND_IN)):
            raise PipelineError(
                f"{self.name}: {composer} has already run on this Doc, so these expressions would "
                f"get no vectors. Add {self.name} with before={composer!r}."
            )

    def _take_given(self, doc: Doc, candidates: Candidates) -> dict[tuple[int, ...], Span]:
        """The user's spans by their members, with what they lack filled in from a candidate."""
        given = {}
        for span in doc.spans.get(self.spans_key, ()):
            if was_found(span) or not self.keep_spans:
                forget(span)
            else:
                given[tuple(token.i for token in member_tokens(span))] = span
        for members, span in given.items():
            twin = candidates.get(members, Candidate((), "", "", 1.0))
            span.label_, span.kb_id_ = span.label_ or twin.label, span.kb_id_ or twin.lemma
            describe(
                span, twin._replace(score=1.0, glosses=() if span._.mwe_gloss else twin.glosses)
            )
        return given

    @property
    def _has_bundled_network(self) -> bool:
        """It learned to lean on the bundled lexicon, and is of no use without it."""
        is_beside_lexicon = self.vocab.lang == bundled.LANG and bundled.BUNDLED in self._lexicons
        return is_beside_lexicon and self._use_network

    def _configured(self) -> tuple[Lexicon, PairScores]:
        lang, lexicon = self.vocab.lang, Lexicon(self.vocab.lang)
        for source in self._lexicons:
            if source != bundled.BUNDLED:
                lexicon = with_file(lexicon, Path(source), self.vocab)
                continue
            if lang not in presets():
                self._require_bundled_language("lexicon is", "Set `lexicons` to [] or to your own.")
            ours = Lexicon.bundled(lang)
            lexicon = lexicon.updated(ours, are_own=False) if lexicon else ours
        return lexicon, bundled_associations(lang)

    def _use(self, lexicon: Lexicon) -> None:
        self.finder = Finder(lexicon, self._patterns, self.finder.associations, self._tokenizer)

    def _use_rules(self, lexicon: Lexicon, associations: PairScores) -> None:
        self.finder = Finder(lexicon, self._patterns, associations, self._tokenizer)
        self.cfg = {"lang": self.vocab.lang}

    def _load_default(self) -> None:
        self._use_rules(*self._configured())
        # Those weights refuse an encoder, which must not be left untrained and unused.
        if self._has_bundled_network or self._encoder:
            super()._restore(Folder(bundled.FOLDER), str(bundled.FOLDER))
            self._require_bundled_sizes()

    def dump(self) -> dict[str, bytes]:
        lexicon = self.finder.lexicon
        meta = {"text": str(lexicon), "own": sorted(lexicon.own), "has_network": self.has_network}
        files = {
            SAVED_LEXICON_FILE: pack({}, meta),
            ASSOCIATIONS_FILE: self.finder.associations.to_bytes(),
        }
        return files | (super().dump() if self.has_network else {})

    def _restore(self, files: Mapping[str, bytes], origin: str) -> None:
        meta = unpack(*self._read(files, SAVED_LEXICON_FILE, origin))[1]
        self._use_rules(
            Lexicon(self.vocab.lang, meta["text"].split("\n"), meta.get("own", ())),
            PairScores.from_bytes(*self._read(files, ASSOCIATIONS_FILE, origin)),
        )
        if meta.get("has_network"):
            super()._restore(files, origin)
