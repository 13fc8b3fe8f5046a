"""The `spacy-mwe` command."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from . import build_cli, bundled, experiment_cli
from .annotate import Split, annotate, format_table, read_documents
from .errors import InputError, MWEError
from .features.index import MAX_SENTENCES, ContextIndex
from .files import STDIN, read_corpus, read_lines
from .loading import COMPONENTS, load_model

app = typer.Typer(
    help="Multi-word expressions for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(build_cli.app, name="build")
app.add_typer(experiment_cli.app, name="experiment")


MarkedFile = Annotated[
    Path, typer.Argument(exists=True, help="A .cupt, .conllulex, .dimsum, .txt or .spacy file.")
]


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"


@app.command("annotate")
def annotate_command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            exists=True, dir_okay=False, allow_dash=True, help="Text files; standard input if none."
        ),
    ] = None,
    output_format: Annotated[Format, typer.Option("--format")] = Format.table,
    split: Annotated[Split, typer.Option(help="What counts as one document.")] = Split.file,
    min_score: Annotated[
        float, typer.Option(min=0, max=1, help="Hide expressions that score less.")
    ] = 0.0,
    model: Annotated[
        str, typer.Option(help="A spaCy pipeline; it gets our components if it has none.")
    ] = bundled.BUNDLED,
    encoding: Annotated[str, typer.Option(help="That of the input.")] = "utf-8",
) -> None:
    """Print the multi-word expressions of each document."""
    nlp = load_model(model)
    if not any(nlp.get_pipe_meta(name).factory in COMPONENTS[1:] for name in nlp.pipe_names):
        for name in COMPONENTS[1:]:
            nlp.add_pipe(name)
    documents = (
        document
        for path in files or [STDIN]
        for document in read_documents(path, split, encoding, nlp.max_length)
    )
    for record in annotate(nlp, documents, min_score):
        print(format_table(record) if output_format is Format.table else json.dumps(record))


@app.command("train-relations")
def train_relations_command(
    table: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A CSV or TSV of phrase and label.")
    ],
    output: Annotated[Path, typer.Argument(help="A new folder for the pipeline.")],
    dev: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="To score and calibrate on; else a tenth."),
    ] = None,
    transformer: Annotated[
        bool, typer.Option("--transformer", help="Slower and more accurate; needs the extra.")
    ] = False,
) -> None:
    """Train mwe_relation on your own labels, and save the whole pipeline."""
    from .training.own_relations import train_relations

    print(train_relations(table, dev, output, transformer=transformer))


@app.command("train-idioms")
def train_idioms_command(
    table: Annotated[
        Path,
        typer.Argument(
            exists=True, dir_okay=False, help="A CSV or TSV of sentence, phrase, label."
        ),
    ],
    output: Annotated[Path, typer.Argument(help="A new folder for the pipeline.")],
    dev: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="To score on; else a tenth.")
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Do not start from the bundled weights.")
    ] = False,
) -> None:
    """Adapt idiom_token to your own labelled uses, and save the whole pipeline."""
    from .training.own_idioms import train_idioms

    print(train_idioms(table, dev, output, from_scratch=from_scratch))


@app.command("train-boundary", context_settings=build_cli.TAKES_OVERRIDES)
def train_boundary_command(
    context: typer.Context,
    file: MarkedFile,
    output: Annotated[Path, typer.Argument(help="A new folder for the pipeline.")],
    lang: str = bundled.LANG,
    model: Annotated[
        str | None, typer.Option(help="The pipeline that tags; else the file's own tags are used.")
    ] = None,
) -> None:
    """Train mwe_boundary on text with marked expressions, in any language."""
    from .training.own_boundary import train_boundary

    overrides = build_cli.config_overrides(context)
    print(train_boundary(file, output, lang=lang, model=model, overrides=overrides))


@app.command("evaluate")
def evaluate_command(file: MarkedFile, model: str = bundled.BUNDLED) -> None:
    """Score the expressions that a pipeline finds against those that a file marks."""
    from .training.own_boundary import score_file, score_table

    print(
        score_table(score_file(load_model(model, exclude=["mwe_composer", "mwe_relation"]), file))
    )


@app.command("index")
def index_command(
    phrases: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="One a line.")],
    corpus: Annotated[
        Path, typer.Argument(exists=True, help="A text file or a folder, one paragraph a line.")
    ],
    output: Annotated[Path, typer.Argument(dir_okay=False, help="A new file.")],
    lang: str = bundled.LANG,
    max_sentences: Annotated[int, typer.Option(min=1, help="For each phrase.")] = MAX_SENTENCES,
) -> None:
    """Store the sentences of a corpus that have each phrase, for embed(corpus=...)."""
    if output.exists():
        raise InputError(f"{output} exists. Delete it, or choose another name.")
    texts = read_corpus(corpus, "index")
    index = ContextIndex.build(read_lines(phrases), texts, lang=lang, max_sentences=max_sentences)
    index.to_disk(output)
    print(f"{len(index):,} sentences for {len(index.phrases):,} phrases")


def main() -> None:
    try:
        app()
    except MWEError as error:
        sys.exit(f"spacy-mwe: {error}")
