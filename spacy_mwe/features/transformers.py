"""Frozen transformers, through spacy-transformers, as readers of short texts."""

from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Any, Protocol

import numpy as np
import srsly
from spacy.tokens import Doc
from spacy.util import minibatch, registry
from spacy.vocab import Vocab
from thinc.api import Model, reduce_mean, to_numpy
from torch import Tensor

from ..errors import PipelineError, WeightsError

_TEXTS_AT_ONCE = 128

Texts = Sequence[Sequence[str]]


class Encoder(Protocol):
    """What `mwe_relation` takes as its `encoder`."""

    def __call__(self, texts: Texts) -> np.ndarray:
        """(texts, parts, width): a state for each part of each text. All have as many parts."""

    def to_bytes(self) -> bytes: ...

    def from_bytes(self, data: bytes) -> None: ...


class Transformers:
    """The states of several transformers, side by side. Each is downloaded at first use."""

    def __init__(self, names: Sequence[str], n_layers: int | None = None) -> None:
        """With `n_layers`, each keeps only its first so many."""
        if "spacy-transformers.Tok2VecTransformer.v3" not in registry.architectures:
            raise PipelineError(
                "This needs spacy-transformers. Install spacy-mwe with its `transformers` extra."
            )
        make = registry.architectures.get("spacy-transformers.Tok2VecTransformer.v3")
        self._n_layers = n_layers
        self._configs: dict[str, dict[str, int]] = {name: {} for name in names}
        self._models: list[Model] = [
            make(
                name=name,
                get_spans=_whole_docs,
                tokenizer_config={"use_fast": True},
                transformer_config=self._configs[name],
                pooling=reduce_mean(),
            )
            for name in names
        ]

    def __call__(self, texts: Texts) -> np.ndarray:
        self._download()
        order = np.argsort([len(" ".join(text)) for text in texts], kind="stable")
        states = []
        for some in minibatch(order, _TEXTS_AT_ONCE):
            vocab = Vocab()
            docs = [Doc(vocab, words=list(texts[n])) for n in some]
            outputs = [np.stack(list(map(to_numpy, m.predict(docs)))) for m in self._models]
            states.append(np.concatenate(outputs, axis=-1))
        return np.concatenate(states)[np.argsort(order)]

    def to_bytes(self) -> bytes:
        self._download()
        shims = [_transformer(model).layers[0].shims[0] for model in self._models]
        return srsly.msgpack_dumps([shim.to_bytes() for shim in shims])  # type: ignore[no-any-return]

    def from_bytes(self, data: bytes) -> None:
        for model, saved in zip(self._models, srsly.msgpack_loads(data), strict=True):
            _refuse_unsafe(srsly.msgpack_loads(saved))
            _transformer(model).layers[0].shims[0].from_bytes(saved)
            _transformer(model).attrs["has_transformer"] = True

    def _download(self) -> None:
        from transformers import AutoConfig

        for transformer in map(_transformer, self._models):
            if transformer.attrs["has_transformer"]:
                continue
            name = transformer.attrs["name"]
            try:
                # Asking for more layers than it has would add random ones.
                depth = AutoConfig.from_pretrained(name).num_hidden_layers
                self._configs[name]["num_hidden_layers"] = min(self._n_layers or depth, depth)
                transformer.initialize()
            except (OSError, ValueError) as error:
                raise WeightsError(
                    f"Cannot load the transformer {name!r}. Give its name on the Hugging Face "
                    "hub, or its folder."
                ) from error
            if pooler := getattr(transformer.transformer, "pooler", None):
                pooler.register_forward_hook(_as_float32)


def _as_float32(module: object, inputs: object, output: Tensor) -> Tensor:
    """Under autocast the pooler gives bfloat16, which spacy-transformers cannot convert."""
    return output.float()


def _whole_docs(docs: Sequence[Doc]) -> list[list[Any]]:
    return [[doc[:]] for doc in docs]


def _transformer(model: Model) -> Any:
    return next(node for node in model.walk() if node.name == "transformer")


def _refuse_unsafe(saved: dict[str, Any]) -> None:
    """spacy-transformers would write files under any path, pass on any option, and unpickle."""
    files = saved["tokenizer"]
    if (
        any(PureWindowsPath(name).name != name for name in files)
        or set(files.get("kwargs", ())) - {"use_fast"}
        or saved["state"][:2] == b"PK"
    ):
        raise WeightsError(
            "The saved transformer holds more than weights and a tokenizer. Get the pipeline "
            "again from a source that you trust."
        )
