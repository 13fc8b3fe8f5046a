"""The fields and calls that users' programs rely on."""

import numpy as np
import pytest
from helpers import EXAMPLE, FOUR, assert_same, find, members
from spacy.tokens import Doc, Span

import spacy_mwe
from spacy_mwe import MWEError, best, make_span


def test_the_example_sentence(either):
    doc = either(EXAMPLE)
    agency, beans, call_off = doc.spans["mwe"]
    assert [(s.label_, s.kb_id_, members(s)) for s in doc.spans["mwe"]] == [
        ("COMPOUND", "government agency", "government agency"),
        ("IDIOM", "spill the beans", "spilled the beans"),
        ("PHRASAL_VERB", "call off", "called off"),
    ]
    assert agency._.mwe_relation in either.get_pipe("mwe_relation").labels
    assert agency._.mwe_relation_coarse.islower()
    assert 0 < agency._.mwe_relation_score <= 1
    assert agency._.mwe_idiomatic is None
    assert beans._.mwe_idiomatic > 0.5
    assert beans._.mwe_gloss == beans._.mwe_glosses[0] == "give away a secret"
    assert (beans._.mwe_relation, call_off._.mwe_idiomatic) == (None, None)
    assert call_off.text == "called the deal off"
    for span in doc.spans["mwe"]:
        assert (span._.mwe_vector.dtype, span._.mwe_vector.shape) == (np.float32, (200,))


def test_a_token_knows_its_expressions(nlp):
    doc = nlp("She turned the old radio off.")
    assert (doc[3]._.mwe_spans[0]._.mwe_gloss, doc[3]._.mwe_spans[0]._.mwe_glosses) == (None, [])
    lemmas = [[span.kb_id_ for span in token._.mwe_spans] for token in doc]
    assert lemmas == [[], ["turn off"], [], ["old radio"], ["old radio"], ["turn off"], []]
    doc.spans["mwe"][0] = make_span([doc[0], doc[1]])
    assert (len(doc[0]._.mwe_spans), doc[5]._.mwe_spans) == (1, [])


def test_a_token_sees_a_span_added_to_a_large_group(nlp):
    doc = nlp("We gave up. " * 100)
    assert doc[0]._.mwe_spans == []
    doc.spans["mwe"].append(make_span(doc[:2]))
    assert [span.text for span in doc[0]._.mwe_spans] == ["We gave"]


def test_a_figurative_compound_is_an_idiom_and_a_compound(nlp):
    doc = nlp("Professors who live in an ivory tower ignore real problems.")
    tower = find(doc, "ivory tower")
    assert tower.label_ == "IDIOM"
    assert None not in (tower._.mwe_idiomatic, tower._.mwe_relation)


def test_best_leaves_out_the_weak_the_literal_and_the_overlapping(nlp):
    doc = nlp("The man in the red car came up with a plan. The ship broke the ice on the lake.")
    assert {"red car", "come up", "break the ice"} <= {s.kb_id_ for s in doc.spans["mwe"]}
    assert [span.kb_id_ for span in best(doc)] == ["come up with"]


def test_a_doc_that_the_user_tokenized(either):
    words = [token.text for token in either.make_doc(EXAMPLE)]
    doc, plain = either(Doc(either.vocab, words=words)), either(EXAMPLE)
    assert_same(doc.spans["mwe"], plain.spans["mwe"])


def test_the_users_own_spans(nlp):
    doc = nlp.make_doc("He flogged the old horse near the steel bridge and we gave up.")
    gapped = make_span([doc[4], doc[1], doc[2]], lemma="flog the horse")
    doc.spans["mwe"] = [gapped, doc[7:9], Span(doc, 0, 2, "IDIOM", span_id="mine:0-1")]
    doc = nlp(doc)
    own, bridge = find(doc, "flog the horse"), find(doc, "steel bridge")
    assert members(own) == "flogged the horse"
    assert own._.mwe_score == bridge._.mwe_score == 1
    assert 0 <= own._.mwe_idiomatic <= 1
    assert (bridge.label_, bridge._.mwe_relation) == ("COMPOUND", "SUBSTANCE-MATERIAL-INGREDIENT")
    assert (doc.spans["mwe"][0].id_, members(doc.spans["mwe"][0])) == ("mine:0-1", "He flogged")
    assert members(find(doc, "give up")) == "gave up"


def test_the_classifiers_need_no_tagger_for_given_spans():
    nlp = spacy_mwe.load(exclude=["mwe_tagger", "mwe_boundary"])
    doc = nlp.make_doc("Officials spilled the beans about the steel contract .")
    doc.spans["mwe"] = [doc[1:4], make_span(doc[6:8], "COMPOUND"), doc[0:0]]
    idiom, compound, empty = nlp(doc).spans["mwe"]
    assert idiom._.mwe_idiomatic > 0.5
    assert idiom._.mwe_relation is None
    [alone] = nlp.get_pipe("mwe_relation").classify(["steel contract"])
    assert compound._.mwe_relation == alone.label
    assert empty._.mwe_vector is None


def test_expressions_with_the_same_bounds_keep_their_own_values(nlp):
    doc = nlp.make_doc("take the big break")
    one, other = make_span([doc[0], doc[3]]), make_span([doc[0], doc[1], doc[3]])
    one._.mwe_idiomatic = 0.25
    assert (one._.mwe_idiomatic, other._.mwe_idiomatic, doc[:]._.mwe_idiomatic) == (
        0.25,
        None,
        None,
    )


def test_running_twice_changes_nothing(nlp):
    once, twice = nlp(EXAMPLE), nlp(nlp(EXAMPLE))
    assert_same(once.spans["mwe"], twice.spans["mwe"])


def test_another_spans_key(tagging):
    for name in FOUR:
        tagging.add_pipe(name, config={"spans_key": "phrases"})
    doc = tagging(EXAMPLE)
    assert list(doc.spans) == ["phrases"]
    assert doc[4]._.mwe_spans[0]._.mwe_idiomatic > 0.5
    assert "call off" in [span.kb_id_ for span in best(doc, spans_key="phrases")]


def test_make_span_refuses_what_is_no_expression(nlp):
    doc, other = nlp.make_doc("a - b"), nlp.make_doc("c")
    for tokens in ([], [doc[1]], [doc[0], other[0]], [0, 2]):
        with pytest.raises(MWEError, match="make_span"):
            make_span(tokens)
