"""What users have stored in each released format still opens. Never regenerate these files."""

import pytest
import spacy
from helpers import EXAMPLE, ROOT, assert_same, members
from spacy.tokens import DocBin

from spacy_mwe import ContextIndex

pytestmark = [
    pytest.mark.parametrize(
        "folder", sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda p: p.name
    ),
    pytest.mark.filterwarnings(r"ignore:\[W095\]"),
]


def stored_doc(folder):
    docs = DocBin(store_user_data=True).from_disk(folder / "docs.spacy")
    return next(iter(docs.get_docs(spacy.blank("en").vocab)))


def test_docs(folder):
    doc = stored_doc(folder)
    agency, beans, call_off = doc.spans["mwe"]
    assert (agency._.mwe_relation, agency._.mwe_compositionality) == ("PUBLIC", 0.6)
    assert agency._.mwe_relation_paraphrase == "agency of governments"
    assert (beans._.mwe_gloss, beans._.mwe_vector.shape) == ("tell a secret", (8,))
    assert (members(call_off), call_off._.mwe_gloss) == ("called off", "cancel")


def test_a_pipeline_answers_as_it_did(folder):
    doc, then = spacy.load(folder / "pipeline")(EXAMPLE), stored_doc(folder)
    assert_same(doc.spans["mwe"], then.spans["mwe"])


def test_an_index(folder):
    [sentence] = ContextIndex.from_disk(folder / "phrases.index").sentences("government agency")
    assert sentence.startswith("the government agency finally")
