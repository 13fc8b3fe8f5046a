"""What may fill a gap, and how a word inflects. The facts are in the data files."""

import re
import tomllib
from functools import cache

from ..bundled import DATA


class Grammar:
    """Gives each word a class, one character long, so that a gap is a string to match."""

    def __init__(self, lang: str) -> None:
        rules = tomllib.loads((DATA / "gaps.toml").read_text(encoding="utf-8"))
        words = DATA / lang / "words.toml"
        language = tomllib.loads(words.read_text(encoding="utf-8")) if words.exists() else {}
        self.slots: dict[str, str] = rules["slots"]
        self.modifier_nouns = frozenset(language.get("modifier_nouns", "").split())
        self._patterns: dict[str, str] = rules["patterns"]
        self._codes = {name: chr(0x100 + n) for n, name in enumerate(rules["classes"])}
        self._by_tag = self._invert(language.get("tags", {}))
        self._by_word = self._invert(language.get("words", {}))
        self._endings = [
            [(re.compile(old), new) for old, new in choices]
            for choices in language.get("endings", {}).values()
        ]
        self._irregular: dict[str, str] = language.get("irregular", {})
        self._hearst = {side: re.compile(x) for side, x in language.get("hearst", {}).items()}
        self._compiled: dict[str, re.Pattern[str]] = {}

    def word_class(self, word: str, tag: str, pos: str) -> str:
        return (
            self._by_tag.get(tag)
            or self._by_word.get(word)
            or self._codes.get(pos, self._codes["X"])
        )

    def pattern(self, source: str) -> re.Pattern[str]:
        """Compile a regular expression over class names and the names of patterns."""
        if source not in self._compiled:
            self._compiled[source] = re.compile(self._expand(source))
        return self._compiled[source]

    def forms(self, base: str) -> set[str]:
        """Every spelling that `base` may have when inflected, and some that nobody uses."""
        forms = {base, *self._irregular.get(base, "").split()}
        for choices in self._endings:
            forms.add(
                next((old.sub(new, base, 1) for old, new in choices if old.search(base)), base)
            )
        return forms

    def is_hearst(self, before: str, after: str) -> bool:
        """Whether the folded words around a phrase say what kind of thing it is."""
        texts = {"before": before, "after": after}
        return any(pattern.search(texts[side]) for side, pattern in self._hearst.items())

    def _expand(self, source: str) -> str:
        def replace(name: re.Match[str]) -> str:
            return self._codes.get(name[0]) or f"(?:{self._expand(self._patterns[name[0]])})"

        return "".join(re.sub(r"[A-Za-z_]+", replace, source).split())

    def _invert(self, classes: dict[str, str]) -> dict[str, str]:
        return {
            item: self._codes[name] for name, items in classes.items() for item in items.split()
        }


@cache
def grammar_of(lang: str) -> Grammar:
    return Grammar(lang)
