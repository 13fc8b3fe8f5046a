"""Finding a lexicon's entries in text, at a cost that does not grow with the lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from .grammar import Grammar
from .reader import parse_entry
from .variants import Split, Variant, variants

MAX_GAP = 8


class Node:
    """A place in the tree of variants. A path goes right from a root word, and then left."""

    __slots__ = ("adjacent", "children", "left", "right", "variants")

    def __init__(self) -> None:
        self.children: dict[tuple[frozenset[str], str, bool], Node] = {}
        self.adjacent: dict[str, list[Node]] = {}
        # Each with the pattern of the gap on the way to it.
        self.right: dict[str, list[tuple[str, Node]]] = {}
        self.left: dict[str, list[tuple[str, Node]]] = {}
        self.variants: list[Variant] = []

    def child(self, keys: frozenset[str], gap: str, leftward: bool) -> "Node":
        if (node := self.children.get((keys, gap, leftward))) is None:
            node = self.children[keys, gap, leftward] = Node()
            for key in keys:
                if leftward or gap:
                    (self.left if leftward else self.right).setdefault(key, []).append((gap, node))
                else:
                    self.adjacent.setdefault(key, []).append(node)
        return node


class Reading(NamedTuple):
    """What the matcher knows of a word."""

    spellings: frozenset[str]
    # Its spellings, and those of its possible bases.
    keys: tuple[str, ...]
    code: str


class Text:
    """Readings in a row, with one of the class BREAK between sentences and at both ends."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self.spellings, self.keys, codes = zip(*readings, strict=True)
        self.classes = "".join(codes)
        self.all_keys = list(chain.from_iterable(self.keys))
        self.key_starts = [0, *accumulate(map(len, self.keys))]


class Match(NamedTuple):
    variant: Variant
    members: tuple[int, ...]


class LexiconMatcher:
    """Files the entries by their rarest word, and compiles each when that word first occurs."""

    def __init__(self, lines: Sequence[str], grammar: Grammar, split: Split) -> None:
        """`lines` are as `format_entry` writes them."""
        self._grammar, self._split = grammar, split
        self._roots: dict[str, Node] = {}
        self._compiled: set[str] = set()
        by_word = defaultdict(list)
        for line in lines:
            by_word[_rarest_word(line, grammar.articles)].append(line)
        self._pending: dict[str, list[str]] = {}
        for word, some in by_word.items():
            for spelling in word.strip("*+,").split("/"):
                for token in {spelling, *split(spelling)}:
                    for key in grammar.spellings(token):
                        self._pending.setdefault(key, []).extend(some)
        # Words that run together make tokens which no entry is filed by.
        self._compile(lines if grammar.unspaced else ())

    def read(self, word: str, lemma: str, code: str) -> Reading:
        """From a folded word and lemma. The spelling is enough where the lemma is wrong."""
        spell = self._grammar.spellings
        spellings = spell(word)
        bases = {lemma, *self._grammar.bases(word)} - {word, ""}
        keys = tuple(dict.fromkeys(chain(spellings, *map(spell, sorted(bases)))))
        for key in keys:
            self._compile(self._pending.pop(key, ()))
        return Reading(frozenset(spellings), keys, code)

    def __call__(self, text: Text) -> list[Match]:
        keys, classes, fit = text.keys, text.classes, self._grammar.fit
        all_keys, key_starts, length = text.all_keys, text.key_starts, len(text.keys)
        roots = self._roots
        matches: list[Match] = []

        def cross(
            table: dict[str, list[tuple[str, Node]]], members: tuple[int, ...], places: range
        ) -> None:
            # A word that recurs is taken at its nearest place that fits.
            reached = []
            for there in places:
                for key in keys[there]:
                    for gap, node in table.get(key, ()):
                        if node in reached:
                            continue
                        if places.step > 0:
                            between, grown = classes[places.start : there], (*members, there)
                        else:
                            between, grown = classes[there + 1 : members[0]], (there, *members)
                        if fit(gap, between) is not None:
                            reached.append(node)
                            visit(node, grown)

        def visit(node: Node, members: tuple[int, ...]) -> None:
            for variant in node.variants:
                matches.append(Match(variant, members))
            after = members[-1] + 1
            if node.adjacent:
                for key in keys[after]:
                    for child in node.adjacent.get(key, ()):
                        visit(child, (*members, after))
            if node.right:
                end = min(after + MAX_GAP + 1, length)
                if not node.right.keys().isdisjoint(all_keys[key_starts[after] : key_starts[end]]):
                    cross(node.right, members, range(after, end))
            if node.left:
                first = members[0]
                start = max(first - MAX_GAP - 1, 0)
                if not node.left.keys().isdisjoint(all_keys[key_starts[start] : key_starts[first]]):
                    cross(node.left, members, range(first - 1, start - 1, -1))

        for position, some in enumerate(keys):
            for key in some:
                if key in roots:
                    visit(roots[key], (position,))
        return matches

    def pairs(self, text: Text, first: int, second: int) -> Iterator[Match]:
        """The entries of just these two words that may have a gap, whatever is in it."""
        for root in filter(None, map(self._roots.get, text.keys[first])):
            for key in text.keys[second]:
                for _, node in root.right.get(key, ()):
                    yield from (Match(variant, (first, second)) for variant in node.variants)

    def _compile(self, lines: Iterable[str]) -> None:
        for line in lines:
            if line not in self._compiled:
                entry = parse_entry(line, self._grammar)
                for variant in variants(entry, self._grammar, self._split):
                    self._insert(variant)
                self._compiled.add(line)

    def _insert(self, variant: Variant) -> None:
        steps = variant.steps
        root = next(n for n, step in enumerate(steps) if step.is_root)
        for key in steps[root].keys:
            node = self._roots[key] = self._roots.get(key) or Node()
            for step in steps[root + 1 :]:
                node = node.child(step.keys, step.tolerated_gap, False)
            for n in reversed(range(root)):
                node = node.child(steps[n].keys, steps[n + 1].tolerated_gap, True)
            node.variants.append(variant)


def _rarest_word(line: str, articles: frozenset[str]) -> str:
    """A word that every match has, found without parsing the line. Long words are rare."""
    texts = [text for text in line[: line.index(" |")].split() if text[0] not in "(<"]
    return max([text for text in texts if text.rstrip(",") not in articles] or texts, key=len)
