"""The composition functions of Vacareanu et al. (2020), sections 3.1 and 3.3."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Network, batches_of_like_length
from .skipgram import SkipGram


class Composer(Network):
    """Reads an expression into two states, which predict the words to its right and its left."""

    def __init__(self, *, vector_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.rightward = nn.LSTM(vector_width, width)
        self.objective: SkipGram | None = None

    def forward(
        self,
        vectors: np.ndarray,
        words: np.ndarray,
        bounds: np.ndarray,
        contexts: np.ndarray | None = None,
        dropout: float = 0.0,
    ) -> Tensor:
        """The two states of each expression, (expressions, 2, width), rightward first.

        vectors: (distinct words, vector_width).
        words: (words,) rows of `vectors`, in text order.
        bounds: (expressions, 4) positions in `words`: the first word of the context, the first
            member, the last member, and the last word of the context.
        contexts: (expressions, 2, window) what each state should predict; see `SkipGram`.
        """
        table = functional.dropout(self.tensor(vectors), dropout, self.training)
        states = torch.stack(self._states(table, words, bounds), dim=1)
        if contexts is None or self.objective is None:
            return states
        return self.objective.loss(states, self.tensor(contexts))

    def _states(self, table: Tensor, words: np.ndarray, bounds: np.ndarray) -> list[Tensor]:
        raise NotImplementedError

    def _read(
        self,
        lstm: nn.LSTM,
        table: Tensor,
        words: np.ndarray,
        origins: np.ndarray,
        stops: np.ndarray,
        step: int,
    ) -> Tensor:
        """The state at each stop. Stops with one origin share a run, as far as the farthest."""
        starts, run_of = np.unique(origins, return_inverse=True)
        distances = (stops - origins) * step
        lengths = np.zeros(len(starts), np.int64)
        np.maximum.at(lengths, run_of, distances + 1)
        by_run = np.argsort(run_of, kind="stable")
        stops_of_run = np.split(by_run, np.flatnonzero(np.diff(run_of[by_run])) + 1)
        column = np.empty(len(starts), np.int64)
        states, served = [], []
        for runs in batches_of_like_length(lengths):
            # Padding repeats the last word. It comes after every state that is read.
            offsets = np.minimum(np.arange(lengths[runs[0]])[:, None], lengths[runs] - 1)
            outputs, _ = lstm(table[self.tensor(words[starts[runs] + step * offsets])])
            column[runs] = np.arange(len(runs))
            here = np.concatenate([stops_of_run[run] for run in runs])
            states.append(outputs[self.tensor(distances[here]), self.tensor(column[run_of[here]])])
            served.append(here)
        return torch.cat(states)[self.tensor(np.argsort(np.concatenate(served)))]


class BiLSTMComposer(Composer):
    """Two LSTMs: one reads up to an expression's last member, one back to its first."""

    def __init__(self, *, vector_width: int, width: int) -> None:
        super().__init__(vector_width=vector_width, width=width)
        self.leftward = nn.LSTM(vector_width, width)

    def _states(self, table: Tensor, words: np.ndarray, bounds: np.ndarray) -> list[Tensor]:
        start, first, last, end = bounds.T
        return [
            self._read(self.rightward, table, words, start, last, step=1),
            self._read(self.leftward, table, words, end, first, step=-1),
        ]


class MemberLSTM(Composer):
    """The paper's MWE-only RNN: one LSTM that reads no context. Its last state serves as both."""

    def _states(self, table: Tensor, words: np.ndarray, bounds: np.ndarray) -> list[Tensor]:
        return 2 * [self._read(self.rightward, table, words, bounds[:, 1], bounds[:, 2], step=1)]
