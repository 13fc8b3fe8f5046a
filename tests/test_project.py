"""The demo workflow, and the wheels that users install."""

import json
import os
import re
import shlex
import shutil
import zipfile

import pytest
import spacy
from helpers import EXAMPLE, FOUR, ROOT, SMALL_TRANSFORMER, find, python
from spacy.tokens import DocBin
from typer.testing import CliRunner
from weasel.util import load_project_config

import spacy_mwe
from spacy_mwe import cli

pytestmark = [pytest.mark.slow, pytest.mark.network]

USE_THE_MODEL = """
import spacy, spacy_mwe
nlp = spacy.load("en_mwe")
doc = nlp("They sell copper kettles.")
print(spacy_mwe.__file__, *nlp.pipe_names, len(nlp.get_pipe("mwe_relation").labels))
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    path = tmp_path_factory.mktemp("a checkout")
    for name in ("assets", "configs", "docs", "spacy_mwe"):
        shutil.copytree(ROOT / name, path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("LICENSE", "README.md", "project.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, path)
    return path


@pytest.fixture(scope="module")
def site(checkout, tmp_path_factory):
    """A folder that the wheel is installed in."""
    path = tmp_path_factory.mktemp("site")
    python("-m", "build", "--wheel", "--no-isolation", cwd=checkout)
    install(next((checkout / "dist").glob("*.whl")), path)
    return path


def install(wheel, site):
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)


def elsewhere(site):
    return {"cwd": site.parent, "env": os.environ | {"PYTHONPATH": str(site)}}


def test_the_wheel_runs_outside_the_checkout(site):
    assert {path.name.split("-")[0] for path in site.iterdir()} - {"en_mwe"} == {"bin", "spacy_mwe"}
    command = site / "bin" / "spacy-mwe", "annotate", "--format", "jsonl"
    record = json.loads(python(*command, input=EXAMPLE, **elsewhere(site)).stdout)
    lemmas = [expression["lemma"] for expression in record["expressions"]]
    assert lemmas == ["government agency", "spill the beans", "call off"]


@pytest.fixture(scope="module")
def demo_output(checkout):
    return python("-m", "spacy", "project", "run", "demo", cwd=checkout, timeout=480).stdout


def test_the_demo_workflow_ends_in_a_model_that_installs(checkout, site, demo_output):
    def bundled(folder):
        return {path.name: path.read_bytes() for path in folder.glob("*.safetensors")}

    assert "Tratz fine random, weighted F1" in demo_output
    shipped = bundled(ROOT / "spacy_mwe" / "data" / "en")
    assert bundled(checkout / "spacy_mwe" / "data" / "en") == shipped
    assert set(bundled(checkout / "training" / "demo" / "bundle")) == set(shipped)

    [wheel] = (checkout / "training" / "demo" / "packages").glob("*/dist/*.whl")
    with zipfile.ZipFile(wheel) as files:
        metadata = files.read("en_mwe-0.1.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy_mwe" in metadata.replace("spacy-mwe", "spacy_mwe")
    install(wheel, site)
    source, *names, n_labels = python("-c", USE_THE_MODEL, **elsewhere(site)).stdout.split()
    assert source.startswith(str(site))
    assert (len(names), n_labels) == (5, "4")


@pytest.fixture
def run_step(checkout, demo_output, monkeypatch):
    """Run a step of project.yml on the demo's files, in this process, and return what it prints."""
    monkeypatch.chdir(checkout)

    def run_step(name, *options, **variables):
        variables |= {"data": "assets", "work": "training/demo", "masked_model": SMALL_TRANSFORMER}
        project = load_project_config(
            checkout, overrides={f"vars.{k}": v for k, v in variables.items()}
        )
        [[script, *_]] = [step["script"] for step in project["commands"] if step["name"] == name]
        arguments = [*shlex.split(script)[3:], *options]
        return CliRunner().invoke(cli.app, arguments, catch_exceptions=False).stdout

    return run_step


def cells(table):
    rows = [line.strip("| ").split(" | ") for line in table.splitlines() if line.startswith("| ")]
    return {row[0]: row[1:] for row in rows}


def test_the_paper_workflow(run_step, checkout):
    run_step("paper_corpora")
    work = checkout / "training" / "demo"
    lines = {p.name: p.read_text().split("\n") for p in (work / "paper-corpora").glob("*.txt")}
    assert "stone oven" in lines["supervised.txt"]
    assert "fish market" in lines["pattern.txt"] or "water pipe" in lines["pattern.txt"]
    table = cells(run_step("paper_table", experiment_options="--n-seeds 2 --training.max_steps 5"))
    assert len(table) == 1 + 15 + 1
    assert table["Majority label"][0] == "10.0 (6.6)"
    assert re.fullmatch(r"[\d.]+ ± [\d.]+ \(50\.4\)", table["Context in training, supervised"][0])
    assert "| LOCATION |" in (work / "paper" / "analysis.md").read_text()
    assert (work / "paper" / "confusion.png").read_bytes().startswith(b"\x89PNG")


def test_the_tiers_workflow(run_step):
    options = f"--n-seeds 1 --transformer {SMALL_TRANSFORMER} --training.max_steps 30"
    _, *rows = cells(run_step("tiers_table", experiment_options=options)).values()
    assert len(rows) == 5
    assert min(map(float, rows[-1])) > 50


def test_the_transformer_workflow(run_step, checkout):
    names = "--components.mwe_relation.encoder.names", json.dumps([SMALL_TRANSFORMER])
    run_step("transformer_relation", *names, train_options="--training.max_steps 60")
    for step, name in {"boundary": "mwe_boundary", "idiom": "idiom_token"}.items():
        small = f"--components.{name}.encoder.name", SMALL_TRANSFORMER
        options = "--training.max_steps 40 --training.optimizer.learn_rate.warmup_steps 2"
        run_step(f"transformer_{step}", *small, train_options=options)
    run_step("transformer_package")
    nlp = spacy.load(checkout / "training" / "demo" / "transformer_pipeline")
    assert nlp.meta["requirements"] == ["spacy-transformers>=2"]
    doc = nlp("They sell copper kettles.")
    assert doc.spans["mwe"][0]._.mwe_relation == "SUBSTANCE-MATERIAL-INGREDIENT"
    for text, is_idiomatic in {"The foreman was": True, "She rinsed the cups": False}.items():
        doc = nlp(f"{text} in hot water {'with the owners' if is_idiomatic else 'and dried them'}.")
        idiomatic, cues = nlp.get_pipe("idiom_token").explain(find(doc, "in hot water"))
        assert (idiomatic > 0.5, cues[0].weight != 0) == (is_idiomatic, True)


def test_the_flags_are_compared_with_a_corpus(tmp_path):
    nlp = spacy_mwe.load(exclude=FOUR)
    texts = ["He spilled the beans."] * 4 + ["The beans were spilled."]
    DocBin(docs=nlp.pipe(texts)).to_disk(tmp_path / "shard.spacy")
    table = CliRunner().invoke(cli.app, ["experiment", "flags", str(tmp_path)]).stdout
    assert cells(table)["passive"] == ["yes", "1", "20.0%"]
