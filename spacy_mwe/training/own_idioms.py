"""Training `idiom_token` on a table of sentences, in one call."""

import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from .. import bundled
from ..configs import FOLDER as CONFIGS
from ..corpora.gold import Marked, with_marks
from ..errors import InputError
from ..expression import SPANS_KEY
from ..features.entries import EntryFinder
from ..features.words import Words
from ..lexicon.collection import Lexicon
from ..lexicon.phrases import phrase_entry
from ..spelling import fold
from ..tables import below_header, read_rows
from .assemble import require_new, save_with
from .idiom_uses import looked_up, looking_up
from .loop import fit_docs

_HEADERS = {
    "sentence": ("sentence", "text", "context", "example"),
    "phrase": ("phrase", "idiom", "expression", "mwe"),
    "label": ("label", "class", "usage", "use", "idiomatic"),
}
_CLASSES = dict.fromkeys(["idiomatic", "figurative", "i", "1", "true", "yes"], 1.0)
_CLASSES |= dict.fromkeys(["literal", "l", "0", "false", "no"], 0.0)
_EPOCHS, _BATCH_SIZE, _MIN_STEPS = 6, 64, 60
_ADAPTING = {
    "initialize.components.idiom_token": {"adapt": True},
    "training.optimizer.learn_rate.initial_rate": 0.0005,
    "training.optimizer.learn_rate.warmup_steps": 10,
}
# One sentence in this many is held out if there is no dev file.
_HELD_OUT = 10
# Fewer uses than this would calibrate worse than none.
_MIN_TO_CALIBRATE = 200


class _Row(NamedTuple):
    place: str
    sentence: str
    phrase: str
    idiomatic: float


def train_idioms(table: Path, dev_table: Path | None, output: Path, *, from_scratch: bool) -> str:
    """Save the bundled pipeline with a classifier that has learned the table, and its idioms."""
    require_new(output)
    rows = _read(table)
    if len({row.idiomatic for row in rows}) < 2:
        raise InputError(f"{table} has only one label. Add uses with the other.")
    if dev_table:
        held_out = _read(dev_table)
    else:
        sentences = sorted({row.sentence for row in rows})
        chosen = set(random.Random(0).sample(sentences, len(sentences) // _HELD_OUT))
        held_out = [row for row in rows if row.sentence in chosen]
        rows = [row for row in rows if row.sentence not in chosen]
    docs, new_phrases = _to_docs(rows + held_out)
    train, dev = docs[: len(rows)], docs[len(rows) :]
    settings = {"training.max_steps": max(_EPOCHS * len(train) // _BATCH_SIZE, _MIN_STEPS)}
    trained = fit_docs(
        CONFIGS / "idiom_token.cfg",
        train,
        dev if len(dev) >= _MIN_TO_CALIBRATE else [],
        settings | ({} if from_scratch else _ADAPTING),
    )
    save_with(
        {"idiom_token": trained}, output, [{"phrase": p, "kind": "IDIOM"} for p in new_phrases]
    )
    summary = f"Trained on {len(train):,} uses."
    if not dev:
        return summary
    scores = trained.get_pipe("idiom_token").score([Example(d, d) for d in dev])  # type: ignore[attr-defined]
    return f"{summary} Accuracy on {len(dev):,} others: {100 * scores['mwe_idiomatic_acc']:.1f}."


def _read(path: Path) -> list[_Row]:
    found = below_header(path, read_rows(path), _HEADERS, lambda columns: {*_HEADERS} <= {*columns})
    if not found or not found[1]:
        raise InputError(f"{path} has no rows under the header sentence, phrase, label. Add them.")
    columns, rows = found[0], []
    for number, cells in found[1]:
        row, place = dict(zip(columns, cells, strict=False)), f"{path}, line {number}"
        if len(cells) > len(columns) or not all(row.get(column) for column in _HEADERS):
            raise InputError(
                f"{place}: expected a sentence, a phrase and a label, but found {cells}. Put "
                "quotes around a sentence that holds the separator."
            )
        if (idiomatic := _CLASSES.get(fold(row["label"]).rstrip("."))) is None:
            raise InputError(f"{place}: {row['label']!r} is no label. Write idiomatic or literal.")
        rows.append(_Row(place, row["sentence"], row["phrase"], idiomatic))
    return rows


def _to_docs(rows: list[_Row]) -> tuple[list[Doc], list[str]]:
    """A Doc for each row, and the phrases that the bundled lexicon does not find as idioms."""
    nlp, known = looking_up(), Lexicon.bundled(bundled.LANG)
    with nlp.select_pipes(enable="mwe_tagger"):
        docs = list(nlp.pipe(row.sentence for row in rows))
    by_phrase = defaultdict(list)
    for row, doc in zip(rows, docs, strict=True):
        by_phrase[row.phrase].append((row, doc))
    for phrase, uses in by_phrase.items():
        try:
            lexicon = Lexicon(known.lang).updated(
                [phrase_entry(phrase, known, "IDIOM")], are_own=True
            )
        except InputError as error:
            raise InputError(f"{uses[0][0].place}: {error}") from None
        find = EntryFinder(lexicon, nlp.tokenizer, lenient=True)
        for row, doc in uses:
            words = Words([doc])
            if not (matches := find(words).candidates):
                raise InputError(
                    f"{row.place}: cannot find {phrase!r} in the sentence. Give it as written."
                )
            best = max(matches, key=lambda match: (len(match.positions), match.score))
            members = words.tokens[list(best.positions)].tolist()
            with_marks(doc, [Marked(members, "IDIOM", idiomatic=row.idiomatic)])
    marked = list(looked_up(nlp, docs))
    is_listed = (doc.spans[SPANS_KEY][0]._.mwe_literal_rate is not None for doc in marked)
    listed = {row.phrase for row, found in zip(rows, is_listed, strict=True) if found}
    return marked, [phrase for phrase in by_phrase if phrase not in listed]
