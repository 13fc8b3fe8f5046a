"""Counting which words go together in a tagged corpus."""

from collections import Counter
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import DocBin
from tqdm import tqdm

from ..features.words import Words
from ..files import write_bytes
from ..models.association import Associations, Pair
from ..spelling import fold

_PAIRED = ("ADJ", "NOUN", "PROPN")


def count_associations(corpus: Path, output: Path) -> None:
    """Count the adjacent adjectives, nouns and names in a folder of tagged DocBins."""
    singles: Counter[str] = Counter()
    pairs: Counter[Pair] = Counter()
    for path in tqdm(sorted(corpus.glob("*.spacy")), desc="associations", unit="shard"):
        words = Words(list(DocBin().from_disk(path).get_docs(spacy.blank("xx").vocab)))
        lemmas, poses = words.types("LEMMA"), words.types("POS")
        texts = np.array([fold(text) for text in lemmas.texts], object)[lemmas.of_word]
        paired = np.isin(poses.texts, _PAIRED)[poses.of_word]
        joints = np.flatnonzero(paired[:-1] & paired[1:] & ~words.starts_paragraph[1:])
        singles.update(texts.tolist())
        pairs.update(zip(texts[joints].tolist(), texts[joints + 1].tolist(), strict=True))
    write_bytes(output, Associations.from_counts(pairs, singles).to_bytes())
