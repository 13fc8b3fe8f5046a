"""The results of Fothergill and Baldwin (2012), from our own runs."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import f1_score

from ..features.groups import CONTEXT_GROUPS
from ..files import replacing, write_bytes
from ..training.resume import digest, resumable
from ..training.tables import markdown
from .idiom_corpora import read_corpus
from .idiom_figure import Panel, draw
from .idiom_runs import (
    CROSSTYPE,
    ROWS,
    SOURCES,
    SPECIALISED,
    TOKEN_SETS,
    TYPE_SETS,
    USE_SETS,
    Groups,
    Runs,
)

_N_RESAMPLES = 2000


class Scores(NamedTuple):
    """In percent, micro-averaged over uses."""

    accuracy: float
    macro_f1: float
    idiomatic_recall: float
    literal_recall: float


def reproduce(features: Mapping[str, Path], output: Path) -> str:
    """Run what `output` lacks. Write figure.png and tables.md, and return the tables."""
    sections, panels = [], []
    with resumable(output, inputs=digest(features.values())):
        for name, folder in features.items():
            runs = Runs(read_corpus(folder), output / name.lower())
            panels.append(_panels(name, runs))
            sections += [f"## {name}", _evaluation(runs, CROSSTYPE), _evaluation(runs, SPECIALISED)]
            sections += [_types(runs, panels[-1][0]), _violations(runs)]
        with replacing(output / "figure.png") as scratch:
            draw(panels).savefig(scratch, dpi=70)
        tables = "\n\n".join(sections)
        write_bytes(output / "tables.md", f"{tables}\n".encode())
    return tables


def score(margins: np.ndarray, gold: np.ndarray) -> Scores:
    """Of the uses that have a margin."""
    is_scored = ~np.isnan(margins)
    predicted, gold = margins[is_scored] >= 0, gold[is_scored]
    is_right = predicted == gold
    macro_f1 = f1_score(gold, predicted, average="macro") if len(gold) else np.nan
    shares = _share(is_right), macro_f1, _share(is_right[gold]), _share(is_right[~gold])
    return Scores(*(100 * share for share in shares))


def _share(marks: np.ndarray) -> float:
    return float(marks.mean()) if len(marks) else np.nan


def _cells(values: Iterable[float]) -> list[str]:
    return ["-" if np.isnan(value) else f"{value:.1f}" for value in values]


def _violates(runs: Runs, source: str) -> np.ndarray:
    return np.array([bool(use.violations) for use in runs.modifications[source]])


def _evaluation(runs: Runs, evaluation: str) -> str:
    corpus = runs.corpus
    margins = {name: runs.margins(evaluation, groups) for name, groups in ROWS.items()}
    is_scored = ~np.isnan(margins["Majority"])
    heuristics = {
        f"Heuristic, {source}": np.where(is_scored, 0.5 - _violates(runs, source), np.nan)
        for source in SOURCES
    }
    header = [
        f"{evaluation}: {len(set(corpus.idioms[is_scored])):,} idioms, {is_scored.sum():,} uses",
        *["Accuracy", "Macro F1", "Idiomatic recall", "Literal recall"],
        *["Accuracy without development idioms"] * bool(corpus.is_development.any()),
    ]
    rows = []
    for name, row in ({"Majority": margins["Majority"]} | heuristics | margins).items():
        untouched = score(np.where(corpus.is_development, np.nan, row), corpus.gold)
        rows.append([name, *_cells([*score(row, corpus.gold), untouched.accuracy])][: len(header)])
    return markdown(header, rows)


def _types(runs: Runs, panel: Panel) -> str:
    """Figure 1a, and how far the flags are ahead of the lexical type features."""
    rows = [[name, *_cells(values)] for name, values in panel.series.items()]
    for source in SOURCES:
        flags, lexical = TYPE_SETS[f"Modifiability, {source}"], TYPE_SETS["Lexical"]
        leads = [_lead(runs, flags + groups, lexical + groups) for groups in USE_SETS.values()]
        rows.append([f"{source.capitalize()} less lexical", *leads])
    return markdown(["Crosstype accuracy by type features", *panel.categories], rows)


def _lead(runs: Runs, groups: Groups, others: Groups) -> str:
    """The gain in accuracy, and half of its 95% interval when the idioms are resampled."""
    first, second = (
        (runs.margins(CROSSTYPE, g) >= 0) == runs.corpus.gold for g in (groups, others)
    )
    numbers = np.unique(runs.corpus.idioms, return_inverse=True)[1]
    gains, sizes = np.bincount(numbers, 100.0 * first - 100.0 * second), np.bincount(numbers)
    draws = np.random.default_rng(0).integers(len(sizes), size=(_N_RESAMPLES, len(sizes)))
    low, high = np.percentile(gains[draws].sum(axis=1) / sizes[draws].sum(axis=1), [2.5, 97.5])
    return f"{gains.sum() / sizes.sum():+.1f} ± {(high - low) / 2:.1f}"


def _violations(runs: Runs) -> str:
    gold, idioms = runs.corpus.gold, runs.corpus.idioms
    firsts = np.unique(idioms, return_index=True)[1]
    flagged = [n for n in firsts if runs.modifications["written"][n].allowed]
    flags = {
        source: np.array([flag for n in flagged for flag in uses[n].allowed], bool)
        for source, uses in runs.modifications.items()
    }
    rows = []
    for source in SOURCES:
        violates = _violates(runs, source)
        marks = flags[source], violates[gold], violates[~gold], ~gold[violates]
        rows.append([source.capitalize(), *_cells(100 * _share(some) for some in marks)])
    header = ["Flags, %", "Modifiable constituents", "Idiomatic uses that violate"]
    table = markdown([*header, "Literal uses that violate", "Violations that are literal"], rows)
    agreement = 100 * _share(flags["written"] == flags["induced"])
    return (
        f"{table}\n\nThe lexicon has {len(flagged):,} of the {len(firsts):,} idioms. The two kinds "
        f"of flag agree on {agreement:.1f}% of their constituents."
    )


def _panels(name: str, runs: Runs) -> list[Panel]:
    def scores(evaluation: str, first: Groups, second: Groups) -> Scores:
        return score(runs.margins(evaluation, first + second), runs.corpus.gold)

    accuracies = {
        kind: [scores(CROSSTYPE, types, groups).accuracy for groups in USE_SETS.values()]
        for kind, types in TYPE_SETS.items()
    }
    panels = [Panel(f"(a) {name}: crosstype accuracy", "Type features", [*USE_SETS], accuracies)]
    for letter, kind in (("b", "idiomatic"), ("c", "literal")):
        recalls = {
            label: [
                getattr(scores(SPECIALISED, groups, context), f"{kind}_recall")
                for groups in TOKEN_SETS.values()
            ]
            for label, context in (("Without", ()), ("With", CONTEXT_GROUPS))
        }
        title = f"({letter}) {name}: type-specialised\n{kind} recall"
        panels.append(Panel(title, "Context", [*TOKEN_SETS], recalls))
    return panels
