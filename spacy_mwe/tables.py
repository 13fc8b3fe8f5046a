"""Reading CSV and TSV files as people save them."""

import csv
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from .errors import InputError
from .files import open_text
from .spelling import fold

_DELIMITERS = "\t;|,"

# A line's number and its cells.
Row = tuple[int, list[str]]
Columns = list[str | None]
# For each column, the headers that it may have.
Headers = Mapping[str, Collection[str]]


def read_rows(path: Path) -> list[Row]:
    """The rows that are not empty, by the delimiter that splits the most of them."""
    with open_text(path) as file:
        lines = file.readlines()
    try:
        readings = [list(_split(lines, delimiter)) for delimiter in _DELIMITERS]
    except csv.Error as error:
        raise InputError(f"{path} is not a table ({error}). Save it as CSV.") from error
    return max(readings, key=lambda rows: sum(len(cells) > 1 for _, cells in rows))


def column_of(header: str, headers: Headers) -> str | None:
    name = " ".join(fold(header).replace("_", " ").split())
    return next((column for column, names in headers.items() if name in names), None)


def below_header(
    path: Path, rows: list[Row], headers: Headers, is_enough: Callable[[Columns], bool]
) -> tuple[Columns, list[Row]] | None:
    """What each column holds, and the rows below the header that do not repeat it."""
    for place, (number, cells) in enumerate(rows):
        columns = [column_of(cell, headers) for cell in cells]
        if is_enough(columns):
            if repeated := [c for c in columns if c and columns.count(c) > 1]:
                raise InputError(
                    f"{path}, line {number}: two columns give the {repeated[0]}. Rename one."
                )
            header = list(map(fold, cells))
            return columns, [row for row in rows[place:] if list(map(fold, row[1])) != header]
    return None


def _split(lines: list[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield reader.line_num, cells
