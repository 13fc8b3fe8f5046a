"""The cross-validations of Fothergill and Baldwin (2012), with written and with induced flags."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy import sparse

from ..features.constituents import Modification
from ..features.groups import CONTEXT_GROUPS, DEFAULT_GROUPS, FLAG_GROUPS, TOKEN_GROUPS, flag_matrix
from ..models import svm
from ..training.resume import run_jobs
from .idiom_corpora import Corpus

N_FOLDS = 10
SOURCES = ("written", "induced")

# Feature sets. A group that reads flags is named with their source.
Groups = tuple[str, ...]
TYPE_SETS: dict[str, Groups] = {
    "None": (),
    "Lexical": ("lexical_type",),
    **{f"Modifiability, {source}": (f"modifiability {source}",) for source in SOURCES},
}
TOKEN_SETS: dict[str, Groups] = {
    "None": (),
    **{f"Violations, {source}": (f"violations {source}",) for source in SOURCES},
    "Token": TOKEN_GROUPS,
}
USE_SETS = TOKEN_SETS | {"Context": CONTEXT_GROUPS, "Token, context": TOKEN_GROUPS + CONTEXT_GROUPS}
ROWS: dict[str, Groups] = {
    "Majority": (),
    **{name: groups for name, groups in USE_SETS.items() if groups},
    **{
        f"All of the paper's, {source}": (
            "lexical_type",
            *(f"{group} {source}" for group in FLAG_GROUPS),
            *USE_SETS["Token, context"],
        )
        for source in SOURCES
    },
    "The default groups": tuple(f"{g} written" if g in FLAG_GROUPS else g for g in DEFAULT_GROUPS),
}

CROSSTYPE, SPECIALISED = "Crosstype", "Type-specialised"
_RUNS = {
    CROSSTYPE: [a + b for a, b in product(TYPE_SETS.values(), USE_SETS.values())],
    SPECIALISED: [groups + CONTEXT_GROUPS for groups in TOKEN_SETS.values()],
}


def induce(idioms: np.ndarray, modifications: Sequence[Modification]) -> list[Modification]:
    """Flags from uses without their labels.

    A constituent is modifiable if it is modified more often than the corpus's mean head, or mean
    other constituent, as the case may be.
    """
    modified = defaultdict(list)
    for idiom, (_, internal, adnominal) in zip(idioms, modifications, strict=True):
        modified[idiom].append(np.logical_or(internal, adnominal))
    rates = {idiom: np.mean(rows, axis=0).tolist() for idiom, rows in modified.items()}
    heads = [head for head, *_ in rates.values()]
    others = [rate for _, *rest in rates.values() for rate in rest]
    usual = [sum(some) / max(len(some), 1) for some in (heads, others)]
    flags = {
        idiom: tuple(rate > usual[position > 0] for position, rate in enumerate(row))
        for idiom, row in rates.items()
    }
    return [m._replace(allowed=flags[i]) for i, m in zip(idioms, modifications, strict=True)]


class Runs:
    """Each use's held-out margin, for each evaluation and feature set, kept in `folder`."""

    def __init__(self, corpus: Corpus, folder: Path) -> None:
        self.corpus, self._folder = corpus, folder
        induced = induce(corpus.idioms, corpus.modifications)
        self.modifications = dict(zip(SOURCES, (corpus.modifications, induced), strict=True))
        self._groups = corpus.groups | {
            f"{group} {source}": flag_matrix(group, self.modifications[source])
            for group, source in product(FLAG_GROUPS, SOURCES)
        }
        jobs = {
            self._path(evaluation, groups): partial(self._run, evaluation, groups)
            for evaluation, sets in _RUNS.items()
            for groups in (*sets, *ROWS.values())
        }
        # The jobs share the corpus's matrices, so they run in this process.
        run_jobs(jobs, folder.name, [])

    def margins(self, evaluation: str, groups: Groups) -> np.ndarray:
        """NaN for a use that the evaluation leaves out."""
        return np.load(self._path(evaluation, groups))  # type: ignore[no-any-return]

    def _path(self, evaluation: str, groups: Groups) -> Path:
        return self._folder / f"{'+'.join([evaluation, *groups]).lower().replace(' ', '-')}.npy"

    def _run(self, evaluation: str, groups: Groups, target: Path) -> None:
        gold, idioms = self.corpus.gold, self.corpus.idioms
        blocks = [self._groups[group] for group in groups] or [sparse.csr_matrix((len(gold), 1))]
        validate = svm.crosstype if evaluation == CROSSTYPE else svm.type_specialised
        np.save(target, validate(sparse.hstack(blocks, "csr"), gold, idioms, N_FOLDS))
