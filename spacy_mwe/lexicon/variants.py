"""The sequences of tokens as which an entry can occur."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from .entry import COMMA, Entry, Slot, Word
from .grammar import Grammar

# From a spelling to the folded tokens that the pipeline makes of it.
Split = Callable[[str], Sequence[str]]

_MAX_SEQUENCES = 256


class Step(NamedTuple):
    """One member. Its gaps are patterns for what may stand before it."""

    keys: frozenset[str]
    inflects: bool
    # What the entry allows, and what is still taken for a use of it.
    gap: str
    tolerated_gap: str = ""
    is_function_word: bool = False
    # The word at which matching starts.
    is_root: bool = False


class Variant(NamedTuple):
    entry: Entry
    steps: tuple[Step, ...]
    # The place of the entry's first word, which a passive or a relative clause moves.
    head: int = 0
    # How the sequence itself departs from the entry.
    violations: tuple[str, ...] = ()


def variants(entry: Entry, grammar: Grammar, split: Split) -> Iterator[Variant]:
    required = [p for p in entry.parts if isinstance(p, Word) and not p.optional]
    root = next((word for word in required if str(word) not in grammar.articles), required[0])
    place = next(n for n, part in enumerate(entry.parts) if part is root)
    choices = [_choices(part, grammar, split, n == place) for n, part in enumerate(entry.parts)]
    for chosen in islice(product(*choices), _MAX_SEQUENCES):
        steps = _joined([item for choice in chosen for item in choice])
        if not any(step.is_root for step in steps):
            continue
        if len(steps) > 1 or grammar.unspaced:
            yield from _orders(entry, _tolerant(steps, entry), grammar, ())
        if grammar.unspaced and len(steps) > 1:
            yield _one_word(entry, steps, ())
        if entry.is_idiom and (bare := _without_articles(steps, grammar)):
            yield from _orders(entry, _tolerant(bare, entry), grammar, ("determiner",))
            if grammar.unspaced:
                yield _one_word(entry, bare, ("determiner",))


def _one_word(entry: Entry, steps: list[Step], violations: tuple[str, ...]) -> Variant:
    """Without spaces to go by, a tokenizer may take the whole entry for a word."""
    spellings = islice(product(*(sorted(step.keys) for step in steps)), _MAX_SEQUENCES)
    word = Step(frozenset(map("".join, spellings)), True, "", is_root=True)
    return Variant(entry, (word,), 0, violations)


def _choices(
    part: Word | Slot, grammar: Grammar, split: Split, is_root: bool
) -> list[list[Step | str]]:
    """The ways to write a part, each as steps and the gaps between them."""
    if isinstance(part, Slot):
        gap = "mark" if part.name == COMMA else grammar.slots[part.name]
        return [[gap + "?" * part.optional]]

    def step(spellings: Sequence[str], inflects: bool, first: bool) -> Step:
        keys = frozenset(key for spelling in spellings for key in grammar.spellings(spelling))
        return Step(keys, inflects, "", "", spellings[0] in grammar.function_words, first)

    before: list[Step | str] = ["modifiers"] * part.modifiable
    choices = [[*before, step(part.spellings, part.inflects, is_root)]]
    for tokens in map(split, part.spellings):
        if words := [token for token in tokens if len(tokens) > 1 and not _is_mark(token)]:
            pieces = [
                "mark"
                if _is_mark(token)
                else step(
                    [token], part.inflects and token is words[-1], is_root and token is words[0]
                )
                for token in tokens
            ]
            choices.append([*before, *pieces])
    return choices + [[]] * part.optional


def _is_mark(token: str) -> bool:
    return not any(map(str.isalnum, token))


def _joined(items: Sequence[Step | str]) -> list[Step]:
    steps, gaps = [], []
    for item in items:
        if isinstance(item, str):
            gaps.append(item)
        else:
            steps.append(item._replace(gap=" ".join(gaps)))
            gaps = []
    return steps


def _without_articles(steps: list[Step], grammar: Grammar) -> list[Step]:
    """Empty unless there are articles, and two other words by which to know the idiom."""
    if sum(not step.is_function_word for step in steps) < 2 - grammar.lenient:
        return []
    items: list[Step | str] = []
    for step in steps:
        is_article = step.keys <= grammar.articles and not step.is_root
        items += [step.gap] * bool(step.gap) + ["article" if is_article else step]
    bare = _joined(items)
    return bare if 1 - grammar.unspaced < len(bare) < len(steps) else []


def _tolerant(steps: list[Step], entry: Entry) -> list[Step]:
    """Let an idiom be modified where its entry says no, and a verb have an adverb."""
    tolerant = []
    for n, step in enumerate(steps):
        extra = ""
        if entry.is_idiom and n and not step.is_function_word:
            extra = "" if "modifiers" in step.gap else "intruders"
        elif (
            (entry.is_idiom or entry.kind == "PHRASAL_VERB")
            and n
            and not steps[n - 1].is_function_word
        ):
            extra = "adverbs"
        tolerant.append(step._replace(tolerated_gap=f"{step.gap} {extra}".strip()))
    return tolerant


def _orders(
    entry: Entry, steps: list[Step], grammar: Grammar, violations: tuple[str, ...]
) -> Iterator[Variant]:
    yield Variant(entry, tuple(steps), 0, violations)
    if len(steps) < 2 or entry.kind == "PHRASAL_VERB":
        return
    verb, after = steps[:2]
    if not entry.passive:
        if not (entry.is_idiom and verb.inflects and after.keys <= grammar.articles):
            return
        violations += ("passive",)
    if after.gap.startswith("noun_phrase") and entry.kind != "LIGHT_VERB":
        # The object is a slot, so the passive only empties it: "he was thrown to the wolves".
        emptied = after._replace(gap="", tolerated_gap="")
        yield Variant(entry, (verb, emptied, *steps[2:]), 0, violations)
        return
    # Nothing says where the object ends, so try each: "the cat was let out of the bag".
    moved = verb._replace(gap="fronted", tolerated_gap="fronted")
    for end in range(2, len(steps) + 1):
        if not steps[end - 1].is_function_word:
            yield Variant(entry, (*steps[1:end], moved, *steps[end:]), end - 1, violations)
