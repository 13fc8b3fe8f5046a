"""The Thinc side of the networks.

A network's shape depends on vectors and labels that only training or loading supplies, so an
architecture is a Thinc model that holds the settings and is given its network later.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3

from .network import Network

Batch = dict[str, Any]
NetworkModel = Model[Batch, np.ndarray]


def architecture(network: type[Network], **settings: int) -> NetworkModel:
    return Model(network.__name__, _forward, attrs={"network": network, "settings": settings})


def build(model: NetworkModel, sizes: dict[str, int]) -> Network:
    """Give `model` a fresh network, on the device that Thinc uses."""
    network: Network = model.attrs["network"](**sizes)
    model.layers[:] = [PyTorchWrapper_v3(network, convert_inputs=_inputs, convert_outputs=_outputs)]
    return network


def _forward(model: NetworkModel, batch: Batch, is_train: bool) -> tuple[np.ndarray, Any]:
    return model.layers[0](batch, is_train)


def _inputs(model: Model, batch: Batch, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    return ArgsKwargs((), batch), lambda gradients: None


def _outputs(model: Model, pair: tuple[Batch, torch.Tensor], is_train: bool) -> tuple[Any, Any]:
    output = pair[1]

    def backward(gradient: np.ndarray) -> ArgsKwargs:
        gradients = [torch.as_tensor(gradient, device=output.device)]
        return ArgsKwargs(([output],), {"grad_tensors": gradients})

    return output.detach().cpu().numpy(), backward
