import numpy as np
import pytest
import spacy
from helpers import TEXTS, labelled_examples, members
from thinc.api import use_ops
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

import spacy_mwe

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not (has_cupy_gpu and has_torch_cuda_gpu), reason="needs a GPU and CuPy"),
]
# cuDNN multiplies in TensorFloat-32, which keeps about three digits.
TOLERANCE = 1e-2


def test_results_match_the_cpus(nlp):
    expected = list(nlp.pipe(TEXTS))
    with use_ops("cupy"):
        on_gpu = spacy_mwe.load()
        docs = list(on_gpu.pipe(TEXTS))
    for name in on_gpu.pipe_names:
        assert next(on_gpu.get_pipe(name).network.parameters()).is_cuda
    for doc, other in zip(docs, expected, strict=True):
        for span, twin in zip(doc.spans["mwe"], other.spans["mwe"], strict=True):
            assert (members(span), span._.mwe_relation) == (members(twin), twin._.mwe_relation)
            assert span._.mwe_idiomatic == pytest.approx(twin._.mwe_idiomatic, abs=TOLERANCE)
            assert isinstance(span._.mwe_vector, np.ndarray)
            np.testing.assert_allclose(span._.mwe_vector, twin._.mwe_vector, atol=TOLERANCE)


def test_weights_trained_on_the_gpu_run_on_the_cpu(nlp, tmp_path):
    examples = labelled_examples(nlp)
    with use_ops("cupy"):
        on_gpu = spacy_mwe.load()
        optimizer = on_gpu.initialize(lambda: examples)
        losses = [on_gpu.update(examples, sgd=optimizer) for _ in range(10)]
        vectors = on_gpu.get_pipe("mwe_composer").embed(["olive oil"])
        on_gpu.to_disk(tmp_path)
    assert all(losses[-1][name] < first for name, first in losses[0].items() if first)
    on_cpu = spacy.load(tmp_path).get_pipe("mwe_composer").embed(["olive oil"])
    np.testing.assert_allclose(on_cpu, vectors, atol=TOLERANCE)
