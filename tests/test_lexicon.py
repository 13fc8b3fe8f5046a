import pytest
import spacy
from helpers import find, members
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_mwe import MWEError, bundled
from spacy_mwe.expression import LABELS
from spacy_mwe.files import read_lines
from spacy_mwe.lexicon.entry import Entry, Slot, Word
from spacy_mwe.lexicon.grammar import grammar_of
from spacy_mwe.lexicon.reader import format_lexicon, parse_lexicon

SLOTS = grammar_of("en").slots
ENTRIES = parse_lexicon(read_lines(bundled.FOLDER / "lexicon.txt"), "bundled", SLOTS)
OWN = "boil+ the (whole) *ocean/sea | IDIOM | passive | try to do too much; overreach\n"


def with_lexicon(nlp, path, content, *others):
    path.write_bytes(content.encode())
    nlp.add_pipe("mwe_boundary", config={"lexicons": [*others, str(path)]})
    return nlp


def test_the_bundled_entries_are_distinct_and_glossed():
    assert len({entry.dictionary_form for entry in ENTRIES}) == len(ENTRIES) >= 500
    assert all(entry.glosses for entry in ENTRIES)


def test_every_bundled_entry_matches_its_own_words():
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_boundary", config={"threshold": 0})
    fillers = {"someone's": "my", "one's": "my", "oneself": "myself"}
    missed = []
    for entry in ENTRIES:
        parts = [part for part in entry.parts if not part.optional]
        texts = [
            fillers.get(p.name, "that") if isinstance(p, Slot) else p.spellings[0] for p in parts
        ]
        words = [token.text for token in nlp.make_doc(" ".join(texts).replace(" '", "'"))]
        doc = nlp(Doc(nlp.vocab, words=words, lemmas=words, pos=["DET"] * len(words)))
        if entry.dictionary_form not in [span.kb_id_ for span in doc.spans["mwe"]]:
            missed.append(entry.dictionary_form)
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
    nlp = with_lexicon(tagging, tmp_path / "own.txt", "boil the ocean")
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
        ("boil the ocean,IDIOM", "cannot hold ','"),
        ("boil the ocean\tIDIOM", "cannot hold"),
        ("la " * 50, "at most"),
        ("# spacy-mwe lexicon 2", "Upgrade"),
    ],
)
def test_a_bad_entry_is_reported_with_its_line(tagging, tmp_path, line, message):
    nlp = with_lexicon(tagging, tmp_path / "own.txt", f"{OWN}\n{line}\n")
    with pytest.raises(MWEError, match=f"own.txt, line 3: .*{message}"):
        nlp("Any text.")


spellings = st.lists(st.text("abcé", min_size=1, max_size=4), min_size=1, max_size=3).map(tuple)
required = st.builds(Word, spellings, st.booleans(), st.booleans())
parts = st.builds(Word, spellings, st.booleans(), st.booleans(), st.booleans()) | st.builds(
    Slot, st.sampled_from(sorted(SLOTS)), st.booleans()
)
entries = st.builds(
    Entry,
    st.tuples(required, parts, parts, required),
    st.sampled_from(LABELS),
    st.booleans(),
    st.lists(st.text("ab|#,", min_size=1), max_size=3).map(tuple),
)


@given(st.lists(entries, max_size=4))
def test_entries_survive_writing_and_reading(entries):
    assert parse_lexicon(format_lexicon(entries).split("\n"), "test", SLOTS) == entries


@given(st.text("ab '<>()*+/|-;#\u00ad"))
def test_any_line_is_refused_or_survives_saving(line):
    try:
        entries = parse_lexicon([line], "test", SLOTS)
    except MWEError:
        return
    assert parse_lexicon(format_lexicon(entries).split("\n"), "test", SLOTS) == entries
