"""Training and scoring `mwe_boundary` on a file of marked text, in one call."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from .. import bundled
from ..configs import FOLDER as CONFIGS
from ..corpora.formats import read_marked, to_examples
from ..corpora.gold import with_spans_of
from ..corpora.scores import MEASURES, score_expressions
from ..errors import InputError, PipelineError
from ..expression import SPANS_KEY
from ..files import replacing
from ..loading import COMPONENTS, load_model
from ..pipeline.boundary import MWEBoundary
from .assemble import require_new, save_with
from .loop import fit_docs
from .tables import markdown

_NEW = CONFIGS / "new_language.cfg"
_EPOCHS, _BATCH_SIZE, _MIN_STEPS = 20, 24, 100
# English goes on from the bundled weights, gently.
_ADAPTING = {
    "components.mwe_boundary": {"factory": "mwe_boundary"},
    "paths.mwe_vectors": None,
    "training.optimizer.learn_rate.initial_rate": 0.001,
}
_ADAPTING_EPOCHS = 5


def train_boundary(
    file: Path, output: Path, *, lang: str, model: str | None, overrides: Mapping[str, Any]
) -> str:
    """Save `model`, or a blank pipeline, with an `mwe_boundary` that has learned from `file`."""
    require_new(output)
    model = model or (bundled.BUNDLED if lang == bundled.LANG else None)
    host = load_model(model, exclude=COMPONENTS[1:]) if model else _blank(lang)
    docs = list(read_marked(host, file))
    if not any(doc.spans.get(SPANS_KEY) for doc in docs):
        raise InputError(f"{file} marks no expressions. Give a file that does.")
    if model:
        # The network must learn from the tags that it will be given.
        tagged = host.pipe(example.predicted for example in to_examples(docs, keep_tags=False))
        docs = [with_spans_of(doc, marks) for doc, marks in zip(tagged, docs, strict=True)]
    adapts = host.lang == bundled.LANG
    n_steps = (_ADAPTING_EPOCHS if adapts else _EPOCHS) * len(docs) // _BATCH_SIZE
    settings = {"nlp.lang": host.lang, "training.max_steps": max(n_steps, _MIN_STEPS)}
    trained = fit_docs(_NEW, docs, [], {**settings, **(_ADAPTING if adapts else {}), **overrides})
    if model == bundled.BUNDLED:
        save_with({"mwe_boundary": trained}, output)
    else:
        host.add_pipe("mwe_boundary", source=trained)
        with replacing(output) as scratch:
            host.to_disk(scratch)
    n_marked = sum(len(doc.spans.get(SPANS_KEY, ())) for doc in docs)
    return f"Trained on {n_marked:,} expressions in {len(docs):,} texts."


def score_file(
    nlp: Language, path: Path, is_seen: Callable[[str], bool] | None = None
) -> dict[str, Any]:
    """On the file's words and sentences. Its tags are used only if the pipeline makes none."""
    boundaries = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, MWEBoundary)]
    if not boundaries:
        raise PipelineError("The pipeline finds no expressions. Add mwe_boundary to it.")
    keep_tags = boundaries[0] is nlp.pipeline[0][1]
    examples = list(to_examples(read_marked(nlp, path), keep_tags=keep_tags))
    for example, doc in zip(examples, nlp.pipe(e.predicted for e in examples), strict=True):
        example.predicted = doc
    return score_expressions(examples, SPANS_KEY, is_seen=is_seen or boundaries[0].has_seen)


def score_table(scores: Mapping[str, float | None]) -> str:
    def cell(name: str) -> str:
        score = scores[name]
        return "" if score is None else f"{100 * score:.1f}"

    rows = [[name, *(cell(f"mwe_{name}_{letter}") for letter in "prf")] for name in MEASURES]
    rows.append(["found", "", cell("mwe_found_r"), ""])
    return markdown(["Measure", "Precision", "Recall", "F1"], (row for row in rows if any(row[1:])))


def _blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise InputError(
            f"spaCy cannot load the language {lang!r}. Give a code such as de."
        ) from error
