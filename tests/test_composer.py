import numpy as np
import pytest
import spacy
import torch
from helpers import EXAMPLE, find

import spacy_mwe
from spacy_mwe import MWEError, make_span
from spacy_mwe.features.context import in_context


@pytest.fixture
def composer(nlp):
    return nlp.get_pipe("mwe_composer")


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def states(composer, span):
    return composer.states(in_context([span]))[0]


def test_neither_state_sees_the_words_that_it_predicts(nlp, composer):
    def read(left, right):
        doc = nlp.make_doc(f"{left} olive oil {right}")
        return states(composer, doc[3:5])

    rightward, leftward = read("we fry in", "at low heat")
    other_right, other_left = (
        read("we fry in", "from old trees"),
        read("they sell some", "at low heat"),
    )
    np.testing.assert_array_equal(other_right[0], rightward)
    np.testing.assert_array_equal(other_left[1], leftward)
    assert np.abs(other_right[1] - leftward).max() > 0.01
    assert np.abs(other_left[0] - rightward).max() > 0.01


def test_each_state_predicts_the_side_that_it_has_not_read(nlp):
    doc = nlp.make_doc("Stop. we fry olive oil hot. Stop")
    reading = in_context([doc[4:6], doc[2:4]])
    contexts = reading.contexts(np.arange(len(doc)), window=3)
    assert contexts.tolist() == [[[6, 7, -1], [3, 2, -1]], [[4, 5, 6], [-1, -1, -1]]]
    without_some = reading.contexts(np.array([0, 1, 2, -1, 4, 5, -1, 7, 8]), window=2)
    assert without_some.tolist() == [[[7, -1], [2, -1]], [[4, 5], [-1, -1]]]


def test_the_vector_is_the_mean_of_two_plain_lstm_runs(nlp, composer):
    doc = nlp(EXAMPLE)
    inputs = torch.tensor(composer.vectors[[token.lower_ for token in doc]])
    with torch.no_grad():
        rightward = composer.network.rightward(inputs)[0]
        leftward = composer.network.leftward(inputs.flip(0))[0].flip(0)
    for span in doc.spans["mwe"]:
        expected = (rightward[span.end - 1] + leftward[span.start]) / 2
        np.testing.assert_allclose(span._.mwe_vector, expected, atol=1e-5)


def test_a_sentence_is_encoded_once(nlp, composer):
    doc = nlp(EXAMPLE)
    shapes = []
    hook = composer.network.rightward.register_forward_pre_hook(
        lambda _, x: shapes.append(x[0].shape)
    )
    composer(doc)
    hook.remove()
    assert shapes == [(doc.spans["mwe"][-1].end, 1, 200)]


def test_embed_takes_strings_and_spans(nlp, composer):
    doc = nlp("We Called the deal off at a state-of-the-art lab.")
    spans = [find(doc, "call off"), find(doc, "state of the art"), doc[2:4]]
    strings = composer.embed(["called off", "state-of-the-art", "the deal"])
    np.testing.assert_allclose(composer.embed(spans, context=False), strings, atol=1e-5)
    mixed = composer.embed([spans[0], "the deal"])
    np.testing.assert_allclose(mixed, [spans[0]._.mwe_vector, strings[2]], atol=1e-5)
    assert mixed.dtype == np.float32
    assert composer.embed([]).shape == (0, 200)


def test_vectors_follow_meaning_and_order(composer):
    phrases = ["olive oil", "vegetable fat", "prime minister", "boat house", "house boat"]
    oil, fat, minister, boat_house, house_boat = composer.embed(phrases)
    assert cosine(oil, fat) > cosine(oil, minister) + 0.1
    assert cosine(boat_house, house_boat) < 0.99


def test_words_never_seen_and_any_length(composer):
    typo, right, far = composer.embed(["goverment agencey", "government agency", "olive oil"])
    assert cosine(typo, right) > cosine(typo, far)
    odd = composer.embed(["x", "\U0001f9c0 \u4e2d\u6587", "very " * 1000, "z" * 10_000])
    assert np.isfinite(odd).all()
    assert odd.any(axis=1).all()


@pytest.mark.parametrize("phrases", ["olive oil", [""], [" \n"], [None], [["olive", "oil"]]])
def test_embed_refuses_what_is_no_phrase(composer, phrases):
    with pytest.raises(MWEError, match=r"mwe_composer\.embed"):
        composer.embed(phrases)


def test_alone_it_takes_the_default_patterns(tagging):
    tagging.add_pipe("mwe_composer")
    doc, full = tagging(EXAMPLE), spacy_mwe.load(exclude=["mwe_relation"])(EXAMPLE)
    [span], same = doc.spans["mwe"], full.spans["mwe"][0]
    assert (span.text, span.label_, span.kb_id_) == (same.text, same.label_, same.kb_id_)
    np.testing.assert_allclose(span._.mwe_vector, same._.mwe_vector, atol=1e-4)


@pytest.mark.parametrize("key", ["ents", "noun_chunks", "ruler"])
def test_alone_it_takes_the_spans_that_the_user_names(key):
    nlp = pytest.importorskip("en_core_web_sm").load()
    nlp.add_pipe("span_ruler").add_patterns([{"label": "CITY", "pattern": "New York"}])
    nlp.add_pipe("mwe_composer", config={"spans_key": key})
    doc, _, _ = nlp.pipe(["The old bank moved to New York.", "", " "])
    spans = list(doc.spans[key] if key == "ruler" else getattr(doc, key))
    assert "New York" in [span.text for span in spans]
    vectors = nlp.get_pipe("mwe_composer").embed(spans)
    np.testing.assert_allclose([span._.mwe_vector for span in spans], vectors, atol=1e-5)
    assert "mwe" not in doc.spans


def test_compositionality(either):
    doc = either(
        "They left their ivory tower, bought a coffee machine and a walnut pestle, and gave up."
    )
    rating = {span.kb_id_: span._.mwe_compositionality for span in doc.spans["mwe"]}
    assert rating["ivory tower"] < 0.4
    assert 0.6 < rating["coffee machine"] <= 1
    assert 0.6 < rating["walnut pestle"] <= 1
    assert rating["give up"] is None


@pytest.mark.parametrize("text", ["Ivory Tower", "ivory towers", "ivory-tower"])
def test_compositionality_ignores_case_number_and_hyphens(nlp, text):
    def rating(text):
        doc = nlp.make_doc(f"We left the {text}.")
        doc.spans["mwe"] = [make_span(doc[3:-1])]
        return nlp(doc)[3]._.mwe_spans[0]._.mwe_compositionality

    assert rating(text) == rating("ivory tower")


def test_a_sentence_with_no_end():
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_composer")
    doc = nlp.make_doc("we fry the olive oil and " * 500)
    doc.spans["mwe"] = [doc[start : start + 2] for start in range(3, len(doc), 6)]
    vectors = np.array([span._.mwe_vector for span in nlp(doc).spans["mwe"]])
    assert min(cosine(vector, vectors[250]) for vector in vectors[50:-50]) > 0.99
