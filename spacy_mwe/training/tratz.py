"""Reading the noun compounds of Tratz (2011)."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..expression import SPANS_KEY, make_span, store
from ..files import read_lines

SHIPPED_SPLIT = "tratz_fine_grained_random"
FILES = {"train": "train.tsv", "dev": "val.tsv", "test": "test.tsv"}

# The coarse data has no rows of OBTAIN&ACCESS&SEEK, PERSONAL_NAME or PERSONAL_TITLE; these three
# are placed by their meaning.
_GROUPS = {
    "attribute": "ADJ-LIKE_NOUN EQUATIVE PARTIAL_ATTRIBUTE_TRANSFER",
    "causal": "CREATOR-PROVIDER-CAUSE_OF JUSTIFICATION MEANS SUBJECT",
    "cause": "EXPERIENCER-OF-EXPERIENCE",
    "complement": "RELATIONAL-NOUN-COMPLEMENT "
    "WHOLE+ATTRIBUTE&FEATURE&QUALITY_VALUE_IS_CHARACTERISTIC_OF",
    "containment": "AMOUNT-OF CONTAIN PART&MEMBER_OF_COLLECTION&CONFIG&SERIES "
    "SUBSTANCE-MATERIAL-INGREDIENT VARIETY&GENUS_OF",
    "loc_part_whole": "LOCATION WHOLE+PART_OR_MEMBER_OF",
    "objective": "OBJECTIVE",
    "other": "LEXICALIZED MEASURE OTHER PERSONAL_NAME PERSONAL_TITLE",
    "owner_emp_use": "EMPLOYER OWNER-USER USER_RECIPIENT",
    "purpose": "CREATE-PROVIDE-GENERATE-SELL MITIGATE&OPPOSE OBTAIN&ACCESS&SEEK "
    "ORGANIZE&SUPERVISE&AUTHORITY PERFORM&ENGAGE_IN PURPOSE",
    "time": "TIME-OF1 TIME-OF2",
    "topical": "TOPIC TOPIC_OF_COGNITION&EMOTION TOPIC_OF_EXPERT",
}
_COARSE = {label: group for group, fine in _GROUPS.items() for label in [group, *fine.split()]}


def read_tratz(nlp: Language, folder: Path, part: str) -> Iterator[Doc]:
    """A Doc for each compound in one part of the split in `folder`."""
    path = folder / FILES[part]
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        fields = [field.strip() for field in line.split("\t")]
        if len(fields) != 3 or not all(fields) or fields[2] not in _COARSE:
            raise InputError(
                f"{path}, line {number}: expected a modifier, a head and one of Tratz's labels, "
                "with tabs between them."
            )
        doc = nlp.make_doc(" ".join(fields[:2]))
        span = make_span(doc, "COMPOUND", doc.text)
        store(span, mwe_relation=fields[2], mwe_relation_coarse=_COARSE[fields[2]])
        doc.spans[SPANS_KEY] = [span]
        yield doc
