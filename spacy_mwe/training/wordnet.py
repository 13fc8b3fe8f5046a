"""Reading WordNet's nouns from its database files, as Princeton distributes them."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files import read_lines, write_bytes

FILES = ("index.noun", "data.noun", "data.verb", "noun.exc")


class Synset(NamedTuple):
    # One of 45 broad classes, such as persons or substances.
    file: str
    lemmas: list[str]
    # Each pointer's symbol and its target, which is a part of speech and an offset.
    pointers: list[tuple[str, str]]
    definition: str


class WordNet:
    def __init__(self, folder: Path) -> None:
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise InputError(
                f"{folder} has no {missing[0]}. Give the folder of WordNet's database files, "
                "which Debian's wordnet-base puts in /usr/share/wordnet."
            )
        self.synsets = dict(_synset(row) for name in FILES[1:3] for row in _rows(folder / name))
        rows = (row.split() for row in _rows(folder / FILES[0]))
        # Each noun's synsets, commonest first.
        self.senses = {_words(r[0]): ["n" + key for key in r[-int(r[2]) :]] for r in rows}
        # The singulars that an irregular plural may have.
        self.irregular = {word: bases for word, *bases in map(str.split, _rows(folder / FILES[3]))}
        self.verbs = {w for key, s in self.synsets.items() if key[0] == "v" for w in s.lemmas}
        self.ancestors = cache(self._ancestors)

    def weighted_senses(self, noun: str) -> list[tuple[str, float]]:
        """Each sense with its likely share of the noun's uses."""
        senses = self.senses.get(noun.replace("-", " "), [])
        total = sum(1 / rank for rank in range(1, len(senses) + 1))
        return [(sense, 1 / rank / total) for rank, sense in enumerate(senses, 1)]

    def classes(self, noun: str) -> dict[str, float]:
        """What kinds of thing a noun names, what verbs it comes from, and how it is defined."""
        weights: Counter[str] = Counter()
        for sense, share in self.weighted_senses(noun):
            synset = self.synsets[sense]
            words = set(re.findall("[a-z]+", synset.definition.lower()))
            verbs = [self.synsets[t] for s, t in synset.pointers if s == "+" and t[0] == "v"]
            found = [(key, 1.0) for key in (synset.file, *self.ancestors(sense))]
            found += [(key, 0.5) for verb in verbs for key in ("from a verb", f"from {verb.file}")]
            found += [(s, 0.25) for s, _ in synset.pointers if s[0] in "#%"]
            for key, weight in found + [(f"says {word}", 0.25) for word in sorted(words)]:
                weights[key] += share * weight  # type: ignore[assignment]
        facts = {"is unlisted": float(not weights), "is a verb": 0.5 * (noun in self.verbs)}
        facts |= {f"ends {noun[-2:]}": 0.3, f"ends {noun[-3:]}": 0.3}
        return {key: min(value, 1) ** 0.5 for key, value in {**weights, **facts}.items() if value}

    def _ancestors(self, key: str) -> frozenset[str]:
        """A synset and all that it is a kind or an instance of."""
        parents = (target for symbol, target in self.synsets[key].pointers if symbol[0] == "@")
        return frozenset([key]).union(*map(self.ancestors, parents))


def write_terms(folder: Path, output: Path) -> None:
    """List the nouns and verbs that have several words, one a line."""
    wordnet = WordNet(folder)
    terms = sorted(term for term in {*wordnet.senses, *wordnet.verbs} if " " in term)
    write_bytes(output, "".join(f"{term}\n" for term in terms).encode())


def _rows(path: Path) -> list[str]:
    # The licence at the top is indented.
    return [line for line in read_lines(path) if line[:1].strip()]


def _words(lemma: str) -> str:
    return re.sub("[_-]", " ", lemma.lower())


def _synset(row: str) -> tuple[str, Synset]:
    data, _, gloss = row.partition("|")
    offset, file, pos, n_lemmas, *rest = data.split()
    lemmas, (n_pointers, *rest) = rest[: 2 * int(n_lemmas, 16) : 2], rest[2 * int(n_lemmas, 16) :]
    pointers = [(rest[n], rest[n + 2] + rest[n + 1]) for n in range(0, 4 * int(n_pointers), 4)]
    definition = gloss.partition('"')[0].strip("; ")
    return pos + offset, Synset(file, list(map(_words, lemmas)), pointers, definition)
