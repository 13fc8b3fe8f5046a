import json

import pytest
import spacy
from helpers import ROOT, find, members
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_mwe import MWEError, bundled
from spacy_mwe.expression import LABELS
from spacy_mwe.lexicon.collection import Lexicon
from spacy_mwe.lexicon.entry import Entry, Slot, Word
from spacy_mwe.lexicon.grammar import grammar_of
from spacy_mwe.lexicon.reader import format_entry, parse_entry

GRAMMAR = grammar_of("en")
LEXICON = Lexicon.bundled("en")
ENTRIES = list(LEXICON)
OWN = "boil+ the (whole) *ocean/sea | IDIOM | passive | try to do too much; overreach\n"


def with_lexicon(nlp, path, content, *others):
    path.write_bytes(content.encode())
    nlp.add_pipe("mwe_boundary", config={"lexicons": [*others, str(path)]})
    return nlp


def test_the_bundled_entries_are_distinct_glossed_and_written_as_they_are_read():
    assert len({entry.dictionary_form for entry in ENTRIES}) == len(ENTRIES) >= 6000
    assert all(entry.glosses for entry in ENTRIES)
    assert list(map(format_entry, ENTRIES)) == LEXICON.lines
    assert f"{len(ENTRIES):,} entries" in (ROOT / "README.md").read_text()


def test_every_bundled_entry_matches_its_own_words():
    nlp = spacy.blank(bundled.LANG)
    nlp.add_pipe("mwe_boundary", config={"threshold": 0, "use_network": False, "patterns": []})
    fillers = {"someone's": "my", "one's": "my", "oneself": "myself", ",": ","}
    docs, places = [], []
    for entry in ENTRIES:
        parts = [part for part in entry.parts if not part.optional]
        texts = [
            fillers.get(p.name, "that") if isinstance(p, Slot) else p.spellings[0] for p in parts
        ]
        words = [token.text for token in nlp.make_doc(" ".join(texts))]
        starts = [True] + [False] * (len(words) - 1)
        docs.append(
            Doc(nlp.vocab, words, lemmas=words, pos=["DET"] * len(words), sent_starts=starts)
        )
        places.append(sum(isinstance(part, Word) for part in parts))
    # Of two entries with the same members, one is reported.
    missed = [
        entry.form
        for entry, doc, n_words in zip(ENTRIES, nlp.pipe(docs), places, strict=True)
        if not any(len(span._.mwe_tokens) >= n_words for span in doc.spans["mwe"])
    ]
    assert missed == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They are boiling the ocean.", "boiling the ocean"),
        ("He boiled the whole sea.", "boiled the whole sea"),
        ("He boils the vast blue ocean.", "boils the ocean"),
        ("The ocean cannot be boiled.", "The ocean boiled"),
    ],
)
def test_the_notation(tagging, tmp_path, text, expected):
    doc = with_lexicon(tagging, tmp_path / "own.txt", OWN)(text)
    span = find(doc, "boil the ocean")
    assert (members(span), span._.mwe_glosses) == (expected, ["try to do too much", "overreach"])


def test_what_the_notation_forbids(tagging, tmp_path):
    nlp = with_lexicon(tagging, tmp_path / "own.txt", "boil the ocean | IDIOM")
    for text in ("He boiled the ocean.", "We boil the vast ocean.", "We boil the oceans."):
        doc = nlp(text)
        assert "IDIOM" not in [span.label_ for span in doc.spans["mwe"]]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff# spacy-mwe lexicon 1\r\n\r\n" + OWN.replace("\n", "\r\n"),
        OWN.title().replace("Try To Do Too Much", "try to do too much"),
        " | | |\n" + OWN.replace(" | ", "|").replace(" ", "\u00a0").rstrip(),
    ],
)
def test_a_file_as_people_save_it(tagging, tmp_path, content):
    doc = with_lexicon(tagging, tmp_path / "own.txt", content)("He boiled the sea.")
    assert find(doc, "boil the ocean")._.mwe_gloss == "try to do too much"


