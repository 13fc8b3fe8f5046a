"""The Japanese lexicon, and the workflows that read OpenMWE."""

import shlex
import shutil

import pytest
import spacy
from helpers import ROOT, members
from typer.testing import CliRunner
from weasel.util import load_project_config

from spacy_mwe import MWEError, cli
from spacy_mwe.lexicon.collection import Lexicon
from spacy_mwe.lexicon.reader import format_entry
from spacy_mwe.training import fetch, openmwe

# Sentences in OpenMWE's format, written for these tests. The matcher misses the last of each.
CORPUS = {
    "0080 足を洗う": {
        "I": [f"彼は{x}から<足を><洗った。>" for x in ("賭博", "犯罪", "詐欺", "悪事")] * 3,
        "L": [f"{x}で汚れた<足を><洗った。>" for x in ("泥", "砂", "土", "油")] * 3
        + ["<足を>母が呼びに来るよりも前に急いで<洗う。>"],
    },
    "2949 骨を折る": {
        "I": [f"{x}のために<骨を><折った。>" for x in ("交渉", "改革")],
        "L": ["転んで腕の<骨を><折った。>", "骨がぽきりといった。"],
    },
}


@pytest.fixture(scope="module")
def ginza():
    pytest.importorskip("ja_ginza")
    nlp = spacy.load("ja_ginza", exclude=["ner"])
    nlp.add_pipe("mwe_boundary")
    return nlp


def idioms(doc):
    return [span for span in doc.spans["mwe"] if span.label_ == "IDIOM"]


@pytest.mark.parametrize(
    ("text", "lemma", "words", "violations"),
    [
        ("彼は足を洗いました。", "足を洗う", "足 を 洗い", None),
        ("足をきれいに洗う。", "足を洗う", "足 を 洗う", None),
        ("本当に腹立つ。", "腹が立つ", "腹立つ", ("determiner",)),
        ("腹も立った。", "腹が立つ", "腹 立っ", ("determiner",)),
        ("頭の痛い問題だ。", "頭が痛い", "頭 痛い", ("determiner",)),
        ("後輩に花をもたせた。", "花を持たせる", "花 を もた せ", None),
        ("高くて手が出ません。", "手が出ない", "手 が 出 ませ ん", None),
        ("油を店で売る。", "油を売る", "油 を 売る", ("modifier",)),
        ("二人は水と油だ。", "水と油", "水と油", None),
    ],
)
def test_idioms_are_found_in_their_forms(ginza, text, lemma, words, violations):
    doc = ginza(text)
    [span] = idioms(doc)
    assert (span.kb_id_, members(span), span._.mwe_violations) == (lemma, words, violations)


@pytest.mark.parametrize("text", ["足の裏を洗う。", "本を手に入れた。", "手が出る。"])
def test_other_phrases_of_the_same_words_are_not(ginza, text):
    assert not idioms(ginza(text))


def test_every_entry_is_well_formed_and_matches_its_own_name(ginza):
    lexicon = Lexicon.bundled("ja")
    assert list(map(format_entry, lexicon)) == lexicon.lines
    names = [entry.dictionary_form.replace(" ", "") for entry in lexicon if entry.glosses]
    assert len(set(names)) == 147
    for name, doc in zip(names, ginza.pipe(names), strict=True):
        assert name in [span.kb_id_ for span in idioms(doc)]


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / "data" / "openmwe"
    (folder / "D").mkdir(parents=True)
    for name, uses in CORPUS.items():
        lines = [f"{label} {name} {text}\n" for label in uses for text in uses[label]]
        (folder / "D" / name[:4]).write_bytes("".join(lines).encode("euc_jp"))
    return folder


def test_fetch_takes_the_files_that_the_readme_lists(corpus, tmp_path):
    rows = "".join(f"     12 {name}\n" for name in CORPUS)
    (corpus / "README.md").write_text(f"- Class D\n\n```\n{rows}```\n", encoding="utf-8")
    shutil.copytree(corpus, tmp_path / "host" / fetch._OPENMWE)
    fetch.fetch_openmwe(tmp_path / "fetched", (tmp_path / "host").as_uri())
    assert openmwe.read_uses(tmp_path / "fetched") == openmwe.read_uses(corpus)
    assert list(openmwe.read_uses(corpus, 3)) == ["0080"]


def test_missing_input_is_reported(corpus, tmp_path):
    with pytest.raises(MWEError, match="`openmwe_fetch` step"):
        openmwe.read_uses(tmp_path)
    with pytest.raises(MWEError, match="Lower --min-each"):
        openmwe.read_uses(corpus, 50)
    with pytest.raises(MWEError, match="no finished parse"):
        openmwe.parser_name(tmp_path)


def test_the_workflows(ginza, corpus, tmp_path, monkeypatch):
    pytest.importorskip("en_core_web_sm")
    shutil.copytree(ROOT / "assets" / "magpie", corpus.parent / "magpie")
    paths = {"vars.data": str(corpus.parent), "vars.work": str(tmp_path)}
    steps = {
        s["name"]: s["script"][0] for s in load_project_config(ROOT, overrides=paths)["commands"]
    }
    # Clustering 20,000 vectors twice would be most of this test's time.
    monkeypatch.setattr("spacy_mwe.features.word_space._N_CLASSES", (4, 20))

    def run(step, *options):
        arguments = [*shlex.split(steps[step])[3:], *options]
        result = CliRunner().invoke(cli.app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    run("openmwe")
    run("openmwe_features", "--min-each", "2")
    run("magpie_features", "--vectors", "en_core_web_sm")
    tables = run("idiom_tables")
    specialised = tables.split("| Type-specialised: 1 idioms, 25 uses")[1].split("\n\n")[0]
    accuracy = dict(row.split(" | ")[:2] for row in specialised.splitlines()[2:])
    assert float(accuracy["| Majority"]) < 60 < 90 < float(accuracy["| Context"])
    assert (tmp_path / "idiom-paper" / "figure.png").read_bytes().startswith(b"\x89PNG")

    assert "| Found, % | 93.1 | 100.0 | 86.7 |" in run("japanese_pipeline")
    doc = spacy.load(tmp_path / "japanese_pipeline")(
        "彼は密輸から足を洗った。\n\n泥で汚れた足を洗う。"
    )
    assert [span._.mwe_idiomatic > 0.5 for span in idioms(doc)] == [True, False]
