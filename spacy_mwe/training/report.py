"""The model card's scores, each beside its baseline."""

from pathlib import Path
from typing import cast

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import f1_score
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from ..corpora.gold import is_use_of
from ..expression import SPANS_KEY, THRESHOLD, member_tokens
from ..loading import load, load_model
from ..models.vectors import normalized
from ..pipeline.boundary import MWEBoundary
from ..pipeline.composer import MWEComposer
from ..pipeline.idiom_token import IdiomToken, ambiguous
from ..pipeline.relation import MWERelation
from . import ratings
from .own_boundary import score_file
from .tables import markdown
from .tratz import labels_by_head

# What is scored, the baseline's name, our score and the baseline's.
Row = tuple[str, str, float, float]


def report(model: str, datasets: Path, *, part: str, peer: str) -> str:
    """A Markdown table of the scores on `part`, dev or test, of the converted sets."""
    nlp = load_model(model)
    rows = _boundaries(nlp, datasets / "marked" / part)
    rows += _idioms(nlp, datasets / "idioms" / f"{part}.spacy")
    rows += _relation(nlp, datasets / "tratz", part)
    if part == "test":
        rows += [_compositionality(nlp, datasets, name) for name in ratings.FILES]
    streusle = datasets / "streusle" / f"{part}.spacy"
    ours, theirs = _evaluate(nlp, streusle), _evaluate(load_model(peer), streusle)
    for key, name in _TAGGER_SCORES.items():
        rows.append((f"STREUSLE, {name}", peer, ours[key], theirs[key]))
    cells = [(what, f"{100 * a:.1f}", f"{100 * b:.1f} ({base})") for what, base, a, b in rows]
    return markdown([f"Score on {part}", "spacy-mwe", "Baseline"], cells)


_RULES = "lexicon and rules"
_NOT_FINDING = ["mwe_composer", "mwe_relation"]
_SETS = {"dimsum": "DiMSUM", "parseme": "PARSEME English", "streusle": "STREUSLE"}
_MEASURES = {
    "link": "link F1",
    "token": "token F1",
    "exact": "exact F1",
    "gapped": "exact F1 of gapped expressions",
    "unseen": "exact F1 of unseen expressions",
}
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


def _idioms(nlp: Language, path: Path) -> list[Row]:
    docs = _read(nlp, path)
    spans = [doc.spans[SPANS_KEY][0] for doc in docs]
    gold = np.array([span._.mwe_idiomatic >= 0.5 for span in spans])
    scores = cast(IdiomToken, nlp.get_pipe("idiom_token")).score(Example(d, d) for d in docs)
    share, is_ambiguous = gold.mean(), ambiguous([span.kb_id_ for span in spans], gold.tolist())
    rows = [
        ("accuracy", scores["mwe_idiomatic_acc"], share),
        ("macro F1", scores["mwe_idiomatic_macro_f"], share / (1 + share)),
        ("recall of literal uses", scores["mwe_literal_r"], 0.0),
        ("calibration error", scores["mwe_idiomatic_ece"], 1 - share),
    ]
    if any(is_ambiguous):
        name = "accuracy on idioms with ten uses of each class"
        rows.append((name, scores["mwe_ambiguous_acc"], gold[is_ambiguous].mean()))
    found, called = _from_raw_text(nlp, docs).T
    rows.append(("F1 of idiomatic uses from raw text", f1_score(gold, called), 2 * rows[1][2]))
    by_rules = _from_raw_text(_with_rules(), docs)[:, 0]
    return [
        *((f"MAGPIE unseen idioms, {name}", "always idiomatic", a, b) for name, a, b in rows),
        ("MAGPIE, figurative uses found", _RULES, found[gold].mean(), by_rules[gold].mean()),
        ("MAGPIE, all uses found", _RULES, found.mean(), by_rules.mean()),
    ]


def _from_raw_text(nlp: Language, docs: list[Doc]) -> np.ndarray:
    """(docs, 2): whether each one's idiom is found, and whether it is found and not literal."""
    outcomes = []
    texts = (doc.text for doc in docs)
    for doc, found in zip(docs, nlp.pipe(texts, disable=_NOT_FINDING), strict=True):
        marked = {token.idx for token in member_tokens(doc.spans[SPANS_KEY][0])}
        uses = [
            span._.mwe_idiomatic
            for span in found.spans[SPANS_KEY]
            if span._.mwe_score >= THRESHOLD
            and is_use_of((token.idx for token in member_tokens(span)), marked)
        ]
        judged = [use for use in uses if use is not None]
        outcomes.append((bool(uses), max(judged) >= 0.5 if judged else bool(uses)))
    return np.array(outcomes)


def _boundaries(nlp: Language, folder: Path) -> list[Row]:
    rows, rules = [], _with_rules()
    is_seen = cast(MWEBoundary, nlp.get_pipe("mwe_boundary")).has_seen
    for path in sorted(folder.glob("*.spacy")):
        with nlp.select_pipes(disable=[name for name in _NOT_FINDING if nlp.has_pipe(name)]):
            ours, theirs = score_file(nlp, path), score_file(rules, path, is_seen)
        for measure, name in _MEASURES.items():
            if ours[key := f"mwe_{measure}_f"] is not None:
                rows.append((f"{_SETS[path.stem]}, {name}", _RULES, ours[key], theirs[key] or 0))
    return rows


def _with_rules() -> Language:
    nlp = load(exclude=["mwe_boundary", *_NOT_FINDING])
    nlp.add_pipe("mwe_boundary", config={"use_network": False}, after="mwe_tagger")
    return nlp
