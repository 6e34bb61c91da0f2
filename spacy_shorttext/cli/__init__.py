"""`spacy shorttext`. spaCy imports this module for each of its commands, so it only declares."""

import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.cli import app as spacy_app
from typer import Argument, Option

app = typer.Typer(help="Topics and keyphrases for a file of short texts.", no_args_is_help=True)
spacy_app.add_typer(app, name="shorttext")

File = Annotated[Path, Argument(help="A .csv, .tsv, .xlsx, .jsonl, .txt or .spacy file.")]
Column = Annotated[str | None, Option(help="The column of texts, where it is unclear.")]
Encoding = Annotated[str | None, Option(help="The file's encoding, where it is not Unicode.")]
Lang = Annotated[str | None, Option(help="The texts' language code. English by default.")]


@app.command()
def analyze(
    file: File,
    output: Annotated[Path, Option("--output", "-o", help="The folder to write to.")],
    column: Column = None,
    encoding: Encoding = None,
    date_column: Annotated[str | None, Option(help="Show each topic over these dates.")] = None,
    date_format: Annotated[str | None, Option(help="How to read them, as in %d/%m/%Y.")] = None,
    model: Annotated[Path | None, Option(help="Label with this saved pipeline; no fit.")] = None,
    pipeline: Annotated[str | None, Option(help="The base pipeline's name or path.")] = None,
    lang: Lang = None,
    n_topics: Annotated[int | None, Option(min=1, help="A fixed number of topics.")] = None,
    encoder: Annotated[str | None, Option(help="A sentence encoder's name or folder.")] = None,
    seed: Annotated[int | None, Option(min=0, help="The random seed. 0 by default.")] = None,
    stop_words: Annotated[
        list[str] | None, Option(help="More stop words, between commas, or a file of them.")
    ] = None,
    n_process: Annotated[int, Option(min=1, help="Processes that parse the texts.")] = 1,
) -> None:
    """Find the topics and keyphrases of a file's texts, and write a report."""
    from . import analysis, dates, outputs, pipelines, tables

    settings = {"n_topics": n_topics, "encoder": encoder, "seed": seed, "stop_words": stop_words}
    settings = {name: value for name, value in settings.items() if value is not None}
    with _plain_messages():
        outputs.check_folder(output, file)
        table = tables.read_table(file, column, encoding)
        days = dates.read_dates(table, date_column, date_format)
        if model:
            nlp = pipelines.load_model(
                model, lang, settings | ({"pipeline": 1} if pipeline else {})
            )
        else:
            nlp = pipelines.build(pipeline, lang, settings)
        analysis.run(nlp, table, days, output, n_process, fit=model is None)


@app.command()
def convert(
    file: File,
    output: Annotated[Path, Option("--output", "-o", help="A .spacy file, or a folder for it.")],
    column: Column = None,
    keyphrase_column: Annotated[str | None, Option(help="Keyphrases, between semicolons.")] = None,
    class_column: Annotated[str | None, Option(help="Each text's class.")] = None,
    encoding: Encoding = None,
    lang: Lang = None,
) -> None:
    """Turn a file of texts, with any keyphrases or classes, into a corpus for `spacy train`."""
    from . import conversion, pipelines, tables

    with _plain_messages():
        table = tables.read_table(file, column, encoding, (keyphrase_column, class_column))
        conversion.run(pipelines.blank(lang), table, output, keyphrase_column, class_column)


@contextmanager
def _plain_messages() -> Iterator[None]:
    """Errors and warnings with no traceback, and a clean-up after SIGTERM as after Ctrl-C."""

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        typer.echo(f"Warning: {message}", err=True)

    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = show
            yield
    except (ValueError, OSError, ImportError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from error
    finally:
        signal.signal(signal.SIGTERM, earlier)
