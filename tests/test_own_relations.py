"""Training mwe_relation on a user's table."""

import pytest
import spacy
import srsly
from helpers import EXAMPLE, SMALL_TRANSFORMER
from spacy.training import Example
from typer.testing import CliRunner

import spacy_mwe
from spacy_mwe import MWEError, cli
from spacy_mwe.features.transformers import Transformers
from spacy_mwe.training.compound_table import Labelled, read_compounds, to_docs

THINGS = ["bowl", "chair", "door", "ring", "box"]
MODIFIERS = {"stuff": ["oak", "steel", "glass", "clay"], "place": ["kitchen", "garden", "office"]}
ROWS = [(m, h, label) for label, some in MODIFIERS.items() for m in some for h in THINGS]
CLEAN = "phrase,label\n" + "".join(f"{m} {h},{label}\n" for m, h, label in ROWS)
EXPECTED = [(f"{m} {h}", label) for m, h, label in ROWS]


def read(tmp_path, content):
    (tmp_path / "own.csv").write_bytes(content.encode())
    return [row[:2] for row in read_compounds(tmp_path / "own.csv")]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.partition("\n")[2],
        "Our compounds\n\n" + CLEAN.partition("\n")[2],
        "\ufeff" + CLEAN.replace("\n", "\r\n").replace(",", ";"),
        CLEAN.replace(",", "\t").replace("phrase\tlabel", "Noun Compound\tRELATION"),
        "Our compounds, version 2\n\n" + CLEAN.replace("\n", ",,\n,,,\n").replace(",", ", ", 9),
        "sep=;\n" + CLEAN.replace(",", ";").replace(" ", "\u00a0"),
        CLEAN.replace("clay box,stuff", '"clay box","Stuff "') + "phrase,label\n",
        "".join("\t".join(row) + "\n" for row in ROWS),
        "id,label,head,modifier,note\n" + "".join(f'7,{c},{h},{m},"a; b"\n' for m, h, c in ROWS),
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        ("phrase,label\n", "has no rows"),
        (CLEAN.replace("phrase,label", "our words,our kinds"), "line 1: cannot tell the columns"),
        ("oak bowl\nclay bowl\n", "line 1: cannot tell the columns"),
        (CLEAN.replace("oak chair,stuff", "oak chair,"), "line 3: expected phrase, label"),
        (CLEAN.replace("oak chair,", "oak,chair,"), "line 3: expected phrase, label"),
        ("phrase,label,class\noak bowl,a,b\n", "two columns give the label"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, content, message):
    with pytest.raises(MWEError, match=message):
        read(tmp_path, content)


def train(tmp_path, content):
    (tmp_path / "own.csv").write_text(content)
    arguments = ["train-relations", str(tmp_path / "own.csv"), str(tmp_path / "model")]
    return CliRunner().invoke(cli.app, arguments, catch_exceptions=False).stdout


def test_one_command_gives_a_whole_pipeline(tmp_path):
    output = train(tmp_path, CLEAN)
    assert output == "Trained on 32 compounds with 2 labels. Weighted F1 on 3 others: 100.0.\n"
    nlp = spacy.load(tmp_path / "model")
    relation = nlp.get_pipe("mwe_relation")
    relation.paraphrases["stuff"] = "{head} of {modifier}"
    copy = spacy.blank("en").add_pipe("mwe_relation").from_bytes(relation.to_bytes())
    found = [(r.label, r.coarse, r.paraphrase) for r in copy.classify(["copper pans", "hall lamp"])]
    assert found == [("stuff", None, "pan of copper"), ("place", None, None)]
    doc = nlp(EXAMPLE)
    assert doc.spans["mwe"][1]._.mwe_idiomatic > 0.5
    with pytest.raises(MWEError, match="holds other files"):
        train(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("place", "stuff"), "only one label"),
        (CLEAN.replace("oak chair", "oak"), "line 3: 'oak' is not a compound"),
    ],
)
def test_nothing_is_written_for_a_bad_table(tmp_path, content, message):
    with pytest.raises(MWEError, match=message):
        train(tmp_path, content)
    assert [path.name for path in tmp_path.iterdir()] == ["own.csv"]


def test_calibration_brings_scores_to_the_share_that_is_right():
    nlp = spacy_mwe.load()
    relation = nlp.get_pipe("mwe_relation")
    phrases = [f"{m} {h}" for m in MODIFIERS["stuff"] for h in THINGS]
    before = relation.classify(phrases)
    labels = [r.label if n % 2 else "OTHER" for n, r in enumerate(before)]
    rows = [
        Labelled(phrase, label, None, "") for phrase, label in zip(phrases, labels, strict=True)
    ]
    relation.calibrate(Example(doc, doc) for doc in to_docs(nlp, rows))
    after = relation.classify(phrases)
    assert [r.label for r in after] == [r.label for r in before]
    assert sum(r.score for r in after) / 20 < 0.6 < sum(r.score for r in before) / 20


def test_the_transformer_tier_has_no_bundled_weights(tagging):
    encoder = {"@misc": "spacy_mwe.Transformers.v1", "names": [SMALL_TRANSFORMER]}
    relation = tagging.add_pipe("mwe_relation", config={"encoder": encoder})
    with pytest.raises(MWEError, match=r"without an `encoder`.*train the component"):
        relation.classify(["olive oil"])


@pytest.mark.network
def test_a_saved_transformer_gives_the_same_states_and_cannot_write_files(tmp_path):
    encoder, copy = Transformers([SMALL_TRANSFORMER], 8), Transformers([SMALL_TRANSFORMER], 8)
    texts = [("olive", "oil"), ("a-very-long-modifier", "head")]
    states, data = encoder(texts), encoder.to_bytes()
    copy.from_bytes(data)
    assert copy(texts[:1]) == pytest.approx(states[:1], abs=1e-4)
    saved = srsly.msgpack_loads(srsly.msgpack_loads(data)[0])
    assert saved["config"]["num_hidden_layers"] == 6
    saved["tokenizer"][str(tmp_path / "planted")] = b"x"
    with pytest.raises(MWEError, match="more than weights"):
        copy.from_bytes(srsly.msgpack_dumps([srsly.msgpack_dumps(saved)]))
    assert not list(tmp_path.iterdir())
