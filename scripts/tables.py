"""Results as Markdown tables, ready for the docs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any


def write_tables(path: Path, tables: Mapping[str, Sequence[Mapping[str, Any]]]) -> None:
    """Write and print tables, each a title and one dict a row. Callers format their numbers."""
    lines = []
    for title, rows in tables.items():
        columns = list(dict.fromkeys(column for row in rows for column in row))
        cells = [[str(row.get(column, "")) for column in columns] for row in rows]
        lines += [f"### {title}", ""]
        lines += [f"| {' | '.join(row)} |" for row in [columns, ["---"] * len(columns), *cells]]
        lines.append("")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines), encoding="utf-8")
    print("\n".join(lines))
