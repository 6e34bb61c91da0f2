"""Each file format as numbered rows of strings. The numbers are those that a user sees."""

import csv
import io
import json
import re
import sys
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import openpyxl
from spacy.tokens import DocBin
from spacy.vocab import Vocab

Row = tuple[int, list[str]]
SEPARATORS = ",;\t|"
LOOKED_AT = 200


def decode(path: Path, encoding: str | None) -> str:
    data = path.read_bytes()
    try:
        return data.decode(encoding or json.detect_encoding(data)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"Line {line} of {path} is not {error.encoding} text. Name the file's encoding, as in "
            "--encoding cp1252 for Excel's plain CSV in Western languages."
        ) from error
    except LookupError as error:
        raise ValueError(f"--encoding {encoding} is unknown. Try utf-8 or cp1252.") from error


def lines(text: str) -> list[str]:
    return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]


def delimited(text: str, usual: str) -> list[Row]:
    """CSV with whichever separator gives the most rows of one width."""
    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's own hint.
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(usual + SEPARATORS, key=lambda separator: _regularity(text, separator))
        if not _regularity(text, separator):
            # One column: a comma that no quotes protect is then a part of the text.
            separator = "\0"
    rows: list[Row] = []
    try:
        for cells in csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True):
            rows.append((len(rows) + 1, cells))
    except csv.Error as error:
        raise ValueError(
            f"Row {len(rows) + 1} has a quotation mark that is not closed where its cell ends. "
            'Put the cell in quotes and double those inside it (""), or save the file as .xlsx.'
        ) from error
    return rows


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows have the commonest width, or 0 where they are one column."""
    reader = csv.reader(io.StringIO(text[:2_000_000], newline=""), delimiter=separator)
    rows = [cells for cells in islice(reader, LOOKED_AT) if any(cells)]
    if not rows or [cell.strip().casefold() for cell in rows[0]] == ["text"]:
        return 0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    # Under a header with this separator, rows that leave out their empty cells are fine too.
    return count if width > 1 else int(len(rows[0]) > 1 and max(map(len, rows[1:])) > 1)


def workbook(path: Path) -> list[Row]:
    """The first sheet that has cells. A formula gives its saved value, or else its own text."""
    try:
        values, formulas = (
            openpyxl.load_workbook(io.BytesIO(path.read_bytes()), True, data_only=computed)
            for computed in (True, False)
        )
        for sheet in [*values.worksheets, *formulas.worksheets]:
            sheet.reset_dimensions()  # Some programs record a wrong size.
        filled = [sheet for sheet in formulas.worksheets if any(map(any, sheet.values))]
        if len(filled) > 1:
            warnings.warn(
                f"Only the sheet '{filled[0].title}' is read. To read another, move it first.",
                stacklevel=2,
            )
        rows = zip(values[filled[0].title].rows, filled[0].rows, strict=True) if filled else ()
        return list(enumerate(([*map(_shown, *pair)] for pair in rows), 1))
    except (BadZipFile, KeyError, ParseError) as error:
        raise ValueError(
            f"{path} is not an Excel workbook, or it is damaged or has a password. "
            "Save it again as .xlsx or .csv."
        ) from error


def _shown(computed: Any, typed: Any) -> str:
    value = computed.value
    if value is None and computed.data_type not in ("s", "str"):
        value = getattr(typed.value, "text", typed.value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int) and re.fullmatch("0+", computed.number_format):
        return str(value).zfill(len(computed.number_format))
    return "" if value is None else str(value)


def json_lines(text: str) -> tuple[list[str], list[Row]]:
    records = {n: _record(n, line) for n, line in enumerate(lines(text), 1) if line.strip()}
    columns = list({column: None for record in records.values() for column in record})
    return columns, [(n, [row.get(column, "") for column in columns]) for n, row in records.items()]


def _record(number: int, line: str) -> dict[str, str]:
    fix = 'Write one object a line, as in {"text": "..."}.'
    try:
        # Numbers keep their spelling, so that 1.10 stays 1.10.
        spelled, record = json.loads(line, parse_float=str, parse_int=str), json.loads(line)
    except ValueError as error:
        raise ValueError(f"Line {number} is not JSON ({error.args[0]:.60}). {fix}") from error
    if isinstance(record, str):
        spelled = record = {"text": record}
    if not isinstance(record, dict):
        raise ValueError(f"Line {number} is not a JSON object. {fix}")
    cells = {}
    for column, value in record.items():
        missing, cell = value is None or value != value, spelled[column]
        if not isinstance(cell, str):
            cell = "" if missing else json.dumps(value, ensure_ascii=False)
        cells[column] = cell.encode(errors="replace").decode()  # Half an emoji is no text.
    return cells


def doc_bin(path: Path) -> tuple[list[str], list[Row]]:
    """The Docs' texts, and their classes and keyphrases where any has them."""
    try:
        records = list(_doc_records(DocBin().from_disk(path)))
    except (ValueError, KeyError, zlib.error) as error:
        raise ValueError(f"{path} is not a DocBin. Save it with DocBin.to_disk.") from error
    columns = ["text", *(key for key in ("class", "keyphrases") if any(r[key] for r in records))]
    return columns, [(n, [row[key] for key in columns]) for n, row in enumerate(records, 1)]


def _doc_records(docs: DocBin) -> Iterator[dict[str, str]]:
    for doc in docs.get_docs(Vocab()):
        group = doc.spans.get("keyphrases")
        phrases = [] if group is None else group.attrs.get("phrases", [s.text for s in group])
        yield {
            "text": doc.text,
            "class": max(doc.cats, key=doc.cats.__getitem__) if any(doc.cats.values()) else "",
            "keyphrases": json.dumps(list(phrases), ensure_ascii=False) if phrases else "",
        }
