"""Skip-gram with negative sampling (Mikolov et al. 2013), as the composer's objective."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_SMOOTHING = 0.75
# One draw serves a whole batch, which makes the loss a single matrix product.
_SHARED_NOISE_WORDS = 256
_SCORED_NOISE_WORDS = 1024


class SkipGram(nn.Module):
    """Scores states against output vectors. Context words are rows of these, or -1 for none.

    The unigram counts behind the noise distribution grow as training reads the corpus.
    """

    outputs: Tensor
    counts: Tensor

    def __init__(self, outputs: Tensor, *, learned: bool, n_negatives: int) -> None:
        super().__init__()
        self.learned = learned
        self.n_negatives = n_negatives
        self.outputs = nn.Parameter(outputs, requires_grad=learned)
        self.register_buffer("counts", torch.zeros(len(outputs), dtype=torch.int64))

    def count(self, rows: Tensor) -> None:
        self.counts += torch.bincount(rows[rows >= 0], minlength=len(self.counts))

    def loss(self, states: Tensor, contexts: Tensor) -> Tensor:
        """The mean over context words. states: (..., width); contexts: (..., window)."""
        present = contexts >= 0
        drawn = torch.multinomial(self._noise_weights(), _SHARED_NOISE_WORDS, replacement=True)
        true, noise = self._scores(states, contexts, drawn)
        noise_loss = self.n_negatives * functional.softplus(noise).mean(dim=-1, keepdim=True)
        losses = (functional.softplus(-true) + noise_loss) * present
        return losses.sum() / present.sum().clamp(min=1)

    def wins(self, states: Tensor, contexts: Tensor) -> Tensor:
        """For each context word, the share of noise words that it outscores."""
        # Even quantiles, since a random draw would move the score more than training does.
        shares = self._noise_weights().cumsum(dim=0)
        steps = torch.arange(_SCORED_NOISE_WORDS, device=shares.device) + 0.5
        quantiles = torch.searchsorted(shares, steps * shares[-1] / _SCORED_NOISE_WORDS)
        true, noise = self._scores(states, contexts, quantiles)
        beaten = torch.searchsorted(noise.sort(dim=-1).values, true)
        return beaten[contexts >= 0] / _SCORED_NOISE_WORDS

    def _noise_weights(self) -> Tensor:
        return self.counts.float() ** _SMOOTHING + 1e-9

    def _scores(self, states: Tensor, contexts: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        true = (self.outputs[contexts] * states[..., None, :]).sum(dim=-1)
        return true, (states @ self.outputs[noise].T).float()
