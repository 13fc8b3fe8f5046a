"""Finding a lexicon's entries in text, at a cost that does not grow with the lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from .grammar import Grammar
from .reader import parse_entry
from .variants import Split, Step, Variant, variants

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

    @classmethod
    def merged(cls, nodes: Iterable["Node"]) -> "Node":
        """One place that leads wherever any of `nodes` does."""
        merged = cls()
        for node in nodes:
            merged.variants += node.variants
            for name in ("adjacent", "right", "left"):
                table = getattr(merged, name)
                for key, children in getattr(node, name).items():
                    table[key] = table.get(key, []) + children
        return merged


class Reading(NamedTuple):
    """What the matcher knows of a word."""

    spellings: frozenset[str]
    # Its spellings, and those of its possible bases.
    keys: tuple[str, ...]
    code: str
    root: Node | None


class Text:
    """Readings in a row, with one of the class BREAK between sentences and at both ends."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self.spellings, self.keys, codes, self.roots = zip(*readings, strict=True)
        self.classes = "".join(codes)
        self.all_keys = list(chain.from_iterable(self.keys))
        self.key_starts = [0, *accumulate(map(len, self.keys))]


class Match(NamedTuple):
    variant: Variant
    members: tuple[int, ...]


class LexiconMatcher:
    """Files the entries by their first word, and compiles each when that word first occurs."""

    def __init__(self, lines: Sequence[str], grammar: Grammar, split: Split) -> None:
        """`lines` are as `format_entry` writes them."""
        self._grammar, self._split = grammar, split
        self._root = Node()
        self._compiled: set[str] = set()
        self._merged: dict[tuple[Node, ...], Node] = {}
        by_word = defaultdict(list)
        for line in lines:
            by_word[_root_word(line, grammar.articles)].append(line)
        self._pending: dict[str, list[str]] = {}
        for word, some in by_word.items():
            for spelling in word.strip("*+,").split("/"):
                for token in {spelling, *split(spelling)[:2]}:
                    for key in grammar.spellings(token):
                        self._pending.setdefault(key, []).extend(some)
        # Words that run together make roots which no entry begins with.
        self._compile(lines if grammar.unspaced else ())

    def read(self, word: str, lemma: str, code: str) -> Reading:
        """From a folded word and lemma. The spelling is enough where the lemma is wrong."""
        spell = self._grammar.spellings
        spellings = spell(word)
        bases = {lemma, *self._grammar.bases(word)} - {word, ""}
        keys = tuple(dict.fromkeys(chain(spellings, *map(spell, sorted(bases)))))
        for key in keys:
            self._compile(self._pending.pop(key, ()))
        roots = tuple(dict.fromkeys(n for key in keys for n in self._root.adjacent.get(key, ())))
        if roots and roots not in self._merged:
            self._merged[roots] = Node.merged(roots) if len(roots) > 1 else roots[0]
        return Reading(frozenset(spellings), keys, code, self._merged.get(roots))

    def __call__(self, text: Text) -> list[Match]:
        keys, classes, fit = text.keys, text.classes, self._grammar.fit
        all_keys, key_starts, length = text.all_keys, text.key_starts, len(text.keys)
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

        for position, root in enumerate(text.roots):
            if root:
                visit(root, (position,))
        return matches

    def pairs(self, text: Text, first: int, second: int) -> Iterator[Match]:
        """The entries of just these two words that may have a gap, whatever is in it."""
        if root := text.roots[first]:
            for key in text.keys[second]:
                for _, node in root.right.get(key, ()):
                    yield from (Match(variant, (first, second)) for variant in node.variants)

    def _compile(self, lines: Iterable[str]) -> None:
        for line in lines:
            if line not in self._compiled:
                entry = parse_entry(line, self._grammar)
                for variant in variants(entry, self._grammar, self._split):
                    self._end_of(variant.steps).variants.append(variant)
                self._compiled.add(line)

    def _end_of(self, steps: Sequence[Step]) -> Node:
        root = next(n for n, step in enumerate(steps) if step.is_root)
        node = self._root.child(steps[root].keys, "", False)
        for step in steps[root + 1 :]:
            node = node.child(step.keys, step.tolerated_gap, False)
        for n in reversed(range(root)):
            node = node.child(steps[n].keys, steps[n + 1].tolerated_gap, True)
        return node


def _root_word(line: str, articles: frozenset[str]) -> str:
    """The word that `variants` makes the root, found without parsing the line."""
    texts = line[: line.index(" |")].split()
    for text in texts:
        if text[0] not in "(<" and text.rstrip(",") not in articles:
            return text
    return next(text for text in texts if text[0] not in "(<")
