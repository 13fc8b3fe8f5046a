import ast
import tomllib
from importlib.metadata import entry_points

from helpers import FOUR, ROOT, python

from spacy_mwe import bundled

# A module imports only from its own layer and from those after it.
LAYERS = [
    {"__main__", "__init__"},
    {"cli", "build_cli", "experiment_cli"},
    {"experiments"},
    {"training", "annotate"},
    {"loading"},
    {"factories"},
    {"pipeline"},
    {"features", "corpora"},
    {"lexicon", "models"},
    {"expression", "files", "tables"},
    {"bundled", "configs", "errors", "spelling"},
]
COMPONENT_FILES = {"boundary", "composer", "relation", "idiom_token", "idiom_svm", "tagger"}


def test_imports_point_downwards():
    depth = {name: number for number, layer in enumerate(LAYERS) for name in layer}
    for path in (ROOT / "spacy_mwe").rglob("*.py"):
        parts = path.relative_to(ROOT / "spacy_mwe").with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text())):
            if not isinstance(node, ast.ImportFrom) or not node.level:
                continue
            if node.level == len(parts):
                targets = (
                    [node.module.split(".")[0]] if node.module else [a.name for a in node.names]
                )
                assert all(depth[target] >= depth[parts[0]] for target in targets), path
            elif parts[0] == "pipeline":
                assert node.module not in COMPONENT_FILES, path


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = (path.parent.relative_to(ROOT) for path in ROOT.glob("spacy_mwe/**/__init__.py"))
    assert {".".join(folder.parts) for folder in folders} | {"spacy_mwe.configs"} == set(listed)


def test_every_entry_point_loads():
    ours = [e for e in entry_points(group="spacy_factories") if e.module.startswith("spacy_mwe")]
    assert {entry.name for entry in ours} == {*FOUR, "mwe_tagger", "idiom_svm"}
    assert all(callable(entry.load()) for entry in ours)


def test_spacy_finds_the_components_with_no_import_and_loads_nothing_heavy():
    script = """
import sys, spacy
nlp = spacy.blank("en")
for name in ("mwe_tagger", "mwe_boundary", "mwe_composer", "mwe_relation", "idiom_token"):
    nlp.add_pipe(name)
doc = nlp("We gave up.")
print(doc.spans["mwe"][0].kb_id_, {"matplotlib", "gensim", "spacy_mwe.training"} & set(sys.modules))
"""
    assert python("-c", script).stdout == "give up set()\n"


def test_the_bundled_data_fits_its_budget():
    assert sum(path.stat().st_size for path in bundled.DATA.rglob("*")) <= 30_000_000
