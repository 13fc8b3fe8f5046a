"""A pipeline that cannot be right says why, and never answers."""

import shutil

import numpy as np
import pytest
import spacy
from helpers import EXAMPLE, FOUR, assert_same
from spacy.tokens import Span

import spacy_mwe
from spacy_mwe import MWEError
from spacy_mwe.models import weights
from spacy_mwe.models.nouns import Nouns
from spacy_mwe.models.vectors import WordVectors

NETWORKS = ("mwe_tagger", *FOUR[1:])
FILES = [
    *(f"{name}/{name}.safetensors" for name in NETWORKS),
    "mwe_relation/nouns.safetensors",
    "mwe_composer/compositionality.safetensors",
    "idiom_token/vectors.safetensors",
    "mwe_boundary/lexicon.safetensors",
    "mwe_boundary/associations.safetensors",
]


@pytest.fixture(scope="module")
def saved(nlp, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved")
    nlp.to_disk(path)
    return path


@pytest.mark.parametrize("name", ["mwe_boundary", "mwe_composer"])
def test_missing_tags(name):
    nlp = spacy.blank("en")
    nlp.add_pipe(name)
    with pytest.raises(MWEError, match=f"{name}: .*no part-of-speech tags.*Add {name} after"):
        nlp(EXAMPLE)
    with pytest.raises(MWEError, match="no part-of-speech tags"):
        list(nlp.pipe([EXAMPLE]))


def test_missing_lemmas():
    nlp = pytest.importorskip("en_core_web_sm").load()
    nlp.add_pipe("mwe_boundary", before="lemmatizer")
    with pytest.raises(MWEError, match="no lemmas; a lemmatizer"):
        nlp(EXAMPLE)


@pytest.mark.parametrize("name", FOUR[1:])
def test_wrong_order(tagging, name):
    tagging.add_pipe(name)
    tagging.add_pipe("mwe_boundary")
    with pytest.raises(MWEError, match=f"Add mwe_boundary.*before.*{name}"):
        tagging(EXAMPLE)


@pytest.mark.parametrize(
    ("key", "fix"), [("ents", "recognizer"), ("noun_chunks", "parser"), ("x", "'x'")]
)
def test_missing_spans(tagging, key, fix):
    tagging.add_pipe("mwe_composer", config={"spans_key": key})
    with pytest.raises(MWEError, match=fix):
        tagging(EXAMPLE)


@pytest.mark.parametrize("name", ["mwe_tagger", *FOUR])
def test_english_weights_on_another_language(name):
    nlp = spacy.blank("nl")
    nlp.add_pipe(name)
    doc = nlp.make_doc("Dat is koude koffie.")
    doc.spans["mwe"] = [doc[2:4]]
    with pytest.raises(
        MWEError, match=r"English, but the pipeline's language is 'nl'\. (Train|Set)"
    ):
        nlp(doc)


def test_saved_english_weights_on_another_language(saved):
    with pytest.raises(MWEError, match="for the language 'en', not 'de'"):
        spacy.blank("de").add_pipe("idiom_token").from_disk(saved / "idiom_token")


def test_sourced_english_weights_on_another_language(nlp):
    german = spacy.blank("de")
    german.add_pipe("mwe_tagger", source=nlp)
    with pytest.raises(MWEError, match="'de'"):
        german("Das ist kalter Kaffee.")


def flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("damage", [flip_a_bit, lambda data: data[:-9], lambda data: b"", None])
def test_damaged_files(saved, tmp_path, file, damage):
    name, file_name = file.split("/")
    shutil.copytree(saved / name, tmp_path / name)
    if damage:
        (tmp_path / file).write_bytes(damage((tmp_path / file).read_bytes()))
    else:
        (tmp_path / file).unlink()
    with pytest.raises(MWEError, match=f"{name}: .*{file_name}.*Reinstall"):
        spacy.blank("en").add_pipe(name).from_disk(tmp_path / name)


def test_damaged_bytes(nlp):
    with pytest.raises(MWEError, match="damaged"):
        spacy.blank("en").add_pipe("idiom_token").from_bytes(
            nlp.get_pipe("idiom_token").to_bytes()[:999]
        )


def test_mismatched_vectors(saved, tmp_path):
    shutil.copytree(saved / "mwe_relation", tmp_path / "copy")
    other = WordVectors.fit(["a", "b"], np.eye(2, 200, dtype="f"), n_words=2, n_buckets=8)
    (tmp_path / "copy" / "vectors.safetensors").write_bytes(other.to_bytes())
    with pytest.raises(MWEError, match=r"trained on the vectors .* rerun the `mwe_relation` step"):
        spacy.blank("en").add_pipe("mwe_relation").from_disk(tmp_path / "copy")


def test_mismatched_nouns(saved, tmp_path):
    path = shutil.copytree(saved / "mwe_relation", tmp_path / "copy") / "nouns.safetensors"
    nouns = Nouns.from_bytes(path.read_bytes(), "nouns")
    nouns.plurals.clear()
    path.write_bytes(nouns.to_bytes())
    with pytest.raises(MWEError, match=r"nouns\.safetensors .* rerun the `mwe_relation` step"):
        spacy.blank("en").add_pipe("mwe_relation").from_disk(tmp_path / "copy")


def test_a_file_from_a_later_release(monkeypatch):
    pipe = spacy.blank("en").add_pipe("mwe_boundary")
    with monkeypatch.context() as patch:
        patch.setattr(weights, "FORMAT", weights.FORMAT + 1)
        data = pipe.to_bytes()
    with pytest.raises(MWEError, match="Upgrade spacy-mwe"):
        pipe.from_bytes(data)


def test_another_width_has_no_bundled_weights(tagging):
    tagging.add_pipe("mwe_composer", config={"model": {"width": 64}})
    with pytest.raises(MWEError, match="train the component"):
        tagging(EXAMPLE)


def test_initialize_with_no_data_keeps_the_weights(nlp):
    fresh = spacy_mwe.load()
    fresh.initialize()
    doc, expected = fresh(EXAMPLE), nlp(EXAMPLE)
    assert_same(doc.spans["mwe"], expected.spans["mwe"])


def test_random_weights_never_answer():
    composer = spacy.blank("en").add_pipe("mwe_composer")
    composer.initialize(list, vectors="bundled")
    reloaded = spacy.blank("en").add_pipe("mwe_composer").from_bytes(composer.to_bytes())
    for pipe in (composer, reloaded):
        with pytest.raises(MWEError, match="not trained"):
            pipe.embed(["olive oil"])


def test_a_clashing_extension(monkeypatch):
    extensions = spacy.tokens.underscore.Underscore.span_extensions
    monkeypatch.setitem(extensions, "mwe_score", extensions["mwe_score"])
    Span.set_extension("mwe_score", default=0, force=True)
    with pytest.raises(MWEError, match="mwe_score"):
        spacy.blank("en").add_pipe("mwe_boundary")
