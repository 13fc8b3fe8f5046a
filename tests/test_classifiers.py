import pytest
from helpers import find, marked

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


def test_a_compound_in_a_sentence_has_the_relation_of_its_string(either):
    doc = either("They sell copper kettles.")
    span = find(doc, "copper kettle")
    for relation in either.get_pipe("mwe_relation").classify(["Copper  Kettle", span]):
        assert span._.mwe_relation == relation.label
        assert span._.mwe_relation_score == pytest.approx(relation.score, abs=1e-5)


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
def test_the_sentence_decides_the_use(either, idiomatic, literal):
    (_doc, first), (_other, second) = marked(either, idiomatic), marked(either, literal)
    assert first._.mwe_idiomatic > 0.5 > second._.mwe_idiomatic
    assert second._.mwe_score >= 0.5
