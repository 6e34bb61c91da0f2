"""Turn what users and `spacy train` hand to a component into Docs that are ready for it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

BATCH_SIZE = 256


def checked(texts: Iterable[Any]) -> Iterator[str | Doc]:
    """Pass texts on one by one, and refuse whatever is not a text."""
    if isinstance(texts, str | bytes | Doc):
        raise TypeError("Expected many texts but got a single one. Pass a list: [text].")
    if isinstance(texts, Mapping) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
        raise TypeError(
            f"Expected many texts but got a {type(texts).__name__}. "
            "Pass a list of strings, or the one column that holds the texts."
        )
    for position, text in enumerate(texts):
        if not isinstance(text, str | Doc):
            raise TypeError(
                f"The text at position {position} is a {type(text).__name__} ({text!r:.40}), not a "
                "string or a Doc. Drop missing values or make them empty, as with .fillna('')."
            )
        yield text


def as_docs(nlp: Language, component: object, texts: Iterable[str | Doc]) -> Iterator[Doc]:
    """Stream texts as Docs: strings pass through the components before `component`."""
    before = _before(nlp.components, component, skip=nlp.disabled)
    for batch in minibatch(checked(texts), BATCH_SIZE):
        strings = (nlp.make_doc(str(text)) for text in batch if isinstance(text, str))
        made = _annotated(before, strings)
        yield from (next(made) if isinstance(text, str) else text for text in batch)


def annotated_copies(nlp: Language, component: object, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Copies of tokenised Docs, annotated as they would reach `component` after training.

    `spacy train` disables sourced and frozen components while it initialises, so they run too.
    """
    return _annotated(_before(nlp.components, component), (doc.copy() for doc in docs))


def whole_corpus(
    nlp: Language, name: str, get_examples: Callable[[], Iterable[Example]]
) -> Iterator[Example] | None:
    """The examples for a fit in `initialize`, or None for the dummy Doc of `spacy assemble`."""
    examples = iter(get_examples())
    first = list(islice(examples, 2))
    if [example.reference.text for example in first] == ["x y z "]:
        return None
    if nlp.config["training"]["max_epochs"] == -1:
        raise ValueError(
            f"'{name}' is fitted on the whole corpus at once, but with max_epochs = -1 spaCy "
            "shows it only the first 100 examples. Set training.max_epochs to 0 or more."
        )
    return chain(first, examples)


def _before(
    components: Iterable[tuple[str, Any]], component: object, skip: Iterable[str] = ()
) -> list[Any]:
    """The components that run first. Those of this plugin are left out until they are fitted."""
    before: list[Any] = []
    for name, other in components:
        if other is component:
            break
        if name not in skip and getattr(other, "_is_ready", True):
            before.append(other)
    return before


def _annotated(components: Iterable[Any], docs: Iterator[Doc]) -> Iterator[Doc]:
    for component in components:
        if hasattr(component, "pipe"):
            docs = iter(component.pipe(docs, batch_size=BATCH_SIZE))
        else:
            docs = map(component, docs)
    return docs
