"""A user's file as a table: where its header is, and which column holds the texts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import typer

from . import formats
from .formats import LOOKED_AT, Row

MOST_CHARACTERS = 100_000
# spaCy's tokenizer takes marks off a word one at a time, in time that grows with their square.
MOST_MARKS = 1_000
TEXT_NAMES = {"text", "texts", "body", "message", "comment", "description", "content", "review"}
TEXT_NAMES |= {"abstract", "headline", "tweet", "post", "question", "feedback"}
KEYPHRASE_NAMES = {"keyphrases", "keywords"}
CLASS_NAMES = {"class", "label", "category"}
MOST_TITLE_ROWS = 10
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


@dataclass
class Table:
    path: Path
    columns: list[str]
    rows: list[Row]
    text_column: int = 0

    @property
    def texts(self) -> list[str]:
        """Without the loose accents and terminal colours that would change how words are cut."""
        cells = self.cells(self.text_column)
        return [unicodedata.normalize("NFC", COLOUR_CODE.sub("", cell)) for cell in cells]

    def cells(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.rows]

    def named(self, names: Collection[str]) -> list[int]:
        """The columns with one of some lower-case names."""
        return [at for at, column in enumerate(self.columns) if _folded(column) in names]

    def find(self, name: str, flag: str) -> int:
        exact = [at for at, column in enumerate(self.columns) if column == name]
        found = exact or self.named([_folded(name)])
        if len(found) != 1:
            cause = "several columns are called that; rename one" if found else "no such column"
            raise ValueError(f"{flag} {name}: {cause}. {self.listing()}")
        return found[0]

    def listing(self) -> str:
        return f"The columns are: {', '.join(f'{name!r:.60}' for name in self.columns)}."


def read_table(
    path: Path,
    column: str | None,
    encoding: str | None,
    other_columns: Collection[str | None] = (),
) -> Table:
    """`other_columns` are known not to hold the texts."""
    if not path.is_file():
        raise ValueError(f"There is no file {path}. Check its name and folder.")
    table = Table(path, *_read(path, column, encoding))
    if not table.rows:
        raise ValueError(f"{path} has no rows of text. Choose a file that has some.")
    if column is None:
        table.text_column = _guess_text_column(table, {_folded(c) for c in other_columns if c})
    else:
        table.text_column = table.find(column, "--column")
    name, texts = table.columns[table.text_column], table.cells(table.text_column)
    if not any(map(str.strip, texts)):
        raise ValueError(f"The column {name!r:.60} has no texts. Name another with --column.")
    for (number, _), text in zip(table.rows, texts, strict=True):
        if len(text) > MOST_MARKS:
            _check_length(number, text)
    typer.echo(f"Read {len(texts):,} texts from {name!r:.60}.")
    return table


def _read(path: Path, column: str | None, encoding: str | None) -> tuple[list[str], list[Row]]:
    suffix = path.suffix.lower()
    if suffix == ".spacy":
        return formats.doc_bin(path)
    if suffix in (".xlsx", ".xlsm"):
        return _under_header(formats.workbook(path), column)
    if suffix not in (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".txt", ""):
        raise ValueError(
            f"Files of the type '{suffix}' cannot be read. "
            "Save it as .csv, .tsv, .xlsx, .jsonl, .txt or .spacy."
        )
    text = formats.decode(path, encoding)
    if suffix in (".jsonl", ".ndjson"):
        return formats.json_lines(text)
    if suffix in (".txt", ""):
        lines = formats.lines(text)
        # Excel saves its tab-separated files as .txt.
        tabbed = [line.count("\t") > 0 for line in lines[:LOOKED_AT] if line.strip()]
        header = {_folded(cell.strip('"')) for line in lines[:1] for cell in line.split("\t")}
        is_header = header & ({_folded(column)} if column else TEXT_NAMES)
        if not (is_header and (column or len(header) > 1)) and sum(tabbed) <= 0.9 * len(tabbed):
            return ["text"], [(number, [line]) for number, line in enumerate(lines, 1)]
    return _under_header(formats.delimited(text, "," if suffix == ".csv" else "\t"), column)


def _under_header(rows: list[Row], column: str | None) -> tuple[list[str], list[Row]]:
    """The header and the rows below it, without any title above it and without blank rows."""
    filled = [(number, cells) for number, cells in rows if _extent(cells)][:LOOKED_AT]
    if not filled:
        return [], []
    # A title is narrower than the table, or else has no name of a text column where the header has.
    usual = Counter(_extent(cells) for _, cells in filled).most_common(1)[0][0]
    names = {_folded(column)} if column else TEXT_NAMES
    seen = Counter(_folded(cell) for _, cells in filled for cell in cells)
    top = filled[:MOST_TITLE_ROWS]
    wide = [row for row in top if _extent(row[1]) >= usual] or top
    named = [row for row in top if any(seen[name] == 1 for name in names & {*map(_folded, row[1])})]
    if wide[0] not in named and all(_is_name(cell) for cell in wide[0][1]) and usual > 2:
        named = []
    start, header = (named or wide)[0]
    if start != filled[0][0]:
        typer.echo(f"The header is in row {start}; the rows above it are left out.")
    below = [(number, cells) for number, cells in rows if number > start]
    width = _extent(header) if len(header) == 1 else len(header)
    # In one column, an empty cell is an empty text; a line with nothing on it is no row.
    kept = [row for row in below if _extent(row[1]) or (width == 1 and row[1])]
    for number, cells in kept:
        if _extent(cells) > width:
            raise ValueError(
                f"Row {number} has {_extent(cells)} cells, but the header has {width}. "
                "Name every column, and put quotes around a text that holds the separator."
            )
    width = max(_extent(header), max((_extent(cells) for _, cells in kept), default=0))
    return header[:width], [(n, cells[:width] + [""] * (width - len(cells))) for n, cells in kept]


def _guess_text_column(table: Table, others: set[str]) -> int:
    if len(exact := table.named(["text"])) == 1:
        return exact[0]
    free = set(range(len(table.columns))) - set(table.named(others | KEYPHRASE_NAMES))
    prose = {at for at in free if _is_prose([cells[at] for _, cells in table.rows[:1000]])}
    candidates = prose | free.intersection(table.named(TEXT_NAMES))
    candidates = candidates or free.difference(table.named(CLASS_NAMES))
    if len(candidates) != 1:
        raise ValueError(
            f"It is unclear which column holds the texts. Name it with --column. {table.listing()}"
        )
    (found,) = candidates
    if not _is_name(table.columns[found]):
        raise ValueError(
            f"The first row ({table.columns[found]!r:.60}) reads like a text. If it is the header, "
            "name the column with --column. If not, add a header row."
        )
    return found


def _is_prose(cells: list[str]) -> bool:
    words = [len(re.findall(r"[^\W\d_]{2,}(?:\s|$)", cell[:200])) for cell in cells if cell.strip()]
    return bool(words) and sum(words) >= 2.5 * len(words)


def _is_name(cell: str) -> bool:
    return len(cell.split()) <= 3 and not cell.strip()[:1].isdigit()


def _check_length(number: int, text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(
            f"The text in row {number} has {len(text):,} characters, and the limit is "
            f"{MOST_CHARACTERS:,}. Shorten or remove it, or look for a quote that is left open."
        )
    for run in text.split():
        if len(run) > MOST_MARKS and len(re.findall(r"[\W_]", run)) > MOST_MARKS:
            raise ValueError(
                f"The text in row {number} has over {MOST_MARKS:,} punctuation marks or symbols "
                "with no space between them, which is the limit. Shorten or remove it."
            )


def _extent(cells: list[str]) -> int:
    """The number of cells up to the last that is not blank."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _folded(name: str) -> str:
    return name.strip().casefold()