def test_a_later_entry_wins_and_is_saved_with_the_pipeline(tagging, tmp_path):
    path = tmp_path / "own.txt"
    nlp = with_lexicon(tagging, path, "red tape | ADJ_NOUN | - | tape that is red", "bundled")
    nlp.to_disk(tmp_path / "saved")
    path.unlink()
    doc = spacy.load(tmp_path / "saved")("We gave up on the red tape.")
    assert find(doc, "red tape")._.mwe_gloss == "tape that is red"
    assert members(find(doc, "give up")) == "gave up"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ocean", "two words"),
        ("boil the ocean | PROVERB", "not a kind"),
        ("boil the ocean | IDIOM | try too much", "not a flag"),
        ("boil <anything> up", "not a slot"),
        ("boil (the whole) ocean", "cannot read"),
        ("boil the ocean,try too much", "cannot hold ','"),
        ("boil the ocean\tIDIOM", "cannot hold"),
        ("la " * 50, "at most"),
        ("# spacy-mwe lexicon 3", "Upgrade"),
    ],
)
def test_a_bad_entry_is_reported_with_its_line(tagging, tmp_path, line, message):
    nlp = with_lexicon(tagging, tmp_path / "own.txt", f"{OWN}\n{line}\n")
    with pytest.raises(MWEError, match=f"own.txt, line 3: .*{message}"):
        nlp("Any text.")


@pytest.fixture
def boundary(tagging):
    return tagging.add_pipe("mwe_boundary")


@pytest.mark.parametrize(
    ("phrase", "text", "expected", "label"),
    [
        ("Boil the ocean.", "The oceans were boiled by him.", "The oceans boiled", "IDIOM"),
        ("yeet out", "He yeeted the old sofa out.", "yeeted out", "PHRASAL_VERB"),
        ("yeet sth out", "He yeets it out.", "yeets out", "PHRASAL_VERB"),
        ("noodle over", "We noodled over it.", "noodled over", "PHRASAL_VERB"),
        ("water someone's cactus", "He watered Jo's cactus.", "watered cactus", "IDIOM"),
        ("gasket ledger", "We keep two gasket ledgers.", "gasket ledgers", "COMPOUND"),
        ("don't pet the tiger", "So do not pet the tiger.", "do not pet the tiger", "IDIOM"),
        ("no tea, no biscuits", "No tea, no biscuits!", "No tea no biscuits", "IDIOM"),
    ],
)
def test_only_the_phrase_is_needed(tagging, boundary, phrase, text, expected, label):
    boundary.add_entries([phrase])
    doc = tagging(text)
    [span] = [span for span in doc.spans["mwe"] if members(span) == expected]
    assert span.label_ == label
    assert span._.mwe_score >= 0.5


def test_a_listed_phrase_keeps_what_is_not_given(boundary):
    before = boundary.lexicon.get("spill the beans")
    boundary.add_entries(["Spill the beans"])
    assert boundary.lexicon.get("spill the beans") == before
    boundary.add_entries([{"phrase": "spill the beans", "gloss": "blab"}])
    after = boundary.lexicon.get("spill the beans")
    assert (after.glosses, after.parts, after.kind) == (("blab",), before.parts, "IDIOM")


