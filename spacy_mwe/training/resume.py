"""What lets a long step go on after a kill, and refuse to when its input has changed."""

import hashlib
import json
import multiprocessing
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError
from ..files import replacing, write_bytes

_RECORD = "inputs.json"
_FORMAT = 1

N_CORES = os.cpu_count() or 1
# A worker takes seconds to start, which small input does not repay.
_BYTES_FOR_WORKERS = 1_000_000


def digest(paths: Iterable[Path]) -> str:
    """A fingerprint of the contents of files and folders."""
    total = hashlib.sha256()
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file():
                with file.open("rb") as stream:
                    total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()[:16]


@contextmanager
def resumable(folder: Path, **inputs: object) -> Iterator[None]:
    """Work in `folder`. Unfinished work on the same `inputs` goes on; finished is redone."""
    record = folder / _RECORD
    current = json.loads(json.dumps({"format": _FORMAT, **inputs}))
    if not record.exists():
        if any(folder.glob("[!.]*")):
            raise InputError(f"{folder} holds other files. Choose a new or empty output folder.")
    elif (earlier := json.loads(record.read_text())).get("finished"):
        shutil.rmtree(folder)
    elif changed := sorted(
        key for key in current | earlier if current.get(key) != earlier.get(key)
    ):
        raise InputError(
            f"{folder} holds unfinished work on other input (changed: {', '.join(changed)}). "
            "Delete that folder and rerun this step, or restore the input."
        )
    write_bytes(record, json.dumps(current).encode())
    yield
    write_bytes(record, json.dumps(current | {"finished": True}).encode())


def map_shards(
    convert: Callable[[Path, Path], None],
    shards: Sequence[Path],
    folder: Path,
    suffix: str,
) -> list[Path]:
    """Convert each shard to a file in `folder`, but for those that are there already."""
    targets = [folder / f"{shard.stem}{suffix}" for shard in shards]
    jobs = [(convert, *pair) for pair in zip(shards, targets, strict=True) if not pair[1].exists()]
    done = len(shards) - len(jobs)
    context = multiprocessing.get_context("spawn")
    is_large = sum(job[1].stat().st_size for job in jobs) > _BYTES_FOR_WORKERS
    with ProcessPoolExecutor(N_CORES, mp_context=context) as pool:
        results = pool.map(_convert, jobs) if is_large else map(_convert, jobs)
        for _ in tqdm(results, desc=folder.name, unit="shard", initial=done, total=len(shards)):
            pass
    return targets


def _convert(job: tuple[Callable[[Path, Path], None], Path, Path]) -> None:
    convert, shard, target = job
    with replacing(target) as scratch:
        convert(shard, scratch)
