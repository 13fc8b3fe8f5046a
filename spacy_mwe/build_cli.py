"""`spacy-mwe build`: the steps of project.yml. Each imports its code only when it runs."""

from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.vocab import Vocab

from . import bundled
from .features.sources import N_BUCKETS, N_WORDS, load_source, read_fasttext, save_source

app = typer.Typer(
    help="The steps that build a pipeline; see docs/training.md.", no_args_is_help=True
)

Folder = Annotated[Path, typer.Argument(exists=True, file_okay=False)]
File = Annotated[Path, typer.Argument(exists=True, dir_okay=False)]
Count = Annotated[int, typer.Option(min=1)]

TAKES_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}


def config_overrides(context: typer.Context) -> dict[str, Any]:
    """The options such as `--training.max_steps 100`, read as `spacy train` reads them."""
    from spacy.cli._util import parse_config_overrides

    return parse_config_overrides(context.args)


@app.command()
def fetch(data: Path) -> None:
    """Download the labelled sets that DATA lacks."""
    from .training.fetch import fetch

    fetch(data)


@app.command()
def datasets(data: Folder, written: Folder, output: Path) -> None:
    """Convert the labelled sets, and the marked text in WRITTEN, to DocBins."""
    from .training.datasets import convert_datasets

    convert_datasets(data, written, output)


@app.command()
def shards(corpus: Folder, output: Path, n_shards: Count = 200) -> None:
    """Shuffle a folder of text, one paragraph a line, into shards."""
    from .training.shards import write_shards

    write_shards(corpus, output, n_shards)


@app.command()
def fasttext(
    shards: Folder,
    output: Path,
    lang: str = bundled.LANG,
    width: Count = 200,
    epochs: Count = 4,
    min_count: Count = 5,
    buckets: Count = 1_000_000,
) -> None:
    """Train fastText vectors on the shards."""
    from .training.fasttext import train_fasttext

    train_fasttext(
        shards, output, lang=lang, width=width, epochs=epochs, min_count=min_count, buckets=buckets
    )


@app.command()
def vectors(
    fasttext: File, output: Path, n_words: Count = N_WORDS, n_buckets: Count = N_BUCKETS
) -> None:
    """Compress a fastText .bin or .vec file into the table that the components read."""
    save_source(read_fasttext(fasttext, n_words, n_buckets), output)


@app.command()
def teach(
    shards: Folder,
    data: Folder,
    output: Path,
    teacher: str = "en_core_web_lg",
    n_shards: Count = 12,
) -> None:
    """Have a larger pipeline tag the tagger's training text."""
    from .training.tagging import teach

    teach(shards, data, output, teacher=teacher, n_shards=n_shards)


@app.command()
def expressions(
    shards: Folder, output: Path, model: str = bundled.BUNDLED, n_shards: Count = 100
) -> None:
    """Tag shards and mark their expressions, for the composer to train on."""
    from .training.tagging import find_expressions

    find_expressions(shards, output, model=model, n_shards=n_shards)


@app.command()
def associations(corpus: Folder, output: Path) -> None:
    """Count which words go together in tagged shards."""
    from .training.counts import count_associations

    count_associations(corpus, output)


@app.command()
def terms(wordnet: Path, output: Path) -> None:
    """List WordNet's expressions, for mwe_boundary to know by sight."""
    from .training.wordnet import write_terms

    write_terms(wordnet, output)


@app.command()
def nouns(
    corpus: Folder,
    wordnet: Path,
    output: Path,
    transformer: str = "google-bert/bert-base-uncased",
    n_words: Count = 30_000,
) -> None:
    """Gather what tagged shards, WordNet and a BERT-like model know of nouns."""
    from .training.nouns import build_nouns

    build_nouns(corpus, wordnet, output, transformer=transformer, n_words=n_words)


@app.command()
def compositionality(
    corpus: Folder,
    wordnet: Path,
    ratings: File,
    vectors: Folder,
    output: Path,
    transformer: str = "sentence-transformers/all-MiniLM-L6-v2",
) -> None:
    """Estimate how far each established compound means what its words do."""
    from .training.compositionality import build_compositionality

    table = load_source(str(vectors), Vocab())[0]
    build_compositionality(corpus, wordnet, ratings, output, vectors=table, transformer=transformer)


@app.command(context_settings=TAKES_OVERRIDES)
def train(context: typer.Context, config: File, output: Path, gpu_id: int = -1) -> None:
    """Train as `spacy train` does, overrides included, and go on after a kill."""
    from .training.loop import train

    train(config, output, config_overrides(context), gpu_id)


@app.command()
def assemble(work: Folder, output: Path) -> None:
    """Join the components trained under WORK into one pipeline."""
    from .training.assemble import assemble

    assemble(work, output)


@app.command()
def replace(output: Path, models: list[str]) -> None:
    """Save the bundled pipeline with other components, each given as COMPONENT=FOLDER."""
    from .loading import COMPONENTS, load_model
    from .training.assemble import require_new, save_with

    require_new(output, or_pipeline=True)
    folders = dict(model.partition("=")[::2] for model in models)
    if not folders.keys() <= set(COMPONENTS):
        raise typer.BadParameter(f"write COMPONENT=FOLDER, for any of {', '.join(COMPONENTS)}.")
    others = {name: [other for other in COMPONENTS if other != name] for name in folders}
    save_with({name: load_model(folders[name], exclude=others[name]) for name in folders}, output)


@app.command()
def bundle(model: Folder, output: Path) -> None:
    """Write a pipeline's learned files in the form that the wheel holds."""
    from .training.assemble import bundle

    bundle(model, output)


@app.command()
def report(
    datasets: Folder, model: str = bundled.BUNDLED, part: str = "test", peer: str = "en_core_web_sm"
) -> None:
    """Score a pipeline on the converted sets, beside baselines."""
    from .training.report import report

    print(report(model, datasets, part=part, peer=peer))


@app.command()
def openmwe_fetch(folder: Path) -> None:
    """Download the files of the Japanese OpenMWE corpus that FOLDER lacks."""
    from .training.fetch import fetch_openmwe

    fetch_openmwe(folder)


@app.command()
def openmwe(corpus: Folder, output: Path, model: str = "ja_ginza") -> None:
    """Parse OpenMWE's sentences."""
    from .training.openmwe import parse

    parse(corpus, output, model=model)


@app.command()
def japanese(corpus: Folder, parsed: Folder, output: Path) -> None:
    """Add mwe_boundary and a trained idiom_svm to the pipeline that parsed OpenMWE."""
    from .training.japanese import build_japanese

    print(build_japanese(corpus, parsed, output))
