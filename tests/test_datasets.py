import json
import shutil
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import spacy
from helpers import ROOT, members

from spacy_mwe import MWEError
from spacy_mwe.training import fetch, magpie, streusle, tratz

ASSETS = ROOT / "assets"


@pytest.mark.parametrize(
    ("sentence", "idiom", "expected"),
    [
        ("It went [against] the [grain,] sadly.", "against the grain", "against the grain"),
        ("He [stole] [Labour's] [thunder.]", "steal someone's thunder", "stole thunder"),
        ("The end [broke] the thin [ice]", "break the ice", "broke the ice"),
        ("The hens [lay] [eggs.]", "lay an egg", "lay eggs"),
        ("A [down] - [and] - [out] actor", "down and out", "down and out"),
    ],
)
def test_magpies_masks_become_the_members_that_a_doc_has(sentence, idiom, expected):
    words = sentence.split()
    use = magpie.Use([w.strip("[]") for w in words], ["[" in w for w in words], idiom, True)
    doc = magpie.to_doc(spacy.blank("en"), use)
    assert members(doc.spans["mwe"][0]) == expected


def test_magpie_from_an_archive_with_held_out_sentences_kept_out_of_train(tmp_path):
    folder = shutil.copytree(ASSETS / "magpie", tmp_path / "magpie")
    expected = magpie.read_uses(folder)
    held_out = (folder / "inputs" / "4.tsv").read_text()
    (folder / "inputs" / "5.tsv").write_text(held_out.replace("\ton the fence", "\tin hot water"))
    with tarfile.open(folder / "inputs.tar.xz", "w:xz") as archive:
        archive.add(folder / "inputs", "inputs")
    shutil.rmtree(folder / "inputs")
    assert magpie.read_uses(folder) == expected
    assert [len(uses) for uses in expected.values()] == [9, 2, 2]


def test_streusles_train_text_leaves_out_held_out_sentences(tmp_path):
    folder = shutil.copytree(ASSETS / "streusle", tmp_path / "streusle")
    with (folder / streusle.FILES["train"]).open("a") as file:
        file.write("demo-4\tIt|PRON works|V Well|ADV .|PUNCT\n")
    sentences = streusle.train_sentences(folder)
    assert (len(sentences), sentences[0]) == (3, "The waiter mixed up our order .")


class Upstream(BaseHTTPRequestHandler):
    """Serves the demo data under the upstream paths."""

    def do_GET(self):
        if self.path.endswith(".jsonl"):
            names = {"train": "training", "dev": "development", "test": "test"}
            rows = (ASSETS / "magpie" / magpie.SPLIT_FILE).read_text().splitlines()
            uses = [{"idiom": i, "split": names[part]} for i, part in (r.split("\t") for r in rows)]
            body = "\n".join(map(json.dumps, uses)).encode()
        elif files := [
            p
            for p in ASSETS.glob("*/**/*.*")
            if self.path.endswith("/" + "/".join(p.relative_to(ASSETS).parts[1:]))
        ]:
            body = files[0].read_bytes()
        else:
            return self.send_error(404)
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(body)


def test_fetch_resumes_after_a_failed_download(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Upstream) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(fetch, "_N_IDIOMS", 6)
        with pytest.raises(MWEError, match=r"Cannot download .*5\.tsv.*404"):
            fetch.fetch(tmp_path, host)
        monkeypatch.setattr(fetch, "_N_IDIOMS", 5)
        fetch.fetch(tmp_path, host)
        server.shutdown()
    assert magpie.read_uses(tmp_path / "magpie") == magpie.read_uses(ASSETS / "magpie")
    assert len(streusle.train_sentences(tmp_path / "streusle")) == 3
    assert len(tratz.read_split(tmp_path, "coarse lexical")["test"]) == 4
