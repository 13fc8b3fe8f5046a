"""The parts of the paper's reproduction that a table of scores cannot check."""

import numpy as np
import pytest
import spacy
from helpers import ROOT
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_mwe import ContextIndex
from spacy_mwe.experiments import corpora, probe
from spacy_mwe.training.wordnet import WordNet


@pytest.mark.parametrize(
    ("loss", "reference"),
    [
        (probe.logistic, LogisticRegression(C=2, tol=1e-8, max_iter=1000)),
        (probe.squared_hinge, LinearSVC(C=2, tol=1e-8, dual=False, intercept_scaling=100)),
    ],
)
def test_the_probes_are_scikit_learns_classifiers(loss, reference):
    rng = np.random.default_rng(0)
    vectors = (rng.normal(size=(1500, 20)) * rng.random(20) / 3 + 1).astype("f")
    scores = (vectors - 1) @ rng.normal(size=(20, 6)) + rng.normal(size=(1500, 6)) / 2
    labels = (scores + np.arange(6) / 5).argmax(axis=1).astype(str)
    *_, classify = probe.classifiers(vectors[:500], labels[:500], [loss], [0.5, 2])
    expected = reference.fit(vectors[:500], labels[:500]).predict(vectors[500:])
    assert (classify(vectors[500:]) == expected).mean() > 0.99


def test_training_phrases_keep_test_compounds_out(tagging, tmp_path):
    texts = ["We like a morning stroll, a stone oven, a morning tea and a fish market."]
    for name in ("shards", "tagged"):
        (tmp_path / name).mkdir()
    (tmp_path / "shards" / "0000.txt").write_text(texts[0])
    DocBin(docs=tagging.pipe(texts)).to_disk(tmp_path / "tagged" / "0000.spacy")
    corpora.prepare(ROOT / "assets", tmp_path / "shards", tmp_path / "tagged", tmp_path / "out")
    phrases = {
        name: (tmp_path / "out" / file).read_text().split("\n")
        for name, (_, file) in corpora.BOUNDARIES.items()
    }
    assert phrases["pattern"] == ["fish market", "morning tea", "stone oven"]
    assert phrases["pattern, strict"] == ["fish market", "stone oven"]
    assert "morning stroll" not in phrases["supervised"]
    index = ContextIndex.from_disk(tmp_path / "out" / "pattern.index")
    assert index.sentences("fish market") == ContextIndex.build(["fish market"], texts).sentences(
        "fish market"
    )


def test_the_mwe_only_model_trains_with_spacy_train_and_reads_no_context(tmp_path):
    texts = (ROOT / "assets" / "corpus" / "town.txt").read_text().splitlines()
    phrases = ["stone oven", "fish market", "town council"]
    ContextIndex.build(phrases, texts).to_disk(tmp_path / "index")
    (tmp_path / "phrases").write_text("\n".join(phrases))
    overrides = {f"paths.{name}": str(tmp_path / name) for name in ("index", "phrases")}
    overrides |= {"training.max_steps": 60, "training.eval_frequency": 60}
    train(ROOT / "configs" / "paper" / "mwe_only.cfg", tmp_path / "model", overrides=overrides)
    nlp = spacy.load(tmp_path / "model" / "model-last")
    assert nlp.meta["performance"]["mwe_context_acc"] > 0.6
    doc = nlp.make_doc("We bake in a stone oven every day.")
    alone, in_context = nlp.get_pipe("mwe_composer").embed(["stone oven", doc[4:6]])
    np.testing.assert_allclose(in_context, alone, atol=1e-6)


def test_wordnets_files():
    wordnet = WordNet(ROOT / "assets" / "wordnet")
    [(sense, share)] = wordnet.weighted_senses("coffee-shop")
    kinds = {wordnet.synsets[key].lemmas[0] for key in wordnet.ancestors(sense)}
    assert (share, kinds) == (1, {"coffee shop", "shop", "building", "thing"})
    assert wordnet.synsets[wordnet.senses["store"][0]].definition.endswith("goods are sold")
    assert {"from a verb", "is a verb"} <= wordnet.classes("repair").keys()
    assert "is unlisted" in wordnet.classes("blorp")
