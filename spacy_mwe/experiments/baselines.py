"""The baselines of the paper's Table 2."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import RidgeCV

from ..features.index import ContextIndex
from ..features.sources import Source
from ..models.skipgram import SkipGram
from ..models.vectors import WordVectors
from ..training.states import transformer_states
from ..training.tratz import Split, labels_by_head
from .probe import weighted_f1

Phrases = Sequence[Sequence[str]]

_WINDOW, _N_NEGATIVES = 2, 10
_EPOCHS, _USES_AT_ONCE = 3, 4096
# A compound's own vector means little with fewer sentences than this.
_MIN_SENTENCES = 5


def majority_label(split: Split) -> float:
    [(label, _)] = Counter(compound.label for compound in split["train"]).most_common(1)
    return _on_test(split, [label] * len(split["test"]))


def majority_by_head(split: Split) -> float:
    train = ((compound.phrase, compound.label) for compound in split["train"])
    return _on_test(split, labels_by_head(train, (c.phrase for c in split["test"])))


def random_label(split: Split, seed: int) -> float:
    drawn = random.Random(seed).choices(split["train"], k=len(split["test"]))
    return _on_test(split, [compound.label for compound in drawn])


def average(phrases: Phrases, vectors: WordVectors) -> np.ndarray:
    return np.array([vectors[words].mean(axis=0) for words in phrases])


def max_pool(phrases: Phrases, vectors: WordVectors) -> np.ndarray:
    return np.array([vectors[words].max(axis=0) for words in phrases])


def frozen_transformer(phrases: Sequence[str], name: str, work: Path) -> np.ndarray:
    """The mean of the last layer's states."""
    return transformer_states([(phrase,) for phrase in phrases], name, work)[:, 0]


def minimise_l2(
    phrases: Phrases, taught: Phrases, index: ContextIndex, source: Source, seed: int
) -> np.ndarray:
    """A linear map from the two halves' vectors to the compound's own, fitted on `taught`."""
    vectors = source[0]
    uses = index.uses(taught)
    fewest = min(_MIN_SENTENCES, sorted(map(len, uses))[-2])
    common = [n for n, some in enumerate(uses) if len(some) >= max(fewest, 1)]
    targets = _own_vectors([uses[n] for n in common], index, source, seed)

    def halves(some: Phrases) -> np.ndarray:
        return np.hstack(
            [
                average([words[part] for words in some], vectors)
                for part in (slice(-1), slice(-1, None))
            ]
        )

    ridge = RidgeCV(np.geomspace(1, 1e5, 6)).fit(halves([taught[n] for n in common]), targets)
    return ridge.predict(halves(phrases)).astype(np.float32)  # type: ignore[no-any-return]


def _own_vectors(
    uses: Sequence[np.ndarray], index: ContextIndex, source: Source, seed: int
) -> np.ndarray:
    """Skip-gram with each compound as one token, against the word vectors' frozen outputs."""
    vectors, outputs = source
    assert outputs is not None
    torch.manual_seed(seed)
    reading = index.reading(np.concatenate(uses))
    rows = vectors.rows(reading.texts)[reading.words]
    contexts = torch.tensor(reading.contexts(rows, _WINDOW))
    owners = torch.tensor(np.repeat(np.arange(len(uses)), list(map(len, uses))))
    objective = SkipGram(torch.tensor(outputs), learned=False, n_negatives=_N_NEGATIVES)
    objective.count(torch.tensor(rows))
    table = torch.zeros(len(uses), outputs.shape[1], requires_grad=True)
    optimizer = torch.optim.Adam([table], lr=0.01)
    for _ in range(_EPOCHS):
        for batch in torch.randperm(len(owners)).split(_USES_AT_ONCE):
            optimizer.zero_grad()
            objective.loss(table[owners[batch], None], contexts[batch]).backward()
            optimizer.step()
    return table.detach().numpy()


def _on_test(split: Split, labels: Sequence[str]) -> float:
    return weighted_f1([compound.label for compound in split["test"]], labels)
