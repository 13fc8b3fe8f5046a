"""Reading, writing and scoring marked text, and training `mwe_boundary` on it."""

import pytest
import spacy
from helpers import ROOT, marked, members
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example
from typer.testing import CliRunner

import spacy_mwe
from spacy_mwe import MWEError, cli, make_span, read_cupt, write_cupt
from spacy_mwe.corpora.formats import read_marked
from spacy_mwe.corpora.scores import score_expressions
from spacy_mwe.training import marked as sets
from spacy_mwe.training import streusle

ASSETS = ROOT / "assets"
GERMAN = ASSETS / "parseme_1.1" / "DE"
BLANK = spacy.blank("en")


def marks(doc):
    return [(members(span), span.label_) for span in doc.spans["mwe"]]


def run(*arguments):
    return CliRunner().invoke(cli.app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("parseme_1.1/EN/train.cupt", [("took walk", "LIGHT_VERB")]),
        ("dimsum/dimsum16.test", [("turn off", "PHRASAL_VERB")]),
        ("streusle/test/streusle.ud_test.conllulex", [("fixed up", "PHRASAL_VERB")]),
        ("sample/marked.txt", [("night shift", "COMPOUND"), ("clocked in", "PHRASAL_VERB")]),
    ],
)
def test_each_format_also_as_people_save_it(tmp_path, path, expected):
    clean = list(read_marked(BLANK, ASSETS / path))
    assert marks(clean[0]) == expected
    saved = tmp_path / (ASSETS / path).name.upper()
    text = (ASSETS / path).read_text().rstrip().replace("\n\n", "\n\t\n\n").replace("\n", "\r\n")
    saved.write_bytes(f"\ufeff{text}".encode())
    assert list(map(marks, read_marked(BLANK, saved))) == list(map(marks, clean))


def test_streusles_train_rendering(tmp_path):
    for part in ("dev", "test", "train"):
        (tmp_path / part).mkdir()
        (tmp_path / streusle.FILES[part]).touch()
    line = "r-1\tWe|PRON took_ a|DET cat_nap|N-n.ACT _off|V.VID-v.social~well|ADV it_-_is|ADJ\n"
    (tmp_path / streusle.FILES["train"]).write_text(line)
    [doc] = streusle.train_reviews(BLANK.vocab, tmp_path)
    assert marks(doc) == [("took off", "IDIOM"), ("cat nap", "COMPOUND"), ("it is", "FIXED")]


def test_no_held_out_sentence_is_trained_on(tmp_path):
    (tmp_path / "own.txt").write_text("It works WELL!\n[Turn|P1] it [off|1], please.\nA new one.\n")
    parts = dict(sets.read_sets(BLANK, ASSETS, tmp_path, []))
    assert [doc.text for doc in parts["train"]["own"]] == ["A new one."]
    assert (len(parts["train"]["dimsum"]), len(parts["dev"]["dimsum"])) == (2, 1)


def test_the_projects_own_marked_text_is_well_formed():
    for path in (ASSETS / "marked").glob("*.txt"):
        assert sum(len(doc.spans["mwe"]) for doc in read_marked(BLANK, path)) > 1000


ROW = "{}\tword\tword\tNOUN\t_\t_\t_\t_\t_\t_\t{}\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.cupt", ROW.format(1, "*") + "2 word word\n", "line 2: expected the word numbered 2"),
        ("a.cupt", ROW.format(1, "*") + ROW.format(3, "*"), "line 2: expected the word numbered 2"),
        ("a.cupt", ROW.format(1, "1"), "line 1: cannot read '1'"),
        ("a.cupt", ROW.format(1, "*").replace("NOUN", "NN"), "line 1: NN is not a universal"),
        ("a.dimsum", "1\tup\tup\tADP\tI\t0\t\t\tid\n", "line 1: expected O, B"),
        ("a.txt", "\nHe [gave|Q] up.", r"line 2: cannot read \[gave\|Q\]"),
        ("a.doc", "", "Cannot tell the format"),
    ],
)
def test_a_bad_line_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(MWEError, match=message):
        list(read_marked(BLANK, tmp_path / name))


def test_a_cupt_file_survives_reading_and_writing(tmp_path):
    write_cupt(read_cupt(BLANK.vocab, GERMAN / "dev.cupt"), tmp_path / "copy.cupt")
    lines, copy = (
        [line for line in path.read_text().split("\n") if not line.startswith("#")]
        for path in (GERMAN / "dev.cupt", tmp_path / "copy.cupt")
    )
    assert copy == lines


