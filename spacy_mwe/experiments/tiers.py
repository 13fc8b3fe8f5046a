"""Our own relation classifier on the four Tratz splits: both tiers, and what each input adds."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
import spacy
from spacy.util import load_config, registry

from .. import bundled
from ..features.compounds import bracket, compound_words
from ..features.context import alone
from ..features.transformers import Texts
from ..files import write_bytes
from ..loading import load_model, model_files
from ..models.association import Pair
from ..models.nouns import NOUNS_FILE, Nouns
from ..models.weights import pack, unpack
from ..pipeline.composer import MWEComposer
from ..training import tratz
from ..training.own_relations import (
    DEFAULT_CONFIG,
    TRANSFORMER_CONFIG,
    fit_relations,
    score_relations,
)
from ..training.resume import digest, resumable, run_jobs
from ..training.states import transformer_states
from ..training.tables import markdown, mean_and_deviation


class Variant(NamedTuple):
    config: Path
    has_nouns: bool
    # The stored states that it reads, if any.
    states: str | None


VARIANTS = {
    "Word vectors": Variant(DEFAULT_CONFIG, False, None),
    "Word vectors and composer": Variant(DEFAULT_CONFIG, False, "composer"),
    "Word vectors and nouns: the default tier": Variant(DEFAULT_CONFIG, True, None),
    "The default tier and composer": Variant(DEFAULT_CONFIG, True, "composer"),
    "The default tier and transformers: the transformer tier": Variant(
        TRANSFORMER_CONFIG, True, "transformers"
    ),
}


class Setup(NamedTuple):
    data: Path
    vectors: Path
    nouns: Path
    # The pipeline whose composer is tried as an input.
    model: str
    # In place of those in the transformer tier's config.
    transformers: list[str]
    overrides: dict[str, Any]


@registry.misc("spacy_mwe.StoredStates.v1")
class StoredStates:
    """An encoder that looks its states up, so that all splits and seeds share one pass."""

    def __init__(self, path: str) -> None:
        arrays, meta = unpack(Path(path).read_bytes(), path)
        self._states = arrays["states"]
        self._row = {tuple(pair): row for row, pair in enumerate(meta["pairs"])}

    def __call__(self, texts: Texts) -> np.ndarray:
        return self._states[[self._row[tuple(text)] for text in texts]].astype(np.float32)


def compare(setup: Setup, output: Path, n_seeds: int, part: str) -> str:
    """Run what `output` lacks. Write and return the table of weighted F1 on `part`."""
    inputs = [
        setup.data / "tratz",
        setup.vectors,
        setup.nouns / NOUNS_FILE,
        model_files(setup.model),
    ]
    configs = digest([DEFAULT_CONFIG, TRANSFORMER_CONFIG])
    with resumable(output, inputs=digest(inputs), configs=configs, setup=repr(setup)):
        states = {
            output / name: partial(_store_states, setup, name)
            for name in ("transformers", "composer")
        }
        run_jobs(states, "states", inputs)
        files = {
            (name, split, seed): output / "runs" / f"{n}-{split.replace(' ', '-')}-{seed}.json"
            for seed, (n, name), split in product(range(n_seeds), enumerate(VARIANTS), tratz.SPLITS)
        }
        run_jobs(
            {path: partial(_run, setup, output, *key) for key, path in files.items()},
            "runs",
            inputs,
        )
        scores = {key: json.loads(path.read_text())[part] for key, path in files.items()}
        rows = [
            [
                name,
                *(
                    mean_and_deviation([scores[name, split, n] for n in range(n_seeds)])
                    for split in tratz.SPLITS
                ),
            ]
            for name in VARIANTS
        ]
        table = markdown([f"Weighted F1 on {part}", *tratz.SPLITS], rows)
        (output / "table.md").write_text(table + "\n", encoding="utf-8")
    return table


def _run(setup: Setup, work: Path, name: str, split_name: str, seed: int, target: Path) -> None:
    variant, split = VARIANTS[name], tratz.read_split(setup.data, split_name)
    overrides = {
        "paths.mwe_vectors": str(setup.vectors),
        "paths.nouns": str(setup.nouns) if variant.has_nouns else None,
        "system.seed": seed,
    }
    encoder = variant.states and {
        "@misc": "spacy_mwe.StoredStates.v1",
        "path": str(work / variant.states),
    }
    config = load_config(variant.config)
    config["components"]["mwe_relation"]["encoder"] = encoder
    nlp = fit_relations(split["train"], split["dev"], config, overrides | setup.overrides)
    scores = {
        part: 100 * score_relations(nlp, split[part])["mwe_relation_f"] for part in ("dev", "test")
    }
    target.write_text(json.dumps(scores))


def _store_states(setup: Setup, name: str, target: Path) -> None:
    nouns = Nouns.from_bytes((setup.nouns / NOUNS_FILE).read_bytes(), NOUNS_FILE)
    splits = (tratz.read_split(setup.data, split) for split in tratz.SPLITS)
    texts = {compound.phrase for split in splits for part in split.values() for compound in part}
    docs = spacy.blank(bundled.LANG).pipe(texts)
    phrases = [compound_words(doc[:]) for doc in docs]
    if name == "composer":
        pairs = sorted({bracket(words, known).pair for words in phrases for known in (nouns, None)})
        composer = cast(MWEComposer, load_model(setup.model).get_pipe("mwe_composer"))
        states = composer.states(
            alone([" ".join(pair).replace("-", " ").split() for pair in pairs])
        )
    else:
        pairs = sorted({bracket(words, nouns).pair for words in phrases})
        states = _transformer_states(pairs, setup.transformers, target.parent)
    write_bytes(target, pack({"states": states.astype(np.float16)}, {"pairs": pairs}))


def _transformer_states(pairs: Sequence[Pair], names: list[str], work: Path) -> np.ndarray:
    encoder = load_config(TRANSFORMER_CONFIG)["components"]["mwe_relation"]["encoder"]
    n_layers = encoder["n_layers"]
    each = [
        transformer_states(pairs, name, work, n_layers=n_layers)
        for name in names or encoder["names"]
    ]
    return np.concatenate(each, axis=-1)
