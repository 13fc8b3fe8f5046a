import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from spacy.training import Example

ROOT = Path(__file__).parent.parent
SMALL_TRANSFORMER = "sentence-transformers/all-MiniLM-L6-v2"
FOUR = ("mwe_boundary", "mwe_composer", "mwe_relation", "idiom_token")
EXAMPLE = "The government agency finally spilled the beans, so we called the deal off."
TEXTS = [
    EXAMPLE,
    "",
    "Red tape!",
    " \n\t",
    "She turned the old\nradio off.\n\nIt is a state-of-the-art coffee machine from New York. ",
    "-",
    "In spite of the rain, they made a very difficult decision. You are pulling my leg.",
]


def members(span):
    return " ".join(token.text for token in span._.mwe_tokens)


def find(doc, lemma):
    [span] = [span for span in doc.spans["mwe"] if span.kb_id_ == lemma]
    return span


def marked(nlp, sentence):
    """The Doc of a sentence with [members] in brackets, and the expression that has just those."""
    text, starts = "", []
    for n, piece in enumerate(re.split(r"[][]", sentence)):
        if n % 2:
            starts.append(len(text))
        text += piece
    doc = nlp(text)
    spans = [s for s in doc.spans["mwe"] if [token.idx for token in s._.mwe_tokens] == starts]
    return doc, spans[0] if spans else None


def assert_same(spans, others):
    """Every field agrees, numbers to within rounding."""
    assert len(spans) == len(others)
    for span, other in zip(spans, others, strict=True):
        assert (members(span), span.label_, span.kb_id_) == (
            members(other),
            other.label_,
            other.kb_id_,
        )
        for name in (
            "mwe_gloss",
            "mwe_glosses",
            "mwe_relation",
            "mwe_relation_coarse",
            "mwe_relation_paraphrase",
            "mwe_bracketing",
        ):
            assert span._.get(name) == other._.get(name)
        for name in ("mwe_score", "mwe_relation_score", "mwe_idiomatic", "mwe_compositionality"):
            assert span._.get(name) == pytest.approx(other._.get(name), abs=1e-4)
        np.testing.assert_allclose(span._.mwe_vector, other._.mwe_vector, atol=1e-4)


def python(*arguments, check=True, timeout=300, **options):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
        **options,
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def labelled_examples(nlp):
    """Examples with gold tags, and with relations and uses that `nlp` would not give."""
    docs = list(
        nlp.pipe(
            [EXAMPLE, "The ship broke the ice near a steel bridge.", "We sell copper kettles."]
        )
    )
    for span in (span for doc in docs for span in doc.spans["mwe"]):
        if span._.mwe_relation:
            span._.mwe_relation = "PUBLIC" if "agency" in span.text else "METAL"
        if span.label_ == "IDIOM":
            span._.mwe_idiomatic = float("ice" in span.text)
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]
