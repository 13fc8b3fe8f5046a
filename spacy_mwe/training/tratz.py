"""Where the noun compounds of Tratz (2011) lie."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from .compound_table import Labelled, read_compounds

# Each split's name and folder.
SPLITS = {
    f"{grain} {kind}": f"tratz_{grain}_grained_{kind}"
    for kind in ("lexical", "random")
    for grain in ("coarse", "fine")
}
SHIPPED_SPLIT = "fine random"
FILES = {"train": "train.tsv", "dev": "val.tsv", "test": "test.tsv"}

Split = dict[str, list[Labelled]]


def read_split(data: Path, split: str) -> Split:
    folder = data / "tratz" / SPLITS[split]
    return {part: read_compounds(folder / name) for part, name in FILES.items()}


def labels_by_head(train: Iterable[tuple[str, str]], phrases: Iterable[str]) -> list[str]:
    """The baseline: the commonest label of each phrase's head, if `train` has that head."""
    counts = Counter((phrase.lower().split()[-1], label) for phrase, label in train)
    label_of = dict(pair for pair, _ in reversed(counts.most_common()))
    return [label_of.get(phrase.lower().split()[-1], "") for phrase in phrases]
