"""A Japanese pipeline that finds the lexicon's idioms and classifies their uses."""

from pathlib import Path
from typing import cast

import numpy as np

from ..expression import THRESHOLD, was_found
from ..files import replacing
from ..models.calibration import calibration_error
from ..pipeline.boundary import MWEBoundary
from ..pipeline.idiom_svm import IdiomSVM
from . import openmwe
from .assemble import require_new
from .tables import markdown

_SOURCE = {
    "name": "OpenMWE",
    "url": "https://github.com/nlp-waseda/OpenMWE",
    "license": "BSD 3-clause",
    "author": "Chikara Hashimoto and Daisuke Kawahara",
}


def build_japanese(corpus: Path, parsed: Path, output: Path) -> str:
    """Save the pipeline, and return tables of what it finds and how it does on held-out uses."""
    require_new(output, or_pipeline=True)
    model = openmwe.parser_name(parsed)
    nlp = openmwe.load_parser(model)
    boundary = cast(MWEBoundary, nlp.add_pipe("mwe_boundary"))
    spans = [
        span
        for key, uses in openmwe.read_uses(corpus).items()
        for span in openmwe.labelled_spans(boundary, uses, parsed / f"{key}.spacy")
    ]
    held_out = cast(IdiomSVM, nlp.add_pipe("idiom_svm")).fit(spans, boundary.lexicon)
    nlp.meta["description"] = f"{model}, with spacy-mwe's Japanese idioms and their classifier."
    nlp.meta["sources"] = [*nlp.meta.get("sources", []), _SOURCE]
    with replacing(output) as scratch:
        nlp.to_disk(scratch)

    gold = np.array([span._.mwe_idiomatic for span in spans]) >= THRESHOLD
    found = np.array(list(map(was_found, spans)))
    shares = [f"{100 * some.mean():.1f}" for some in (found, found[gold], found[~gold])]
    rows = [[kind, *_scores(probabilities, gold)] for kind, probabilities in held_out.items()]
    return "\n\n".join(
        [
            markdown(["Uses", "All", "Idiomatic", "Literal"], [["Found, %", *shares]]),
            markdown(["Model, on held-out uses", "Accuracy", "Calibration error"], rows),
        ]
    )


def _scores(probabilities: np.ndarray, gold: np.ndarray) -> list[str]:
    is_scored = ~np.isnan(probabilities)
    probabilities, gold = probabilities[is_scored], gold[is_scored]
    accuracy = np.mean((probabilities >= THRESHOLD) == gold)
    return [f"{100 * accuracy:.1f}", f"{calibration_error(probabilities, gold):.3f}"]
