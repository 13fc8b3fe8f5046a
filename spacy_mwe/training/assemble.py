"""From the trained components to one pipeline, and from that to the wheel's data."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import cast

from spacy.language import Language

from ..errors import InputError, WeightsError
from ..files import replacing, write_bytes
from ..loading import COMPONENTS, load, load_model
from ..models.compositionality import COMPOSITIONALITY_FILE, Compositionality
from ..models.weights import halve
from ..pipeline.boundary import SAVED_LEXICON_FILE, MWEBoundary
from ..pipeline.composer import MWEComposer
from ..pipeline.network_pipe import NetworkPipe


def assemble(work: Path, output: Path) -> None:
    """Join the best model of each training step under `work`."""
    require_new(output, or_pipeline=True)
    nlp = load(exclude=COMPONENTS)
    for name in COMPONENTS:
        others = [other for other in COMPONENTS if other != name]
        nlp.add_pipe(name, source=load_model(str(work / name / "model-best"), exclude=others))
    composer = cast(MWEComposer, nlp.get_pipe("mwe_composer"))
    composer.drop_objective()
    table = work / "compositionality" / COMPOSITIONALITY_FILE
    composer.use_compositionality(Compositionality.from_bytes(table.read_bytes(), str(table)))
    with replacing(output) as scratch:
        nlp.to_disk(scratch)


def require_new(output: Path, *, or_pipeline: bool = False) -> None:
    """Refuse a place that saving would clear of other things."""
    is_free = not output.exists() or (output.is_dir() and not any(output.iterdir()))
    if not (is_free or (or_pipeline and (output / "config.cfg").is_file())):
        raise InputError(f"{output} holds other files. Choose a new or empty output folder.")


def save_with(
    sources: Mapping[str, Language], output: Path, entries: Sequence[Mapping[str, str]] = ()
) -> None:
    """Save the bundled pipeline, with more `entries` and some components from other pipelines."""
    nlp = load(exclude=COMPONENTS)
    for name in COMPONENTS:
        nlp.add_pipe(name, source=sources.get(name))
        if nlp.config["components"][name].get("encoder"):
            # `spacy package` cannot tell that the encoder needs this.
            nlp.meta["requirements"] = ["spacy-transformers>=2"]
    if entries:
        cast(MWEBoundary, nlp.get_pipe("mwe_boundary")).add_entries(entries)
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
    files = {name: data for pipe in networks for name, data in pipe.dump().items()}
    for pipe in networks:
        files[pipe.weights_file] = halve(files[pipe.weights_file], pipe.name)
    # The wheel holds the lexicon as text.
    del files[SAVED_LEXICON_FILE]
    for name, data in files.items():
        write_bytes(output / name, data)


def _networks(nlp: Language) -> Iterable[NetworkPipe]:
    return (pipe for _, pipe in nlp.components if isinstance(pipe, NetworkPipe))
