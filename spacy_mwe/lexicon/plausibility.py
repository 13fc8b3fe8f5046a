"""Rules for how likely it is that a match is its entry, and not words that met by chance."""

from .entry import Slot
from .grammar import Grammar
from .matcher import Match, Sentence

_UNBROKEN = 0.95
_PER_GAP_WORD = 0.96
_PERHAPS_A_PREPOSITION = 0.75
_UNLIKELY = 0.3


def plausibility(match: Match, sentence: Sentence, grammar: Grammar) -> float:
    """From 0 to 1. The values rank matches; they are not calibrated probabilities."""
    variant, members = match
    entry, head = variant.entry, members[variant.head]
    first, last = members[0], members[-1]
    n_gap_words = last - first + 1 - len(members)
    score = _UNBROKEN * _PER_GAP_WORD**n_gap_words

    def reads(pattern: str, position: int) -> bool:
        return bool(grammar.pattern(pattern).match(sentence.classes, position))

    if sentence.hyphened[first] or any(sentence.hyphened[last + 1 : last + 2]):
        return score * _UNLIKELY
    if variant.head and not reads("past", head):
        return score * _UNLIKELY
    is_used_as_verb = reads("verb", head) and not any(sentence.hyphened[m] for m in members)
    if entry.kind in ("PHRASAL_VERB", "LIGHT_VERB") and not is_used_as_verb:
        # "a walk-in clinic", "a look at"
        return score * _UNLIKELY
    takes_object_last = isinstance(entry.parts[-1], Slot)
    if entry.kind == "PHRASAL_VERB" and not takes_object_last and reads("preposition", last):
        # "turned on the radio" has room for the object; "turned the car off the road" has not.
        object_is_free = not n_gap_words and any(isinstance(part, Slot) for part in entry.parts)
        return score * (_PERHAPS_A_PREPOSITION if object_is_free else _UNLIKELY)
    return score
