"""The component's settings, and what each preset makes of those left at null."""

from typing import Any, NamedTuple

from spacy.tokens import Doc

from .candidates import BUILT_IN, Candidates
from .segments import Segments, usable_spans
from .tokens import read_tokens


class Settings(NamedTuple):
    """The defaults are the default preset's."""

    preset: str = "default"
    top_n: int | None = None
    decoder: str = "marginal"
    threshold: float | None = None
    max_length: int = 8
    duration: str = "gaussian"
    prune: bool = False
    l2: float = 20.0
    candidates: str | Candidates = "noun_chunk_parts"  # A built-in function by name, or the user's.
    one_by_one: bool = True  # Whether each word outside a keyphrase is a segment of its own.

    def segments(self, docs: list[Doc]) -> Segments:
        candidates = self.candidates if callable(self.candidates) else BUILT_IN[self.candidates]
        tokens = read_tokens(docs)
        spans = usable_spans(docs, tokens, candidates, self.max_length)
        return Segments(docs, tokens, *spans, 1 if self.one_by_one else self.max_length)


PRESETS = {
    "default": Settings(),
    "paper": Settings(
        "paper", decoder="viterbi", max_length=2, prune=True, l2=1.0, one_by_one=False
    ),
}


def resolve(preset: str, **given: Any) -> Settings:
    _require(preset in PRESETS, "preset", preset, "'default' or 'paper'")
    given = {name: value for name, value in given.items() if value is not None}
    if given.get("candidates") in BUILT_IN.values():
        given["candidates"] = given["candidates"].__name__
    s = PRESETS[preset]._replace(**given)
    _require(s.top_n is None or s.top_n >= 1, "top_n", s.top_n, "1 or more, or null")
    _require(s.decoder in ("marginal", "viterbi"), "decoder", s.decoder, "'marginal' or 'viterbi'")
    _require(s.threshold is None or 0 <= s.threshold <= 1, "threshold", s.threshold, "0 to 1")
    _require(s.max_length >= 1, "max_length", s.max_length, "1 or more")
    durations = ("gaussian", "gamma", "none")
    _require(s.duration in durations, "duration", s.duration, "'gaussian', 'gamma' or 'none'")
    _require(0 < s.l2 < float("inf"), "l2", s.l2, "a number above 0")
    return s


def _require(holds: bool, name: str, value: Any, allowed: str) -> None:
    if not holds:
        raise ValueError(f"The keyphrase setting {name} is {value!r}. Set it to {allowed}.")