RECORD = {"Phrase": "gasket ledger", "meaning": ["a list of seals", "a chore"], "kind": "compound"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.csv", "phrase,kind,gloss\ngasket ledger,COMPOUND,a list of seals; a chore\n"),
        (
            "OWN.CSV",
            "\ufeffOurs\r\n\r\nMeaning;Term;Note\r\n;;\r\n"
            '"a list of seals; a chore";Gasket Ledger;x',
        ),
        ("own.tsv", "gloss\tphrase\na list of seals;a chore\tgasket-ledger\n"),
        ("own.jsonl", f"\ufeff{json.dumps(RECORD)}\r\n\n"),
    ],
)
def test_tables_and_json_are_saved_with_the_pipeline(tagging, boundary, tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    boundary.add_file(tmp_path / name)
    boundary.from_bytes(boundary.to_bytes())
    doc = tagging("We keep two gasket ledgers.")
    span = find(doc, "gasket ledger")
    assert (span.label_, span._.mwe_glosses) == ("COMPOUND", ["a list of seals", "a chore"])
    assert span._.mwe_score >= 0.5


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("own.csv", "phrase,kind\nboil the ocean,idiom\nred mist,proverb", "line 3: PROVERB"),
        ("own.csv", "phrase,gloss\n,nothing", "line 2: the phrase is missing"),
        ("own.csv", "phrase,gloss\nboil the ocean,try, and fail", "line 2: .*quotes"),
        ("own.csv", "boil the ocean,try too much", "line 1: cannot tell the columns"),
        ("own.txt", "boil the ocean, IDIOM, try too much", "line 1: .*table"),
        ("own.jsonl", '"boil the ocean"\n{"phrase": }', "line 2: not JSON"),
        ("own.jsonl", '{"phrase": 7}', "line 1: .*must be text"),
        ("own.csv", "phrase\n\x1b[32mboil the ocean", "line 2: a form cannot hold"),
        ("own.jsonl", "[1]", "line 1: expected a string"),
    ],
)
def test_a_bad_file_adds_nothing(boundary, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(MWEError, match=f"{name}, {message}"):
        boundary.add_file(tmp_path / name)
    assert len(boundary.lexicon) == len(LEXICON)


def test_add_entries_takes_a_list(boundary):
    with pytest.raises(MWEError, match="takes a list"):
        boundary.add_entries("boil the ocean")
    with pytest.raises(MWEError, match=r"item 2: .*two words"):
        boundary.add_entries(["boil the ocean", "ocean"])


def test_the_expressions_of_a_cupt_file(tagging):
    path = ROOT / "assets" / "parseme_1.1" / "EN" / "train.cupt"
    tagging.add_pipe("mwe_boundary", config={"lexicons": [str(path)]})
    doc = tagging("They flummox the poor man about. A long walk is what he takes, or took a walk.")
    assert members(find(doc, "flummox about")) == "flummox about"
    assert find(doc, "take walk").label_ == "LIGHT_VERB"


def test_wordnet(tagging, boundary, tmp_path):
    wn = pytest.importorskip("wn")
    wn.config.data_directory = tmp_path
    with pytest.raises(MWEError, match="wn download demo:1"):
        boundary.add_wordnet("demo:1")
    lemmas = {"gasket ledger": "n", "yeet out": "v", "red tape": "n", "gasket": "n", "a/b c": "n"}
    words = "".join(
        f'<LexicalEntry id="w{n}"><Lemma writtenForm="{lemma}" partOfSpeech="{pos}"/>'
        f'<Sense id="s{n}" synset="y{n}"/></LexicalEntry>'
        for n, (lemma, pos) in enumerate(lemmas.items())
    ) + "".join(
        f'<Synset id="y{n}" ili="" partOfSpeech="{pos}"><Definition>a; {n}</Definition></Synset>'
        for n, pos in enumerate(lemmas.values())
    )
    (tmp_path / "demo.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
        '"http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">\n<LexicalResource>'
        '<Lexicon id="demo" label="" language="en" email="" license="" version="1">'
        f"{words}</Lexicon></LexicalResource>"
    )
    wn.add(tmp_path / "demo.xml", progress_handler=None)
    boundary.add_wordnet("demo:1")
    assert len(boundary.lexicon) == len(LEXICON) + 2
    doc = tagging("He yeeted it out with the gasket ledgers.")
    assert find(doc, "gasket ledger")._.mwe_glosses == ["a, 0"]
    assert find(doc, "yeet out").label_ == "PHRASAL_VERB"
    assert boundary.lexicon.get("red tape") == LEXICON.get("red tape")


spellings = st.lists(st.text("abcé", min_size=1, max_size=4), min_size=1, max_size=3).map(tuple)
required = st.builds(Word, spellings, st.booleans(), st.booleans())
parts = st.builds(Word, spellings, st.booleans(), st.booleans(), st.booleans()) | st.builds(
    Slot, st.sampled_from(sorted(GRAMMAR.slots)), st.booleans()
)
entries = st.builds(
    Entry,
    st.tuples(required, parts, parts, required),
    st.sampled_from(LABELS),
    st.booleans(),
    st.lists(st.text("ab|#,", min_size=1), max_size=3).map(tuple),
    st.none() | st.integers(0, 100),
)


@given(entries)
def test_an_entry_survives_writing_and_reading(entry):
    assert parse_entry(format_entry(entry), GRAMMAR) == entry


@given(
    st.lists(st.sampled_from([*"ab'<>()*+/|-;#,.\u00ad", " ", " ", "the ", "a b "])).map("".join)
)
def test_any_line_is_refused_or_survives_saving_and_matching(line):
    nlp = spacy.blank("xx")
    boundary = nlp.add_pipe("mwe_boundary", config={"lexicons": []})
    try:
        boundary.add_entries([line])
    except MWEError:
        return
    entries = list(boundary.lexicon)
    assert list(boundary.from_bytes(boundary.to_bytes()).lexicon) == entries
    words = ["a", "b", "the", "a", ".", "b"]
    assert "mwe" in nlp(Doc(nlp.vocab, words=words, lemmas=words, pos=["DET"] * 6)).spans
