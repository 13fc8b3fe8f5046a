"""Reading MAGPIE (Haagsma et al. 2020), as reformatted by Dankers et al. (2022)."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Token

from ..corpora.gold import Covers, with_spans
from ..errors import InputError
from ..expression import make_span, store
from ..features.words import set_token_array
from ..files import UTF8, read_archive, read_lines
from ..lexicon.grammar import grammar_of
from ..spelling import fold

SPLIT_FILE = "typebased_split_by_idiom.tsv"

_ARTICLES = ("a", "an", "the")
_SLOT = re.compile(r"\b(?:(?:someone|somebody|something)(?:'s)?|one's|oneself|yourself|your)\b")
_LONGEST_MODIFIER = 3


class Use(NamedTuple):
    words: list[str]
    mask: list[bool]
    idiom: str
    idiomatic: bool

    @property
    def text(self) -> str:
        """The sentence with its hyphens closed up, as people write them."""
        return re.sub(r"(?<=\w) - (?=\w)", "-", " ".join(self.words))


def read_uses(folder: Path) -> dict[str, list[Use]]:
    """The train, dev and test uses. Train loses the sentences that the other two have as well."""
    part_of = dict(line.split("\t") for line in read_lines(folder / SPLIT_FILE) if line)
    parts: dict[str, list[Use]] = {"train": [], "dev": [], "test": []}
    for name, text in sorted(_files(folder)):
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip():
                continue
            try:
                sentence, mask, idiom, label = line.split("\t")[:4]
                marks = [bit == "1" for _, bit in zip(sentence.split(), mask.split(), strict=True)]
                idiomatic = {"figurative": True, "literal": False}[label]
                parts[part_of[idiom]].append(Use(sentence.split(), marks, idiom, idiomatic))
            except (ValueError, KeyError) as error:
                raise InputError(
                    f"{folder}, {name}, line {number}: expected a sentence, a mask of its length, "
                    f"an idiom that {SPLIT_FILE} lists, and figurative or literal."
                ) from error
    held_out = {use.text for use in parts["dev"] + parts["test"]}
    parts["train"] = [use for use in parts["train"] if use.text not in held_out]
    return parts


def to_doc(nlp: Language, use: Use) -> Doc:
    """The sentence, with the members that `mwe_boundary` would give the idiom."""
    doc = nlp.make_doc(use.text)
    set_token_array(doc, ["SENT_START"], np.array([1] + [-1] * (len(doc) - 1)).astype(np.uint64))
    # The text differs from the words only in its spaces, so count the other characters.
    marked = np.repeat(use.mask, [len(word) for word in use.words])
    starts = np.cumsum([0] + [len(token) for token in doc])
    masked = [token for token in doc if marked[starts[token.i]]]
    fixed = [fold(token.text) for token in nlp.make_doc(_SLOT.sub("", use.idiom))]
    members = [token for token in masked if not token.is_punct]
    if _SLOT.search(use.idiom):
        members = [token for token in members if _is_one_of(token, fixed)]
    members = members or masked
    span = make_span(members + _articles(members, fixed), "IDIOM", use.idiom)
    store(span, mwe_idiomatic=float(use.idiomatic))
    return with_spans(doc, [span], Covers.marked)


def _is_one_of(token: Token, words: list[str]) -> bool:
    return not set(grammar_of("en").bases(fold(token.text))).isdisjoint(words)


def _articles(members: list[Token], fixed: list[str]) -> list[Token]:
    """The idiom's own articles, which MAGPIE's masks skip."""
    after_article = [word for before, word in pairwise(fixed) if before in _ARTICLES]
    articles, previous = [], -1
    for member in members:
        if _is_one_of(member, after_article):
            before = member.doc[max(previous + 1, member.i - _LONGEST_MODIFIER) : member.i]
            articles += [token for token in before if token.lower_ in _ARTICLES][-1:]
        previous = member.i
    return articles


def _files(folder: Path) -> Iterator[tuple[str, str]]:
    """The name and text of each idiom's file, whether they lie loose or in an archive."""
    archive = folder / "inputs.tar.xz"
    if not archive.exists():
        for path in (folder / "inputs").glob("*.tsv"):
            yield f"inputs/{path.name}", "\n".join(read_lines(path))
        return
    yield from ((name, data.decode(UTF8)) for name, data in read_archive(archive))
