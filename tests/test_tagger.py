import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_mwe.models.lemmas import learn_rules, lemmatize


def test_tags_and_lemmas(nlp):
    doc = nlp("The children weren’t flying kites in Paris.")
    assert [(t.tag_, t.pos_, t.lemma_) for t in doc] == [
        ("DT", "DET", "the"),
        ("NNS", "NOUN", "child"),
        ("VBD", "AUX", "be"),
        ("RB", "PART", "not"),
        ("VBG", "VERB", "fly"),
        ("NNS", "NOUN", "kite"),
        ("IN", "ADP", "in"),
        ("NNP", "PROPN", "Paris"),
        (".", "PUNCT", "."),
    ]


def test_sentences(nlp):
    doc = nlp("  A title\n\nDr. Lee came at\nnoon. Did she stay? No!")
    sentences = [sentence.text.strip() for sentence in doc.sents]
    assert sentences == ["A title", "Dr. Lee came at\nnoon.", "Did she stay?", "No!"]
    assert {token.pos_ for token in doc if token.is_space} == {"SPACE"}


def test_decomposed_accents_give_the_same_tags_and_expressions(nlp):
    text = "José-Luis gave up the corner café. We ate at a café/bar."
    one, other = nlp(text), nlp(unicodedata.normalize("NFD", text))
    assert [(t.tag_, t.lemma_) for t in one] == [(t.tag_, t.lemma_) for t in other]
    assert [s.kb_id_ for s in one.spans["mwe"]] == [s.kb_id_ for s in other.spans["mwe"]]


def test_it_keeps_what_the_doc_has(nlp):
    words = ["We", "left", ".", "They", "stayed", "."]
    doc = nlp(Doc(nlp.vocab, words, tags=["X"] * 6, sent_starts=[True] + [False] * 5))
    assert (doc[1].tag_, doc[1].lemma_, len(list(doc.sents))) == ("X", "leave", 1)


def test_a_long_text_is_tagged_alike_throughout(nlp):
    doc = nlp("The old man the boats, and I can book a can. " * 600)
    assert len(doc) == 13 * 600
    assert len({tuple(t.tag_ for t in doc[i : i + 13]) for i in range(26, len(doc) - 26, 13)}) == 1


words = st.text("abcs", min_size=1, max_size=6)


@given(st.dictionaries(words, words))
def test_lemma_rules_give_back_every_lemma_that_they_learned(lemmas):
    rules = learn_rules(dict.fromkeys(lemmas.items(), 1))
    assert {word: lemmatize(word, rules) for word in lemmas} == lemmas


def test_lemma_rules_generalise():
    pairs = [
        ("cats", "cat"),
        ("dogs", "dog"),
        ("owls", "owl"),
        ("flies", "fly"),
        ("ponies", "pony"),
    ]
    rules = learn_rules(dict.fromkeys(pairs, 1))
    assert [lemmatize(word, rules) for word in ("Hens", "puppies")] == ["hen", "puppy"]
