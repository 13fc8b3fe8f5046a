"""The demo workflow, and the wheels that users install."""

import json
import os
import shutil
import zipfile

import pytest
from helpers import EXAMPLE, ROOT, python

pytestmark = pytest.mark.slow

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


def test_the_demo_workflow_ends_in_a_model_that_installs(checkout, site):
    def bundled(folder):
        return {path.name: path.read_bytes() for path in folder.glob("*.safetensors")}

    output = python("-m", "spacy", "project", "run", "demo", cwd=checkout, timeout=480).stdout
    assert "Tratz fine random, weighted F1" in output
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
