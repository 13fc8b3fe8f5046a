"""A transformer's states for many short texts, kept on disk so that a killed step goes on."""

import hashlib
from pathlib import Path

import numpy as np
import safetensors.numpy
from tqdm import trange

from ..features.transformers import Texts, Transformers
from ..files import write_bytes
from ..models.network import fast_products

_TEXTS_PER_FILE = 4096


def transformer_states(
    texts: Texts, name: str, work: Path, *, parts: slice = slice(None), n_layers: int | None = None
) -> np.ndarray:
    """(texts, parts, width). `work` keeps them under a digest of all that they depend on."""
    encoder, states = Transformers([name], n_layers), []
    for start in trange(0, len(texts), _TEXTS_PER_FILE, desc=name, unit="batch"):
        some = texts[start : start + _TEXTS_PER_FILE]
        key = hashlib.sha256(repr((name, n_layers, parts, some)).encode()).hexdigest()[:16]
        if not (path := work / "states" / f"{key}.safetensors").exists():
            with fast_products():
                computed = encoder(some)[:, parts].astype(np.float16)
            write_bytes(path, safetensors.numpy.save({"states": np.ascontiguousarray(computed)}))
        states.append(safetensors.numpy.load_file(path)["states"])
    return np.concatenate(states, dtype=np.float32)