def test_what_a_pipeline_finds_is_written_as_cupt(either, tmp_path):
    doc = either("She turned the old\nradio off. In spite of that, it is state-of-the-art.")
    write_cupt([doc, either("")], tmp_path / "all.cupt")
    first, second = read_cupt(BLANK.vocab, tmp_path / "all.cupt")
    assert marks(first) + marks(second) == [(members(s), s.label_) for s in spacy_mwe.best(doc)]
    write_cupt([doc], tmp_path / "verbal.cupt", verbal_only=True)
    docs = read_cupt(BLANK.vocab, tmp_path / "verbal.cupt")
    assert list(map(marks, docs)) == [[("turned off", "PHRASAL_VERB")], []]


def with_members(groups):
    doc = Doc(BLANK.vocab, words=list("abcdefgh"))
    doc.spans["mwe"] = [make_span([doc[i] for i in group], "FIXED") for group in groups]
    return doc


groups = st.lists(st.frozensets(st.integers(0, 7), min_size=1, max_size=4), max_size=4, unique=True)


@given(groups)
def test_any_members_survive_cupt(tmp_path_factory, groups):
    path, doc = tmp_path_factory.getbasetemp() / "any.cupt", with_members(groups)
    write_cupt([doc], path)
    [copy] = read_cupt(BLANK.vocab, path)
    assert sorted(marks(copy)) == sorted(marks(doc))


def test_the_scores_compare_members():
    found, gold = [(0, 1), (2, 5), (6, 7)], [(0, 1), (2, 3, 5)]
    example = Example(with_members(found), with_members(gold))
    scores = score_expressions([example], "mwe", is_seen=lambda key: key == "a b")
    pairs = {m: (scores[f"mwe_{m}_p"], scores[f"mwe_{m}_r"]) for m in ("exact", "token", "link")}
    assert pairs == {"exact": (1 / 3, 1 / 2), "token": (4 / 6, 4 / 5), "link": (2 / 3, 1 / 3)}
    assert scores["mwe_link_f"] == pytest.approx(4 / 9)
    assert (scores["mwe_gapped_f"], scores["mwe_unseen_f"]) == (0, 0)


def test_scoring_across_another_tokenization(nlp):
    gold = Doc(nlp.vocab, ["We", "cannot", "give", "up"])
    gold.spans["mwe"] = [make_span(gold[2:], "PHRASAL_VERB")]
    assert nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])["mwe_exact_f"] == 1


def test_a_new_language_learns_gaps_and_single_words(tmp_path):
    run("train-boundary", GERMAN / "dev.cupt", tmp_path / "de", "--lang", "de")
    table = run("evaluate", GERMAN / "test.cupt", "--model", tmp_path / "de")
    assert "| exact | 100.0 | 100.0 | 100.0 |" in table
    assert "| gapped | 100.0 | 100.0 | 100.0 |" in table


def test_english_goes_on_from_the_bundled_weights(nlp, tmp_path):
    lines = [f"{who} [wait for|P] the {what}." for who in ("We", "I") for what in ("bus", "rain")]
    (tmp_path / "own.txt").write_text("\n".join([*lines, "The red car stopped."]))
    run("train-boundary", tmp_path / "own.txt", tmp_path / "own")
    own = spacy.load(tmp_path / "own")
    assert marked(nlp, "They [wait] [for] a train.")[1] is None
    assert marked(own, "They [wait] [for] a train.")[1] is not None
    assert marked(own, "She [turned] the old radio [off].")[1] is not None


def test_a_file_with_no_marks_trains_nothing(tmp_path):
    (tmp_path / "own.txt").write_text("Nothing is marked here.")
    with pytest.raises(MWEError, match="marks no expressions"):
        run("train-boundary", tmp_path / "own.txt", tmp_path / "own")
    assert not (tmp_path / "own").exists()


def test_initializing_keeps_the_entries_that_were_added(tagging):
    boundary = tagging.add_pipe("mwe_boundary")
    boundary.add_entries(["yeet out"])
    docs = list(read_marked(tagging, ASSETS / "parseme_1.1" / "EN" / "train.cupt"))
    boundary.initialize(lambda: [Example(doc, doc) for doc in docs], vectors="bundled")
    assert boundary.lexicon.get("yeet out").kind == "PHRASAL_VERB"
    with pytest.raises(MWEError, match="initialized but not trained"):
        tagging("We gave up.")


@pytest.mark.parametrize("name", ["mwe_boundary", "idiom_token"])
def test_an_untrained_transformer_is_an_error(name):
    pytest.importorskip("spacy_transformers")
    encoder = {"@misc": "spacy_mwe.TunedTransformer.v1", "name": "any", "n_frozen": 0}
    nlp = spacy_mwe.load()
    nlp.replace_pipe(name, name, config={"encoder": {**encoder, "rate_share": 0.1}})
    with pytest.raises(MWEError, match="trained without an `encoder`"):
        nlp("He spilled the beans.")
