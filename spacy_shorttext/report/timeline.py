"""Texts counted by day, week, month or year, whichever gives a readable number of bars."""

from collections import Counter
from collections.abc import Callable, Collection
from datetime import date, timedelta
from typing import Any

MOST_BARS = 62
UNITS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
    "month": lambda day: day.isoformat()[:7],
    "year": lambda day: day.isoformat()[:4],
    "decade": lambda day: day.isoformat()[:3] + "0",
    "century": lambda day: day.isoformat()[:2] + "00",
}


class Timeline:
    """One axis for all topics, with no period left out."""

    def __init__(self, days: Collection[date]) -> None:
        span = list(map(date.fromordinal, range(min(days).toordinal(), max(days).toordinal() + 1)))
        for unit, period_of in UNITS.items():
            self.unit, self._period_of = unit, period_of
            self.periods = list(dict.fromkeys(map(period_of, span)))
            if len(self.periods) <= MOST_BARS:
                break

    def chart(self, days: Counter[date]) -> dict[str, Any]:
        """An SVG path with a bar for each period, 20 high at the peak."""
        counts = dict.fromkeys(self.periods, 0)
        for day, texts in days.items():
            counts[self._period_of(day)] += texts
        peak = max(counts, key=counts.__getitem__)
        bars = (
            f"M{x}.5 20v-{max(round(20 * texts / counts[peak]), 1)}"
            for x, texts in enumerate(counts.values())
            if texts
        )
        return {"path": "".join(bars), "peak": peak, "most": counts[peak]}
