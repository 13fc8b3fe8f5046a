"""Making probabilities mean what they say, and measuring whether they do."""

from itertools import product

import numpy as np
from torch import Tensor
from torch.nn import functional

# A few dev examples can ask for any temperature, so it stays within these.
_TEMPERATURES = np.geomspace(0.5, 4, 100)
_SHIFTS = np.linspace(-1, 1, 21)


def best_temperature(logits: Tensor, gold: Tensor) -> float:
    """The one that makes `gold` likeliest. logits: (examples, labels)."""
    losses = [float(functional.cross_entropy(logits / t, gold)) for t in _TEMPERATURES]
    return float(_TEMPERATURES[np.argmin(losses)])


def best_line(odds: np.ndarray, gold: np.ndarray) -> tuple[float, float]:
    """The temperature, and the shift of the log-odds after it, that make `gold` likeliest."""
    signs = np.where(gold, -1, 1)
    lines = list(product(_TEMPERATURES.tolist(), _SHIFTS.tolist()))
    losses = [np.logaddexp(0, signs * (odds / t + shift)).sum() for t, shift in lines]
    return lines[np.argmin(losses)]


def calibration_error(scores: np.ndarray, is_right: np.ndarray) -> float:
    """The expected gap between a score and how often it is right, over ten bins."""
    gaps = np.bincount((scores * 10).astype(int).clip(max=9), scores - is_right)
    return float(np.abs(gaps).sum() / len(scores))
