"""Lemmas from word endings, learned for each tag."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from os.path import commonprefix

# Whether the word keeps its case, how many characters to cut from its end, and what to append.
Edit = tuple[bool, int, str]
Rules = dict[str, Edit]

_UNCHANGED: Edit = (False, 0, "")
# Marks the start of a word, so that a rule can name a whole word.
_START = " "
_LONGEST_ENDING = 30


def lemmatize(word: str, rules: Rules) -> str:
    """Apply the rule for the longest ending of `word` that has one."""
    lower = word.lower()
    marked = (_START + lower)[-_LONGEST_ENDING:]
    endings = (marked[start:] for start in range(len(marked) + 1))
    keeps_case, cut, suffix = next((rules[end] for end in endings if end in rules), _UNCHANGED)
    stem = word if keeps_case else lower
    return stem[: len(stem) - cut] + suffix or word


def learn_rules(counts: Mapping[tuple[str, str], int]) -> Rules:
    """The fewest endings that give each (word, lemma) in `counts` its commonest edit."""
    votes: dict[str, Counter[Edit]] = defaultdict(Counter)
    for (word, lemma), count in counts.items():
        votes[(_START + word.lower())[-_LONGEST_ENDING:]][_edit(word, lemma)] += count
    rules: Rules = {}
    pending = [
        ("", _UNCHANGED, [(word, edits.most_common(1)[0][0]) for word, edits in votes.items()])
    ]
    while pending:
        ending, inherited, words = pending.pop()
        # An edit may cut only what the ending has matched; the inherited one wins a tie.
        tally = Counter({inherited: 0})
        tally.update(edit for _, edit in words if edit[1] <= len(ending))
        edit = tally.most_common(1)[0][0]
        if edit != inherited:
            rules[ending] = edit
        if any(wanted != edit for _, wanted in words):
            longer = defaultdict(list)
            for word, wanted in words:
                if len(word) > len(ending):
                    longer[word[-len(ending) - 1 :]].append((word, wanted))
            pending.extend((end, edit, group) for end, group in longer.items())
    return rules


def with_exceptions(rules: Rules, words: Iterable[str]) -> Rules:
    """The same rules, but that these lower-case words stay as they are."""
    return rules | {_START + word: _UNCHANGED for word in words if lemmatize(word, rules) != word}


def _edit(word: str, lemma: str) -> Edit:
    keeps_case = lemma != lemma.lower() and word[:1] == lemma[:1]
    stem = word if keeps_case else word.lower()
    shared = len(commonprefix([stem, lemma]))  # noqa: RUF071 (these are words, not paths)
    return keeps_case, len(stem) - shared, lemma[shared:]
