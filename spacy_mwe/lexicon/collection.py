"""The entries that a component holds. They stay lines of text until they are needed."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from .. import bundled
from ..files import read_lines
from .entry import Entry, dictionary_form
from .grammar import grammar_of
from .reader import format_entry, format_lexicon, is_entry, parse_entry

LEXICON_FILE = "lexicon.txt"


class Lexicon:
    """One entry for each dictionary form."""

    def __init__(self, lang: str, lines: Iterable[str] = (), own: Iterable[str] = ()) -> None:
        """`lines` are as `format_entry` writes them."""
        self.lang, self.grammar = lang, grammar_of(lang)
        self.lines = list(filter(is_entry, lines))
        # The dictionary forms that the user asked for.
        self.own = frozenset(own)

    @classmethod
    def bundled(cls, lang: str) -> "Lexicon":
        """Empty for a language that has none."""
        path = bundled.DATA / lang / LEXICON_FILE
        return cls(lang, read_lines(path) if path.exists() else ())

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Entry]:
        return (parse_entry(line, self.grammar) for line in self.lines)

    def __str__(self) -> str:
        return format_lexicon(self.lines)

    def get(self, form: str) -> Entry | None:
        """The entry with this dictionary form."""
        line = self._by_form.get(form)
        return parse_entry(line, self.grammar) if line else None

    def named(self, lemma: str) -> Entry | None:
        """The entry of the expressions that have this `kb_id_`."""
        return self.get(self._spaced.get(lemma, lemma) if self.grammar.unspaced else lemma)

    def updated(self, entries: Iterable[Entry], *, are_own: bool) -> "Lexicon":
        """A copy with `entries`, which replace any of the same dictionary form."""
        added = {entry.dictionary_form: format_entry(entry) for entry in entries}
        own = self.own.union(added) if are_own else self.own.difference(added)
        copy = Lexicon(self.lang, own=own)
        copy._by_form = self._by_form | added
        copy.lines = list(copy._by_form.values())
        return copy

    def completed(self, entries: Iterable[Entry]) -> "Lexicon":
        """A copy with those of `entries` whose dictionary form it lacks."""
        missing = (entry for entry in entries if entry.dictionary_form not in self._by_form)
        return self.updated(missing, are_own=False)

    @cached_property
    def _by_form(self) -> dict[str, str]:
        return {dictionary_form(line[: line.index(" |")]): line for line in self.lines}

    @cached_property
    def _spaced(self) -> dict[str, str]:
        return {form.replace(" ", ""): form for form in self._by_form}
