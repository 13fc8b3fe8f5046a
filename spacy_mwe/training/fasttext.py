"""Training subword vectors with gensim, into a standard fastText file."""

import shutil
from functools import cache, partial
from pathlib import Path

import spacy
from gensim.models.fasttext import FastText, load_facebook_model, save_facebook_model
from spacy.language import Language
from tqdm import trange

from ..files import read_lines, replacing
from ..spelling import HYPHENS, fold
from .resume import N_CORES, digest, map_shards, resumable
from .shards import list_shards

_LEARN_RATE = 0.05
_WINDOW = 2
_NEGATIVES = 10
_SUBSAMPLING = 1e-4


def train_fasttext(
    shards: Path, output: Path, *, lang: str, width: int, epochs: int, min_count: int, buckets: int
) -> None:
    """Write `output/vectors.bin`. A killed run goes on from its last whole epoch."""
    settings = {"vector_size": width, "min_count": min_count, "bucket": buckets}
    with resumable(output, shards=digest([shards]), lang=lang, epochs=epochs, **settings):
        tokens = _tokenize_corpus(shards, output, lang)
        _train(tokens, output, epochs, settings)
    tokens.unlink()


def _train(tokens: Path, output: Path, epochs: int, settings: dict[str, int]) -> None:
    checkpoints = [output / f"epoch-{epoch}.bin" for epoch in range(1, epochs)] + [
        output / "vectors.bin"
    ]
    done = max((n for n, path in enumerate(checkpoints, 1) if path.exists()), default=0)
    if done:
        model = load_facebook_model(str(checkpoints[done - 1]))
    else:
        model = FastText(sg=1, window=_WINDOW, negative=_NEGATIVES, sample=_SUBSAMPLING, **settings)
        model.build_vocab(corpus_file=str(tokens))
    model.workers = N_CORES
    for epoch in trange(done, epochs, initial=done, total=epochs, desc="vectors", unit="epoch"):
        model.train(
            corpus_file=str(tokens),
            total_words=model.corpus_total_words,
            epochs=1,
            start_alpha=_LEARN_RATE * (1 - epoch / epochs),
            end_alpha=_LEARN_RATE * max(1 - (epoch + 1) / epochs, 1e-3),
        )
        with replacing(checkpoints[epoch]) as scratch:
            save_facebook_model(model, str(scratch))
        if epoch:
            checkpoints[epoch - 1].unlink()


def _tokenize_corpus(shards: Path, output: Path, lang: str) -> Path:
    tokens = output / "tokens.txt"
    if not tokens.exists():
        folder = output / "tokens"
        parts = map_shards(partial(_tokenize, lang), list_shards(shards), folder, ".txt")
        with replacing(tokens) as scratch, scratch.open("wb") as joined:
            for part in parts:
                joined.write(part.read_bytes())
        shutil.rmtree(folder)
    return tokens


@cache
def _blank(lang: str) -> Language:
    return spacy.blank(lang)


def _tokenize(lang: str, shard: Path, target: Path) -> None:
    with target.open("w", encoding="utf-8") as file:
        for doc in _blank(lang).pipe(read_lines(shard)):
            words = (token.text for token in doc)
            print(fold(" ".join(word for word in words if word not in HYPHENS)), file=file)
