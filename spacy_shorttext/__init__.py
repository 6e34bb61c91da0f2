"""Topics and keyphrases for short texts, as spaCy components."""

from .report import make_report

__all__ = ["make_report"]
