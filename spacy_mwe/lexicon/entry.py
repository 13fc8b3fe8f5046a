"""A lexicon entry."""

from dataclasses import dataclass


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
    """A place for words that are not members, such as `<someone's>`."""

    name: str
    optional: bool = False

    def __str__(self) -> str:
        return f"(<{self.name}>)" if self.optional else f"<{self.name}>"


@dataclass(frozen=True)
class Entry:
    parts: tuple[Word | Slot, ...]
    kind: str
    passive: bool
    glosses: tuple[str, ...]

    @property
    def dictionary_form(self) -> str:
        words = [
            part.name if isinstance(part, Slot) else part.spellings[0]
            for part in self.parts
            if not part.optional
        ]
        return " ".join(words).replace(" '", "'")
