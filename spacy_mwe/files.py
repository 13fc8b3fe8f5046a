"""Reading text files, and writing files that appear whole or not at all."""

import codecs
import io
import lzma
import shutil
import sys
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import smart_open
from tqdm import tqdm

from .errors import InputError

UTF8 = "utf-8-sig"
STDIN = Path("-")

_TEXT_SUFFIXES = (".txt", ".txt.gz", ".txt.bz2", ".txt.xz")


@contextmanager
def open_text(path: Path, encoding: str = UTF8, fix: str = "Save it as UTF-8.") -> Iterator[TextIO]:
    """A text file, compressed or not, with its line ends as they are. `fix` is for bad bytes."""
    try:
        codec = UTF8 if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError as error:
        raise InputError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from error
    try:
        source = sys.stdin.buffer if path == STDIN else smart_open.open(path.absolute(), "rb")
        with io.TextIOWrapper(source, encoding=codec, newline="") as file:
            yield file
    except UnicodeError as error:
        raise InputError(f"{path} is not {encoding.removesuffix('-sig')} text. {fix}") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"Cannot read {path} ({error}). Check the path and the file.") from error


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, without their line ends."""
    with open_text(path) as file:
        for line in file:
            yield line.rstrip("\r\n")


def read_archive(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of each file in a tar archive."""
    with tarfile.open(path) as files:
        for entry in files:
            if file := files.extractfile(entry):
                yield entry.name, file.read()


def text_files(corpus: Path) -> list[Path]:
    """`corpus` itself, or the text files under it."""
    if corpus.is_file():
        return [corpus]
    if files := sorted(p for p in corpus.rglob("*") if p.name.lower().endswith(_TEXT_SUFFIXES)):
        return files
    raise InputError(
        f"{corpus} has no text files. Give a folder of {', '.join(_TEXT_SUFFIXES)} files."
    )


def read_corpus(corpus: Path, description: str) -> Iterator[str]:
    """The lines of all its text files, with a progress bar."""
    files = tqdm(text_files(corpus), desc=description, unit="file")
    return (line for path in files for line in read_lines(path))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path for a file or folder, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{path.name}")
    _remove(scratch)
    try:
        yield scratch
        if scratch.is_dir():
            _remove(path)
        scratch.replace(path)
    finally:
        _remove(scratch)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
