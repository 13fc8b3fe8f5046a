"""Table 2 of Vacareanu et al. (2020), from our own runs."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any, cast

import numpy as np
import spacy
from spacy.util import load_config
from spacy.vocab import Vocab

from .. import bundled
from ..configs import FOLDER as CONFIGS
from ..errors import InputError
from ..features.index import POOLINGS, ContextIndex, pool
from ..features.phrases import phrase_words
from ..features.sources import Source, load_source
from ..files import read_lines
from ..loading import load_model, model_files
from ..pipeline.composer import MWEComposer
from ..training import tratz
from ..training.loop import fit
from ..training.resume import digest, resumable, run_jobs
from ..training.tables import markdown, mean_and_deviation
from . import baselines
from .analysis import write_analysis
from .corpora import BOUNDARIES, COUNTS_FILE, tratz_phrases
from .probe import logistic, probe

THRESHOLDS = (0, 5, 10, 25, 50)

# The paper's weighted F1 on the splits, in the order of `tratz.SPLITS`.
PUBLISHED = {
    "Majority by head": (0.0, 0.0, 60.83, 54.72),
    "Majority label": (6.56, 5.38, 7.37, 5.19),
    "Random": (9.18, 3.62, 9.22, 3.5),
    "Max pool": (39.25, 32.3, 54.62, 53.31),
    "Average": (41.72, 35.06, 58.13, 56.86),
    "Minimise L2": (43.14, 33.85, 61.0, 60.75),
    "MWE-only, pattern": (41.42, 37.18, 60.91, 59.7),
    "Context in training, pattern": (43.51, 36.53, 59.73, 57.97),
    "Context at test too, pattern": (44.38, 37.66, 59.57, 57.85),
    "MWE-only, supervised": (47.95, 36.9, 62.46, 60.44),
    "Context in training, supervised": (50.4, 37.82, 62.38, 60.76),
    "Context at test too, supervised": (49.75, 38.09, 62.2, 60.5),
    "Context in training, pattern, strict": (44.38, 37.07, 59.75, 58.52),
    "Context in training, supervised, strict": (50.35, 37.94, 62.62, 60.33),
    "Frozen BERT-base": (53.69, 40.89, 67.11, 64.48),
}
_ANALYSED = "Context in training, supervised", "fine lexical"
_SHIPPED = "The shipped composer"

# For each row that a run fills, and each split: the test score, and whatever else was found.
Results = dict[str, dict[str, dict[str, Any]]]


@dataclass(frozen=True)
class Setup:
    data: Path
    corpora: Path
    vectors: Path
    # The pipeline whose composer gets a row of its own.
    model: str
    transformer: str
    overrides: dict[str, Any]

    @cached_property
    def splits(self) -> dict[str, tratz.Split]:
        return {name: tratz.read_split(self.data, name) for name in tratz.SPLITS}

    @cached_property
    def phrases(self) -> list[str]:
        return sorted(tratz_phrases(self.data))

    @cached_property
    def words(self) -> list[list[str]]:
        return _tokenized(self.phrases)

    def index(self) -> ContextIndex:
        return ContextIndex.from_disk(self.corpora / BOUNDARIES["supervised"][0])

    def source(self) -> Source:
        if (source := load_source(str(self.vectors), Vocab()))[1] is None:
            raise InputError(
                f"{self.vectors} has no output vectors. Make it from a fastText .bin file."
            )
        return source

    def probed(self, vectors: np.ndarray) -> dict[str, dict[str, Any]]:
        embedding = dict(zip(self.phrases, vectors, strict=True))
        return {name: probe(embedding, split)._asdict() for name, split in self.splits.items()}


def reproduce(setup: Setup, output: Path, n_seeds: int) -> str:
    """Run what `output` lacks. Write and return the table, and write section 5.1's analysis."""
    inputs = digest([setup.corpora, setup.vectors, CONFIGS / "paper", model_files(setup.model)])
    with resumable(output, inputs=inputs, setup=repr(setup), n_seeds=n_seeds):
        runs: dict[str, Callable[[], Results]] = {
            "transformer": partial(_transformer, setup, output),
            "pooling": partial(_pooling, setup),
        }
        for seed in range(n_seeds):
            runs[f"baselines {seed}"] = partial(_seeded_baselines, setup, seed)
            for boundaries in BOUNDARIES:
                runs[f"context {boundaries} {seed}"] = partial(_context, setup, boundaries, seed)
                if "strict" not in boundaries:
                    runs[f"members {boundaries} {seed}"] = partial(
                        _members, setup, boundaries, seed
                    )
        runs["shipped"] = partial(_shipped, setup)
        files = {
            output / "runs" / f"{re.sub('[ ,]+', '-', name)}.json": run
            for name, run in runs.items()
        }
        run_jobs(
            {path: partial(_save, run) for path, run in files.items()}, "runs", [setup.corpora]
        )
        results = defaultdict(list)
        for path in files:
            for row, outcome in json.loads(path.read_text()).items():
                results[row].append(outcome)
        row, split = _ANALYSED
        counts = json.loads((setup.corpora / COUNTS_FILE).read_text())
        predicted = results[row][0][split]["dev_labels"]
        write_analysis(setup.splits[split]["dev"], predicted, counts, output)
        table = _table(results)
        (output / "table.md").write_text(table + "\n", encoding="utf-8")
    return table


