"""The cues behind a decision of `idiom_token`, found by leaving each out."""

from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from ..expression import read
from ..lexicon.plausibility import VIOLATIONS
from ..models.idiom import FIRST_VIOLATION, MEMBER, PRESENT
from ..models.vectors import WordVectors
from ..models.wrappers import Batch
from .idiom import Uses

_BROKEN = {
    "modifier": "a modifier that the idiom forbids",
    "determiner": "another determiner than the idiom's",
    "inflection": "a form of a word that the idiom keeps fixed",
    "passive": "a passive or relative clause that the idiom forbids",
}


class Cue(NamedTuple):
    # "entry", "violation" or "word".
    kind: str
    text: str
    # In log-odds: above 0 towards idiomatic, below 0 towards literal.
    weight: float


class Explanation(NamedTuple):
    idiomatic: float
    # The weightiest first.
    cues: list[Cue]


def without_each_cue(
    span: Span, uses: Uses, vectors: WordVectors
) -> tuple[list[tuple[str, str]], Batch, list[list[str]]]:
    """Each cue's kind and text; then the input and words of the use, whole and without each."""
    whole, words = uses.batch(np.zeros(1, int), vectors), uses.texts(0)
    names, columns = [], []
    if (rate := read("mwe_literal_rate", span)) is not None:
        names.append(("entry", f"literal in {rate:.0%} of its uses"))
        columns.append(list(range(FIRST_VIOLATION)))
    for violation in read("mwe_violations", span) or ():
        names.append(("violation", _BROKEN[violation]))
        columns.append([FIRST_VIOLATION + VIOLATIONS.index(violation)])
    others = np.flatnonzero(whole["flags"][0, :, MEMBER] == 0).tolist()
    names += [("word", words[place]) for place in others]
    batch = {key: np.repeat(whole[key], len(names) + 1, 0) for key in ("words", "flags", "facts")}
    texts = [words] * (len(columns) + 1)
    for row, some in enumerate(columns, 1):
        batch["facts"][row, some] = 0
    for row, place in enumerate(others, len(texts)):
        for key in ("words", "flags"):
            batch[key][row, place:-1] = batch[key][row, place + 1 :]
        batch["flags"][row, -1, [PRESENT, MEMBER]] = 0
        texts.append(words[:place] + words[place + 1 :])
    return names, whole | batch, texts
