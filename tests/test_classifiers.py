import re

import pytest
from helpers import find, marked
from hypothesis import given
from hypothesis import strategies as st

from spacy_mwe import MWEError


@pytest.mark.parametrize(
    ("phrase", "label", "coarse"),
    [
        ("copper kettle", "SUBSTANCE-MATERIAL-INGREDIENT", "containment"),
        ("evening ferry", "TIME-OF1", "time"),
        ("kettle repair", "OBJECTIVE", "objective"),
    ],
)
def test_relations(nlp, phrase, label, coarse):
    [relation] = nlp.get_pipe("mwe_relation").classify([phrase])
    assert (relation.label, relation.coarse) == (label, coarse)
    assert 0.3 < relation.score <= 1


@pytest.mark.parametrize(
    ("singular", "plural"),
    [
        ("olive oil", "olive oils"),
        ("government agency", "government agencies"),
        ("steel knife", "steel knives"),
        ("city bus", "city buses"),
        ("oil crisis", "oil crises"),
    ],
)
def test_one_relation_in_a_sentence_in_the_plural_capitalised_and_alone(either, singular, plural):
    doc = either(f"We know all of those {plural}.")
    span = find(doc, singular)
    forms = [span, singular, plural, singular.title(), plural.upper(), singular.replace(" ", "-")]
    for relation in either.get_pipe("mwe_relation").classify(forms):
        assert (relation.label, relation.bracketing) == (span._.mwe_relation, singular)
        assert relation.score == pytest.approx(span._.mwe_relation_score, abs=1e-5)


@pytest.mark.parametrize(
    "text", ["Olive oil is dear.", "We use Olive Oil daily.", "FRY IT IN OLIVE OIL.", "olive oil"]
)
def test_a_compound_has_its_relation_however_it_was_tagged(either, text):
    doc = either(text)
    [span] = [span for span in doc.spans["mwe"] if span.text.lower() == "olive oil"]
    assert span._.mwe_relation == "SUBSTANCE-MATERIAL-INGREDIENT"


def test_an_abbreviation_in_any_letter_case(nlp):
    classify = nlp.get_pipe("mwe_relation").classify
    assert len(set(classify(["Mrs. Okafor", "mrs. okafor", "MRS. OKAFOR", "Mrs Okafor"]))) == 1


def test_a_term_with_a_preposition_has_no_relation(either):
    doc = either("She gave him her power of attorney.")
    span = find(doc, "power of attorney")
    assert (span.label_, span._.mwe_relation) == ("COMPOUND", None)


def test_names_and_adjectives_have_no_relation(either):
    doc = either("Maria Lopez drove a red car from New York to the United States.")
    assert [span._.mwe_relation for span in doc.spans["mwe"]] == [None] * 4


@pytest.mark.parametrize(
    ("bracketing", "pair"),
    [
        ("[income tax] rate", "tax rate"),
        ("[health care] reform", "care reform"),
        ("[credit card] fraud", "card fraud"),
        ("plastic [water bottle]", "plastic bottle"),
        ("government [press conference]", "government conference"),
        ("[air force] [fighter pilot]", "force pilot"),
        ("[blorp frob] quux", "frob quux"),
    ],
)
def test_longer_compounds_are_bracketed_first(nlp, bracketing, pair):
    phrase = bracketing.replace("[", "").replace("]", "")
    whole, short = nlp.get_pipe("mwe_relation").classify([phrase, pair])
    assert (whole.bracketing, whole.label) == (bracketing, short.label)


@given(
    st.lists(st.sampled_from(["tax", "water", "bottle", "x-ray", "blorp"]), min_size=2, max_size=30)
)
def test_bracketing_keeps_the_words_and_leaves_two_halves(nlp, words):
    [relation] = nlp.get_pipe("mwe_relation").classify([" ".join(words)])
    text = relation.bracketing
    assert text.replace("[", "").replace("]", "").split() == words
    while "[" in text:
        text = re.sub(r"\[[^][]*\]", "word", text)
    assert len(text.split()) == 2


def test_paraphrases(nlp):
    relation = nlp.get_pipe("mwe_relation")
    assert set(relation.paraphrases) == set(relation.labels)
    doc = nlp("Fry it in olive oil.")
    assert find(doc, "olive oil")._.mwe_relation_paraphrase == "oil made of olives"
    said = [result.paraphrase for result in relation.classify(["steel knives", "income tax rate"])]
    assert said[0] == "knife made of steel"
    assert said[1].startswith("rate ")
    assert "income tax" in said[1]


def test_classify_takes_any_number_of_words_but_one(nlp):
    classify = nlp.get_pipe("mwe_relation").classify
    assert classify([]) == []
    assert len(classify(iter(["income tax rate", "blorptastic frobnicator"]))) == 2
    with pytest.raises(MWEError, match="'oil' is not a compound"):
        classify(["olive oil", "oil"])
    with pytest.raises(MWEError, match="list"):
        classify("olive oil")


@pytest.mark.parametrize(
    ("idiomatic", "literal"),
    [
        (
            "His question [broke] [the] [ice] and everyone relaxed.",
            "Our boat [broke] [the] [ice] on the frozen lake.",
        ),
        (
            "A new pay offer is [on] [the] [table], the union said.",
            "She put the plates and cups [on] [the] [table].",
        ),
        (
            "The driving test was [a] [piece] [of] [cake].",
            "I ate [a] [piece] [of] [cake] with my coffee.",
        ),
    ],
)
def test_the_sentence_sways_the_use(either, idiomatic, literal):
    (_doc, first), (_other, second) = marked(either, idiomatic), marked(either, literal)
    assert first._.mwe_idiomatic > second._.mwe_idiomatic + 0.1
    assert second._.mwe_score >= 0.5


def test_an_idiomatic_and_a_literal_use(either):
    doc = either("His question broke the ice. Our boat broke the ice on the frozen lake.")
    first, second = (span._.mwe_idiomatic for span in doc.spans["mwe"] if span.label_ == "IDIOM")
    assert first > 0.5 > second
