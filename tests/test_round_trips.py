"""Results are the same in any batch, in any process, and after any way of storing them."""

import pickle

import pytest
import spacy
from helpers import EXAMPLE, TEXTS, assert_same, members, python
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

import spacy_mwe
from spacy_mwe import MWEError, best, make_span

PIECES = [
    *[
        "gave",
        "turned",
        "up",
        "off",
        "the",
        "radio",
        "red",
        "tape",
        "coffee",
        "machine",
        "spilled",
        "beans",
        "New",
        "York",
        ".",
        ",",
        "her",
    ],
    *["-", " ", "\n", "\n\n", "\u00a0", "\u200b", "’s", "é"],
]
texts = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""])), max_size=25
).map(lambda pairs: "".join(piece + space for piece, space in pairs))


def test_alone_or_in_a_batch(either):
    for text, doc in zip(TEXTS, either.pipe(TEXTS), strict=True):
        alone = either(text)
        assert_same(doc.spans["mwe"], alone.spans["mwe"])


@given(st.lists(texts, min_size=1, max_size=4))
def test_any_text_alone_or_in_a_batch(nlp, batch):
    for text, doc in zip(batch, nlp.pipe(batch), strict=True):
        alone = nlp(text)
        assert_same(doc.spans["mwe"], alone.spans["mwe"])
        sets = [tuple(token.i for token in span._.mwe_tokens) for span in doc.spans["mwe"]]
        assert len(set(sets)) == len(sets)
        assert sets == sorted(sets, key=lambda indices: (indices[0], indices[-1]))
        for span, indices in zip(doc.spans["mwe"], sets, strict=True):
            assert (indices[0], indices[-1] + 1) == (span.start, span.end)
            assert not any(token.is_sent_start for token in span[1:])


@pytest.mark.parametrize("text", ["", " ", "\n\n\t "])
def test_a_doc_with_no_words_has_an_empty_group(either, text):
    doc = either(text)
    assert (len(doc.spans["mwe"]), best(doc)) == (0, [])


@given(texts, st.data())
def test_any_members_survive_a_default_docbin_and_from_docs(nlp, text, data):
    doc = nlp.make_doc("one " + text)
    words = [token for token in doc if not token.is_space and token.text != "-"]
    chosen = sorted(data.draw(st.sets(st.sampled_from([t.i for t in words]), min_size=1)))
    doc.spans["mwe"] = [make_span(doc[i] for i in chosen)]
    [loaded] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    joined = Doc.from_docs([nlp.make_doc("two words"), loaded])
    assert [token.i - 2 for token in joined.spans["mwe"][0]._.mwe_tokens] == chosen


def test_every_field_survives(nlp):
    doc, vocab = nlp(" ".join(TEXTS)), spacy.blank("en").vocab
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    [from_docbin] = DocBin(store_user_data=True).from_bytes(stored).get_docs(vocab)
    for copy in (from_docbin, Doc(vocab).from_bytes(doc.to_bytes()), doc.copy()):
        assert_same(copy.spans["mwe"], doc.spans["mwe"])


def test_from_docs(nlp):
    docs = list(nlp.pipe(TEXTS))
    joined = Doc.from_docs(docs)
    assert_same(joined.spans["mwe"], [span for doc in docs for span in doc.spans["mwe"]])


def test_a_default_docbin_keeps_members_label_and_form(nlp):
    doc = nlp(EXAMPLE)
    [loaded] = DocBin(docs=[doc]).get_docs(spacy.blank("en").vocab)
    span = loaded.spans["mwe"][2]
    assert (members(span), span.label_, span.kb_id_) == ("called off", "PHRASAL_VERB", "call off")
    assert [span._.mwe_score, span._.mwe_vector, span._.mwe_gloss, span._.mwe_glosses] == [None] * 4
    with pytest.raises(MWEError, match="store_user_data=True"):
        best(loaded)
    assert_same(nlp(loaded).spans["mwe"], doc.spans["mwe"])


def test_the_pipeline_survives(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    doc = nlp(EXAMPLE)
    copies = [
        spacy.load(tmp_path),
        spacy_mwe.load().from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ]
    for copy in copies:
        again = copy(EXAMPLE)
        assert_same(again.spans["mwe"], doc.spans["mwe"])


def test_a_saved_pipeline_needs_no_bundled_weights(tmp_path, monkeypatch, nlp):
    doc = nlp(EXAMPLE)
    spacy_mwe.load().to_disk(tmp_path / "never-run")
    monkeypatch.setattr(spacy_mwe.bundled, "FOLDER", tmp_path / "nothing")
    again = spacy.load(tmp_path / "never-run")(EXAMPLE)
    assert_same(again.spans["mwe"], doc.spans["mwe"])


def test_memory_zones(nlp):
    fresh, expected = spacy_mwe.load(), nlp(EXAMPLE)
    n_strings = len(fresh.vocab.strings)
    for _ in range(2):
        with fresh.memory_zone():
            doc = fresh(EXAMPLE)
            assert_same(doc.spans["mwe"], expected.spans["mwe"])
            stored = doc.to_bytes()
    assert len(fresh.vocab.strings) == n_strings
    for doc in (fresh(EXAMPLE), Doc(fresh.vocab).from_bytes(stored)):
        assert_same(doc.spans["mwe"], expected.spans["mwe"])


WORKERS = """
import multiprocessing, sys, torch, spacy_mwe
sys.path.insert(0, {tests!r})
from helpers import TEXTS, assert_same

if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    torch.set_num_threads(2)
    nlp = spacy_mwe.load()
    expected = list(nlp.pipe(TEXTS * 40))
    for doc, other in zip(nlp.pipe(TEXTS * 40, n_process=2, batch_size=70), expected, strict=True):
        assert_same(doc.spans["mwe"], other.spans["mwe"])
    print(sum(len(doc.spans["mwe"]) for doc in expected))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_after_the_parent_has_used_its_threads(tmp_path, request, method):
    script = tmp_path / "workers.py"
    script.write_text(WORKERS.format(method=method, tests=str(request.path.parent)))
    assert int(python(script, timeout=120).stdout) > 300
