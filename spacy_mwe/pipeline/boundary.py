"""The `mwe_boundary` component."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.util import minibatch
from spacy.vocab import Vocab

from .. import bundled
from ..errors import PipelineError
from ..expression import forget, member_tokens, was_found
from ..features.candidates import Candidate, by_doc, describe, to_spans
from ..features.entries import EntryFinder
from ..features.patterns import PatternFinder, bundled_associations
from ..features.words import Words
from ..files import read_lines
from ..lexicon.grammar import grammar_of
from ..lexicon.reader import format_lexicon, parse_lexicon
from ..models.association import ASSOCIATIONS_FILE, PairScores
from ..models.weights import pack, unpack
from .requirements import STAND_IN, require_annotations, require_extensions
from .stored import Stored

_LEXICON_FILE = "lexicon.safetensors"

Candidates = dict[tuple[int, ...], Candidate]


class MWEBoundary(Stored, Pipe):  # type: ignore[misc]
    """Finds expressions by part-of-speech patterns and by a lexicon.

    Needs part-of-speech tags and lemmas. Writes `doc.spans[spans_key]`, with `mwe_score`,
    `mwe_gloss` and `mwe_glosses`. The preset "paper" is the `(JJ|NN) NN` of Vacareanu et al.
    (2020), section 3.2.

    >>> doc = spacy_mwe.load()("She turned the old radio off.")
    >>> [(span.kb_id_, span._.mwe_tokens) for span in doc.spans["mwe"]]
    [('turn off', [turned, off]), ('old radio', [old, radio])]
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        spans_key: str,
        patterns: str | Sequence[dict[str, Any]],
        lexicons: Sequence[str],
        threshold: float,
        keep_spans: bool,
    ) -> None:
        if not 0 <= float(threshold) <= 1:
            raise PipelineError(f"{name}: threshold is {threshold}. Set it from 0 to 1, as in 0.5.")
        require_extensions(name)
        self.vocab, self.name = vocab, name
        self.spans_key, self.threshold, self.keep_spans = spans_key, float(threshold), keep_spans
        self._lexicons = lexicons
        self._find_patterns = PatternFinder(vocab, patterns, name)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, size=batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Candidates]:
        self._make_ready()
        for doc in docs:
            self._check(doc)
        if not docs or not len(words := Words(docs)):
            return [{} for _ in docs]
        entries = [c for c in self._find_entries(words) if c.score >= self.threshold]
        entries.sort(key=lambda candidate: candidate.score)
        return by_doc(words, [*self._find_patterns(words, self._associations), *entries])

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Candidates]) -> None:
        for doc, candidates in zip(docs, predictions, strict=True):
            given = self._take_given(doc, candidates)
            found = {members: c for members, c in candidates.items() if members not in given}
            spans = to_spans(doc, found)
            if given:
                spans = sorted([*given.values(), *spans], key=lambda span: (span.start, span.end))
            doc.spans[self.spans_key] = spans

    def use_associations(self, associations: PairScores) -> None:
        """Score pattern matches by the counts of another corpus."""
        self._make_ready()
        self._associations = associations

    def _check(self, doc: Doc) -> None:
        needed = ["POS", "LEMMA"] if self._find_entries.entries else []
        require_annotations(self.name, [doc], needed + self._find_patterns.annotations)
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
            describe(span, 1.0, () if span._.mwe_gloss else twin.glosses)
        return given

    def _load_default(self) -> None:
        grammar = grammar_of(self.vocab.lang)
        entries = []
        for lexicon in self._lexicons:
            path = Path(lexicon)
            if lexicon == bundled.BUNDLED:
                self._require_bundled_language("lexicon is", "Set `lexicons` to [] or to your own.")
                path = bundled.FOLDER / "lexicon.txt"
            entries += parse_lexicon(read_lines(path), str(path), grammar.slots)
        self._find_entries = EntryFinder(entries, grammar)
        self._associations = bundled_associations(self.vocab.lang)

    def dump(self) -> dict[str, bytes]:
        lexicon = pack({}, {"text": format_lexicon(self._find_entries.entries)})
        return {_LEXICON_FILE: lexicon, ASSOCIATIONS_FILE: self._associations.to_bytes()}

    def _restore(self, files: Mapping[str, bytes], origin: str) -> None:
        grammar = grammar_of(self.vocab.lang)
        data, name = self._read(files, _LEXICON_FILE, origin)
        lines = unpack(data, name)[1]["text"].split("\n")
        self._find_entries = EntryFinder(parse_lexicon(lines, name, grammar.slots), grammar)
        self._associations = PairScores.from_bytes(*self._read(files, ASSOCIATIONS_FILE, origin))
