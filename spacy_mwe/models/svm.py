"""Linear SVMs that tell idiomatic uses from literal ones, and their cross-validation."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from .weights import Arrays

# The SVM's C. Idioms differ so much that the model which they share must be held back more.
_SHARED_COST = 0.01
_OWN_COST = 0.5
# An idiom with this many uses of each class gets a model of its own.
MIN_EACH = 10
_CALIBRATION_FOLDS = 5


class Linear(NamedTuple):
    """Weights for the columns that its training rows used, which are few of a hashed matrix's."""

    columns: np.ndarray
    weights: np.ndarray
    bias: float

    def __call__(self, matrix: sparse.csr_matrix) -> np.ndarray:
        places = np.searchsorted(self.columns, matrix.indices)
        is_known = np.append(self.columns, -1)[places] == matrix.indices
        terms = matrix.data * np.append(self.weights, 0)[places] * is_known
        return np.diff(np.append(0, np.cumsum(terms))[matrix.indptr]) + self.bias

    def scaled(self, slope: float, intercept: float) -> "Linear":
        return Linear(self.columns, slope * self.weights, slope * self.bias + intercept)


def fit(matrix: sparse.csr_matrix, gold: np.ndarray, cost: float) -> Linear:
    """With no features, or one class, it gives the majority."""
    from sklearn.svm import LinearSVC

    if not matrix.nnz or gold.all() or not gold.any():
        return Linear(np.zeros(0, np.int32), np.zeros(0, np.float32), 2 * float(gold.mean()) - 1)
    is_used = np.zeros(matrix.shape[1], bool)
    is_used[matrix.indices] = True
    columns = np.flatnonzero(is_used).astype(np.int32)
    place_of = np.empty(matrix.shape[1], np.int32)
    place_of[columns] = np.arange(len(columns))
    narrow = sparse.csr_matrix((matrix.data, place_of[matrix.indices], matrix.indptr))
    svm = LinearSVC(C=cost, dual=True, tol=0.1, random_state=0).fit(narrow, gold)
    weights = svm.coef_[0].astype(np.float32)
    return Linear(columns[weights != 0], weights[weights != 0], float(svm.intercept_[0]))


def crosstype(
    matrix: sparse.csr_matrix, gold: np.ndarray, idioms: np.ndarray, n_folds: int
) -> np.ndarray:
    """Each use's margin from a model that saw no use of its idiom."""
    names, numbers = np.unique(idioms, return_inverse=True)
    folds = np.random.default_rng(0).permutation(len(names))[numbers] % n_folds
    return _held_out(matrix, gold, folds, _SHARED_COST)


def type_specialised(
    matrix: sparse.csr_matrix, gold: np.ndarray, idioms: np.ndarray, n_folds: int
) -> np.ndarray:
    """Each use's margin from a model of its idiom's other uses. NaN if those are too few."""
    margins = np.full(len(gold), np.nan)
    for rows in _ambiguous(gold, idioms).values():
        margins[rows] = _held_out(matrix[rows], gold[rows], _dealt(gold[rows], n_folds), _OWN_COST)
    return margins


class IdiomModels(NamedTuple):
    """They give log-odds. The shared one serves each idiom that has none of its own."""

    shared: Linear
    own: dict[str, Linear]

    def __call__(self, matrix: sparse.csr_matrix, idioms: Sequence[str]) -> np.ndarray:
        logits = np.empty(len(idioms))
        for idiom in set(idioms):
            rows = np.flatnonzero(np.array(idioms) == idiom)
            logits[rows] = self.own.get(idiom, self.shared)(matrix[rows])
        return expit(logits)  # type: ignore[no-any-return]

    def to_arrays(self) -> Arrays:
        """The models in a row: the shared one, and then those of `own` in its order."""
        models = [self.shared, *self.own.values()]
        return {
            "columns": np.concatenate([model.columns for model in models]),
            "weights": np.concatenate([model.weights for model in models]),
            "biases": np.array([model.bias for model in models]),
            "ends": np.cumsum([len(model.columns) for model in models]),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, idioms: Sequence[str]) -> Self:
        columns, weights = (
            np.split(arrays[k], arrays["ends"][:-1]) for k in ("columns", "weights")
        )
        shared, *own = map(Linear, columns, weights, arrays["biases"].tolist())
        return cls(shared, dict(zip(idioms, own, strict=True)))


def train(
    matrix: sparse.csr_matrix, gold: np.ndarray, idioms: np.ndarray
) -> tuple[IdiomModels, dict[str, np.ndarray]]:
    """The calibrated models, and each kind's probabilities for the uses when held out."""
    if len(set(idioms)) >= _CALIBRATION_FOLDS:
        margins = crosstype(matrix, gold, idioms, _CALIBRATION_FOLDS)
    else:
        margins = _held_out(matrix, gold, _dealt(gold, _CALIBRATION_FOLDS), _SHARED_COST)
    slope, intercept = _platt(margins, gold)
    models = IdiomModels(fit(matrix, gold, _SHARED_COST).scaled(slope, intercept), {})
    held_out = {"shared": expit(slope * margins + intercept)}
    if ambiguous := _ambiguous(gold, idioms):
        margins = type_specialised(matrix, gold, idioms, _CALIBRATION_FOLDS)
        slope, intercept = _platt(margins[~np.isnan(margins)], gold[~np.isnan(margins)])
        held_out["own"] = expit(slope * margins + intercept)
        for idiom, rows in ambiguous.items():
            models.own[idiom] = fit(matrix[rows], gold[rows], _OWN_COST).scaled(slope, intercept)
    return models, held_out


def _ambiguous(gold: np.ndarray, idioms: np.ndarray) -> dict[str, np.ndarray]:
    """The rows of each named idiom that has enough uses of both classes."""
    names, numbers = np.unique(idioms, return_inverse=True)
    fewer = np.minimum(np.bincount(numbers, gold), np.bincount(numbers, ~gold))
    return {
        str(names[n]): np.flatnonzero(numbers == n)
        for n in np.flatnonzero(fewer >= MIN_EACH)
        if names[n]
    }


def _dealt(gold: np.ndarray, n_folds: int) -> np.ndarray:
    """A random fold for each use, such that the folds have the classes in like shares."""
    order = np.lexsort((np.random.default_rng(0).random(len(gold)), gold))
    return np.argsort(order) % n_folds


def _held_out(
    matrix: sparse.csr_matrix, gold: np.ndarray, folds: np.ndarray, cost: float
) -> np.ndarray:
    margins = np.empty(len(gold))
    for fold in np.unique(folds):
        test = folds == fold
        margins[test] = fit(matrix[~test], gold[~test], cost)(matrix[test])
    return margins


def _platt(margins: np.ndarray, gold: np.ndarray) -> tuple[float, float]:
    """From margins to log-odds. Margins that do no good on held-out uses give the base rate."""
    from sklearn.linear_model import LogisticRegression

    spread = float(margins.std()) or 1.0
    curve = LogisticRegression().fit(margins[:, None] / spread, gold)
    if curve.coef_[0, 0] <= 0:
        return 0.0, float(np.log(gold.sum() / (~gold).sum()))
    return float(curve.coef_[0, 0]) / spread, float(curve.intercept_[0])
