import json

import numpy as np
import pytest
import spacy
from helpers import EXAMPLE, ROOT, assert_same, find, labelled_examples
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

import spacy_mwe
from spacy_mwe import MWEError
from spacy_mwe.training import fasttext, loop, tagging
from spacy_mwe.training.shards import list_shards, write_shards

SCORES = {
    "mwe_tagger": "tag_acc",
    "mwe_composer": "mwe_context_acc",
    "mwe_relation": "mwe_relation_f",
    "idiom_token": "mwe_idiomatic_acc",
}
SMALL_VECTORS = {"lang": "en", "width": 16, "epochs": 3, "min_count": 1, "buckets": 500}


@pytest.fixture(scope="module")
def examples(nlp):
    return labelled_examples(nlp)


@pytest.fixture(scope="module")
def overrides(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "docs.spacy"
    DocBin(store_user_data=True, docs=[eg.reference for eg in examples]).to_disk(path)
    return {
        "paths.train": str(path),
        "paths.dev": str(path),
        "training.max_steps": 60,
        "training.eval_frequency": 30,
    }


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text") / "shards"
    write_shards(ROOT / "assets" / "corpus", folder, 3)
    return folder


def fail_on_call(monkeypatch, owner, name, number):
    """Have the `number`th call of a function stand for a kill. Returns the list of calls."""
    original, calls = getattr(owner, name), []

    def function(*arguments, **options):
        calls.append(arguments)
        if len(calls) == number:
            raise KeyboardInterrupt
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, function)
    return calls


@pytest.mark.parametrize("name", SCORES)
def test_spacy_train_and_evaluate(name, overrides, tmp_path):
    spacy_train(ROOT / "configs" / f"{name}.cfg", tmp_path, overrides=overrides)
    scores = evaluate(str(tmp_path / "model-last"), overrides["paths.dev"])
    assert scores[SCORES[name]] > (0.7 if name == "mwe_composer" else 0.95)


def test_overfit_save_and_reload(examples, tmp_path):
    fix_random_seed(0)
    nlp = spacy_mwe.load()
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.003)
    losses = [nlp.update(examples, sgd=optimizer) for _ in range(40)]
    assert all(losses[-1][name] < 0.9 * losses[0][name] for name in SCORES)
    doc = nlp(EXAMPLE)
    assert find(doc, "government agency")._.mwe_relation == "PUBLIC"
    assert find(doc, "spill the beans")._.mwe_idiomatic < 0.5
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), spacy_mwe.load().from_bytes(nlp.to_bytes())):
        again = copy(EXAMPLE)
        assert_same(again.spans["mwe"], doc.spans["mwe"])


def test_training_the_composer_leaves_the_classifiers_as_they_were(nlp, examples):
    adapted = spacy_mwe.load()
    adapted.update(examples * 3, exclude=["mwe_tagger", "mwe_relation", "idiom_token"])
    adapted.update(examples * 3, exclude=["mwe_tagger", "mwe_relation", "idiom_token"])
    doc, before = adapted(EXAMPLE), nlp(EXAMPLE)
    for span, old in zip(doc.spans["mwe"], before.spans["mwe"], strict=True):
        assert not np.allclose(span._.mwe_vector, old._.mwe_vector)
        assert span._.mwe_relation_score == old._.mwe_relation_score
        assert span._.mwe_idiomatic == old._.mwe_idiomatic


def test_the_composer_trains_on_raw_text_if_the_pipeline_annotates_it():
    nlp = spacy_mwe.load(exclude=["mwe_relation", "idiom_token"])
    raw = [Example(nlp.make_doc(EXAMPLE), nlp.make_doc(EXAMPLE))]
    frozen = ["mwe_tagger", "mwe_boundary"]
    assert nlp.update(raw, exclude=frozen, annotates=frozen)["mwe_composer"] > 0
    with pytest.raises(MWEError, match="annotating_components"):
        nlp.update(raw, exclude=frozen)


def test_training_on_the_hosts_vectors(examples, tmp_path):
    nlp = spacy.blank("en")
    composer = nlp.add_pipe("mwe_composer", config={"model": {"width": 8}})
    with pytest.raises(MWEError, match="no table of word vectors"):
        composer.initialize(list, vectors="host")
    table = np.random.default_rng(0).normal(size=(4, 51)).astype("f")
    for word, row in zip(["The", "the", "steel", "Ship"], table, strict=True):
        nlp.vocab.set_vector(word, row)
    composer.initialize(list, vectors="host")
    centred = table[1:] - table[1:].mean(axis=0)
    stored = composer.vectors[["the", "steel", "ship"]]
    assert np.abs(stored - centred / centred.std()).mean() < 0.12
    nlp.update(examples)
    assert composer.network.objective.outputs.any()
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path).get_pipe("mwe_composer")
    np.testing.assert_array_equal(loaded.embed(["steel ships"]), composer.embed(["steel ships"]))


