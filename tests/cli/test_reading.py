"""Ordinary files give the clean file's table, and unclear ones a message."""

import json
import re
from datetime import date, datetime

import openpyxl
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_shorttext.cli.dates import read_dates
from spacy_shorttext.cli.tables import read_table

ROWS = [["007", 'The café kettle leaks, "badly"'], ["1.10", "My parcel is late; again\nand again"]]
CLEAN = (
    'id,text\n007,"The café kettle leaks, ""badly"""\n1.10,"My parcel is late; again\nand again"\n'
)


def separated(by):
    return CLEAN.replace("id,", f"id{by}").replace(',"', f'{by}"')


@pytest.fixture
def read(tmp_path):
    def table(content, name="in.csv", column=None, encoding=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, column, encoding)

    return table


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv", CLEAN),
        ("IN.CSV", CLEAN.replace("text", " Text ").encode("utf-8-sig")),
        ("in.csv", separated(";")),
        ("in.csv", "sep=|\n" + separated("|")),
        ("in.tsv", separated("\t")),
        ("in.txt", separated("\t").encode("utf-16")),
        ("in.csv", CLEAN.replace('"\n', '"\r\n\r\n,\r\n')),
        ("in.csv", "Tickets in May\n\n" + CLEAN),
        ("in.csv", CLEAN.replace("text", "what happened")),
        ("in.jsonl", "\n".join(json.dumps({"id": n, "text": text}) for n, text in ROWS) + "\n\n"),
    ],
)
def test_the_same_table(read, name, content):
    table = read(content, name)
    assert [cells for _, cells in table.rows] == ROWS and table.text_column == 1


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Export"], [], ["id", "text", "day"], [7, "Late", datetime(2024, 5, 1)], ["007"]]:
        book.active.append(row)
    book.active["A4"].number_format = "0000"
    book.save(tmp_path / "in.xlsx")
    wanted = [(4, ["0007", "Late", "2024-05-01"]), (5, ["007", "", ""])]
    assert read_table(tmp_path / "in.xlsx", None, None).rows == wanted


def test_lines_and_docs(read):
    texts = ["Late, again", "", 'A "leak']
    assert read("\r\n".join(texts), "in.txt").texts == texts
    assert read(DocBin(docs=spacy.blank("en").pipe(texts)).to_bytes(), "in.spacy").texts == texts


def test_texts_lose_loose_accents_and_colours_but_cells_do_not(read):
    typed = "\x1b[32mcafe\u0301-bar\x1b[0m"
    table = read(typed, "in.txt")
    assert table.texts == ["caf\u00e9-bar"] and table.cells(0) == [typed]


def test_a_named_encoding(read):
    with pytest.raises(ValueError, match=r"Line 2 .*--encoding cp1252"):
        read(CLEAN.encode("cp1252"))
    assert read(CLEAN.encode("cp1252"), encoding="cp1252").texts == read(CLEAN).texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "in.csv",
            "a,b\nthe kettle leaks here,the bus is late\n",
            "--column. The columns are: 'a'",
        ),
        ("in.csv", "", "no rows"),
        ("in.csv", "id,text\n1,\n2, \n", "The column 'text' has no texts"),
        ("in.csv", "keywords,label\nbus,late\n", "unclear which column"),
        ("in.csv", 'id,text\n1,"open\n2,late\n', "Row 2 has a quotation mark"),
        ("in.csv", "id,text\n1,late\n2,late\n3,late, again\n", "Row 4 has 3 cells"),
        ("in.txt", "fine\n" + "long " * 30_000, "row 2 has 150,000 characters"),
        ("in.txt", "!" * 5000, "row 1 has over 1,000 punctuation marks"),
        ("in.jsonl", '{"text": "a"}\n{"text"', "Line 2 is not JSON"),
        ("in.xlsx", "id,text", "not an Excel workbook"),
        ("in.spacy", "id,text", "not a DocBin"),
        ("in.pdf", "id,text", "Save it as .csv"),
    ],
    ids=lambda value: value[:20],
)
def test_a_message_names_the_cause(read, name, content, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read(content, name)


@pytest.mark.parametrize(
    ("cell", "pattern"),
    [
        *[("2024-05-13T10:00:00Z", None), ("13.05.2024 09:30", None), ("5/13/24", None)],
        *[("May 13, 2024", None), ("134/2024", "%j/%Y")],
    ],
)
def test_dates(read, cell, pattern):
    table = read(f'text,day\nlate,"{cell}"\nlate,\n')
    assert read_dates(table, "Day", pattern) == [date(2024, 5, 13), None]


@pytest.mark.parametrize(
    ("cell", "message"), [("03/04/2024", "could be .*--date-format"), ("soon", "Row 2 has 'soon'")]
)
def test_unclear_dates(read, cell, message):
    with pytest.raises(ValueError, match=message):
        read_dates(read(f"text,day\nlate,{cell}\n"), "day", None)
