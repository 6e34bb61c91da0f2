"""A column of dates, read in the one way that fits all of them."""

import re
from datetime import date, datetime

from .tables import Table

# For a date's first three parts, whatever stands between them and whatever time follows.
ORDERS = ["%Y %m %d", "%Y %m", "%Y%m%d"]
ORDERS += [
    order.format(month=month, year=year)
    for order in ("%d {month} {year}", "{month} %d {year}")
    for month in ("%m", "%b", "%B")
    for year in ("%Y", "%y")
]


def read_dates(table: Table, column: str | None, pattern: str | None) -> list[date | None] | None:
    if column is None:
        if pattern:
            raise ValueError("--date-format has no dates to read. Name them with --date-column.")
        return None
    cells = [cell.strip() for cell in table.cells(table.find(column, "--date-column"))]
    values = cells if pattern else [" ".join(re.findall(r"[^\W\d_]+|\d+", c)[:3]) for c in cells]
    distinct = [value for value in dict.fromkeys(values) if value]
    if not distinct:
        raise ValueError(f"The column '{column}' is empty. Name another with --date-column.")
    readings = [_read(distinct, order) for order in ([pattern] if pattern else ORDERS)]
    best = max(readings, key=len)
    if len(best) < len(distinct):
        at = values.index(distinct[len(best)])
        raise ValueError(
            f"Row {table.rows[at][0]} has {cells[at]!r:.40}, which is not a date like the others. "
            "Correct or empty it, or give the column's form, as in --date-format %d/%m/%Y."
        )
    for other in readings:
        if len(other) == len(best) and other != best:
            at = next(at for at, value in enumerate(values) if best.get(value) != other.get(value))
            raise ValueError(
                f"In row {table.rows[at][0]}, {cells[at]!r} could be {best[values[at]]} or "
                f"{other[values[at]]}. Say which, as in --date-format %d/%m/%Y or %m/%d/%Y."
            )
    return [best.get(value) for value in values]


def _read(values: list[str], pattern: str) -> dict[str, date]:
    """The dates up to the first value that the pattern does not fit."""
    dates = {}
    for value in values:
        # A pattern need not describe the time that follows the date.
        for text in (value, re.sub(r"[ T]\d\d?:\d\d.*", "", value)):
            try:
                dates[value] = datetime.strptime(text, pattern).date()
                break
            except ValueError:
                continue
        else:
            break
    return dates
