"""DiMSUM's nine columns (Schneider et al. 2016)."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from .conllu import read_sentences
from .gold import Marked, with_marks

SOURCE = "dimsum_id"

_N_COLUMNS = 9


def read_dimsum(vocab: Vocab, path: Path) -> Iterator[Doc]:
    """A Doc for each sentence, with no tags. Its id is `doc.user_data[SOURCE]`."""
    for _, rows, places in read_sentences(path, _N_COLUMNS):
        group_of: dict[str, list[int]] = {}
        for i, (number, _, _, _, tag, parent, *_) in enumerate(rows):
            if tag in ("B", "b"):
                group_of[number] = [i]
            elif tag in ("I", "i") and parent in group_of:
                group_of[number] = group_of.pop(parent)
                group_of[number].append(i)
            elif tag not in ("O", "o"):
                raise InputError(
                    f"{places[i]}: expected O, B, or I and the number of the member before."
                )
        marks = [Marked(some, _label([rows[i][3] for i in some])) for some in group_of.values()]
        doc = Doc(vocab, [row[1] for row in rows], sent_starts=[row[0] == "1" for row in rows])
        doc.user_data[SOURCE] = rows[0][-1]
        yield with_marks(doc, marks)


def _label(poses: list[str]) -> str:
    """DiMSUM names no kinds."""
    if poses[-1] == "PROPN" or (poses[0] == "PROPN" and poses[-1] != "NOUN"):
        return "NAME"
    if poses[0] == "VERB":
        return "PHRASAL_VERB" if set(poses[1:]) <= {"ADP", "ADV", "PART"} else "IDIOM"
    if poses[-1] == "NOUN" and poses[0] in ("NOUN", "PROPN", "ADJ"):
        return "ADJ_NOUN" if poses[0] == "ADJ" else "COMPOUND"
    return "FIXED"
