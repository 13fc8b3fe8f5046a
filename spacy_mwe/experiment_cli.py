"""`spacy-mwe experiment`: the comparisons that the docs report."""

from pathlib import Path
from typing import Annotated

import typer

from . import bundled
from .build_cli import TAKES_OVERRIDES, Count, Folder, config_overrides

app = typer.Typer(help="The comparisons that the docs report.", no_args_is_help=True)


@app.command()
def corpora(data: Folder, shards: Folder, tagged: Folder, output: Path) -> None:
    """Index the sentences that the paper's models train and are tested on."""
    from .experiments.corpora import prepare

    prepare(data, shards, tagged, output)


@app.command(context_settings=TAKES_OVERRIDES)
def paper(
    context: typer.Context,
    data: Folder,
    corpora: Folder,
    vectors: Folder,
    output: Path,
    model: str = bundled.BUNDLED,
    transformer: str = "google-bert/bert-base-uncased",
    n_seeds: Count = 3,
) -> None:
    """Print Table 2 of Vacareanu et al. (2020) from our runs, and write an error analysis."""
    from .experiments.paper import Setup, reproduce

    setup = Setup(data, corpora, vectors, model, transformer, config_overrides(context))
    print(reproduce(setup, output, n_seeds))


@app.command(context_settings=TAKES_OVERRIDES)
def tiers(
    context: typer.Context,
    data: Folder,
    vectors: Folder,
    nouns: Folder,
    output: Path,
    model: str = bundled.BUNDLED,
    transformer: Annotated[list[str] | None, typer.Option(help="In place of the config's.")] = None,
    n_seeds: Count = 3,
    dev: Annotated[bool, typer.Option("--dev", help="Show validation scores, for tuning.")] = False,
) -> None:
    """Score both tiers of mwe_relation, and its ablations, on the four Tratz splits."""
    from .experiments.tiers import Setup, compare

    setup = Setup(data, vectors, nouns, model, transformer or [], config_overrides(context))
    print(compare(setup, output, n_seeds, "dev" if dev else "test"))


@app.command()
def flags(corpus: Folder, n_shards: Count = 40) -> None:
    """Compare the flags of the lexicon's idioms with their uses in tagged shards."""
    from .experiments.flags import check_flags

    print(check_flags(corpus, n_shards))


@app.command()
def openmwe_features(corpus: Folder, parsed: Folder, output: Path, min_each: Count = 50) -> None:
    """Extract every feature group of idiom_svm, for the idioms with enough uses of each class."""
    from .experiments.idiom_corpora import extract_openmwe

    extract_openmwe(corpus, parsed, output, min_each=min_each)


@app.command()
def magpie_features(
    corpus: Folder, output: Path, model: str = "en_core_web_sm", vectors: str = "en_core_web_md"
) -> None:
    """Parse MAGPIE, and extract every feature group of idiom_svm."""
    from .experiments.idiom_corpora import extract_magpie

    extract_magpie(corpus, output, model=model, vectors=vectors)


@app.command()
def idiom_paper(openmwe: Folder, magpie: Folder, output: Path) -> None:
    """Print the results of Fothergill and Baldwin (2012) from our runs, and draw their Figure 1."""
    from .experiments.idiom_paper import reproduce

    print(reproduce({"OpenMWE": openmwe, "MAGPIE": magpie}, output))
