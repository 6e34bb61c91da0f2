"""Results as Markdown tables, ready for the docs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

Tables = Mapping[str, Sequence[Mapping[str, Any]]]  # A title, and one dict a row.


def write_tables(path: Path, tables: Tables, figure: Figure | None = None) -> None:
    """Write and print tables, with any plots in a .png beside them. Callers format the numbers."""
    lines = []
    for title, rows in tables.items():
        columns = list(dict.fromkeys(column for row in rows for column in row))
        cells = [[str(row.get(column, "")) for column in columns] for row in rows]
        lines += [f"### {title}", ""]
        lines += [f"| {' | '.join(row)} |" for row in [columns, ["---"] * len(columns), *cells]]
        lines.append("")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines), encoding="utf-8")
    if figure and figure.axes:
        figure.savefig(path.with_suffix(".png"), dpi=80)
    print("\n".join(lines))
