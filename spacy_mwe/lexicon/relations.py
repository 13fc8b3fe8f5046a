"""What is known of Tratz's labels: the coarse label and the paraphrase of each."""

import tomllib
from functools import cache
from typing import NamedTuple

from ..bundled import DATA, LANG


class Label(NamedTuple):
    coarse: str
    paraphrase: str


@cache
def tratz_labels() -> dict[str, Label]:
    groups = tomllib.loads((DATA / LANG / "relations.toml").read_text(encoding="utf-8"))
    return {
        label: Label(coarse, paraphrase)
        for coarse, labels in groups.items()
        for label, paraphrase in labels.items()
    }
