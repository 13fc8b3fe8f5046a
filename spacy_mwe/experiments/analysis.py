"""The error analysis of the paper's section 5.1."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import ks_2samp
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from ..training.compound_table import Labelled
from ..training.tables import markdown

_LONGEST_NAME = 28
_N_BANDS = 4


def write_analysis(
    compounds: Sequence[Labelled], predicted: Sequence[str], counts: Mapping[str, int], output: Path
) -> None:
    """Write `analysis.md` and `confusion.png`. `counts` are those of words in the corpus."""
    gold = [compound.label for compound in compounds]
    labels = sorted(set(gold), key=lambda label: (-gold.count(label), label))
    scores = precision_recall_fscore_support(gold, predicted, labels=labels, zero_division=0)
    rows = [
        [label, *(f"{100 * score:.0f}" for score in row[:3]), f"{row[3]:.0f}"]
        for label, *row in zip(labels, *scores, strict=True)
    ]
    _plot(gold, predicted, labels).savefig(output / "confusion.png", dpi=80, bbox_inches="tight")
    sections = [
        "# Errors on the fine lexical validation set",
        markdown(["Label", "Precision", "Recall", "F1", "Compounds"], rows),
        "![Which labels are taken for which](confusion.png)",
        "## Word frequency",
        _frequency(compounds, np.array(gold) == np.array(predicted), counts),
    ]
    (output / "analysis.md").write_text("\n\n".join(sections) + "\n", encoding="utf-8")


def _frequency(
    compounds: Sequence[Labelled], is_right: np.ndarray, counts: Mapping[str, int]
) -> str:
    of_words = [[counts[word] for word in c.phrase.lower().split()] for c in compounds]
    rarest = np.array(list(map(min, of_words)))
    bands = [b for b in np.array_split(np.argsort(rarest, kind="stable"), _N_BANDS) if len(b)]
    rows = [
        [f"{rarest[b[0]]:,} to {rarest[b[-1]]:,}", f"{1 - is_right[b].mean():.0%}"] for b in bands
    ]
    table = markdown(["Count of the rarer word", "Errors"], rows)
    if is_right.all() or not is_right.any():
        return table
    right, wrong = (
        [count for n in np.flatnonzero(chosen) for count in of_words[n]]
        for chosen in (is_right, ~is_right)
    )
    test = ks_2samp(right, wrong)
    return (
        f"{table}\n\nThe median count of a word is {np.median(right):,.0f} in right answers and "
        f"{np.median(wrong):,.0f} in wrong ones.\nKolmogorov-Smirnov test: "
        f"D = {test.statistic:.3f}, p = {test.pvalue:.2g}."
    )


def _plot(gold: Sequence[str], predicted: Sequence[str], labels: list[str]) -> Figure:
    totals = np.array([gold.count(label) for label in labels])
    shares = confusion_matrix(gold, predicted, labels=labels) / totals[:, None]
    figure = Figure(figsize=(11, 10))
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    names = [label[:_LONGEST_NAME] for label in labels]
    axes.set_xticks(range(len(names)), names, rotation=90, fontsize=8)
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.set(xlabel="Predicted", ylabel="True, commonest first")
    figure.colorbar(image, label="Share of the true label's compounds", shrink=0.7)
    return figure
