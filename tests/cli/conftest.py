import csv

import pytest
from spacy.cli import app
from typer.testing import CliRunner

from tests.topics.texts import texts_on


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`spacy shorttext` in an empty folder, with no pipeline installed. Gives its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy.util.get_installed_models", list)

    def command(*args, code=0):
        result = CliRunner().invoke(app, ["shorttext", *map(str, args)], catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return command


@pytest.fixture
def tickets(tmp_path):
    """Three subjects of 40, 30 and 20 texts."""
    with (tmp_path / "tickets.csv").open("w", newline="") as file:
        rows = enumerate(texts_on(fruit=40, train=30, music=20))
        csv.writer(file).writerows([("id", "text"), *((f"{n:03}", text) for n, text in rows)])
    return tmp_path / "tickets.csv"
