import pytest
import spacy
from helpers import find, marked, members
from hypothesis import given
from hypothesis import strategies as st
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
    ("He [showed] his [true] [colors].", "IDIOM", "show one's true colours"),
    ("It is a [gray] [area].", "IDIOM", "grey area"),
    ("It’s [in] [the] “[long] [run]” that it pays.", "IDIOM", "in the long run"),
    ("The [mistake] that you [made] was small.", "LIGHT_VERB", "make a mistake"),
    ("I [looked] [up] the word.", "PHRASAL_VERB", "look up"),
    ("He [takes] [after] his mother.", "PHRASAL_VERB", "take after"),
    ("We [ran] [into] an old friend.", "PHRASAL_VERB", "run into"),
    ("Please [switch] the hall light [off].", "PHRASAL_VERB", "switch off"),
    ("She [handed] the train pass [over].", "PHRASAL_VERB", "hand over"),
    ("She handed the [train] [pass] over.", "COMPOUND", "train pass"),
]
ABSENT = [
    "Do not [give]. [Up] there it is cold.",
    "They will never [give]\n\n[Up] there it is cold.",
    "She [turned] the truck [off] the road.",
    "He [picked] the woman who works [up] the street.",
    "The [beans] were [spilling] everywhere.",
    "The dog ate [Mary]['s] homework.",
    "We sat [in] [the] [black] car.",
    "It was a long-[term] [plan].",
    "They raised the [gasket] [tax] rate.",
    "She [walked] to the house that stands [out] in the marsh.",
    "Do not [spill] that. [The] [beans] are ours.",
    "They run a [walk]-[in] fridge behind the mill.",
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


def tagged(lang, sentence):
    """A pipeline's Doc of word/POS or word/POS/lemma items."""
    nlp = spacy.blank("xx" if lang == "ja" else lang)
    config = {"patterns": lang, "lexicons": []} if lang == "ja" else {}
    nlp.add_pipe("mwe_boundary", config=config)
    items = [item.split("/") for item in sentence.split()]
    words, poses = zip(*(item[:2] for item in items), strict=True)
    lemmas = [item[2] if item[2:] else item[0] for item in items]
    return nlp(Doc(nlp.vocab, words=list(words), pos=list(poses), lemmas=lemmas))


@pytest.mark.parametrize(
    ("lang", "sentence", "expected"),
    [
        ("es", "Bebe/VERB vino/NOUN tinto/ADJ", [("vino tinto", "ADJ_NOUN")]),
        ("es", "un/DET fin/NOUN de/ADP semana/NOUN", [("fin de semana", "COMPOUND")]),
        ("pt", "o/DET vinho/NOUN verde/ADJ", [("vinho verde", "ADJ_NOUN")]),
        ("fr", "un/DET moulin/NOUN à/ADP vent/NOUN", [("moulin à vent", "COMPOUND")]),
        ("ja", "自然/NOUN 言語/NOUN を/ADP", [("自然 言語", "COMPOUND")]),
        (
            "de",
            "Sie/PRON ruft/VERB/rufen ihren/DET Bruder/NOUN an/ADP ./PUNCT",
            [("ruft an", "PHRASAL_VERB")],
        ),
        ("de", "Sie/PRON denkt/VERB an/ADP ihren/DET Bruder/NOUN ./PUNCT", []),
    ],
)
def test_the_presets_of_other_languages(lang, sentence, expected):
    doc = tagged(lang, sentence)
    assert [(members(span), span.label_) for span in doc.spans["mwe"]] == expected


@pytest.mark.parametrize(
    ("sentence", "label"),
    [
        ("He [yeeted] the old sofa [out].", "PHRASAL_VERB"),
        ("She studied at the [University] [of] [Zembla] for a year.", "NAME"),
    ],
)
def test_it_proposes_what_no_lexicon_lists(nlp, tagging, sentence, label):
    _doc, span = marked(nlp, sentence)
    assert (span.label_, span._.mwe_gloss) == (label, None)
    tagging.add_pipe("mwe_boundary", config={"propose": False})
    assert marked(tagging, sentence)[1] is None


def test_a_parse_joins_a_verb_and_a_distant_particle():
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_boundary")
    words = "Call the meeting that we had planned for the spring of next year off".split()
    given = {"lemmas": words, "pos": ["VERB", *["X"] * 12, "ADP"]}
    parse = {"heads": [0] * 14, "deps": ["ROOT", *["dep"] * 12, "prt"]}
    parsed, plain = (nlp(Doc(nlp.vocab, words, **given, **more)) for more in (parse, {}))
    assert members(find(parsed, "call off")) == "Call off"
    assert "call off" not in [span.kb_id_ for span in plain.spans["mwe"]]


def test_a_use_that_breaks_its_entry_is_reported_as_such(nlp):
    doc = nlp("The cow kicked the tin bucket. The old man kicked the bucket.")
    uses = [span for span in doc.spans["mwe"] if span.kb_id_ == "kick the bucket"]
    assert [span._.mwe_violations for span in uses] == [("modifier",), None]


SENTENCES = ["She turned the old radio off.", "We gave up, in spite of it.", "Red tape won again."]


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4), st.sampled_from(" \n\u00a0"))
def test_a_sentence_has_the_same_expressions_in_any_company_and_spacing(nlp, sentences, space):
    def summary(doc):
        return [(members(span), round(span._.mwe_score, 2)) for span in doc.spans["mwe"]]

    together = nlp("\n\n".join(sentences).replace(" ", space))
    assert summary(together) == [item for doc in nlp.pipe(sentences) for item in summary(doc)]


def test_a_text_longer_than_the_network_reads_at_once(nlp):
    for joint in (". ", " and "):
        doc = nlp(joint.join(["We turned the old radio off"] * 900))
        assert [span.kb_id_ for span in doc.spans["mwe"]].count("turn off") == 900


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
    tagging.add_pipe("mwe_boundary", config={"threshold": 0.9, "use_network": False})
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
