"""The features of Fothergill and Baldwin (2012), and the component that classifies by them."""

import numpy as np
import pytest
import spacy
from scipy import sparse
from spacy.tokens import Doc
from spacy.training import Example

from spacy_mwe import MWEError, make_span
from spacy_mwe.experiments.idiom_runs import induce
from spacy_mwe.features.constituents import Modification, ParsedUse
from spacy_mwe.features.groups import GROUPS
from spacy_mwe.lexicon.collection import Lexicon
from spacy_mwe.lexicon.files import to_entries
from spacy_mwe.lexicon.reader import format_entry
from spacy_mwe.models import svm

PLACES = {True: ["court", "office", "debate", "trial"], False: ["kitchen", "pan", "sink", "soup"]}
NOUNS = ["beans", "tea", "milk", "salt", "rice"]


def parsed(nlp, sentence, lemma="spill the beans", idiomatic=None):
    """From words written as `word/POS/dependency/head`, with members in brackets."""
    words, pos, deps, heads = zip(
        *(t.strip("[]").split("/") for t in sentence.split()), strict=True
    )
    lemmas = [word.removesuffix("ed") for word in words]
    columns = {"pos": pos, "tags": pos, "deps": deps, "heads": map(int, heads), "lemmas": lemmas}
    doc = Doc(nlp.vocab, list(words), **{name: list(x) for name, x in columns.items()})
    span = make_span([doc[n] for n, t in enumerate(sentence.split()) if "[" in t], lemma=lemma)
    span._.mwe_idiomatic = idiomatic
    doc.spans["mwe"] = [span]
    return doc


def spilled(nlp, noun, place, idiomatic=None):
    sentence = (
        f"she/PRON/nsubj/1 [spilled/VERB/ROOT/1] [the/DET/det/3] [{noun}/NOUN/obj/1] "
        f"in/ADP/case/5 {place}/NOUN/obl/1"
    )
    return parsed(nlp, sentence, f"spill the {noun}", idiomatic)


def blank(seed=0, **config):
    """The words of each class of place have like vectors."""
    nlp, rng = spacy.blank("en"), np.random.default_rng(seed)
    for idiomatic, places in PLACES.items():
        for place in places:
            nlp.vocab.set_vector(place, rng.normal(3 * idiomatic, size=8).astype("f"))
    nlp.add_pipe("idiom_svm", config=config)
    return nlp


def train(nlp, nouns=NOUNS, repeats=1):
    docs = [
        spilled(nlp, noun, place, float(idiomatic))
        for noun in nouns * repeats
        for idiomatic, places in PLACES.items()
        for place in places[:3]
    ]
    nlp.initialize(lambda: [Example(nlp.make_doc(doc.text), doc) for doc in docs])
    return nlp


def idiomatic(nlp, noun, place):
    doc = nlp(spilled(nlp, noun, place))
    return doc.spans["mwe"][0]._.mwe_idiomatic


@pytest.fixture(scope="module")
def trained():
    return train(blank(groups=list(GROUPS)))


@pytest.mark.parametrize(
    ("form", "violations"),
    [
        ("spill+ the beans", ["internal 0", "internal 1", "adnominal 1"]),
        ("spill+ the *beans", ["internal 0"]),
        ("*spill+ <someone's> beans", []),
    ],
)
def test_only_modifiers_that_the_entry_forbids_are_violations(form, violations):
    doc = parsed(
        spacy.blank("en"),
        "she/PRON/nsubj/1 [spilled/VERB/ROOT/1] fast/ADV/advmod/1 [the/DET/det/5] "
        "red/ADJ/amod/5 [beans/NOUN/obj/1] of/ADP/case/7 Peru/PROPN/nmod/5",
    )
    [entry] = to_entries([form], Lexicon("en"))
    use = ParsedUse(doc.spans["mwe"][0], entry)
    assert use.modification.violations == violations
    assert [[t.text for t in c.adnominal] for c in use.constituents] == [[], ["Peru"]]


def test_it_classifies_a_new_idiom_among_new_words(trained):
    assert idiomatic(trained, "wine", "trial") > 0.6 > 0.4 > idiomatic(trained, "wine", "soup")


@pytest.mark.parametrize(("group", "sees_the_place"), [("local", True), ("inflection", False)])
def test_the_config_chooses_the_groups(group, sees_the_place):
    nlp = train(blank(groups=[group]))
    assert (idiomatic(nlp, "tea", "court") > idiomatic(nlp, "tea", "pan")) == sees_the_place


