"""Sentences of the kinds that finders of expressions get wrong. They are model-labelled."""

import pytest
from helpers import ROOT, marked

CASES = [line.split("\t") for line in (ROOT / "tests" / "cases.tsv").read_text().splitlines()]


@pytest.mark.parametrize(("expected", "sentence"), CASES)
def test_case(either, expected, sentence):
    _doc, span = marked(either, sentence)
    assert (span is None) == (expected == "absent")
    if span is not None and span.label_ not in ("COMPOUND", "ADJ_NOUN"):
        assert span._.mwe_score >= 0.5
    if expected in ("idiomatic", "literal"):
        assert (span._.mwe_idiomatic >= 0.5) == (expected == "idiomatic")