def _table(results: dict[str, list[dict[str, dict[str, Any]]]]) -> str:
    rows = []
    for row in [*PUBLISHED, _SHIPPED]:
        cells = [
            mean_and_deviation([run[s]["test_f1"] for run in results[row]]) for s in tratz.SPLITS
        ]
        if row in PUBLISHED:
            cells = [
                f"{ours} ({theirs:.1f})" for ours, theirs in zip(cells, PUBLISHED[row], strict=True)
            ]
        rows.append([row, *cells])
    return markdown(["Weighted F1 on test: ours (the paper's)", *tratz.SPLITS], rows)


def _save(run: Callable[[], Results], target: Path) -> None:
    target.write_text(json.dumps(run()))


def _transformer(setup: Setup, work: Path) -> Results:
    states = baselines.frozen_transformer(setup.phrases, setup.transformer, work)
    return {"Frozen BERT-base": setup.probed(states)}


def _shipped(setup: Setup) -> Results:
    composer = cast(MWEComposer, load_model(setup.model).get_pipe("mwe_composer"))
    return {_SHIPPED: setup.probed(composer.embed(setup.phrases))}


def _pooling(setup: Setup) -> Results:
    vectors, _ = setup.source()
    return {
        "Average": setup.probed(baselines.average(setup.words, vectors)),
        "Max pool": setup.probed(baselines.max_pool(setup.words, vectors)),
        "Majority label": _guessed(setup, baselines.majority_label),
        "Majority by head": _guessed(setup, baselines.majority_by_head),
    }


def _seeded_baselines(setup: Setup, seed: int) -> Results:
    taught = _tokenized(list(read_lines(setup.corpora / BOUNDARIES["supervised"][1])))
    composed = baselines.minimise_l2(setup.words, taught, setup.index(), setup.source(), seed)
    return {
        "Minimise L2": setup.probed(composed),
        "Random": _guessed(setup, partial(baselines.random_label, seed=seed)),
    }


def _guessed(setup: Setup, score: Callable[[tratz.Split], float]) -> dict[str, dict[str, Any]]:
    return {name: {"test_f1": score(split)} for name, split in setup.splits.items()}


def _members(setup: Setup, boundaries: str, seed: int) -> Results:
    composer = _train(setup, "mwe_only.cfg", boundaries, seed)
    return {f"MWE-only, {boundaries}": setup.probed(composer.embed(setup.phrases))}


def _context(setup: Setup, boundaries: str, seed: int) -> Results:
    composer = _train(setup, "context_aware.cfg", boundaries, seed)
    alone = composer.embed(setup.phrases)
    results = {f"Context in training, {boundaries}": setup.probed(alone)}
    if "strict" not in boundaries:
        results[f"Context at test too, {boundaries}"] = _with_context(setup, composer, alone)
    return results


def _with_context(
    setup: Setup, composer: MWEComposer, alone: np.ndarray
) -> dict[str, dict[str, Any]]:
    """For each split, one logistic regression picks the pooling and threshold on validation."""
    index = setup.index()
    counts = np.array([len(uses) for uses in index.uses(setup.words)])
    pooled = {pooling: alone.copy() for pooling in POOLINGS}
    for found, vectors in pool(index, setup.words, 0, composer.compose):
        for pooling in POOLINGS:
            pooled[pooling][found] = vectors[pooling]
    embeddings = {
        (pooling, t): dict(
            zip(setup.phrases, np.where(counts[:, None] > t, pooled[pooling], alone), strict=True)
        )
        for pooling, t in product(POOLINGS, THRESHOLDS)
    }
    outcomes = {}
    for name, split in setup.splits.items():
        on_dev = {key: probe(e, split, [logistic], [1]).dev_f1 for key, e in embeddings.items()}
        choice = max(on_dev, key=on_dev.__getitem__)
        outcomes[name] = probe(embeddings[choice], split)._asdict() | {"choice": choice}
    return outcomes


def _train(setup: Setup, config: str, boundaries: str, seed: int) -> MWEComposer:
    index, phrases = (str(setup.corpora / file) for file in BOUNDARIES[boundaries])
    overrides = {
        "paths.index": index,
        "paths.phrases": phrases,
        "paths.mwe_vectors": str(setup.vectors),
        "system.seed": seed,
    }
    nlp = fit(load_config(CONFIGS / "paper" / config, overrides | setup.overrides))
    return cast(MWEComposer, nlp.get_pipe("mwe_composer"))


def _tokenized(phrases: list[str]) -> list[list[str]]:
    tokenizer = spacy.blank(bundled.LANG).tokenizer
    return [phrase_words(phrase, tokenizer) for phrase in phrases]
