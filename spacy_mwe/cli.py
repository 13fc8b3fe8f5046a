"""The `spacy-mwe` command."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from . import build_cli, bundled
from .annotate import Split, annotate, format_table, read_documents
from .errors import MWEError
from .files import STDIN
from .loading import COMPONENTS, load_model

app = typer.Typer(
    help="Multi-word expressions for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(build_cli.app, name="build")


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


def main() -> None:
    try:
        app()
    except MWEError as error:
        sys.exit(f"spacy-mwe: {error}")
