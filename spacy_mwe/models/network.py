"""What the networks have in common."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

# A gold answer that is not known.
UNKNOWN = -100
# Words in one padded batch: enough to keep the cores busy, few enough to bound memory.
_BATCH_CELLS = 8192
# A further LSTM call costs about as much as this many words of padding.
_CALL_CELLS = 192


class Network(nn.Module):
    """A module whose `forward` takes NumPy arrays and, given the gold answers, returns the loss."""

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=next(self.parameters()).device)


def fast_products() -> torch.autocast:
    """16-bit products on a processor that has them: twice as fast, and good enough to train."""
    capabilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return torch.autocast("cpu", torch.bfloat16, enabled=capabilities.get("avx512_bf16", False))


def batches_of_like_length(
    lengths: np.ndarray, call_cells: int = _CALL_CELLS
) -> Iterator[np.ndarray]:
    """Indices into `lengths`, in groups that waste little on padding, each longest first."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        longest = lengths[order[0]]
        fitting = lengths[order[: max(_BATCH_CELLS // longest, 1)]]
        padding = np.cumsum(longest - fitting)
        size = np.count_nonzero(padding <= call_cells)
        yield order[:size]
        order = order[size:]
