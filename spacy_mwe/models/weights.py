"""The file format of everything learned: safetensors, with versioned metadata and a checksum."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from ..errors import WeightsError

FORMAT = 1

Arrays = dict[str, np.ndarray]


def pack(arrays: Mapping[str, np.ndarray], meta: Mapping[str, Any]) -> bytes:
    text = json.dumps({**meta, "format": FORMAT}, sort_keys=True, separators=(",", ":"))
    content = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    content["_meta"] = np.frombuffer(text.encode(), np.uint8)
    content["_checksum"] = np.frombuffer(_checksum(content), np.uint8)
    return safetensors.numpy.save(content)


def unpack(data: bytes, name: str) -> tuple[Arrays, dict[str, Any]]:
    """The arrays and metadata in `data`, which errors call `name`."""
    try:
        arrays = safetensors.numpy.load(data)
        intact = arrays.pop("_checksum").tobytes() == _checksum(arrays)
    except (SafetensorError, KeyError):
        intact = False
    if not intact:
        raise WeightsError(
            f"{name} is damaged. Reinstall the package that holds it, or save it again."
        )
    meta = json.loads(arrays.pop("_meta").tobytes())
    if meta.pop("format") > FORMAT:
        raise WeightsError(f"{name} is from a later release. Upgrade spacy-mwe.")
    return arrays, meta


def fingerprint(data: bytes) -> str:
    """What a component records of a file that it was trained on."""
    return hashlib.sha256(data).hexdigest()[:16]


def halve(data: bytes, name: str) -> bytes:
    """The same file with 16-bit floats."""
    arrays, meta = unpack(data, name)
    for key, array in arrays.items():
        if array.dtype == np.float32:
            arrays[key] = array.astype(np.float16)
    return pack(arrays, meta)


def _checksum(arrays: Arrays) -> bytes:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.data)
    return digest.digest()
