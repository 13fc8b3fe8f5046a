"""Saving and loading, with the bundled data as the default."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

import srsly
from spacy.vocab import Vocab

from .. import bundled
from ..errors import WeightsError
from ..files import write_bytes


class Folder(Mapping[str, bytes]):
    """The files of a folder, each read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __getitem__(self, name: str) -> bytes:
        if not (self._path / name).is_file():
            raise KeyError(name)
        return (self._path / name).read_bytes()

    def __contains__(self, name: object) -> bool:
        return (self._path / str(name)).is_file()

    def __iter__(self) -> Iterator[str]:
        return (path.name for path in self._path.iterdir())

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Stored:
    """A component whose state is a few named files, and complete in itself once saved.

    `add_pipe` only calls the factory, and `spacy.load` calls `from_disk` after that. So the
    default state is loaded at first use, and only if nothing else has been by then.
    """

    name: str
    vocab: Vocab
    _is_ready = False

    def dump(self) -> dict[str, bytes]:
        raise NotImplementedError

    def _restore(self, files: Mapping[str, bytes], origin: str) -> None:
        raise NotImplementedError

    def _load_default(self) -> None:
        raise NotImplementedError

    def _make_ready(self) -> None:
        if not self._is_ready:
            self._load_default()
            self._is_ready = True

    def _read(self, files: Mapping[str, bytes], name: str, origin: str) -> tuple[bytes, str]:
        """A file's bytes, and what an error should call it."""
        if name not in files:
            raise WeightsError(
                f"{self.name}: {origin} lacks {name}. Reinstall the package that holds it, "
                "or save the pipeline again."
            )
        return files[name], f"{self.name}: {name} in {origin}"

    def _require_bundled_language(self, what: str, fix: str) -> None:
        if self.vocab.lang != bundled.LANG:
            raise WeightsError(
                f"{self.name}: the bundled {what} English, but the pipeline's language is "
                f"{self.vocab.lang!r}. {fix}"
            )

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._make_ready()
        return srsly.msgpack_dumps(self.dump())  # type: ignore[no-any-return]

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        try:
            files = dict(srsly.msgpack_loads(bytes_data))
        except (ValueError, TypeError) as error:
            raise WeightsError(f"{self.name}: the bytes are damaged. Save them again.") from error
        self._restore(files, "the saved bytes")
        self._is_ready = True
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._make_ready()
        for name, data in self.dump().items():
            write_bytes(Path(path) / name, data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._restore(Folder(Path(path)), str(path))
        self._is_ready = True
        return self
