"""The settings of `gpm_topics`, checked and with the preset's values filled in."""

import math
from dataclasses import dataclass
from typing import Any, Self

# None is a value that the model takes from the texts.
PRESETS: dict[str, dict[str, Any]] = {
    "default": {"gamma": 0.1, "max_topics": 5000, "sweeps": 30},
    "paper": {
        "alpha": 0.001,
        "beta": 0.001,
        "gamma": 0.1,
        "max_topics": 400,
        "sweeps": 15,
        "min_df": 1,
    },
}


@dataclass(frozen=True)
class Settings:
    preset: str
    gamma: float
    max_topics: int
    sweeps: int
    seed: int = 0
    n_topics: int | None = None
    alpha: float | None = None
    beta: float | None = None
    min_df: int | None = None

    @classmethod
    def resolve(cls, preset: str = "default", **given: Any) -> Self:
        """The preset's settings, overridden by those given that are not None."""
        if preset not in PRESETS:
            raise ValueError(f"There is no preset '{preset}'. Choose one of {list(PRESETS)}.")
        given = {name: value for name, value in given.items() if value is not None}
        for name, value in given.items():
            _check(name, value)
        values = dict(PRESETS[preset])
        values["max_topics"] = max(values["max_topics"], given.get("n_topics", 0))
        settings = cls(preset, **values | given)
        if (settings.n_topics or 0) > settings.max_topics:
            raise ValueError(
                f"n_topics ({settings.n_topics}) is above max_topics ({settings.max_topics}). "
                "Raise max_topics, or leave it out."
            )
        return settings

    @property
    def is_paper(self) -> bool:
        return self.preset == "paper"


def _check(name: str, value: Any) -> None:
    if name in ("alpha", "beta", "gamma"):
        valid, wanted = type(value) in (int, float) and 0 < value < math.inf, "a number above 0"
    else:
        least = 0 if name == "seed" else 1
        valid, wanted = type(value) is int and value >= least, f"a whole number of {least} or more"
    if not valid:
        raise ValueError(f"The setting {name} is {value!r}. Set it to {wanted}, or leave it out.")