def test_an_idiom_with_enough_uses_has_a_model_of_its_own():
    nlp = blank()
    docs = [
        spilled(nlp, noun, places[0], float(label != (noun == "tea")))
        for noun in ["beans", "beans", "tea"] * 10
        for label, places in PLACES.items()
    ]
    nlp.get_pipe("idiom_svm").fit(doc.spans["mwe"][0] for doc in docs)
    assert idiomatic(nlp, "tea", "court") < 0.2 < 0.8 < idiomatic(nlp, "beans", "court")


def test_it_survives_saving(tmp_path):
    nlp = train(blank(), ["beans"], repeats=4)
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), blank().from_bytes(nlp.to_bytes())):
        for noun in ("beans", "wine"):
            assert idiomatic(copy, noun, "soup") == idiomatic(nlp, noun, "soup") < 0.5


def test_other_vectors_or_groups_are_refused(trained):
    saved = trained.get_pipe("idiom_svm").to_bytes()
    for nlp, key in ((blank(1, groups=list(GROUPS)), "vectors"), (blank(), "groups")):
        with pytest.raises(MWEError, match=f"trained with the {key}"):
            nlp.get_pipe("idiom_svm").from_bytes(saved)


def test_errors_name_what_is_missing(trained):
    with pytest.raises(MWEError, match="not trained"):
        idiomatic(blank(), "tea", "pan")
    with pytest.raises(MWEError, match="List one or more of modifiability"):
        blank(groups=["colour"])
    with pytest.raises(MWEError, match="idiomatic and literal uses"):
        train(blank(), [])
    bare = spacy.blank("en")
    bare.add_pipe("idiom_svm")
    with pytest.raises(MWEError, match="no word vectors"):
        train(bare)
    doc = trained.make_doc("she spilled the beans")
    doc.spans["mwe"] = [doc[1:]]
    with pytest.raises(MWEError, match="no dependency parse"):
        trained(doc)


def test_it_trains_without_vectors():
    nlp = spacy.blank("en")
    nlp.add_pipe("idiom_svm", config={"groups": ["lexical_type", "paragraph"]})
    copy = spacy.util.load_model_from_config(nlp.config).from_bytes(train(nlp).to_bytes())
    assert idiomatic(copy, "wine", "court") > 0.5 > idiomatic(copy, "wine", "pan")


def test_crosstype_folds_hide_the_idiom_and_specialised_ones_hide_the_use():
    numbers = np.repeat(np.arange(10), 100)
    idioms, gold = numbers.astype(str), (np.arange(1000) % 100 < 80) == (numbers % 2 == 0)
    names_the_idiom, names_the_use = (
        sparse.csr_matrix(np.eye(10)[numbers]),
        sparse.eye(1000).tocsr(),
    )
    assert np.mean((svm.crosstype(names_the_idiom, gold, idioms, 10) > 0) == gold) <= 0.5
    assert np.mean((svm.type_specialised(names_the_use, gold, idioms, 10) > 0) == gold) == 0.8


def test_probabilities_are_calibrated():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(4000, 1))
    truth = 1 / (1 + np.exp(-2 * values[:, 0] - 1))
    matrix, idioms = sparse.csr_matrix(values), (np.arange(4000) % 5).astype(str)
    models, _ = svm.train(matrix, rng.random(4000) < truth, idioms)
    for names in (list(idioms), ["new"] * 4000):
        assert np.abs(models(matrix, names) - truth).mean() < 0.03


def test_flags_are_induced_from_how_often_a_word_is_modified():
    plain, modified = (Modification((), (False, False), (False, x)) for x in (False, True))
    uses = induce(np.array(list("aaabbb")), [plain, modified, modified, plain, plain, modified])
    assert [use.allowed for use in uses] == [(False, True)] * 3 + [(False, False)] * 3
    assert [bool(use.violations) for use in uses] == [False] * 5 + [True]


@pytest.mark.parametrize(
    ("item", "form"),
    [
        ("花 を 持たせる | IDIOM | [N wo] *V30, literal 5%", "花 を *持たせる+"),
        ("顔 に 泥 を 塗る | IDIOM | [*N ni] [[N wo] V30]", "*顔 に 泥 を 塗る+"),
        ({"phrase": "花 を 持たせる", "flags": "*[N wo] V30"}, "*花 を 持たせる+"),
    ],
)
def test_brackets_give_an_entry_its_flags(item, form):
    [entry] = to_entries([item], Lexicon("ja"))
    assert entry.form == form
    assert to_entries([format_entry(entry)], Lexicon("ja")) == [entry]


@pytest.mark.parametrize(
    ("flags", "message"),
    [("[N wo *V30", "cannot read"), ("[N wo] V30*", "cannot read"), ("[N] *V30", "2 symbols")],
)
def test_bad_brackets_are_reported(flags, message):
    with pytest.raises(MWEError, match=message):
        to_entries([f"花 を 持たせる | IDIOM | {flags}"], Lexicon("ja"))
