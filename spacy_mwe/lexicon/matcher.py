"""Finding a lexicon's entries in a sentence, at a cost that does not grow with the lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .entry import Entry, Word
from .grammar import Grammar
from .variants import Variant, inflected, variants

MAX_GAP = 8


class Sentence(NamedTuple):
    """For each word: the keys that it answers to, its class, and if a hyphen comes before it."""

    keys: Sequence[frozenset[str]]
    classes: str
    hyphened: Sequence[bool]


class Match(NamedTuple):
    variant: Variant
    members: list[int]


class LexiconMatcher:
    """Indexes each variant by its two rarest words, and tries it only where both occur."""

    def __init__(self, entries: Sequence[Entry], grammar: Grammar) -> None:
        every = [variant for entry in entries for variant in variants(entry, grammar)]
        self._usage = Counter(key for variant in every for keys in variant.keys for key in keys)
        self._index: dict[str, dict[str, list[tuple[Variant, int]]]] = {}
        for variant in every:
            rarity = [sum(self._usage[key] for key in keys) for keys in variant.keys]
            anchor, partner = sorted(range(len(rarity)), key=rarity.__getitem__)[:2]
            for key in variant.keys[anchor]:
                partners = self._index.setdefault(key, {})
                for other in variant.keys[partner]:
                    partners.setdefault(other, []).append((variant, anchor))
        self._bases = defaultdict(list)
        words = (part for entry in entries for part in entry.parts if isinstance(part, Word))
        for base in {base for word in words if word.inflects for base in word.spellings}:
            for form in grammar.forms(base):
                self._bases[form].append(inflected(base))

    def keys(self, word: str, lemma: str) -> frozenset[str]:
        """What a folded word answers to. Its spelling is enough where its lemma is wrong."""
        possible = (word, inflected(lemma), *self._bases.get(word, ()))
        return frozenset(key for key in possible if key in self._usage)

    def __call__(self, sentence: Sentence) -> Iterator[Match]:
        present = frozenset().union(*sentence.keys)
        tries = {
            key: [pair for other in sorted(partners.keys() & present) for pair in partners[other]]
            for key in present
            if (partners := self._index.get(key)) and not partners.keys().isdisjoint(present)
        }
        if not tries:
            return
        for position, keys in enumerate(sentence.keys):
            for key in sorted(tries.keys() & keys) if keys else ():
                for variant, anchor in tries[key]:
                    if (before := _extend(variant, anchor, sentence, position, -1)) is None:
                        continue
                    if (after := _extend(variant, anchor, sentence, position, 1)) is not None:
                        yield Match(variant, [*reversed(before), position, *after])


def fullest(matches: Iterable[Match]) -> Iterator[Match]:
    """The matches, less those that took an entry's optional word for a gap or left it out."""
    matches = list(matches)
    rivals = defaultdict(list)
    for match in matches:
        for member in match.members:
            rivals[id(match.variant.entry), member].append(set(match.members))
    for match in matches:
        members = set(match.members)
        if not any(members < rival for rival in rivals[id(match.variant.entry), min(members)]):
            yield match


def _extend(
    variant: Variant, member: int, sentence: Sentence, position: int, step: int
) -> list[int] | None:
    """The nearest positions of the members on one side of `member`, which is at `position`."""
    following = member + step
    if not 0 <= following < len(variant.keys):
        return []
    keys, gap = variant.keys[following], variant.gaps[max(member, following)]
    for distance in range(1, MAX_GAP + 2 if gap else 2):
        there = position + step * distance
        if not 0 <= there < len(sentence.keys):
            break
        if keys.isdisjoint(sentence.keys[there]):
            continue
        if gap and not gap.fullmatch(
            sentence.classes, min(position, there) + 1, max(position, there)
        ):
            continue
        if (rest := _extend(variant, following, sentence, there, step)) is not None:
            return [there, *rest]
    return None
