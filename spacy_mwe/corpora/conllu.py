"""CoNLL-U, and the two formats that add expressions to it: PARSEME's .cupt and .conllulex."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from spacy.parts_of_speech import IDS as POS_IDS  # type: ignore[import-not-found]
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..errors import InputError
from ..expression import LABELS, SPANS_KEY, best, can_be_member, member_tokens, read, was_found
from ..files import read_lines, replacing
from .gold import Covers, Marked, is_verbal, with_marks

CUPT_HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"

_EXPRESSIONS, _LEXCAT = 10, 11
_LABELS = {"VID": "IDIOM", "LVC": "LIGHT_VERB", "N": "COMPOUND"}
_LABELS |= dict.fromkeys(["VPC", "IVPC", "IAV", "IRV", "MVC", "LS"], "PHRASAL_VERB")
_CATEGORIES = {"IDIOM": "VID", "LIGHT_VERB": "LVC.full", "PHRASAL_VERB": "VPC.full"}
_SENTENCE_ID = "source_sent_id"


class Sentence(NamedTuple):
    comments: list[str]
    # The columns of each word, and its place in the file.
    rows: list[list[str]]
    places: list[str]


def read_sentences(path: Path, n_columns: int) -> Iterator[Sentence]:
    """Ranges, such as that of a contraction, and empty nodes are left out."""
    sentence = Sentence([], [], [])
    for number, line in enumerate(read_lines(path), 1):
        columns = [column.strip() for column in line.split("\t")]
        if sentence.rows and (not any(columns) or columns[0] == "1" or line.startswith("#")):
            yield sentence
            sentence = Sentence([], [], [])
        if line.startswith("#"):
            sentence.comments.append(line[1:].strip())
        elif any(columns) and not set(columns[0]) & set("-."):
            if (
                columns[0] != str(len(sentence.rows) + 1)
                or len(columns) < n_columns
                or not columns[1]
            ):
                raise InputError(
                    f"{path}, line {number}: expected the word numbered {len(sentence.rows) + 1}, "
                    f"in {n_columns} columns or more with tabs between them."
                )
            sentence.rows.append(columns)
            sentence.places.append(f"{path}, line {number}")
    if sentence.rows:
        yield sentence


def to_doc(vocab: Vocab, sentences: Sequence[Sentence]) -> Doc:
    """With the sentences' tags, lemmas and parse, as far as they have them."""
    rows = [row for sentence in sentences for row in sentence.rows]

    def column(number: int) -> list[str]:
        return ["" if row[number] == "_" else row[number] for row in rows]

    for row, place in (pair for s in sentences for pair in zip(s.rows, s.places, strict=True)):
        if row[3] != "_" and row[3] not in POS_IDS:
            raise InputError(f"{place}: {row[3]} is not a universal part of speech. Write _.")
    is_parsed = len(sentences) == 1 and all(row[6].isdigit() and row[7] != "_" for row in rows)
    is_parsed = is_parsed and max(int(row[6]) for row in rows) <= len(rows)
    return Doc(
        vocab,
        words=[row[1] for row in rows],
        spaces=["SpaceAfter=No" not in row[9] for row in rows],
        lemmas=column(2),
        pos=column(3),
        tags=column(4),
        morphs=column(5),
        heads=[(int(row[6]) or n + 1) - 1 for n, row in enumerate(rows)] if is_parsed else None,
        deps=column(7) if is_parsed else None,
        sent_starts=None if is_parsed else [row[0] == "1" for row in rows],
    )


def label_of(category: str, words: Sequence[str]) -> str:
    """Our label for a category of PARSEME or STREUSLE."""
    if category in LABELS:
        return category
    if category == "N" and words[0][0].isupper() and not words[-1][0].islower():
        return "NAME"
    return _LABELS.get(category.removeprefix("V.").partition(".")[0], "FIXED")


def read_cupt(vocab: Vocab, path: str | Path) -> list[Doc]:
    """A Doc for each sentence of a PARSEME file, with its expressions in `doc.spans["mwe"]`."""
    sentences = list(read_sentences(Path(path), _EXPRESSIONS + 1))
    marks = list(map(_cupt_marks, sentences))
    others = {"COMPOUND", "ADJ_NOUN", "NAME", "FIXED"}
    is_wider = any(mark.label in others for some in marks for mark in some)
    docs = []
    for sentence, some in zip(sentences, marks, strict=True):
        is_blind = all(row[_EXPRESSIONS] == "_" for row in sentence.rows)
        covers = Covers.marked if is_blind else Covers.all if is_wider else Covers.verbal
        docs.append(with_marks(to_doc(vocab, [sentence]), some, covers))
        for name, _, value in (comment.partition(" = ") for comment in sentence.comments):
            if name == _SENTENCE_ID:
                docs[-1].user_data[name] = value
    return docs


