"""From the trained components to one pipeline, and from that to the wheel's data."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

from spacy.language import Language

from ..errors import WeightsError
from ..files import replacing, write_bytes
from ..loading import COMPONENTS, load, load_model
from ..models.association import ASSOCIATIONS_FILE, Associations
from ..models.vectors import VECTORS_FILE
from ..models.weights import halve
from ..pipeline.boundary import MWEBoundary
from ..pipeline.composer import MWEComposer
from ..pipeline.network_pipe import NetworkPipe


def assemble(work: Path, output: Path) -> None:
    """Join the best model of each training step under `work`."""
    nlp = load(exclude=COMPONENTS)
    for name in COMPONENTS:
        if name == "mwe_boundary":
            associations = Associations.from_bytes((work / ASSOCIATIONS_FILE).read_bytes())
            cast(MWEBoundary, nlp.add_pipe(name)).use_associations(associations)
        else:
            others = [other for other in COMPONENTS if other != name]
            nlp.add_pipe(name, source=load_model(str(work / name / "model-best"), exclude=others))
    cast(MWEComposer, nlp.get_pipe("mwe_composer")).drop_objective()
    with replacing(output) as scratch:
        nlp.to_disk(scratch)


def bundle(model: Path, output: Path) -> None:
    """Write a pipeline's learned files as the wheel holds them: 16-bit, with one set of vectors."""
    nlp = load_model(str(model))
    networks = list(_networks(nlp))
    for pipe in networks:
        if pipe.vectors is not networks[0].vectors:
            raise WeightsError(
                f"{pipe.name} and {networks[0].name} were trained on different vectors. Rerun "
                "the step of the one whose vectors are old, and then `assemble`."
            )
    files = {p.weights_file: halve(p.dump()[p.weights_file], p.name) for p in networks}
    files[VECTORS_FILE] = networks[0].vectors.to_bytes()
    files[ASSOCIATIONS_FILE] = cast(MWEBoundary, nlp.get_pipe("mwe_boundary")).dump()[
        ASSOCIATIONS_FILE
    ]
    for name, data in files.items():
        write_bytes(output / name, data)


def _networks(nlp: Language) -> Iterable[NetworkPipe]:
    return (pipe for _, pipe in nlp.components if isinstance(pipe, NetworkPipe))
