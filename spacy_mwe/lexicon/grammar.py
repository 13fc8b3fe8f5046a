"""What may fill a gap, and how else a word is spelled. The facts are in the data files."""

import re
import tomllib
from functools import cache
from typing import Any

from ..bundled import DATA

_MAX_CACHED = 100_000


class Grammar:
    """Gives each word a class, one character long, so that a gap is a string to match."""

    def __init__(self, lang: str, lenient: bool) -> None:
        """A lenient grammar knows an idiom however much it is changed."""
        self.lenient = lenient
        rules = tomllib.loads((DATA / "gaps.toml").read_text(encoding="utf-8"))
        words = DATA / lang / "words.toml"
        language = tomllib.loads(words.read_text(encoding="utf-8")) if words.exists() else {}

        def listed(key: str) -> frozenset[str]:
            return frozenset(language.get(key, "").split())

        self.slots: dict[str, str] = rules["slots"]
        self.arcs: dict[str, list[str]] = rules["arcs"]
        self.modifier_nouns, self.articles = listed("modifier_nouns"), listed("articles")
        self.particles, self.prepositions = listed("particles"), listed("prepositions")
        self.function_words = listed("function_words")
        self.function_words |= self.articles | self.particles | self.prepositions
        self.placeholders: dict[str, str] = language.get("placeholders", {})
        self.unspaced: bool = language.get("unspaced", False)
        self.violation_weight: float = language.get("violation_weight", rules["violation_weight"])
        self.codes = {name: chr(0x100 + n) for n, name in enumerate(rules["classes"])}
        self._patterns: dict[str, str] = rules["patterns"] | language.get("patterns", {})
        self._patterns |= rules["lenient"] if lenient else {}
        self._by_tag = self._invert(language.get("tags", {}))
        self._by_word = self._invert(rules["words"]) | self._invert(language.get("words", {}))
        self._endings = _Rewrites(language.get("endings", []))
        self._respellings = _Rewrites(language.get("respellings", []))
        self._same = {word: x.split() for word, x in language.get("same", {}).items()}
        self._irregular: dict[str, list[str]] = {}
        for base, forms in language.get("irregular", {}).items():
            for form in forms.split():
                self._irregular.setdefault(form, []).append(base)
        self._hearst = {side: re.compile(x) for side, x in language.get("hearst", {}).items()}
        self._compiled: dict[str, re.Pattern[str]] = {}
        self._fits: dict[tuple[str, str], tuple[int, ...] | None] = {}

    def word_class(self, word: str, tag: str, pos: str) -> str:
        return (
            self._by_tag.get(tag) or self._by_word.get(word) or self.codes.get(pos, self.codes["X"])
        )

    def pattern(self, source: str) -> re.Pattern[str]:
        """Compile a regular expression over class names and the names of patterns."""
        if source not in self._compiled:
            self._compiled[source] = re.compile(self._expand(source))
        return self._compiled[source]

    def fit(self, source: str, gap: str) -> tuple[int, ...] | None:
        """The words to read as nouns so that `gap` fits: none or one. None if it cannot."""
        try:
            return self._fits[source, gap]
        except KeyError:
            if len(self._fits) > _MAX_CACHED:
                self._fits.clear()
            fit = self._fits[source, gap] = self._fit(self.pattern(source), gap)
            return fit

    def spellings(self, word: str) -> list[str]:
        """A folded word, and the others that stand for the same: "grey" and "gray"."""
        return [word, *self._same.get(word, ()), *self._respellings(word)]

    def bases(self, word: str) -> list[str]:
        """Every base of which a folded word may be a form, and some that nobody uses."""
        return [word, *self._irregular.get(word, ()), *self._endings(word)]

    def is_hearst(self, before: str, after: str) -> bool:
        """Whether the folded words around a phrase say what kind of thing it is."""
        texts = {"before": before, "after": after}
        return any(pattern.search(texts[side]) for side, pattern in self._hearst.items())

    def _fit(self, pattern: re.Pattern[str], gap: str) -> tuple[int, ...] | None:
        if pattern.fullmatch(gap):
            return ()
        for doubt in reversed(list(self.pattern("misread").finditer(gap))):
            if pattern.fullmatch(gap[: doubt.start()] + self.codes["NOUN"] + gap[doubt.end() :]):
                return (doubt.start(),)
        return None

    def _expand(self, source: str) -> str:
        def replace(name: re.Match[str]) -> str:
            return self.codes.get(name[0]) or f"(?:{self._expand(self._patterns[name[0]])})"

        return "".join(re.sub(r"[A-Za-z_]+", replace, source).split())

    def _invert(self, classes: dict[str, str]) -> dict[str, str]:
        return {item: self.codes[name] for name, items in classes.items() for item in items.split()}


class _Rewrites:
    """Gives a word as each rule that applies to it rewrites it."""

    def __init__(self, rules: list[Any]) -> None:
        self._rules = [(re.compile(old), new) for old, new in rules]
        # Most words meet no rule, and one search tells so. Groups would lose their numbers in it.
        has_groups = any(re.search(r"\\\d", old) for old, _ in rules)
        self._any = re.compile("" if has_groups else "|".join(f"(?:{old})" for old, _ in rules))

    def __call__(self, word: str) -> list[str]:
        if not self._any.search(word):
            return []
        return [old.sub(new, word, 1) for old, new in self._rules if old.search(word)]


@cache
def grammar_of(lang: str, lenient: bool = False) -> Grammar:
    return Grammar(lang, lenient)
