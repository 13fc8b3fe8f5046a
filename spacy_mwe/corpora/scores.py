"""Scores of found expressions against marked ones, by their sets of members."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..expression import best, can_be_member, member_tokens, read, was_found
from ..spelling import fold
from .gold import Covers, covers_of, is_use_of, is_verbal

MEASURES = ("exact", "token", "link", "gapped", "unseen")

Members = tuple[int, ...]


def lemma_key(doc: Doc, members: Iterable[int]) -> str:
    """What makes two expressions the same: their lemmas in any order, as in PARSEME."""
    return " ".join(sorted(fold(doc[i].lemma_ or doc[i].text) for i in members))


def score_expressions(
    examples: Iterable[Example],
    spans_key: str,
    *,
    threshold: float = 0.5,
    is_seen: Callable[[str], bool] | None = None,
) -> dict[str, float | None]:
    """`mwe_<measure>_p`, `_r` and `_f` of what `best` picks, and `mwe_found_r`.

    The last is for texts that mark only some idioms: the share of them found, in either sense.
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        doc = example.reference
        if not (covers := covers_of(doc, spans_key)) or spans_key not in example.predicted.spans:
            continue
        if covers is Covers.marked:
            _count_found(counts["found"], example, spans_key, threshold)
            continue
        chosen = best(example.predicted, spans_key=spans_key, threshold=threshold)
        chosen = [span for span in chosen if covers is Covers.all or is_verbal(span)]
        found = [members for span in chosen if (members := _aligned(example, span))]
        gold = [_members(s) for s in doc.spans[spans_key] if read("mwe_idiomatic", s) != 0]
        _count_exact(counts["exact"], found, gold)
        _count_tokens(counts["token"], found, gold)
        counts["link"].update(
            found=_n_links(found), right=_n_kept(found, gold), gold=_n_links(gold)
        )
        counts["link"]["recalled"] += _n_kept(gold, found)
        _count_exact(counts["gapped"], *(_gapped(doc, some) for some in (found, gold)))
        if is_seen:
            unseen = [m for m in {*found, *gold} if not is_seen(_key(example, m))]
            _count_exact(counts["unseen"], *({*some} & {*unseen} for some in (found, gold)))
    scores: dict[str, float | None] = {"mwe_found_r": _ratios(counts["found"])[1]}
    for measure in MEASURES:
        names = (f"mwe_{measure}_{letter}" for letter in "prf")
        scores.update(zip(names, _ratios(counts[measure]), strict=True))
    return scores


def _members(span: Span) -> Members:
    return tuple(token.i for token in member_tokens(span))


def _aligned(example: Example, span: Span) -> Members:
    """A found expression's members among the reference's tokens."""
    x2y, doc = example.alignment.x2y, example.reference
    tokens = {int(j) for i in _members(span) for j in x2y[i].ravel()}
    return tuple(sorted(j for j in tokens if can_be_member(doc[j])))


def _key(example: Example, members: Members) -> str:
    """By the lemmas that the pipeline gave, as the expressions that it has seen are kept."""
    y2x = example.alignment.y2x
    return lemma_key(example.predicted, {int(i) for j in members for i in y2x[j].ravel()})


def _gapped(doc: Doc, expressions: Iterable[Members]) -> list[Members]:
    return [m for m in expressions if sum(map(can_be_member, doc[m[0] : m[-1] + 1])) > len(m)]


def _count_exact(
    counts: Counter[str], found: Collection[Members], gold: Collection[Members]
) -> None:
    right = len(set(found) & set(gold))
    counts.update(found=len(found), gold=len(gold), right=right, recalled=right)


def _count_tokens(counts: Counter[str], found: Sequence[Members], gold: Sequence[Members]) -> None:
    """PARSEME's measure: the tokens shared under the best pairing of the two sides."""
    shared = np.array([[len({*ours} & {*theirs}) for theirs in gold] for ours in found], int)
    right = int(shared[linear_sum_assignment(shared, maximize=True)].sum()) if shared.size else 0
    counts.update(found=sum(map(len, found)), gold=sum(map(len, gold)), right=right, recalled=right)


def _n_links(expressions: Iterable[Members]) -> int:
    return sum(len(members) - 1 for members in expressions)


def _n_kept(expressions: Iterable[Members], others: Sequence[Members]) -> int:
    """DiMSUM's measure: the links between consecutive members that lie within one of `others`."""
    links = (link for members in expressions for link in pairwise(members))
    return sum(any(a in other and b in other for other in others) for a, b in links)


def _count_found(counts: Counter[str], example: Example, spans_key: str, threshold: float) -> None:
    found = [
        _aligned(example, span)
        for span in example.predicted.spans[spans_key]
        if was_found(span) and read("mwe_score", span) >= threshold
    ]
    for span in example.reference.spans[spans_key]:
        if span.label_ == "IDIOM":
            marked = set(_members(span))
            counts.update(gold=1, recalled=int(any(is_use_of(some, marked) for some in found)))


def _ratios(counts: Counter[str]) -> tuple[float | None, ...]:
    if not counts["gold"] + counts["found"]:
        return None, None, None
    precision = counts["right"] / max(counts["found"], 1)
    recall = counts["recalled"] / max(counts["gold"], 1)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)