def read_conllulex(vocab: Vocab, path: Path) -> Iterator[Doc]:
    """A Doc for each sentence of a STREUSLE file, with its strong expressions."""
    for sentence in read_sentences(path, _LEXCAT + 1):
        groups: dict[str, list[int]] = {}
        for i, row in enumerate(sentence.rows):
            groups.setdefault(row[_EXPRESSIONS].partition(":")[0], []).append(i)
        groups.pop("_", None)
        marks = [
            _marked(sentence, some, sentence.rows[some[0]][_LEXCAT]) for some in groups.values()
        ]
        yield with_marks(to_doc(vocab, [sentence]), marks)


def write_cupt(docs: Iterable[Doc], path: str | Path, *, verbal_only: bool = False) -> None:
    """Write the Docs' given spans and, of those that were found, the `best`."""
    with replacing(Path(path)) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(f"{CUPT_HEADER}\n")
        for number, doc in enumerate(docs, 1):
            file.writelines(f"{line}\n" for line in cupt_lines(doc, str(number), verbal_only))


def cupt_lines(doc: Doc, name: str, verbal_only: bool = False) -> Iterator[str]:
    spans = [span for span in best(doc) if was_found(span)]
    spans += [span for span in doc.spans[SPANS_KEY] if not was_found(span)]
    sentences = list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]
    # A file's own sentence may have several roots.
    sentences = [doc[:]] if _SENTENCE_ID in doc.user_data else sentences
    sentence_of = [n for n, sentence in enumerate(sentences) for _ in sentence]
    codes: dict[int, list[str]] = {}
    counts = [0] * len(sentences)
    for span in sorted(spans, key=lambda span: (span.start, span.end)):
        category = read("mwe_category", span)
        category = category or (_CATEGORIES[span.label_] if is_verbal(span) else span.label_)
        if verbal_only and category in (*LABELS, ""):
            continue
        counts[place := sentence_of[span.start]] += 1
        for n, i in enumerate(_with_hyphens(span)):
            suffix = "" if n else f":{category or 'IDIOM'}"
            codes.setdefault(i, []).append(f"{counts[place]}{suffix}")
    for n, sentence in enumerate(sentences, 1):
        if tokens := [token for token in sentence if not token.is_space]:
            numbers = {token.i: number for number, token in enumerate(tokens, 1)}
            yield f"# {_SENTENCE_ID} = {doc.user_data.get(_SENTENCE_ID, f'. . {name}-{n}')}"
            yield f"# text = {' '.join(sentence.text.split())}"
            for token in tokens:
                yield "\t".join([*_columns(token, numbers), ";".join(codes.get(token.i, "*"))])
            yield ""


def _columns(token: Token, numbers: dict[int, int]) -> list[str]:
    head = 0 if token.head == token else numbers.get(token.head.i, 0)
    is_last = token.i + 1 == len(token.doc)
    has_space = token.whitespace_ or (not is_last and token.nbor().is_space)
    columns = [
        *(numbers[token.i], token.text, token.lemma_, token.pos_, token.tag_, token.morph),
        *((head, token.dep_.lower()) if token.dep else ("", "")),
        *("", "" if has_space else "SpaceAfter=No"),
    ]
    return [" ".join(str(column).split()) or "_" for column in columns]


def _with_hyphens(span: Span) -> list[int]:
    """The members, and the hyphens between them, which PARSEME counts too."""
    members = [token.i for token in member_tokens(span)]
    for left, right in pairwise(members.copy()):
        if not any(map(can_be_member, span.doc[left + 1 : right])):
            members += [token.i for token in span.doc[left + 1 : right] if not token.is_space]
    return sorted(members)


def _cupt_marks(sentence: Sentence) -> list[Marked]:
    groups: dict[str, tuple[list[int], str]] = {}
    for i, row in enumerate(sentence.rows):
        for code in row[_EXPRESSIONS].split(";") if row[_EXPRESSIONS] not in "*_" else ():
            number, _, category = code.partition(":")
            if not number.isdigit() or not (category or number in groups):
                raise InputError(
                    f"{sentence.places[i]}: cannot read {code!r}. Write * for no expression, "
                    "1:VID for a first member and 1 for a later one."
                )
            groups.setdefault(number, ([], category))[0].append(i)
    return [_marked(sentence, members, category) for members, category in groups.values()]


def _marked(sentence: Sentence, members: list[int], category: str) -> Marked:
    return Marked(members, label_of(category, [sentence.rows[i][1] for i in members]), category)
