"""The uses that `idiom_token` is trained and scored on, with what the lexicon says of them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from .. import bundled
from ..corpora.gold import Covers, with_spans
from ..corpora.markup import read_markup
from ..expression import SPANS_KEY, forget, member_tokens, read, store, was_found
from ..lexicon.grammar import grammar_of
from ..loading import COMPONENTS, load
from ..spelling import fold
from . import magpie

# A few idioms have most of MAGPIE's uses, and would be learned by heart.
_MAX_OF_EACH_CLASS = 25
# The written uses are half literal whatever their rate. Few keep it: enough to teach that a clear
# sentence outweighs the rate, but not that the rate is worthless.
_RATED_SHARE = 0.25


def looking_up() -> Language:
    """A pipeline that tells the given spans what the lexicon says of them."""
    nlp = load(exclude=COMPONENTS[1:])
    nlp.add_pipe("mwe_boundary", config={"use_network": False, "patterns": []})
    return nlp


def looked_up(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Each Doc with only its labelled uses."""
    for doc in nlp.pipe(docs):
        spans = list(doc.spans[SPANS_KEY])
        for span in filter(was_found, spans):
            forget(span)
        labelled = [span for span in spans if read("mwe_idiomatic", span) is not None]
        if labelled:
            yield with_spans(doc, labelled, Covers.marked)


def train_sets(
    nlp: Language, uses: dict[str, list[magpie.Use]], written: Path
) -> dict[str, Iterable[Doc]]:
    """MAGPIE's train uses and the written ones, but none of an idiom in its dev or test."""
    by_class, rng = defaultdict(list), random.Random(0)
    for use in uses["train"]:
        by_class[use.idiom, use.idiomatic].append(use)
    some = [u for v in by_class.values() for u in rng.sample(v, min(len(v), _MAX_OF_EACH_CLASS))]
    grammar = grammar_of(bundled.LANG)
    minor = grammar.function_words | grammar.placeholders.keys()
    idioms = {use.idiom for use in uses["dev"] + uses["test"]}
    held_out = [{fold(t.text) for t in nlp.make_doc(idiom) if t.is_alpha} for idiom in idioms]
    held_out = [words - minor or words for words in held_out]

    def is_new(doc: Doc) -> bool:
        members = (token for span in doc.spans[SPANS_KEY] for token in member_tokens(span))
        bases = {base for token in members for base in grammar.bases(fold(token.text))}
        return not any(words <= bases for words in held_out)

    def mostly_unrated(doc: Doc) -> Doc:
        if rng.random() > _RATED_SHARE:
            for span in doc.spans[SPANS_KEY]:
                store(span, mwe_literal_rate=None)
        return doc

    marked = (
        doc for path in sorted(written.glob("*.txt")) for doc in read_markup(nlp.make_doc, path)
    )
    return {
        "magpie": looked_up(nlp, (magpie.to_doc(nlp, use) for use in some)),
        "written": map(mostly_unrated, filter(is_new, looked_up(nlp, marked))),
    }
