"""The paper's protocol: the best on validation of five logistic regressions and five linear SVMs.

The objectives are those of scikit-learn's LogisticRegression and LinearSVC. Solving them in the
features' principal axes reaches the same classifiers many times faster.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics import f1_score

from ..training.tratz import Split

COSTS = (0.5, 1, 2, 5, 10)

# The summed loss of scores (examples, labels) against true and false, and its gradient.
Loss = Callable[[np.ndarray, np.ndarray], tuple[float, np.ndarray]]
Classifier = Callable[[np.ndarray], np.ndarray]
# The vector of each phrase, in lower case.
Embedding = Mapping[str, np.ndarray]


class Outcome(NamedTuple):
    dev_f1: float
    test_f1: float
    dev_labels: list[str]


def logistic(scores: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
    scores = scores - scores.max(axis=1, keepdims=True)
    odds = np.exp(scores)
    totals = odds.sum(axis=1, keepdims=True)
    return np.log(totals).sum(dtype=float) - scores[truth].sum(dtype=float), odds / totals - truth


def squared_hinge(scores: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
    errors = np.where(truth, np.minimum(scores - 1, 0), np.maximum(scores + 1, 0))
    return (errors**2).sum(dtype=float), 2 * errors


def probe(
    embedding: Embedding,
    split: Split,
    losses: Sequence[Loss] = (logistic, squared_hinge),
    costs: Sequence[float] = COSTS,
) -> Outcome:
    vectors = {
        p: np.stack([embedding[c.phrase.lower()] for c in some]) for p, some in split.items()
    }
    labels = {part: [c.label for c in some] for part, some in split.items()}
    fitted = classifiers(vectors["train"], labels["train"], losses, costs)
    best = max(fitted, key=lambda classify: weighted_f1(labels["dev"], classify(vectors["dev"])))
    dev, test = best(vectors["dev"]), best(vectors["test"])
    return Outcome(weighted_f1(labels["dev"], dev), weighted_f1(labels["test"], test), dev.tolist())


def weighted_f1(gold: Sequence[str], predicted: Sequence[str] | np.ndarray) -> float:
    return 100 * float(f1_score(gold, predicted, average="weighted", zero_division=0))


def classifiers(
    vectors: np.ndarray, labels: Sequence[str], losses: Sequence[Loss], costs: Sequence[float]
) -> Iterator[Classifier]:
    """One for each loss and cost. The intercept has no penalty."""
    names, numbers = np.unique(labels, return_inverse=True)
    truth = numbers[:, None] == np.arange(len(names))
    mean = vectors.mean(axis=0)
    variances, axes = np.linalg.eigh((vectors - mean).T.astype(float) @ (vectors - mean))

    def project(some: np.ndarray) -> np.ndarray:
        return np.c_[(some - mean) @ axes.astype(np.float32), np.ones(len(some), np.float32)]

    inputs = project(vectors).astype(np.float32)
    curvatures = np.append(variances.clip(0), len(vectors))[:, None] * truth.mean(axis=0)
    for loss, cost in product(losses, costs):
        if cost == costs[0]:
            weights = np.zeros(curvatures.shape)
        penalties = np.append(np.full(len(mean), 1 / cost), 0)[:, None]
        steps = (curvatures * (0.5 if loss is logistic else 6) + penalties) ** -0.5
        weights = _solve(loss, inputs, truth, penalties, steps, weights)
        yield lambda some, weights=weights: names[(project(some) @ weights).argmax(axis=1)]  # type: ignore[misc]


def _solve(
    loss: Loss,
    inputs: np.ndarray,
    truth: np.ndarray,
    penalties: np.ndarray,
    steps: np.ndarray,
    start: np.ndarray,
) -> np.ndarray:
    """The best weights. Measured in `steps`, the objective curves alike in every direction."""

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(steps.shape) * steps
        value, gradient = loss(inputs @ weights.astype(np.float32), truth)
        value += (penalties * weights**2).sum() / 2
        return value, ((inputs.T @ gradient + penalties * weights) * steps).ravel()

    options = {"ftol": 1e-5, "maxiter": 500}
    result = minimize(
        objective, (start / steps).ravel(), jac=True, method="L-BFGS-B", options=options
    )
    return result.x.reshape(steps.shape) * steps  # type: ignore[no-any-return]
