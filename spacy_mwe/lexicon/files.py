"""Users' entries: a lexicon file, a plain list, a table, JSON lines or Python data."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ..errors import InputError
from ..expression import LABELS
from ..files import read_lines
from ..tables import below_header, column_of, read_rows
from .collection import Lexicon
from .entry import Entry
from .phrases import NOTATION, phrase_entry
from .reader import HEADER, is_entry, parse_entry

_HEADERS = {
    "phrase": ("phrase", "phrases", "expression", "form", "term", "idiom", "entry", "mwe", "text"),
    "kind": ("kind", "label"),
    "gloss": ("gloss", "glosses", "meaning", "definition"),
    "flags": ("flags",),
}
_FIX = "Put the header phrase above the phrases, and optionally kind, gloss and flags."

Item = TypeVar("Item")


def read_entries(path: Path, lexicon: Lexicon) -> list[Entry]:
    """The entries of a file, in the format that its name tells."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    place = f"{path}, line"
    if suffixes & {".csv", ".tsv"}:
        return _each(_table_rows(path), partial(_from_record, lexicon), place)
    lines = [(number, line.strip()) for number, line in enumerate(read_lines(path), 1)]
    if ".jsonl" in suffixes:
        return _each((row for row in lines if row[1]), partial(_from_json, lexicon), place)
    is_exact = any(HEADER.match(line) for _, line in lines)
    return _each(lines, partial(_from_line, lexicon, is_exact), place)


def to_entries(items: Iterable[str | Mapping[str, Any]], lexicon: Lexicon) -> list[Entry]:
    return _each(enumerate(items, 1), partial(_from_item, lexicon), "add_entries, item")


def _each(
    items: Iterable[tuple[int, Item]], convert: Callable[[Item], Entry | None], place: str
) -> list[Entry]:
    entries = []
    for number, item in items:
        try:
            entries.append(convert(item))
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
    return list(filter(None, entries))


def _from_line(lexicon: Lexicon, is_exact: bool, line: str) -> Entry | None:
    if not is_entry(line):
        return None
    if "|" in line or NOTATION.search(line) or is_exact:
        return parse_entry(line, lexicon.grammar)
    if any(cell.strip().upper() in LABELS for cell in line.split(",")[1:]):
        raise InputError("this is a row of a table. Name the file .csv, and give it a header.")
    return phrase_entry(line, lexicon)


def _from_json(lexicon: Lexicon, line: str) -> Entry | None:
    try:
        item = json.loads(line)
    except ValueError as error:
        raise InputError(f'not JSON ({error}). Write {{"phrase": "red tape"}}.') from None
    return _from_item(lexicon, item)


def _from_item(lexicon: Lexicon, item: object) -> Entry | None:
    if isinstance(item, str):
        return _from_line(lexicon, False, item.strip())
    if not isinstance(item, Mapping):
        raise InputError('expected a string, or a record such as {"phrase": "red tape"}.')
    return _from_record(lexicon, {column_of(str(key), _HEADERS): item[key] for key in item})


def _from_record(lexicon: Lexicon, record: Mapping[str | None, Any]) -> Entry:
    phrase, kind, glosses, flags = (record.get(column) or "" for column in _HEADERS)
    if not phrase:
        raise InputError("the phrase is missing. Give it under the name phrase.")
    glosses = glosses if isinstance(glosses, list | tuple) else [glosses]
    if not all(isinstance(text, str) for text in (phrase, kind, flags, *glosses)):
        raise InputError("the phrase, kind, gloss and flags must be text. Put them in quotes.")
    return phrase_entry(phrase, lexicon, kind, glosses, flags)


def _table_rows(path: Path) -> Iterator[tuple[int, dict[str | None, str]]]:
    rows = read_rows(path)
    found = below_header(path, rows, _HEADERS, lambda columns: "phrase" in columns)
    if not found and (wide := [row for row in rows if len(row[1]) > 1]):
        raise InputError(f"{path}, line {wide[0][0]}: cannot tell the columns. {_FIX}")
    columns, rows = found or (["phrase"], rows)
    if not rows:
        raise InputError(f"{path} has no rows. {_FIX}")
    for number, cells in rows:
        if len(cells) > len(columns):
            raise InputError(
                f"{path}, line {number}: {cells} has more cells than the header. Put quotes "
                "around a cell that holds the separator."
            )
        yield number, dict(zip(columns, cells, strict=False))
