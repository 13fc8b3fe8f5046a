"""The vectors that a component can be trained on: the `vectors` setting of `initialize`."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from spacy.vocab import Vocab
from thinc.api import to_numpy

from .. import bundled
from ..errors import InputError, WeightsError
from ..files import write_bytes
from ..models.vectors import VECTORS_FILE, WordVectors
from ..models.weights import pack, unpack
from ..spelling import fold

HOST = "host"
NONE = "none"
N_WORDS = 70_000
N_BUCKETS = 20_000

_OUTPUTS_FILE = "outputs.safetensors"

# Word vectors, and the output vector of each of their words if the source has any.
Source = tuple[WordVectors, np.ndarray | None]


def load_source(source: str, vocab: Vocab) -> Source:
    if source == HOST:
        return _from_host(vocab)
    if source == NONE:
        return WordVectors.zeros(), None
    path = bundled.FOLDER if source == bundled.BUNDLED else Path(source)
    if path.is_file():
        return read_fasttext(path)
    if not (path / VECTORS_FILE).exists():
        raise InputError(
            f"There are no vectors at {source!r}. Set `vectors` to {bundled.BUNDLED!r}, {HOST!r}, "
            "a fastText file, or the folder that the `vectors` step writes."
        )
    vectors = WordVectors.from_bytes((path / VECTORS_FILE).read_bytes(), str(path / VECTORS_FILE))
    if not (path / _OUTPUTS_FILE).exists():
        return vectors, None
    arrays, meta = unpack((path / _OUTPUTS_FILE).read_bytes(), str(path / _OUTPUTS_FILE))
    if meta["vectors"] != vectors.fingerprint:
        raise WeightsError(f"The files in {path} do not belong together. Rerun the `vectors` step.")
    return vectors, arrays["outputs"]


def save_source(source: Source, folder: Path) -> None:
    vectors, outputs = source
    write_bytes(folder / VECTORS_FILE, vectors.to_bytes())
    (folder / _OUTPUTS_FILE).unlink(missing_ok=True)
    if outputs is not None:
        meta = {"vectors": vectors.fingerprint}
        write_bytes(folder / _OUTPUTS_FILE, pack({"outputs": outputs}, meta))


def read_fasttext(path: Path, n_words: int = N_WORDS, n_buckets: int = N_BUCKETS) -> Source:
    """Compress a fastText `.bin` model, or vectors in its text format."""
    try:
        from gensim.models import KeyedVectors, fasttext
    except ImportError as error:
        raise InputError(
            "Reading a fastText file needs gensim. Install spacy-mwe with its `train` extra."
        ) from error
    try:
        if ".bin" in path.suffixes:
            model = fasttext.load_facebook_model(str(path.absolute()))
            table, outputs = model.wv, model.syn1neg if model.negative and not model.hs else None
        else:
            table, outputs = KeyedVectors.load_word2vec_format(str(path.absolute())), None
    except Exception as error:  # gensim has no error class for a bad file
        raise InputError(
            f"Cannot read {path} ({error!r}). Give a fastText .bin or .vec file."
        ) from error
    return _compress(enumerate(table.index_to_key), table.vectors, outputs, n_words, n_buckets)


def _from_host(vocab: Vocab) -> Source:
    if not vocab.vectors.key2row:
        raise InputError(
            f"`vectors` is {HOST!r}, but the pipeline has no table of word vectors. Set "
            "[initialize] vectors to a pipeline that has one, such as en_core_web_md."
        )
    # spaCy stores keys commonest first; a pruned table gives several keys one row.
    keys = vocab.vectors.key2row.items()
    words = ((row, vocab.strings[key]) for key, row in keys if key in vocab.strings)
    return _compress(words, to_numpy(vocab.vectors.data), None, N_WORDS, N_BUCKETS)


def _compress(
    words: Iterable[tuple[int, str]],
    vectors: np.ndarray,
    outputs: np.ndarray | None,
    n_words: int,
    n_buckets: int,
) -> Source:
    row_of: dict[str, int] = {}
    for row, word in words:
        if (folded := fold(word)) == word or folded not in row_of:
            row_of[folded] = row
    rows = list(row_of.values())
    n_buckets = min(n_buckets, 4 * len(rows))
    table = WordVectors.fit(list(row_of), vectors[rows], n_words=n_words, n_buckets=n_buckets)
    return table, None if outputs is None else outputs[rows[:n_words]]
