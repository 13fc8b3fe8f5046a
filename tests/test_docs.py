"""The examples in the README, the docs and the docstrings run, and print what they show."""

import doctest
import importlib
import re
import shlex
import sys
from pathlib import Path

import pytest
from helpers import ROOT, python

import spacy_mwe

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("assets", "configs"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "office.txt").write_text(blocks(ROOT / "docs" / "lexicon.md", "text")[0])
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_examples(page, folder):
    source = "".join(blocks(page, "pycon"))
    if "en_core_web_sm" in source:
        pytest.importorskip("en_core_web_sm")
    test = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(test) == (0, source.count(">>> "))


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands(page, folder):
    for example in "".join(blocks(page, "console")).split("$ ")[1:]:
        command, _, shown = example.partition("\n")
        program, *arguments = shlex.split(command)
        script = [] if program == "python" else [Path(sys.executable).with_name(program)]
        output = python(*script, *arguments).stdout
        assert output.strip() == shown.strip() if shown else output


@pytest.mark.parametrize("name", ["boundary", "composer", "relation", "idiom_token", "tagger"])
def test_docstrings(name):
    module = importlib.import_module(f"spacy_mwe.pipeline.{name}")
    failed, attempted = doctest.testmod(module, extraglobs={"spacy_mwe": spacy_mwe})
    assert (failed, attempted) == (0, 2)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()
