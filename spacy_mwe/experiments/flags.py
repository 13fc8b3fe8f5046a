"""Do the lexicon's flags agree with how a corpus uses its idioms?"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import DocBin
from spacy.util import minibatch
from tqdm import tqdm

from .. import bundled
from ..features.candidates import Candidate
from ..features.entries import EntryFinder
from ..features.words import Words
from ..lexicon.collection import Lexicon
from ..lexicon.entry import Entry, Word
from ..training.tables import markdown

# So that a match is nearly always the idiom itself.
_MOST_LITERAL = 10
_MIN_USES = 5


def check_flags(corpus: Path, n_shards: int) -> str:
    """A table of how often idioms with and without each flag show what it allows."""
    nlp, lexicon = spacy.blank(bundled.LANG), Lexicon.bundled(bundled.LANG)
    idioms = {
        entry.dictionary_form: entry
        for entry in lexicon
        if entry.literal_percent is not None
        and entry.literal_percent <= _MOST_LITERAL
        and all(isinstance(part, Word) and not part.optional for part in entry.parts)
    }
    find = EntryFinder(Lexicon(lexicon.lang).updated(idioms.values(), are_own=False), nlp.tokenizer)
    seen: dict[tuple[str, bool], dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for path in tqdm(sorted(corpus.glob("*.spacy"))[:n_shards], desc="flags", unit="shard"):
        for docs in minibatch(DocBin().from_disk(path).get_docs(nlp.vocab), 256):
            words = Words(docs)
            for match in find(words).candidates:
                for flag, is_set, shows in _evidence(idioms[match.lemma], match, words):
                    seen[flag, is_set][match.lemma].append(shows)
    rows = []
    for (flag, is_set), by_idiom in sorted(seen.items()):
        if shares := [np.mean(uses) for uses in by_idiom.values() if len(uses) >= _MIN_USES]:
            rows.append(
                [flag, "yes" if is_set else "no", str(len(shares)), f"{np.mean(shares):.1%}"]
            )
    return markdown(["Flag", "Set", "Idioms", "Uses that show it"], rows)


def _evidence(entry: Entry, match: Candidate, words: Words) -> Iterator[tuple[str, bool, bool]]:
    parts = [part for part in entry.parts if isinstance(part, Word)]
    if len(match.positions) != len(parts):
        return
    is_in_order = words.lemmas[match.positions[0]] in parts[0].spellings
    if parts[0].inflects and str(parts[1]) in ("a", "an", "the"):
        yield "passive", entry.passive, not is_in_order
    if is_in_order and words.tags[match.positions[-1], 1] == words.vocab.strings["NOUN"]:
        has_gap = match.positions[-1] - match.positions[0] >= len(parts)
        yield "modifiable", any(part.modifiable for part in parts), has_gap
        last = words.folded[words.orths.of_word[match.positions[-1]]]
        yield "last noun inflects", parts[-1].inflects, last not in parts[-1].spellings
