"""The bundled pipeline."""

from collections.abc import Collection
from pathlib import Path
from typing import cast

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_suffix_regex

from . import bundled, factories  # noqa: F401 (registers the components)
from .errors import PipelineError

COMPONENTS = ("mwe_tagger", "mwe_boundary", "mwe_composer", "mwe_relation", "idiom_token")
# spaCy's limit of a million characters guards its parser's memory, and there is none here.
MAX_LENGTH = 20_000_000
_BATCH_SIZE = 256
_AFTER_ACCENT = r"(?<=[\u0300-\u036f])"


def load(*, exclude: Collection[str] = ()) -> Language:
    """The English pipeline that ships in the wheel, less the components named in `exclude`."""
    if unknown := set(exclude) - set(COMPONENTS):
        raise PipelineError(
            f"load: cannot exclude {sorted(unknown)}. Give a list of {', '.join(COMPONENTS)}."
        )
    nlp = spacy.blank(bundled.LANG, config={"nlp": {"batch_size": _BATCH_SIZE}})
    nlp.max_length = MAX_LENGTH
    _split_after_accents(nlp)
    for name in COMPONENTS:
        if name not in exclude:
            nlp.add_pipe(name)
    return nlp


def _split_after_accents(nlp: Language) -> None:
    """spaCy splits "café." and "café-bar" only if the accent and its letter are one character."""
    tokenizer, rules = cast(Tokenizer, nlp.tokenizer), nlp.Defaults
    suffixes = [*(rules.suffixes or ()), rf"{_AFTER_ACCENT}\."]
    infixes = [*(rules.infixes or ()), rf"{_AFTER_ACCENT}(?:--?|[\u2013\u2014/,:])(?=\w)"]
    tokenizer.suffix_search = compile_suffix_regex(suffixes).search
    tokenizer.infix_finditer = compile_infix_regex(infixes).finditer


def load_model(name: str, *, exclude: Collection[str] = ()) -> Language:
    """The bundled pipeline, or one that `spacy.load` finds, as a command's `--model` names it."""
    if name == bundled.BUNDLED:
        return load(exclude=set(exclude) & set(COMPONENTS))
    try:
        return spacy.load(name, exclude=list(exclude))
    except OSError as error:
        raise PipelineError(
            f"Cannot load the pipeline {name!r}. Give the path of a saved one, or install it: "
            f"python -m spacy download {name}"
        ) from error


def model_files(name: str) -> Path:
    """The folder whose contents a step records for `--model`. An installed package has none."""
    return bundled.FOLDER if name == bundled.BUNDLED else Path(name)
