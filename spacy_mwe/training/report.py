"""The model card's scores, each beside its baseline."""

from pathlib import Path
from typing import cast

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import f1_score
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from ..expression import SPANS_KEY
from ..loading import load_model
from ..models.vectors import normalized
from ..pipeline.composer import MWEComposer
from ..pipeline.relation import MWERelation
from . import ratings
from .tables import markdown
from .tratz import labels_by_head

# What is scored, the baseline's name, our score and the baseline's.
Row = tuple[str, str, float, float]


def report(model: str, datasets: Path, *, part: str, peer: str) -> str:
    """A Markdown table of the scores on `part`, dev or test, of the converted sets."""
    nlp = load_model(model)
    rows = _relation(nlp, datasets / "tratz", part) + _idioms(nlp, datasets / "magpie", part)
    if part == "test":
        rows += [_compositionality(nlp, datasets, name) for name in ratings.FILES]
    streusle = datasets / "streusle" / f"{part}.spacy"
    ours, theirs = _evaluate(nlp, streusle), _evaluate(load_model(peer), streusle)
    for key, name in _TAGGER_SCORES.items():
        rows.append((f"STREUSLE, {name}", peer, ours[key], theirs[key]))
    cells = [(what, f"{100 * a:.1f}", f"{100 * b:.1f} ({base})") for what, base, a, b in rows]
    return markdown([f"Score on {part}", "spacy-mwe", "Baseline"], cells)


_TAGGER_SCORES = {
    "tag_acc": "tag accuracy",
    "pos_acc": "part-of-speech accuracy",
    "lemma_acc": "lemma accuracy",
    "sents_f": "sentence F1",
}


def _read(nlp: Language, path: Path) -> list[Doc]:
    return list(DocBin(store_user_data=True).from_disk(path).get_docs(nlp.vocab))


def _evaluate(nlp: Language, path: Path) -> dict[str, float]:
    """Scores on the set's own tokens."""
    examples = [
        Example(Doc(nlp.vocab, [t.text for t in doc], [bool(t.whitespace_) for t in doc]), doc)
        for doc in _read(nlp, path)
    ]
    return nlp.evaluate(examples)


def _relation(nlp: Language, folder: Path, part: str) -> list[Row]:
    def pairs(name: str) -> list[tuple[str, str]]:
        docs = _read(nlp, folder / f"{name}.spacy")
        return [(doc.text, doc.spans[SPANS_KEY][0]._.mwe_relation) for doc in docs]

    phrases, gold = zip(*pairs(part), strict=True)
    guesses = labels_by_head(pairs("train"), phrases)
    baseline = f1_score(gold, guesses, average="weighted", zero_division=0)
    path = folder / f"{part}.spacy"
    scores = _evaluate(nlp, path)
    network = cast(MWERelation, nlp.get_pipe("mwe_relation")).network
    temperature, network.temperature = network.temperature, network.temperature**0
    uncalibrated = _evaluate(nlp, path)["mwe_relation_ece"]
    network.temperature = temperature
    name = "Tratz fine random"
    return [
        (f"{name}, weighted F1", "commonest label of the head", scores["mwe_relation_f"], baseline),
        (f"{name}, calibration error", "uncalibrated", scores["mwe_relation_ece"], uncalibrated),
    ]


def _compositionality(nlp: Language, datasets: Path, name: str) -> Row:
    gold = _read(nlp, datasets / name.lower() / "test.spacy")
    answers = [doc.spans[SPANS_KEY][0]._.mwe_compositionality for doc in gold]
    for doc in gold:
        doc.spans[SPANS_KEY][0]._.mwe_compositionality = None
    docs = list(nlp.pipe(gold))
    ours = [
        next(s for s in doc.spans[SPANS_KEY] if len(s) == len(doc))._.mwe_compositionality
        for doc in docs
    ]
    composer = cast(MWEComposer, nlp.get_pipe("mwe_composer"))
    vectors = normalized(composer.embed([doc.text for doc in docs]))
    words = [composer.vectors.unit([token.lower_ for token in doc]).sum(axis=0) for doc in docs]
    cosines = (vectors * normalized(np.array(words))).sum(axis=1)
    rho, baseline = (spearmanr(scores, answers)[0] for scores in (ours, cosines))
    return f"{name}, Spearman's rho", "cosine of the vector and its words' sum", rho, baseline


def _idioms(nlp: Language, folder: Path, part: str) -> list[Row]:
    path = folder / f"{part}.spacy"
    docs, scores = _read(nlp, path), _evaluate(nlp, path)
    share = sum(doc.spans[SPANS_KEY][0]._.mwe_idiomatic for doc in docs) / len(docs)
    rows = [
        ("accuracy", "mwe_idiomatic_acc", share),
        ("macro F1", "mwe_idiomatic_macro_f", share / (1 + share)),
        ("recall of literal uses", "mwe_literal_r", 0.0),
    ]
    return [
        (f"MAGPIE unseen idioms, {name}", "always idiomatic", scores[key], baseline)
        for name, key, baseline in rows
    ]
