"""The base of the components that run a network over word vectors."""

import multiprocessing
from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Any, ClassVar

import numpy as np
import torch
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer

from .. import bundled
from ..errors import InputError, WeightsError
from ..features.sources import load_source
from ..features.transformers import TunedTransformer
from ..models.network import Network, fast_products
from ..models.vectors import VECTORS_FILE, WordVectors
from ..models.weights import Arrays, pack, unpack
from ..models.wrappers import Batch, NetworkModel, build
from .requirements import require_extensions
from .stored import Folder, Stored

_ENCODER_FILE = "encoder.safetensors"

GetExamples = Callable[[], Iterable[Example]]


class NetworkPipe(Stored, TrainablePipe):  # type: ignore[misc]
    """Holds a network, the vectors that it was trained on, and plain data in `cfg`."""

    factory: ClassVar[str]
    model: NetworkModel
    cfg: dict[str, Any]
    network: Network
    vectors: WordVectors
    _encoder: Any = None

    def __init__(self, vocab: Vocab, model: NetworkModel, name: str) -> None:
        require_extensions(name)
        TrainablePipe.__init__(self, vocab, model, name)
        self.scorer = None

    @property
    def weights_file(self) -> str:
        return f"{self.factory}.safetensors"

    def predict(self, docs: Iterable[Doc]) -> Any:
        docs = list(docs)
        self._make_ready()
        # A component that was sourced from another pipeline keeps that one's vocab.
        for lang in {doc.vocab.lang for doc in docs}:
            self._require_language(self.cfg, lang)
        return self._predict(docs)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{self.name}.update")
        self._make_ready()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if examples and (batch := self._training_batch(examples)):
            with fast_products():
                loss, backprop = self.model.begin_update({**batch, "dropout": drop})
            backprop(np.ones_like(loss))
            if sgd:
                self.finish_update(sgd)
            self.cfg["trained"] = True
            losses[self.name] += float(loss)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        super().finish_update(sgd)
        if isinstance(self._encoder, TunedTransformer):
            self._encoder.step(sgd.learn_rate)

    def _predict(self, docs: list[Doc]) -> Any:
        raise NotImplementedError

    def _training_batch(self, examples: list[Example]) -> Batch | None:
        """The network's input with the gold answers, or None if the examples have none."""
        raise NotImplementedError

    def _run(self, batch: Batch) -> np.ndarray:
        if not self.cfg["trained"]:
            raise WeightsError(
                f"{self.name}: the weights are initialized but not trained. Train the pipeline, "
                "or add the component without calling initialize() to use the bundled weights."
            )
        return self.model.predict(batch)

    def _has_gold(self, gold: Sized, vectors: str | None, what: str) -> bool:
        """Whether `initialize` has anything to learn from. It must have, if given `vectors`."""
        if vectors is not None and not len(gold):
            raise InputError(
                f"{self.name}: the training examples have no {what}. Check the corpus; a DocBin "
                "keeps extension values only with store_user_data=True."
            )
        return len(gold) > 0

    def _start_afresh(self, source: str | None, **sizes: int) -> np.ndarray | None:
        """Take random weights over the vectors of `source`; return its output vectors."""
        self.vectors, outputs = load_source(source or bundled.BUNDLED, self.vocab)
        if (source or bundled.BUNDLED) == bundled.BUNDLED:
            self._require_bundled_language("vectors are", "Set `vectors` to ones for it.")
        sizes = {"vector_width": self.vectors.width, **self.model.attrs["settings"], **sizes}
        self.network = build(self.model, sizes)
        self.cfg = {"lang": self.vocab.lang, "sizes": sizes, "trained": False}
        self._is_ready = True
        return outputs

    def _make_ready(self) -> None:
        # A forked worker hangs in OpenMP if its parent has used several threads.
        if multiprocessing.parent_process() and torch.get_num_threads() > 1:
            torch.set_num_threads(1)
        super()._make_ready()

    def _require_language(self, cfg: dict[str, Any], lang: str) -> None:
        if lang and lang != cfg["lang"]:
            raise WeightsError(
                f"{self.name}: the weights are for the language {cfg['lang']!r}, not {lang!r}. "
                f"Train {self.factory} for that language."
            )

    def _require_match(self, file: str, expected: str, found: str, origin: str) -> None:
        if expected != found:
            raise WeightsError(
                f"{self.name}: the weights in {origin} were trained on the vectors {expected}, but "
                f"those in {file} are {found}. Restore that file, or rerun the `{self.factory}` "
                "step on the new vectors."
            )

    def _load_default(self) -> None:
        self._require_bundled_language("weights are", f"Train {self.factory} for that language.")
        self._restore(Folder(bundled.FOLDER), str(bundled.FOLDER))
        self._require_bundled_sizes()

    def _require_bundled_sizes(self) -> None:
        if not self.model.attrs["settings"].items() <= self.cfg["sizes"].items():
            raise WeightsError(
                f"{self.name}: the bundled weights have the sizes {self.cfg['sizes']}, not "
                f"{self.model.attrs['settings']}. Leave `model` as it is, or train the component."
            )

    def dump(self) -> dict[str, bytes]:
        meta = {**self.cfg, "vectors": self.vectors.fingerprint}
        files = {
            self.weights_file: pack(self._arrays(), meta),
            VECTORS_FILE: self.vectors.to_bytes(),
        }
        if self._encoder:
            saved = np.frombuffer(self._encoder.to_bytes(), np.uint8)
            files[_ENCODER_FILE] = pack({"encoder": saved}, {})
        return files

    def _restore(self, files: Mapping[str, bytes], origin: str) -> None:
        arrays, cfg = unpack(*self._read(files, self.weights_file, origin))
        vectors = WordVectors.from_bytes(*self._read(files, VECTORS_FILE, origin))
        self._require_match(VECTORS_FILE, cfg.pop("vectors"), vectors.fingerprint, origin)
        self._require_language(cfg, self.vocab.lang)
        self.cfg, self.vectors = cfg, vectors
        # Building draws random weights, which must not shift the user's own random numbers.
        with torch.random.fork_rng(devices=[]):
            self.network = build(self.model, cfg["sizes"])
        self._load_arrays(arrays)
        if bool(self._encoder) != bool(cfg["sizes"].get("state_width")):
            raise WeightsError(
                f"{self.name}: the weights in {origin} were trained "
                f"{'without' if self._encoder else 'with'} an `encoder`. Restore that setting, or "
                "train the component, as `spacy project run transformer` does."
            )
        if self._encoder:
            arrays, _ = unpack(*self._read(files, _ENCODER_FILE, origin))
            self._encoder.from_bytes(arrays["encoder"].tobytes())

    def _arrays(self) -> Arrays:
        return {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}

    def _load_arrays(self, arrays: Arrays) -> None:
        self.network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
