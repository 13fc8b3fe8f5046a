"""What the boundary network is told of a match: `N_CUES` small whole numbers.

They are 0 where they do not apply. The last two are amounts.
"""

from ..expression import LABELS
from ..lexicon.entry import Slot
from ..lexicon.plausibility import VIOLATIONS, Judged

# Even numbers are for patterns, and the last two for any other label.
_KINDS = {label: 2 * number for number, label in enumerate(LABELS)}
_OTHER = 2 * len(LABELS)
_MOST = 6


def pattern_cues(label: str, n_members: int, strength: float) -> tuple[int, ...]:
    kind = _KINDS.get(label, _OTHER)
    return kind, min(n_members, _MOST), 0, 0, 0, 0, 0, 0, 0, 1 + int(14 * strength)


def entry_cues(judged: Judged) -> tuple[int, ...]:
    (variant, members), violations, misread, plausibility, *_ = judged
    entry = variant.entry
    slots = [isinstance(part, Slot) for part in entry.parts]
    return (
        _KINDS.get(entry.kind, _OTHER) + 1,
        min(len(members), _MOST),
        1 + min(members[-1] - members[0] + 1 - len(members), _MOST),
        1 + (VIOLATIONS.index(violations[0]) + 1 if violations else 0) + 5 * len(misread),
        1 + min(len(entry.glosses), 3),
        1 + (plausibility > 0.5) + (plausibility > 0.75),
        1 + slots[-1] + 2 * any(slots[1:-1]) + 4 * bool(variant.head),
        1 + min(sum(not step.is_function_word for step in variant.steps), 3),
        0 if entry.literal_percent is None else 1 + entry.literal_percent // 7,
        0,
    )
