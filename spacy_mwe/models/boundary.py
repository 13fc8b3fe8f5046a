"""The network that scores candidates, and links words into expressions that nothing lists."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import Convolutions, Spelling
from .network import UNKNOWN, Network

N_CUES, N_CUE_VALUES = 10, 16
N_PAIR_FEATURES = 6
N_TAG_BUCKETS = 1024

_N_SPELLINGS = 4096
_LINK_WIDTH = 32
_SIDE_WEIGHT = 0.3
# Marking misses many expressions, so one that is marked counts for more than one that is not.
_MARKED_WEIGHT = 1.7
_IMPOSSIBLE = -30.0


class Gold(NamedTuple):
    # (candidates,) from 0 to 1, and how much each counts.
    scores: np.ndarray
    weights: np.ndarray
    # (words,) each, as `Answers` has them, or `UNKNOWN`.
    links: np.ndarray
    labels: np.ndarray
    ends: np.ndarray
    # (words,) 0 for the conventions that the network should follow; 1 and 2 for others.
    conventions: np.ndarray


class Answers(NamedTuple):
    scores: np.ndarray
    # For each word, 0, or 1 more than the distance back to the member before it. A distance of
    # 0 means an expression of one word.
    links: np.ndarray
    link_scores: np.ndarray
    labels: np.ndarray
    # The probability that the word, if it is a member, is the last.
    ends: np.ndarray

    @classmethod
    def split(cls, output: np.ndarray, n_candidates: int) -> "Answers":
        links, link_scores, labels, ends = output[n_candidates:].reshape(4, -1)
        return cls(output[:n_candidates], links.astype(int), link_scores, labels.astype(int), ends)


class BoundaryNetwork(Network):
    """Convolutions over the words, their tags and the candidates that they are members of."""

    def __init__(
        self,
        *,
        vector_width: int,
        state_width: int,
        n_labels: int,
        width: int,
        depth: int,
        max_gap: int,
    ) -> None:
        super().__init__()
        self.n_distances = max_gap + 2
        self.word = nn.Linear(vector_width, width)
        self.spelling = Spelling(_N_SPELLINGS, width)
        self.tag = nn.Embedding(N_TAG_BUCKETS, width)
        self.cue = nn.Embedding(N_CUES * N_CUE_VALUES, width)
        self.convention = nn.Embedding(3, width)
        for embedding in (self.tag, self.cue, self.convention):
            nn.init.normal_(embedding.weight, std=0.2)
        self.amounts = nn.Linear(2, width, bias=False)
        self.role = nn.Parameter(torch.randn(3, width))
        self.neighbours = nn.Linear(2 * N_PAIR_FEATURES, width)
        self.state = nn.Linear(state_width, width) if state_width else None
        self.layers = Convolutions(width, depth)
        self.candidate = nn.Linear(4 * width + 2 * N_PAIR_FEATURES, width)
        self.score = nn.Linear(width, 1)
        self.heads = nn.Linear(width, 2 * _LINK_WIDTH + 2 + n_labels)
        self._head_widths = [_LINK_WIDTH, _LINK_WIDTH, 2, n_labels]
        self.pair = nn.Linear(N_PAIR_FEATURES + 1, _LINK_WIDTH, bias=False)
        self.distance = nn.Parameter(0.2 * torch.randn(self.n_distances, _LINK_WIDTH))
        self.link = nn.Linear(_LINK_WIDTH, 1)
        nn.init.constant_(self.link.bias, -4)

    def forward(
        self,
        vectors: np.ndarray,
        spellings: np.ndarray,
        words: np.ndarray,
        tags: np.ndarray,
        pairs: np.ndarray,
        possible: np.ndarray,
        cues: np.ndarray,
        members: np.ndarray,
        states: Callable[[], Tensor] | None = None,
        gold: Gold | None = None,
        dropout: float = 0.0,
    ) -> Tensor:
        """The `Answers`, end to end.

        vectors, spellings: a row for each distinct word.
        words: (words,) rows of these, with `SEPARATOR_WIDTH` times -1 between two sentences.
        tags: (words, 2) hashed.
        pairs: (words, distances, N_PAIR_FEATURES), of each word and the one so far before it.
        possible: (words, distances), whether those two can be linked.
        cues: (candidates, N_CUES).
        members: (members, 4) of all candidates: the candidate, the word, whether it is the first
            (0), an inner (1) or the last (2) member, and its distance from the one before.
        states: gives (words, state_width) from a transformer, out of the sight of Thinc.
        """

        def drop(values: Tensor) -> Tensor:
            return functional.dropout(values, dropout, self.training)

        ids, pair_features = self.tensor(words), self.tensor(pairs)
        owner, place, role, distance = self.tensor(members).T
        static = functional.layer_norm(self.tensor(vectors), vectors.shape[-1:])
        table = self.word(drop(static)) + self.spelling(self.tensor(spellings)).sum(dim=1)
        cue_states = self.cue(self.tensor(cues + N_CUE_VALUES * np.arange(N_CUES))).sum(dim=1)
        amounts = np.where(cues[:, -2:], cues[:, -2:] / 4 - 2, 0).astype(np.float32)
        cue_states = cue_states + self.amounts(self.tensor(amounts))
        before = pair_features[:, 1]
        inputs = table[ids] + self.tag(self.tensor(tags)).sum(dim=1)
        inputs = inputs + self.neighbours(torch.cat([before, before.roll(-1, 0)], dim=1))
        conventions = gold.conventions if gold else np.zeros(1, np.int64)
        inputs = inputs + self.convention(self.tensor(conventions))
        if self.state is not None and states is not None:
            inputs = inputs + self.state(states())
        inputs = inputs.index_add(0, place, cue_states[owner] * self.role[role])
        hidden = drop(self.layers(drop(inputs), ids >= 0, dropout))

        def pooled(values: Tensor, owners: Tensor, how: str) -> Tensor:
            empty = values.new_zeros(len(cues), values.shape[1])
            index = owners[:, None].expand_as(values)
            return empty.scatter_reduce(0, index, values, how, include_self=False)

        joints = pair_features[place, distance][role > 0]
        features = [hidden[place[role == 0]], hidden[place[role == 2]], drop(cue_states)]
        features += [pooled(hidden[place], owner, "mean")]
        features += [pooled(joints, owner[role > 0], how) for how in ("amin", "mean")]
        logits = self.score(self.candidate(torch.cat(features, dim=1)).relu())[:, 0].float()

        support = logits.detach().sigmoid()[owner] * (distance > 0)
        listed = support.new_zeros(possible.size)
        listed.scatter_reduce_(0, place * self.n_distances + distance, support, "amax")
        later, earlier, ends, labels = self.heads(hidden).split(self._head_widths, dim=1)
        link_logits = self._link_logits(later, earlier, pair_features, listed.view(possible.shape))
        link_logits = link_logits.masked_fill(~self.tensor(possible), _IMPOSSIBLE)
        link_logits = functional.pad(link_logits, (1, 0))
        if gold is not None:
            return self._loss(logits, link_logits, labels, ends, gold)
        link_scores, links = link_logits.softmax(dim=1).max(dim=1)
        of_words = [links, link_scores, labels.argmax(dim=1), ends.softmax(dim=1)[:, 1]]
        return torch.cat([logits.sigmoid(), *of_words])

    def _link_logits(self, later: Tensor, earlier: Tensor, pairs: Tensor, listed: Tensor) -> Tensor:
        steps = torch.arange(max(len(later), self.n_distances), device=later.device)
        earlier = earlier[(steps[: len(later), None] - steps[: self.n_distances]).clamp(min=0)]
        hidden = self.pair(torch.cat([pairs, 2 * listed[..., None]], dim=-1)) + self.distance
        hidden += later[:, None]
        hidden += earlier
        logits: Tensor = self.link(hidden.relu_())[..., 0].float()
        return logits

    def _loss(
        self, logits: Tensor, links: Tensor, labels: Tensor, ends: Tensor, gold: Gold
    ) -> Tensor:
        def choice(scores: Tensor, answers: np.ndarray) -> Tensor:
            return functional.cross_entropy(
                scores.float(), self.tensor(answers), ignore_index=UNKNOWN, reduction="sum"
            )

        loss = functional.binary_cross_entropy_with_logits(
            logits,
            self.tensor(gold.scores),
            self.tensor(gold.weights),
            reduction="sum",
            pos_weight=logits.new_tensor(_MARKED_WEIGHT),
        )
        loss = loss + choice(links, gold.links)
        loss = loss + _SIDE_WEIGHT * (choice(labels, gold.labels) + choice(ends, gold.ends))
        return 10 * loss / len(links)