def test_training_on_a_fasttext_file_keeps_its_output_vectors_frozen(examples, shards, tmp_path):
    fasttext.train_fasttext(shards, tmp_path, **SMALL_VECTORS)
    source = str(tmp_path / "vectors.bin")
    with pytest.raises(MWEError, match="Set the model's width to 16"):
        spacy.blank("en").add_pipe("mwe_composer").initialize(list, vectors=source)
    nlp = spacy.blank("en")
    composer = nlp.add_pipe("mwe_composer", config={"model": {"width": 16}})
    composer.initialize(list, vectors=source)
    nlp.update(examples)
    expected = fasttext.load_facebook_model(source).syn1neg
    np.testing.assert_array_equal(composer.network.objective.outputs, expected)
    assert composer.embed(["harbour office"]).shape == (1, 16)


def test_training_on_a_vec_file(tmp_path):
    (tmp_path / "own.vec").write_text("2 3\nsteel 1 0 0\nship 0 1 0\n")
    composer = spacy.blank("en").add_pipe("mwe_composer")
    composer.initialize(list, vectors=str(tmp_path / "own.vec"))
    np.testing.assert_allclose(composer.vectors[["ship"]], [[-1.22, 1.22, 0]], atol=0.2)
    (tmp_path / "own.vec").write_text("not vectors")
    for name in ("own.vec", "missing.vec"):
        with pytest.raises(MWEError, match="fastText"):
            composer.initialize(list, vectors=str(tmp_path / name))


def test_a_corpus_without_labels_is_refused(examples, overrides, tmp_path):
    DocBin(docs=[eg.reference for eg in examples]).to_disk(tmp_path / "bare.spacy")
    overrides = overrides | {"paths.train": str(tmp_path / "bare.spacy")}
    with pytest.raises(MWEError, match="store_user_data=True"):
        spacy_train(ROOT / "configs" / "mwe_relation.cfg", overrides=overrides)


def test_training_resumes_and_refuses_another_config(overrides, tmp_path, monkeypatch):
    config = ROOT / "configs" / "mwe_relation.cfg"
    updates = fail_on_call(monkeypatch, spacy.Language, "update", 40)
    with pytest.raises(KeyboardInterrupt):
        loop.train(config, tmp_path, overrides, -1)
    with pytest.raises(MWEError, match="changed: config"):
        loop.train(config, tmp_path, overrides | {"training.dropout": 0.2}, -1)
    loop.train(config, tmp_path, overrides, -1)
    assert len(updates) == 40 + 30
    progress = json.loads((tmp_path / "model-last" / "progress.json").read_text())
    assert (progress["step"], progress["best_score"]) == (60, 1)


def test_vectors_resume_from_the_last_epoch(shards, tmp_path, monkeypatch):
    epochs = fail_on_call(monkeypatch, fasttext.FastText, "train", 3)
    with pytest.raises(KeyboardInterrupt):
        fasttext.train_fasttext(shards, tmp_path, **SMALL_VECTORS)
    fasttext.train_fasttext(shards, tmp_path, **SMALL_VECTORS)
    assert len(epochs) == 3 + 1
    assert {path.name for path in tmp_path.iterdir()} == {"inputs.json", "vectors.bin"}
    resumed = epochs[-1][0]
    assert (resumed.sg, resumed.window, resumed.corpus_total_words > 500) == (1, 2, True)


def test_tagging_resumes_from_the_last_shard(shards, tmp_path, monkeypatch):
    calls = fail_on_call(monkeypatch, tagging, "_mark_shard", 2)
    with pytest.raises(KeyboardInterrupt):
        tagging.find_expressions(shards, tmp_path, model="bundled", n_shards=2)
    assert [path.name for path in (tmp_path / "train").iterdir()] == ["0000.spacy"]
    with pytest.raises(MWEError, match="changed: texts"):
        tagging.find_expressions(shards, tmp_path, model="bundled", n_shards=1)
    tagging.find_expressions(shards, tmp_path, model="bundled", n_shards=2)
    assert [call[1].stem for call in calls] == ["0000", "0001", "0001", "0002"]


def test_shards_hold_every_line_once(shards):
    lines = [line for path in list_shards(shards) for line in path.read_text().splitlines()]
    assert sorted(lines) == sorted((ROOT / "assets/corpus/town.txt").read_text().splitlines())


def test_no_step_overwrites_other_files(shards, tmp_path):
    (tmp_path / "notes.txt").write_text("Mine, all mine.")
    with pytest.raises(MWEError, match="another folder"):
        write_shards(ROOT / "assets" / "corpus", tmp_path, 2)
    with pytest.raises(MWEError, match="holds other files"):
        fasttext.train_fasttext(shards, tmp_path, **SMALL_VECTORS)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
