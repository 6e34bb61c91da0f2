"""Writing results: cells that no spreadsheet runs, and files that appear whole or not at all."""

import csv
import os
import re
import signal
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

NAMES = ["report.html", "texts.csv", "topics.csv", "pipeline"]
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
NUMBER = re.compile(r"\s*[+-](\d+([.,]\d+)*\.?|[.,]\d+)([eE][+-]?\d+)?%?\s*")


def check_folder(folder: Path, source: Path) -> None:
    """Refuse before the work, not after it, what could not be written or would destroy a file."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"{nearest} is not a folder that can be written to. Change --output.")
    for path in (folder / name for name in NAMES):
        if source.resolve().is_relative_to(path.resolve()):
            raise ValueError(f"The results would replace the input, {source}. Change --output.")
        ours = (path / "config.cfg").is_file() if path.name == "pipeline" else path.is_file()
        if path.exists() and not ours:
            raise ValueError(f"{path} is in the way and is no earlier result. Change --output.")


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A scratch folder whose entries replace those in `folder`, once all are written."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        old.mkdir()
        yield new
        names = sorted(path.name for path in new.iterdir())
        moves = [(folder / name, old / name) for name in names if os.path.lexists(folder / name)]
        _move_all(moves + [(new / name, folder / name) for name in names])


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """All or none: on Windows, a file that is open in a spreadsheet cannot be moved."""
    signals = {
        kind: signal.signal(kind, signal.SIG_IGN) for kind in (signal.SIGINT, signal.SIGTERM)
    }
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
    finally:
        for kind, handler in signals.items():
            signal.signal(kind, handler)


def write_csv(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    # Without the byte-order mark, Excel takes UTF-8 for the local encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_inert, row) for row in rows)


def _inert(cell: Any) -> Any:
    runs = isinstance(cell, str) and FORMULA.match(cell) and not NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell
