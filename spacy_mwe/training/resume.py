"""What lets a long step go on after a kill, and refuse to when its input has changed."""

import hashlib
import json
import multiprocessing
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits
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
    for file in _files(paths):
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
    jobs = {folder / f"{shard.stem}{suffix}": partial(convert, shard) for shard in shards}
    run_jobs(jobs, folder.name, shards)
    return list(jobs)


def run_jobs(
    jobs: Mapping[Path, Callable[[Path], None]], description: str, inputs: Iterable[Path]
) -> None:
    """Have each job write its file if that is missing: on all cores, unless `inputs` are small."""
    pending = [(job, target) for target, job in jobs.items() if not target.exists()]
    is_large = sum(file.stat().st_size for file in _files(inputs)) > _BYTES_FOR_WORKERS
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(N_CORES, context, _use_one_thread) as pool:
        results = pool.map(_run, pending) if is_large else map(_run, pending)
        done = len(jobs) - len(pending)
        for _ in tqdm(results, desc=description, unit="file", initial=done, total=len(jobs)):
            pass


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield from filter(Path.is_file, sorted(path.rglob("*")) if path.is_dir() else [path])


def _use_one_thread() -> None:
    threadpool_limits(1)
    torch.set_num_threads(1)


def _run(pending: tuple[Callable[[Path], None], Path]) -> None:
    job, target = pending
    with replacing(target) as scratch:
        job(scratch)
