"""Training `mwe_relation` on labelled compounds, in one call."""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config, load_config_from_str, registry
from thinc.api import Config

from ..configs import FOLDER as CONFIGS
from ..errors import InputError
from ..pipeline.relation import MWERelation
from .assemble import require_new, save_with
from .compound_table import Labelled, read_compounds, to_docs, with_one_spelling
from .loop import fit

DEFAULT_CONFIG = CONFIGS / "mwe_relation.cfg"
TRANSFORMER_CONFIG = CONFIGS / "transformer" / "mwe_relation.cfg"

_EPOCHS, _BATCH_SIZE, _MIN_STEPS = 12, 128, 150
# One in this many of each label's compounds is held out if there is no dev file.
_HELD_OUT = 10


def train_relations(
    train_file: Path, dev_file: Path | None, output: Path, *, transformer: bool
) -> str:
    """Save the bundled pipeline with a classifier for the file's labels, and say how it scores."""
    require_new(output)
    compounds = read_compounds(train_file)
    if len({compound.label for compound in compounds}) < 2:
        raise InputError(f"{train_file} has only one label. Add compounds with another.")
    if dev_file:
        both = with_one_spelling(compounds + read_compounds(dev_file))
        train, dev = both[: len(compounds)], both[len(compounds) :]
    else:
        train, dev = _hold_out(compounds)
    trained = fit_relations(
        train, dev, load_config(TRANSFORMER_CONFIG if transformer else DEFAULT_CONFIG)
    )
    save_with({"mwe_relation": trained}, output)
    n_labels = len({compound.label for compound in train})
    summary = f"Trained on {len(train):,} compounds with {n_labels} labels."
    if not dev:
        return f"{summary} None were held out, so the scores are not calibrated."
    f1 = score_relations(trained, dev)["mwe_relation_f"]
    return f"{summary} Weighted F1 on {len(dev):,} others: {100 * f1:.1f}."


def fit_relations(
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
    config: Config,
    overrides: Mapping[str, Any] = {},
) -> Language:
    """Train by a config for as many steps as the data needs, and calibrate on `dev`."""
    settings = {"training.max_steps": max(_EPOCHS * len(train) // _BATCH_SIZE, _MIN_STEPS)}
    config = config.copy()
    with TemporaryDirectory() as folder:
        for part, compounds in {"train": train, "dev": dev}.items():
            path = Path(folder, part)
            path.write_text(json.dumps(compounds))
            config["corpora"][part] = {"@readers": "spacy_mwe.LabelledRows.v1", "path": str(path)}
        return fit(
            load_config_from_str(config.to_str(interpolate=False), {**settings, **overrides})
        )


@registry.readers("spacy_mwe.LabelledRows.v1")
def _labelled_rows(path: str) -> Callable[[Language], Iterator[Example]]:
    """Going through a DocBin would take longer than the training."""
    compounds = [Labelled(*row) for row in json.loads(Path(path).read_text())]
    return partial(_examples, compounds)


def _examples(compounds: Sequence[Labelled], nlp: Language) -> Iterator[Example]:
    return (Example(nlp.make_doc(doc.text), doc) for doc in to_docs(nlp, compounds))


def score_relations(nlp: Language, compounds: Sequence[Labelled]) -> dict[str, float]:
    return cast(MWERelation, nlp.get_pipe("mwe_relation")).score(list(_examples(compounds, nlp)))


def _hold_out(compounds: list[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    by_label = defaultdict(list)
    # A compound that is listed twice must not be on both sides.
    distinct = {(c.phrase.lower(), c.label): c for c in compounds}
    for key in random.Random(0).sample(sorted(distinct), len(distinct)):
        by_label[distinct[key].label].append(distinct[key])
    dev = [c for some in by_label.values() for c in some[: len(some) // _HELD_OUT]]
    return [c for some in by_label.values() for c in some[len(some) // _HELD_OUT :]], dev
