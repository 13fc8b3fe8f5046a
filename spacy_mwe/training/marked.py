"""The texts that `mwe_boundary` is trained and scored on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..corpora.conllu import read_conllulex, read_cupt
from ..corpora.dimsum import SOURCE, read_dimsum
from ..corpora.gold import AUXILIARY, Covers, covers_of
from ..corpora.markup import read_markup
from ..expression import SPANS_KEY
from . import magpie, streusle

DIMSUM = {"train": "dimsum/dimsum16.train", "test": "dimsum/dimsum16.test"}
PARSEME = {
    "EN/train": "parseme_1.1/EN/train.cupt",
    "DE/dev": "parseme_1.1/DE/dev.cupt",
    "DE/test": "parseme_1.1/DE/test.cupt",
}

# DiMSUM and English PARSEME come with no dev set, so one sentence in so many is set aside.
_DEV_EVERY = 4
# Enough to show how idioms vary; more would teach that every match of one is right.
_USES_PER_IDIOM = 2

Sets = dict[str, list[Doc]]


def read_sets(
    nlp: Language, data: Path, written: Path, uses: list[magpie.Use]
) -> Iterator[tuple[str, Sets]]:
    """The sets of dev, test and train. Train has no test sentence, nor one of STREUSLE's dev."""
    vocab = nlp.vocab
    # DiMSUM's reviews are an older marking of STREUSLE, its dev and test included.
    tweets = [
        d for d in read_dimsum(vocab, data / DIMSUM["train"]) if "ewtb" not in d.user_data[SOURCE]
    ]
    verbal = read_cupt(vocab, data / PARSEME["EN/train"])
    dev, test = (
        {"streusle": list(read_conllulex(vocab, data / "streusle" / streusle.FILES[part]))}
        for part in ("dev", "test")
    )
    test["dimsum"] = list(read_dimsum(vocab, data / DIMSUM["test"]))
    dev["dimsum"], dev["parseme"] = tweets[::_DEV_EVERY], _without(verbal[::_DEV_EVERY], test)
    train = {"dimsum": tweets, "parseme": verbal}
    train["magpie"] = [magpie.to_doc(nlp, use) for use in _sample(uses)]
    train |= {p.stem: list(read_markup(nlp.make_doc, p)) for p in sorted(written.glob("*.txt"))}
    for doc in (doc for path in written.glob("*.txt") for doc in train[path.stem]):
        if covers_of(doc, SPANS_KEY) is Covers.all:
            doc.spans[SPANS_KEY].attrs[AUXILIARY] = True
    train = {name: _without(docs, dev, test) for name, docs in train.items()}
    train["streusle"] = list(streusle.train_reviews(vocab, data / "streusle"))
    yield from {"dev": dev, "test": test, "train": train}.items()


def _without(docs: Iterable[Doc], *others: Sets) -> list[Doc]:
    keys = {_key(doc) for sets in others for some in sets.values() for doc in some}
    return [doc for doc in docs if _key(doc) not in keys]


def _key(doc: Doc) -> str:
    return streusle.sentence_key([doc.text])


def _sample(uses: Iterable[magpie.Use]) -> list[magpie.Use]:
    by_idiom, rng = defaultdict(list), random.Random(0)
    for use in uses:
        by_idiom[use.idiom].append(use)
    samples = (rng.sample(some, min(len(some), _USES_PER_IDIOM)) for some in by_idiom.values())
    return [use for sample in samples for use in sample]
