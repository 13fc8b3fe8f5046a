"""Transformers, through spacy-transformers, as readers of short texts."""

from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Any, Protocol

import numpy as np
import srsly
import torch
from spacy.tokens import Doc
from spacy.util import minibatch, registry
from spacy.vocab import Vocab
from thinc.api import Model, reduce_mean, to_numpy
from torch import Tensor

from ..errors import PipelineError, WeightsError
from ..models.network import batches_of_like_length, fast_products

_TEXTS_AT_ONCE = 128
# A longer text is read in parts, so that it has no more pieces than a transformer can take.
_WORDS_AT_ONCE, _LONGEST_WORD = 96, 24
_MAX_PIECES = 510
# A further call costs about as much as this many pieces of padding.
_CALL_CELLS = 64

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


class TunedTransformer(Transformers):
    """One transformer that learns with its component, but for its lowest `n_frozen` layers."""

    def __init__(self, name: str, n_layers: int | None, n_frozen: int, rate_share: float) -> None:
        """Its learning rate is `rate_share` times the component's."""
        super().__init__([name], n_layers)
        self._n_frozen, self._rate_share = n_frozen, rate_share
        self._optimizer: torch.optim.Optimizer | None = None

    @property
    def width(self) -> int:
        self._download()
        return int(_transformer(self._models[0]).transformer.config.hidden_size)

    def states(self, texts: Texts, *, is_training: bool) -> Tensor:
        """(words of all texts, width): the mean of each word's pieces."""
        self._download()
        wrapper = _transformer(self._models[0])
        # Its dropout would take a third of the time, and a few epochs need none.
        network = wrapper.transformer.eval()
        if is_training and self._optimizer is None:
            self._start_tuning(network)
        parts = [
            [word[:_LONGEST_WORD] for word in text[start : start + _WORDS_AT_ONCE]]
            for text in texts
            for start in range(0, len(text), _WORDS_AT_ONCE)
        ]
        pieces = wrapper.tokenizer(
            list(map(" ".join, parts)),
            truncation=True,
            max_length=_MAX_PIECES,
            return_offsets_mapping=True,
        )
        states: dict[int, Tensor] = {}
        with torch.set_grad_enabled(is_training), fast_products():
            lengths = np.array(list(map(len, pieces["input_ids"])))
            for some in batches_of_like_length(lengths, _CALL_CELLS):
                ids = [torch.tensor(pieces["input_ids"][n], device=network.device) for n in some]
                mask = _padded([torch.ones_like(row) for row in ids], 0)
                hidden = network(_padded(ids, wrapper.tokenizer.pad_token_id), mask)[0]
                for n, row in zip(some.tolist(), hidden, strict=True):
                    means = _word_means(parts[n], pieces["offset_mapping"][n])
                    states[n] = row.new_tensor(means) @ row[: means.shape[1]]
        return torch.cat([states[n] for n in range(len(parts))]).float()

    def step(self, rate: float) -> None:
        if self._optimizer is not None:
            [group] = self._optimizer.param_groups
            group["lr"] = rate * self._rate_share
            torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
            self._optimizer.step()
            self._optimizer.zero_grad()

    def from_bytes(self, data: bytes) -> None:
        super().from_bytes(data)
        self._optimizer = None

    def _start_tuning(self, network: torch.nn.Module) -> None:
        layers = next(m for m in network.modules() if isinstance(m, torch.nn.ModuleList))
        network.requires_grad_(False)
        tuned = layers[min(self._n_frozen, len(layers) - 1) :].requires_grad_(True)
        self._optimizer = torch.optim.AdamW(tuned.parameters(), fused=True)


def _padded(rows: list[Tensor], filler: int) -> Tensor:
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=filler)


def _word_means(words: Sequence[str], offsets: Sequence[tuple[int, int]]) -> np.ndarray:
    """(words, pieces): each row averages the pieces that end in one word."""
    ends = np.array(offsets)[:, 1]
    word_of = np.searchsorted(np.cumsum([len(word) + 1 for word in words]), ends, "right")
    is_in = (word_of == np.arange(len(words))[:, None]) & (ends > 0)
    return is_in / is_in.sum(axis=1, keepdims=True).clip(1)  # type: ignore[no-any-return]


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
