"""The work of `spacy shorttext convert`."""

import json
import re
from collections.abc import Collection
from pathlib import Path

import typer
from spacy.language import Language
from spacy.tokens import DocBin

from ..keyphrases import set_keyphrases
from .outputs import staged
from .tables import CLASS_NAMES, KEYPHRASE_NAMES, Table

# Every Doc lists every class, so a column of ids taken for classes would fill the memory.
MOST_CLASSES = 2000


def run(
    nlp: Language,
    table: Table,
    output: Path,
    keyphrase_column: str | None,
    class_column: str | None,
) -> None:
    if output.suffix != ".spacy" or output.is_dir():
        output /= f"{table.path.stem}.spacy"
    if output.resolve() == table.path.resolve():
        raise ValueError(f"The corpus would replace the input, {table.path}. Change --output.")
    phrases = _gold(table, keyphrase_column, "--keyphrase-column", KEYPHRASE_NAMES)
    classes = _gold(table, class_column, "--class-column", CLASS_NAMES)
    cats = dict.fromkeys(sorted(set(classes) - {""}), 0.0)
    if len(cats) > MOST_CLASSES:
        raise ValueError(
            f"There are {len(cats):,} classes, and the limit is {MOST_CLASSES:,}. "
            "Name another column with --class-column."
        )
    docs, mentions = DocBin(), 0
    for at, doc in enumerate(nlp.pipe(table.texts)):
        if phrases:
            mentions += len(set_keyphrases(doc, _split(phrases[at])).spans["keyphrases"])
        if classes and classes[at]:
            doc.cats = cats | {classes[at]: 1.0}
        docs.add(doc)
    with staged(output.parent) as folder:
        docs.to_disk(folder / output.name)
    typer.echo(
        f"Wrote {len(docs):,} texts with {mentions:,} keyphrase mentions and {len(cats):,} "
        f"classes to {output}."
    )
    if not phrases and not classes and len(table.columns) > 1:
        typer.echo(f"To add gold, pass --keyphrase-column or --class-column. {table.listing()}")


def _gold(table: Table, name: str | None, flag: str, usual: Collection[str]) -> list[str]:
    """The cells of the column that is named, or has a usual name. Empty where there is none."""
    found = [table.find(name, flag)] if name else table.named(usual)
    if len(found) > 1:
        raise ValueError(f"Several columns could be meant. Choose with {flag}. {table.listing()}")
    return [cell.strip() for column in found for cell in table.cells(column)]


def _split(cell: str) -> list[str]:
    """A JSON list of strings, or phrases between semicolons, bars, line breaks or else commas."""
    try:
        phrases = json.loads(cell)
    except ValueError:
        phrases = None
    if not isinstance(phrases, list):
        phrases = re.split(r"[;|\n]" if re.search(r"[;|\n]", cell) else r",(?!\d)", cell)
    return [phrase for phrase in (str(phrase).strip() for phrase in phrases) if phrase]
