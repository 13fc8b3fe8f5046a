"""Test-time context: an index from phrases to sentences, and embedding through it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_mwe import ContextIndex, MWEError, cli

TEXTS = [
    "We fry the fish in olive oil. Then we eat.",
    "OLIVE\nOIL is pressed in autumn.",
    "They trade in fats such as butter and olive oil.",
    "An olive. Oil is dear.",
    "The olive-oil trade grew.",
]


@pytest.fixture(scope="module")
def index():
    return ContextIndex.build(["Olive Oil", "palm oil", "", "fish"], TEXTS + TEXTS)


def test_each_sentence_once_and_hearst_sentences_first(index):
    first, *others = index.sentences("olive oil")
    assert first == "they trade in fats such as butter and olive oil ."
    assert sorted(others) == [
        "olive oil is pressed in autumn .",
        "the olive oil trade grew .",
        "we fry the fish in olive oil .",
    ]
    assert (index.sentences("palm oil"), len(index.sentences("fish")), len(index)) == ([], 1, 5)


@settings(max_examples=10)
@given(st.permutations([f"We bought {n} jars of olive oil." for n in range(9)] + TEXTS))
def test_the_sample_is_capped_and_does_not_depend_on_order(texts):
    found = ContextIndex.build(["olive oil"], texts, max_sentences=3)
    expected = ContextIndex.build(["olive oil"], sorted(texts), max_sentences=3)
    assert (sentences := found.sentences("olive oil")) == expected.sentences("olive oil")
    assert (len(sentences), sentences[0][:10]) == (3, "they trade")


@pytest.mark.parametrize(("pooling", "reduce"), [("mean", np.mean), ("max", np.max)])
def test_embedding_pools_the_vectors_in_context(nlp, index, pooling, reduce):
    composer = nlp.get_pipe("mwe_composer")
    spans = []
    for sentence in index.sentences("olive oil"):
        doc, start = nlp.make_doc(sentence), sentence.split().index("olive")
        spans.append(doc[start : start + 2])
    phrases = ["palm oil", "olive oil", "fish"]
    expected = composer.embed(phrases)
    np.testing.assert_array_equal(composer.embed(phrases, corpus=index, threshold=4), expected)
    expected[1] = reduce(composer.embed(spans), axis=0)
    pooled = composer.embed(phrases, corpus=index, pooling=pooling, threshold=3)
    np.testing.assert_allclose(pooled, expected, atol=1e-5)


def test_the_command_stores_an_index(tmp_path, index):
    (tmp_path / "phrases.txt").write_bytes("\ufeffolive oil\r\n\r\n".encode())
    (tmp_path / "corpus.txt").write_text("\n".join(text.replace("\n", " ") for text in TEXTS))
    arguments = ["index", *(str(tmp_path / name) for name in ("phrases.txt", "corpus.txt", "out"))]
    assert CliRunner().invoke(cli.app, arguments).stdout == "4 sentences for 1 phrases\n"
    stored = ContextIndex.from_disk(tmp_path / "out")
    assert stored.sentences("olive oil") == index.sentences("olive oil")
    assert "exists" in str(CliRunner().invoke(cli.app, arguments).exception)


def test_phrases_that_the_tokenizer_splits_or_that_have_no_latin_letters():
    texts = ["I cannot go, and don’t want to.", "Это красная лента.", "Catch 22 again."]
    for phrase in ("cannot go", "don't want", "красная лента", "catch 22"):
        assert len(ContextIndex.build([phrase], texts)) == 1


def test_what_is_refused(nlp, index, tmp_path):
    embed = nlp.get_pipe("mwe_composer").embed
    for corpus in (TEXTS, ContextIndex.build(["kalter Kaffee"], [], lang="de")):
        with pytest.raises(MWEError, match="ContextIndex for the language 'en'"):
            embed(["olive oil"], corpus=corpus)
    with pytest.raises(MWEError, match="'mean' or 'max'"):
        embed(["olive oil"], corpus=index, pooling="sum")
    with pytest.raises(MWEError, match="paragraphs"):
        ContextIndex.build(["olive oil"], "corpus.txt")
    (tmp_path / "notes").write_text("not an index")
    with pytest.raises(MWEError, match="damaged"):
        ContextIndex.from_disk(tmp_path / "notes")
