"""What a component needs from those before it."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..errors import PipelineError
from ..expression import has_members, read, register_extensions

# In a span group's attrs: the name of the composer that made the group, for want of a boundary.
STAND_IN = "mwe_stand_in"

_PROVIDERS = {
    "TAG": "fine-grained tags; a tagger sets them",
    "POS": "part-of-speech tags; a tagger with its attribute_ruler sets them",
    "LEMMA": "lemmas; a lemmatizer sets them",
    "MORPH": "morphology; a morphologizer sets it",
    "ENT_IOB": "entities; an entity recognizer sets them",
    "DEP": "dependency parse; a parser sets it",
}


def require_extensions(name: str) -> None:
    if taken := register_extensions():
        raise PipelineError(
            f"{name}: other code has registered the extension {taken[0]}, which spacy-mwe needs. "
            "Rename that extension, or call remove_extension on it first."
        )


def require_annotations(name: str, docs: Iterable[Doc], attrs: Sequence[str]) -> None:
    for doc in docs:
        for attr in attrs:
            if attr in _PROVIDERS and not _has(doc, attr) and doc.text.strip():
                raise PipelineError(
                    f"{name}: the Doc has no {_PROVIDERS[attr]}. Add {name} after that component, "
                    "or start from spacy_mwe.load(), which tags and lemmatizes."
                )


def _has(doc: Doc, attr: str) -> bool:
    if attr != "LEMMA" or doc.has_annotation(attr, require_complete=True):
        return doc.has_annotation(attr)
    # An attribute_ruler gives a few words their lemmas before any lemmatizer has run.
    return sum(1 if token.lemma else -1 for token in doc if not token.is_space) > 0


def require_spans(name: str, doc: Doc, spans_key: str) -> Iterable[Span]:
    if spans_key not in doc.spans:
        raise PipelineError(
            f"{name}: the Doc has no spans[{spans_key!r}]. Add mwe_boundary, or whatever fills "
            f"that group, before {name}, with the same spans_key."
        )
    return filter(has_members, doc.spans[spans_key])


def gold_spans(examples: Iterable[Example], spans_key: str, field: str) -> list[Span]:
    """The references' expressions that have a value for the extension `field`."""
    spans = (span for example in examples for span in example.reference.spans.get(spans_key, ()))
    return [span for span in spans if read(field, span) is not None]
