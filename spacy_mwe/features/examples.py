"""Training examples for the composer, from a ContextIndex."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..expression import SPANS_KEY
from ..files import read_lines
from .index import ContextIndex
from .phrases import phrase_words
from .words import set_token_array


def read_contexts(
    nlp: Language,
    *,
    index: str,
    phrases: str,
    size: int,
    words_each_side: int,
    seed: int,
    limit: int,
) -> Iterator[Example]:
    """Docs of `size` sentences with one expression each, shuffled, until `limit` or for ever."""
    contexts = ContextIndex.from_disk(index)
    wanted = [phrase_words(line, nlp.tokenizer) for line in read_lines(Path(phrases))]
    uses = np.concatenate([np.empty(0, np.int64), *contexts.uses(wanted)])
    if not len(uses):
        raise InputError(f"{index} has no sentence for any phrase in {phrases}. Index more text.")
    rng = np.random.default_rng(seed)
    n_batches = max(len(uses) // size, 1)
    batches = (some for _ in count() for some in np.array_split(rng.permutation(uses), n_batches))
    for batch in islice(batches, limit or None):
        texts, words, bounds = contexts.reading(batch, words_each_side)
        doc = Doc(nlp.vocab, words=[texts[row] or "_" for row in words.tolist()])
        starts = np.full(len(doc), -1)
        starts[bounds[:, 0]] = 1
        set_token_array(doc, ["SENT_START"], starts.astype(np.uint64))
        doc.spans[SPANS_KEY] = [doc[first : last + 1] for _, first, last, _ in bounds.tolist()]
        yield Example(doc, doc)
