"""`idiom_token` for users: their own idioms, explanations and training."""

import pytest
import spacy
from helpers import ROOT, find
from typer.testing import CliRunner

import spacy_mwe
from spacy_mwe import MWEError, cli, make_span

TABLE = ROOT / "assets" / "sample" / "idioms.csv"


def given(nlp, text, *members):
    doc = nlp.make_doc(text)
    doc.spans["mwe"] = [make_span(token for token in doc if token.text in members)]
    doc = nlp(doc)
    return doc, next(span for span in doc.spans["mwe"] if span._.mwe_score == 1)


def train(*arguments):
    arguments = ["train-idioms", *map(str, arguments)]
    return CliRunner().invoke(cli.app, arguments, catch_exceptions=False).stdout


def test_a_new_idiom_needs_no_training():
    nlp = spacy_mwe.load()
    nlp.get_pipe("mwe_boundary").add_entries(["water the cactus"])
    doc = nlp(
        "The minister was accused of watering the cactus during the budget talks. "
        "She watered the cactus and the ferns in their pots on the sill."
    )
    first, second = (span._.mwe_idiomatic for span in doc.spans["mwe"] if span.label_ == "IDIOM")
    assert first > 0.5 > second


def test_a_given_span_is_looked_up_however_it_is_changed(nlp):
    _doc, fixed = given(nlp, "The deal is in the bag.", "in", "bag")
    _other, changed = given(nlp, "The keys are in her old bag.", "in", "bag")
    assert fixed._.mwe_literal_rate == changed._.mwe_literal_rate > 0
    assert fixed._.mwe_violations is None
    assert set(changed._.mwe_violations) == {"determiner", "modifier"}


def test_explain(nlp):
    doc = nlp("The cow kicked the tin bucket and spilled the milk.")
    span = find(doc, "kick the bucket")
    idiomatic, cues = nlp.get_pipe("idiom_token").explain(span)
    assert idiomatic == pytest.approx(span._.mwe_idiomatic, abs=1e-5)
    assert idiomatic < 0.5
    assert [abs(cue.weight) for cue in cues] == sorted((abs(c.weight) for c in cues), reverse=True)
    weights = {(cue.kind, cue.text): cue.weight for cue in cues}
    assert weights["violation", "a modifier that the idiom forbids"] < 0
    assert ("word", "milk") in weights
    assert ("word", "bucket") not in weights
    with pytest.raises(MWEError, match="takes one Span"):
        nlp.get_pipe("idiom_token").explain(doc)


def test_a_words_weight_is_what_leaving_it_out_does(nlp):
    doc, without = nlp("The ship broke the ice."), nlp("The broke the ice.")
    explain = nlp.get_pipe("idiom_token").explain
    whole, rest = (explain(find(d, "break the ice")) for d in (doc, without))
    odds = [use.idiomatic / (1 - use.idiomatic) for use in (whole, rest)]
    [weight] = [cue.weight for cue in whole.cues if cue.text == "ship"]
    assert weight < 0
    assert odds[0] / odds[1] == pytest.approx(2.718282**weight, rel=1e-3)


def test_training_from_a_table_as_people_save_it(tmp_path):
    rows = [row.rsplit(",", 2) for row in TABLE.read_text().splitlines()[1:]]
    lines = ["Our idioms", "", "Label;Idiom;Text", *(";".join(reversed(row)) for row in rows), ";;"]
    text = "\r\n".join(lines).replace("idiomatic", "Figurative")
    (tmp_path / "uses.csv").write_bytes(f"\ufeff{text}".encode())
    output = train(tmp_path / "uses.csv", tmp_path / "own", "--dev", TABLE)
    assert output == "Trained on 9 uses. Accuracy on 9 others: 100.0.\n"
    doc = spacy.load(tmp_path / "own")("We parked the bus and won. The minister spilled the beans.")
    assert find(doc, "park the bus")._.mwe_idiomatic > 0.5
    assert find(doc, "spill the beans")._.mwe_idiomatic > 0.5


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("We left.,park the bus,literal", "line 11: cannot find 'park the bus'"),
        ("We park the bus.,park the bus,maybe", "line 11: 'maybe' is no label"),
        ("Well, we park the bus.,park the bus,literal", "line 11: .*quotes"),
        ("We park the bus.,park,literal", "line 11: .*two words"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    (tmp_path / "uses.csv").write_text(f"{TABLE.read_text()}{row}\n")
    with pytest.raises(MWEError, match=message):
        train(tmp_path / "uses.csv", tmp_path / "own")
    assert not (tmp_path / "own").exists()
