"""How a match departs from its entry, and a rule for how likely it is to be that entry."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .entry import Slot
from .grammar import Grammar
from .matcher import Match, Text

VIOLATIONS = ("modifier", "determiner", "inflection", "passive")

_UNBROKEN = 0.95
_PER_GAP_WORD = 0.96
_PERHAPS_A_PREPOSITION = 0.75
_PARSED = 0.7
_MISREAD = 0.8
_UNLIKELY = 0.3
_OFTEN_LITERAL = 30


class Judged(NamedTuple):
    match: Match
    # What the entry forbids, out of `VIOLATIONS`.
    violations: tuple[str, ...]
    # The places of the words in its gaps that must be nouns, though they are not tagged so.
    misread: tuple[int, ...]
    # From 0 to 1. The values rank matches; they are not calibrated probabilities.
    plausibility: float
    is_parsed: bool
    literal_rate: float | None


def judge(
    match: Match, text: Text, hyphened: Sequence[bool], grammar: Grammar, *, is_parsed: bool = False
) -> Judged | None:
    """None if the form of a word rules the entry out. A parse vouches for any gap."""
    variant, members = match
    after_object = members[variant.head - 1] + 1
    if variant.head and not grammar.pattern("fronted_verb").match(text.classes, after_object):
        return None
    violations, misread = list(variant.violations), []
    for step, member in zip(variant.steps, members, strict=True):
        if not step.inflects and step.keys.isdisjoint(text.spellings[member]):
            if not variant.entry.is_idiom or step.is_function_word:
                return None
            violations.append("inflection")
    for step, (before, member) in zip(variant.steps[1:], pairwise(members), strict=True):
        if member > before + 1 and not is_parsed:
            gap = text.classes[before + 1 : member]
            misread += [before + 1 + n for n in grammar.fit(step.tolerated_gap, gap) or ()]
            is_loosened = variant.entry.is_idiom and step.gap != step.tolerated_gap
            if is_loosened and grammar.fit(step.gap, gap) != grammar.fit(step.tolerated_gap, gap):
                violations.append("modifier")
    if len(misread) > 1 or (
        not grammar.lenient and _ends_mid_phrase(match, text, hyphened, grammar)
    ):
        return None
    score = _PARSED if is_parsed else _plausibility(match, text.classes, hyphened, grammar)
    score *= grammar.violation_weight ** bool(violations) * _MISREAD ** len(misread)
    return Judged(
        match,
        tuple(dict.fromkeys(violations)),
        tuple(misread),
        score,
        is_parsed,
        _literal_rate(match, text, grammar),
    )


def fullest(matches: Iterable[Judged]) -> list[Judged]:
    """The matches, less those that took a word of their entry for a gap or left it out."""
    matches = list(matches)
    rivals = defaultdict(list)
    for (variant, members), *_ in matches:
        for member in members:
            rivals[id(variant.entry), member].append(members)
    return [
        judged
        for judged in matches
        for variant, members in [judged.match]
        if not any(
            len(rival) > len(members) and set(members).issubset(rival)
            for rival in rivals[id(variant.entry), members[0]]
        )
    ]


def _literal_rate(match: Match, text: Text, grammar: Grammar) -> float | None:
    entry, first, last = match.variant.entry, match.members[0], match.members[-1]
    if entry.literal_percent is None:
        return None
    # "looked up" is often literal, but seldom with an object: "looked it up", "looked up the word".
    particle = "PARTICLE" if last > first + 1 else "PARTICLE (DET | POSSESSIVE)"
    has_object = entry.kind == "PHRASAL_VERB" and grammar.pattern(particle).match(
        text.classes, last
    )
    return (entry.literal_percent / 100) ** (2 if has_object else 1)


def _ends_mid_phrase(match: Match, text: Text, hyphened: Sequence[bool], grammar: Grammar) -> bool:
    """As in "in the black car": the one telling word of an often literal idiom modifies a noun."""
    entry, steps, last = match.variant.entry, match.variant.steps, match.members[-1]
    return (
        entry.is_idiom
        and (entry.literal_percent or 0) >= _OFTEN_LITERAL
        and all(step.is_function_word for step in steps[:-1])
        and not hyphened[last]
        and bool(grammar.pattern("modifier noun").match(text.classes, last))
    )


def _plausibility(match: Match, classes: str, hyphened: Sequence[bool], grammar: Grammar) -> float:
    variant, members = match
    entry, head = variant.entry, members[variant.head]
    first, last = members[0], members[-1]
    n_gap_words = last - first + 1 - len(members)
    score = _UNBROKEN * _PER_GAP_WORD**n_gap_words

    def reads(pattern: str, position: int) -> bool:
        return bool(grammar.pattern(pattern).match(classes, position))

    if hyphened[first] or hyphened[last + 1]:
        return score * _UNLIKELY
    if entry.kind not in ("PHRASAL_VERB", "LIGHT_VERB"):
        return score
    if not reads("verb", head) or any(hyphened[member] for member in members):
        # "a walk-in clinic", "a look at"
        return score * _UNLIKELY
    takes_object_last = isinstance(entry.parts[-1], Slot)
    if entry.kind == "PHRASAL_VERB" and not takes_object_last and reads("preposition", last):
        # "turned on the radio" has room for the object; "turned the car off the road" has not.
        object_is_free = not n_gap_words and any(isinstance(part, Slot) for part in entry.parts)
        return score * (_PERHAPS_A_PREPOSITION if object_is_free else _UNLIKELY)
    return score
