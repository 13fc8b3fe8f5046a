import gzip
import json

import pytest
from helpers import EXAMPLE, python
from typer.testing import CliRunner

from spacy_mwe import MWEError, cli


@pytest.fixture
def run(nlp, monkeypatch):
    """The command, in this process and on the pipeline that is loaded already."""
    monkeypatch.setattr(cli, "load_model", lambda name: nlp)

    def run(*arguments, stdin=None):
        arguments = ["annotate", *map(str, arguments)]
        return CliRunner().invoke(cli.app, arguments, input=stdin, catch_exceptions=False).stdout

    return run


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def found(record):
    text = record["text"]
    return [" ".join(text[a:b] for a, b in e["members"]) for e in record["expressions"]]


def test_jsonl_from_standard_input():
    [record] = records(
        python("-m", "spacy_mwe", "annotate", "--format", "jsonl", input=EXAMPLE).stdout
    )
    assert (record["id"], record["text"]) == ("stdin", EXAMPLE)
    assert found(record) == ["government agency", "spilled the beans", "called off"]
    agency, beans, call_off = record["expressions"]
    assert list(beans) == [
        "start",
        "end",
        "members",
        "label",
        "lemma",
        "score",
        "gloss",
        "relation",
        "idiomatic",
    ]
    assert (call_off["start"], call_off["end"], call_off["lemma"]) == (55, 74, "call off")
    assert beans["idiomatic"] > 0.5
    assert agency["relation"].isupper()


def test_an_error_is_one_line(tmp_path):
    (tmp_path / "old.txt").write_bytes("café au lait".encode("cp1252"))
    result = python("-m", "spacy_mwe", "annotate", tmp_path / "old.txt", check=False)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "old.txt is not utf-8 text. Name its encoding, as in --encoding" in result.stderr


def test_the_table(run):
    lines = run(stdin=EXAMPLE + " We gave \x1b[31m up a\nred\ncar.").splitlines()
    assert lines[3].split()[:7] == [
        "spilled",
        "the",
        "beans",
        "spill",
        "the",
        "beans",
        "IDIOM",
    ]
    assert "idiomatic (" in lines[3]
    assert lines[4].startswith("called ... off ")
    assert lines[-2].startswith("red car ")
    assert "\x1b" not in "".join(lines)


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        ("file", {"": ["gave up", "red tape"]}),
        ("paragraph", {":1": ["gave up"], ":5": ["red tape"]}),
        ("line", {":1": [], ":2": [], ":5": ["red tape"]}),
    ],
)
@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_splitting(run, tmp_path, split, expected, bom, newline):
    path = tmp_path / "in.txt"
    path.write_bytes(
        (bom + "We gave\nup.\n \n\nIt was red tape.\n".replace("\n", newline)).encode()
    )
    output = records(run(path, "--format", "jsonl", "--split", split))
    assert {r["id"].removeprefix(str(path)): found(r) for r in output} == expected


def test_several_files_one_compressed_one_empty(run, tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"We gave up."))
    (tmp_path / "b.txt").touch()
    output = records(run(tmp_path / "a.txt.gz", tmp_path / "b.txt", "--format", "jsonl"))
    assert [found(record) for record in output] == [["gave up"], []]


def test_min_score(run):
    [record] = records(
        run("--format", "jsonl", "--min-score", 0.5, stdin="The red car broke down.")
    )
    assert found(record) == ["broke down"]


def test_another_encoding(run):
    data = "The café broke down.".encode("utf-16")
    [record] = records(run("--format", "jsonl", "--encoding", "utf-16", stdin=data))
    assert record["text"] == "The café broke down."
    with pytest.raises(MWEError, match="--encoding"):
        run(stdin="We gave up.".encode("utf-16-le"))
    with pytest.raises(MWEError, match="not an encoding"):
        run("--encoding", "latin-99", stdin="x")


def test_a_document_past_the_limit(run, nlp, monkeypatch):
    monkeypatch.setattr(nlp, "max_length", 20)
    with pytest.raises(MWEError, match=r"more than 20 characters.*--split"):
        run(stdin="We gave up.\n" * 2)
    assert len(records(run("--split", "line", "--format", "jsonl", stdin="We gave up.\n" * 2))) == 2


def test_another_model():
    pytest.importorskip("en_core_web_sm")
    result = CliRunner().invoke(cli.app, ["annotate", "--model", "en_core_web_sm"], input=EXAMPLE)
    assert "spill the beans" in result.stdout
    result = CliRunner().invoke(cli.app, ["annotate", "--model", "no_such_model"], input=EXAMPLE)
    assert "Cannot load the pipeline" in str(result.exception)
