"""Times each interface beside en_core_web_sm, on one thread: python benchmarks/run.py TEXT_FILE"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import random
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median
from typing import cast

import spacy
from spacy.language import Language
from spacy.tokens import Doc

import spacy_mwe
from spacy_mwe.files import read_lines
from spacy_mwe.loading import COMPONENTS
from spacy_mwe.pipeline.boundary import MWEBoundary

PEER = "en_core_web_sm"
N_PARAGRAPHS, N_SENTENCES, N_ROUNDS = 400, 300, 3
N_MORE_ENTRIES = 50_000
SENTENCE = "The government agency finally spilled the beans."

Job = Callable[[], object]


def compare(name: str, ours: Job, peer: Job, amount: int, unit: str) -> None:
    """Print a row of the table. The two take turns, and the first round only warms them up."""
    rounds = [[seconds(job) for job in (ours, peer)] for _ in range(N_ROUNDS + 1)]
    our_time, peer_time = map(median, zip(*rounds[1:], strict=True))
    cells = [
        f"{amount / time:,.{0 if amount > 1 else 2}f} {unit}/s" for time in (our_time, peer_time)
    ]
    print(f"| {name} | {' | '.join(cells)} | {peer_time / our_time:.2f} |", flush=True)


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def stream(nlp: Language, texts: list[str]) -> Job:
    return lambda: deque(nlp.pipe(texts), maxlen=0)


def one_by_one(nlp: Language, texts: list[str]) -> Job:
    return lambda: deque(map(nlp, texts), maxlen=0)


def process(code: str) -> Job:
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


def unlikely_phrases(docs: list[Doc]) -> list[str]:
    """Pairs of the text's own nouns, so that the matcher must consider them."""
    nouns = sorted({t.lower_ for doc in docs for t in doc if t.pos_ == "NOUN" and t.is_alpha})
    rng = random.Random(0)
    return [" ".join(rng.sample(nouns, 2)) for _ in range(N_MORE_ENTRIES)]


def main(path: Path) -> None:
    paragraphs = list(islice(filter(str.strip, read_lines(path)), N_PARAGRAPHS))
    ours, peer = spacy_mwe.load(), spacy.load(PEER, exclude=["ner"])
    host, bare = spacy.load(PEER), spacy.load(PEER)
    for name in COMPONENTS[1:]:
        host.add_pipe(name)
    docs = list(ours.pipe(paragraphs))
    n_tokens = sum(map(len, docs))
    sentences = [sentence.text for doc in docs for sentence in doc.sents][:N_SENTENCES]
    joined = ["\n\n".join(paragraphs)]

    print("| Job | spacy-mwe | Peer | Times as fast |\n|---|---|---|---|")
    for name, texts in (("paragraphs", paragraphs), ("one long Doc", joined)):
        compare(f"`load()`, {name}", stream(ours, texts), stream(peer, texts), n_tokens, "tokens")
    calls = one_by_one(ours, sentences), one_by_one(peer, sentences)
    compare("`load()`, a sentence a call", *calls, len(sentences), "calls")
    streams = stream(host, paragraphs), stream(bare, paragraphs)
    compare(f"The four on {PEER}", *streams, n_tokens, "tokens")
    large, small = (spacy.blank("en") for _ in range(2))
    for nlp in (large, small):
        nlp.add_pipe("mwe_boundary", config={"use_network": False, "patterns": []})
    cast(MWEBoundary, large.get_pipe("mwe_boundary")).add_entries(unlikely_phrases(docs))
    matches = (
        (lambda: deque(large.pipe(docs), maxlen=0)),
        (lambda: deque(small.pipe(docs), maxlen=0)),
    )
    compare(f"Matching, with {N_MORE_ENTRIES:,} more entries", *matches, n_tokens, "tokens")
    starts = (
        process(f"import spacy_mwe; spacy_mwe.load()({SENTENCE!r})"),
        process(f"import spacy; spacy.load({PEER!r})({SENTENCE!r})"),
    )
    compare("Start to first result", *starts, 1, "starts")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
