import pytest
import spacy
from helpers import find, marked, members
from spacy.tokens import Doc

from spacy_mwe import MWEError, make_span

FOUND = [
    ("Please [switch] the bedside lamp [off].", "PHRASAL_VERB", "switch off"),
    ("She is [giving] it all [up].", "PHRASAL_VERB", "give up"),
    ("Who [looked] [after] the dog?", "PHRASAL_VERB", "look after"),
    ("OUR CAR [BROKE] [DOWN] TWICE.", "PHRASAL_VERB", "break down"),
    ("They [called] the whole\nwedding\r\n[off].", "PHRASAL_VERB", "call off"),
    ("The board [made] two hard [decisions].", "LIGHT_VERB", "make a decision"),
    ("No [decision] has yet been [made].", "LIGHT_VERB", "make a decision"),
    ("He was [pulling] his sister’s [leg].", "IDIOM", "pull someone's leg"),
    ("[The] [cat] was [let] [out] [of] [the] [bag].", "IDIOM", "let the cat out of the bag"),
    ("We [took] your age [into] [account].", "IDIOM", "take into account"),
    ("Who [spilt] [the] [beans]?", "IDIOM", "spill the beans"),
    ("They sell [state]-[of]-[the]-[art] tools.", "IDIOM", "state of the art"),
    ("[In] [spite] [of] that, he stayed.", "FIXED", "in spite of"),
    ("Both [government] [agencies] agreed.", "COMPOUND", "government agency"),
    ("The [government]\n[agency] agreed.", "COMPOUND", "government agency"),
    ("They raised the [income] [tax] [rate].", "COMPOUND", "income tax rate"),
    ("They raised the [sales] [tax].", "COMPOUND", "sales tax"),
    ("He sells [red] [cars].", "ADJ_NOUN", "red car"),
    ("She moved to [New] [York].", "NAME", "New York"),
]
ABSENT = [
    "We booked a [check]-[in] desk.",
    "Do not [give]. [Up] there it is cold.",
    "They will never [give]\n\n[Up] there it is cold.",
    "She [turned] the truck [off] the road.",
    "He [picked] the woman who works [up] the street.",
    "The [beans] were [spilling] everywhere.",
    "It was a long-[term] [plan].",
    "They raised the [income] [tax] rate.",
]


@pytest.mark.parametrize(("sentence", "label", "lemma"), FOUND)
def test_finds(either, sentence, label, lemma):
    _doc, span = marked(either, sentence)
    assert span is not None
    assert (span.label_, span.kb_id_) == (label, lemma)
    assert label in ("COMPOUND", "ADJ_NOUN") or span._.mwe_score >= 0.5


@pytest.mark.parametrize("sentence", ABSENT)
def test_does_not_find(either, sentence):
    assert marked(either, sentence)[1] is None


def test_scores_tell_conventional_from_free_phrases(nlp):
    doc = nlp("The red car was held by red tape at the police station near a tall window.")
    scores = {span.kb_id_: span._.mwe_score for span in doc.spans["mwe"]}
    assert max(scores["red car"], scores["tall window"]) < 0.2
    assert min(scores["red tape"], scores["police station"]) > 0.5


def test_the_papers_pattern(tagging):
    tagging.add_pipe("mwe_boundary", config={"patterns": "paper", "lexicons": []})
    doc = tagging("The new income tax rate hurt government agencies in New York, so we gave up.")
    assert [span.text for span in doc.spans["mwe"]] == ["new income", "income tax", "tax rate"]


def test_a_pattern_for_another_language():
    pattern = {"label": "ADJ_NOUN", "pattern": [{"POS": "NOUN"}, {"POS": "ADJ"}], "head": 0}
    nlp = spacy.blank("es")
    nlp.add_pipe("mwe_boundary", config={"patterns": [pattern], "lexicons": []})
    words, lemmas = ["Dos", "vinos", "tintos"], ["dos", "vino", "tinto"]
    doc = nlp(Doc(nlp.vocab, words=words, lemmas=lemmas, pos=["NUM", "NOUN", "ADJ"]))
    assert [span.text for span in doc.spans["mwe"]] == ["vinos tintos"]


def test_only_the_users_spans(tagging):
    tagging.add_pipe("mwe_boundary", config={"patterns": [], "lexicons": []})
    doc = tagging.make_doc("The coffee machine gave up.")
    doc.spans["mwe"] = [doc[0:2]]
    doc = tagging(doc)
    assert [(s.text, s._.mwe_score) for s in doc.spans["mwe"]] == [("The coffee", 1)]


def test_dropping_the_users_spans(tagging):
    tagging.add_pipe("mwe_boundary", config={"keep_spans": False})
    doc = tagging.make_doc("We gave up.")
    doc.spans["mwe"] = [make_span(doc[0:2])]
    doc = tagging(doc)
    assert [span.text for span in doc.spans["mwe"]] == ["gave up"]


def test_the_threshold_drops_lexicon_matches_only(tagging):
    tagging.add_pipe("mwe_boundary", config={"threshold": 0.9})
    doc = tagging("She turned the old radio off and gave up.")
    assert [span.kb_id_ for span in doc.spans["mwe"]] == ["old radio", "give up"]


def test_sentences_end_at_full_stops_where_the_doc_has_no_bounds():
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "mwe_boundary", config={"patterns": [{"label": "X", "pattern": [{}, {}]}], "lexicons": []}
    )
    doc = nlp("One two. Three four")
    assert ". Three" not in [span.text for span in doc.spans["mwe"]]
    assert members(find(doc, "three four")) == "Three four"


def test_a_wrong_lemma_does_not_lose_a_match():
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_boundary")
    words = ["Threw", "in", "the", "towel"]
    doc = nlp(Doc(nlp.vocab, words=words, lemmas=words, pos=["PROPN", "ADP", "DET", "NOUN"]))
    assert [span.kb_id_ for span in doc.spans["mwe"]] == ["throw in the towel"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"patterns": "papers"}, "'default', 'paper'"),
        ({"patterns": [{"pattern": [{"POS": "NOUN"}]}]}, "label"),
        ({"patterns": [{"label": "X", "pattern": [{"PART": "NOUN"}]}]}, "cannot use the pattern"),
        ({"threshold": 50}, "from 0 to 1"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(MWEError, match=message):
        spacy.blank("en").add_pipe("mwe_boundary", config=config)
