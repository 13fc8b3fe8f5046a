"""The syntactic form of the JDMWE dictionary, as far as Fothergill and Baldwin (2012) show it."""

import re
from dataclasses import replace
from itertools import accumulate

from ..errors import InputError
from ..spelling import plain
from .entry import Slot, Word

_EXAMPLE = "[N wo] *V30"
_STRUCTURE = re.compile(r"[^,]*[\[\]*][^,]*")
# A star before a bracket goes to the first word inside, which is where a modifier would stand.
_SYMBOL = re.compile(r"([\[*][\[*\s]*)?(\w+)[\]\s]*")
_INFLECTS = re.compile(r"[VA]|[A-Z]\w*\d")

Parts = tuple[Word | Slot, ...]


def apply_brackets(parts: Parts, flags: str) -> tuple[Parts, str]:
    """The parts as a structure among the flags marks them, and the other flags."""
    flags = plain(flags)
    if not (found := _STRUCTURE.search(flags)):
        return parts, flags
    structure = found[0].strip()
    depths = list(accumulate((mark == "[") - (mark == "]") for mark in structure))
    if _SYMBOL.sub("", structure) or min(depths) < 0 or depths[-1]:
        raise InputError(f"cannot read the brackets {structure!r}. Write them as in {_EXAMPLE}.")
    symbols = _SYMBOL.findall(structure)
    words = {n: part for n, part in enumerate(parts) if isinstance(part, Word)}
    if len(symbols) != len(words):
        raise InputError(
            f"{structure!r} has {len(symbols)} symbols, but the form has {len(words)} words. "
            "Give one symbol for each word, and put spaces between the words."
        )
    marked = list(parts)
    for (n, word), (before, symbol) in zip(words.items(), symbols, strict=True):
        marked[n] = replace(
            word,
            modifiable=word.modifiable or "*" in before,
            inflects=word.inflects or bool(_INFLECTS.fullmatch(symbol)),
        )
    return tuple(marked), flags.replace(found[0], "", 1)
