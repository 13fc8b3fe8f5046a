"""A lexicon entry."""

import re
from dataclasses import dataclass
from functools import cached_property

# The kind of an entry that takes the label of the pattern that its words match, or else IDIOM.
ANY_KIND = "?"
COMMA = ","

_NOTATION = re.compile(r" ?\([^)]*\)|/[^ ,]*|[*+<>]")


@dataclass(frozen=True)
class Word:
    """A constituent. The first of its spellings stands in the dictionary form."""

    spellings: tuple[str, ...]
    inflects: bool = False
    modifiable: bool = False
    optional: bool = False

    def __str__(self) -> str:
        text = "*" * self.modifiable + "/".join(self.spellings) + "+" * self.inflects
        return f"({text})" if self.optional else text


@dataclass(frozen=True)
class Slot:
    """A place for tokens that are not members, such as `<someone's>` or a comma."""

    name: str
    optional: bool = False

    def __str__(self) -> str:
        text = COMMA if self.name == COMMA else f"<{self.name}>"
        return f"({text})" if self.optional else text


@dataclass(frozen=True)
class Entry:
    parts: tuple[Word | Slot, ...]
    kind: str
    passive: bool = False
    glosses: tuple[str, ...] = ()
    # The share of its uses that are literal, in percent, if the lexicon says.
    literal_percent: int | None = None

    @property
    def is_idiom(self) -> bool:
        return self.kind in ("IDIOM", ANY_KIND)

    @cached_property
    def form(self) -> str:
        return " ".join(map(str, self.parts)).replace(f" {COMMA}", COMMA)

    @cached_property
    def dictionary_form(self) -> str:
        return dictionary_form(self.form)


def dictionary_form(form: str) -> str:
    """A form without its notation."""
    return _NOTATION.sub("", form).strip().replace(" '", "'")
