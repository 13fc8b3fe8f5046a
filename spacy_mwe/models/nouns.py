"""What the relation classifier knows of nouns beyond their word vectors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .association import PairScores
from .lemmas import Rules, lemmatize
from .vectors import WordVectors
from .weights import fingerprint, pack, unpack

NOUNS_FILE = "nouns.safetensors"


@dataclass
class Nouns:
    """All words are folded."""

    # Their classes in WordNet and their states in a transformer.
    vectors: WordVectors
    # Of adjacent nouns, both in the singular.
    associations: PairScores
    singulars: Rules
    # Of the nouns that are often plural.
    plurals: dict[str, str]
    # The singulars that are not mostly names or adjectives.
    common: frozenset[str]

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Nouns":
        arrays, meta = unpack(data, name)
        nouns = cls(
            WordVectors.from_bytes(arrays["vectors"].tobytes(), name),
            PairScores.from_bytes(arrays["associations"].tobytes(), name),
            meta["singulars"],
            meta["plurals"],
            frozenset(meta["common"]),
        )
        nouns.fingerprint = fingerprint(data)
        return nouns

    def to_bytes(self) -> bytes:
        files = {"vectors": self.vectors.to_bytes(), "associations": self.associations.to_bytes()}
        arrays = {name: np.frombuffer(data, np.uint8) for name, data in files.items()}
        meta = {"singulars": self.singulars, "plurals": self.plurals, "common": sorted(self.common)}
        return pack(arrays, meta)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.to_bytes())

    def singular(self, word: str) -> str:
        return lemmatize(word, self.singulars)
