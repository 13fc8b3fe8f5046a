"""Entries from a wordnet, through the `wn` library."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from ..errors import InputError
from .collection import Lexicon
from .entry import ANY_KIND, Entry
from .phrases import NOTATION, phrase_entry


def wordnet_entries(specifier: str, lexicon: Lexicon) -> Iterator[Entry]:
    """Its lemmas of several words, but for the few that hold a mark of the notation."""
    try:
        import wn
    except ImportError as error:
        raise InputError("This needs wn. Install spacy-mwe with its `wordnet` extra.") from error
    try:
        words = wn.Wordnet(specifier, expand="").words()
    except wn.Error as error:
        raise InputError(
            f"wn has no lexicon {specifier!r}. Get it with: python -m wn download {specifier}"
        ) from error
    lemmas = [str(word.lemma()) for word in words]
    parts_of_speech: dict[str, list[str]] = defaultdict(list)
    glosses: dict[str, list[str]] = defaultdict(list)
    for lemma, word in zip(lemmas, words, strict=True):
        parts_of_speech[lemma].append(word.pos)
        if " " in lemma and not NOTATION.search(lemma):
            # A semicolon would part one definition into two meanings.
            definitions = (synset.definition() or "" for synset in word.synsets())
            glosses[lemma] += [text.replace(";", ",") for text in definitions]
    for lemma, meanings in glosses.items():
        if (pos := parts_of_speech[lemma][0]) != "n":
            kind = "" if pos == "v" else "FIXED"
        elif lemma.split()[-1].istitle():
            kind = "NAME"
        else:
            modifier = set(parts_of_speech.get(lemma.split()[0], "n"))
            kind = "ADJ_NOUN" if modifier & {"a", "s"} and "n" not in modifier else "COMPOUND"
        with suppress(InputError):
            entry = phrase_entry(lemma, lexicon, kind, meanings)
            if entry.kind == ANY_KIND:
                entry = phrase_entry(lemma, lexicon, "IDIOM", meanings)
            yield entry
