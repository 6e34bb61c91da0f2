"""One offline HTML page on what some texts are about."""

from collections.abc import Iterable
from datetime import date

from spacy.language import Language
from spacy.tokens import Doc

from .._inputs import checked
from .digest import Digest
from .labels import topic_labels
from .page import Report, render


def make_report(
    nlp: Language,
    texts: Iterable[str | Doc],
    *,
    dates: Iterable[date | None] | None = None,
    title: str = "Topics",
) -> Report:
    """Run a pipeline with fitted topics over texts, and report on them. `dates` has one a text."""
    digest = Digest(nlp, dates)
    for doc in nlp.pipe(checked(texts)):
        digest.add(doc)
    return render(digest, topic_labels(digest), title)
