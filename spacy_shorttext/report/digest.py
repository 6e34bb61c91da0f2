"""What a report needs of a stream of annotated Docs, with samples in place of all the texts."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Generic, TypeVar

from spacy.language import Language
from spacy.tokens import Doc, Span

Item = TypeVar("Item")
TYPICAL_SAMPLE = 40
SEARCH_SAMPLE = 100_000
STRAY_SAMPLE = 200
MOST_CHARACTERS = 400


class Sample(Generic[Item]):
    """A uniform sample of a stream, which is the same on every run."""

    def __init__(self, size: int) -> None:
        self.items: list[Item] = []
        self.seen, self._size, self._rng = 0, size, random.Random(0)

    def add(self, item: Item) -> None:
        self.seen += 1
        if len(self.items) < self._size:
            self.items.append(item)
        elif (place := self._rng.randrange(self.seen)) < self._size:
            self.items[place] = item


@dataclass
class TopicDigest:
    docs: Sample[Doc] = field(default_factory=lambda: Sample(TYPICAL_SAMPLE))
    phrases: Counter[str] = field(default_factory=Counter)  # In how many texts, by spelling.
    days: Counter[date] = field(default_factory=Counter)


class Digest:
    def __init__(self, nlp: Language, dates: Iterable[date | None] | None = None) -> None:
        self.lang = nlp.lang
        self.component = find_component(nlp, "gpm_topics")
        if self.component is None:
            raise ValueError(
                "The pipeline has no gpm_topics component. Add and fit one first: "
                "nlp.add_pipe('gpm_topics').fit(texts)."
            )
        self.topics: dict[int, TopicDigest] = defaultdict(TopicDigest)
        self.texts: Sample[tuple[int | None, str]] = Sample(SEARCH_SAMPLE)
        self.without_topic: Sample[str] = Sample(STRAY_SAMPLE)
        self.new: Sample[str] = Sample(STRAY_SAMPLE)
        self._stem = self.component._extension
        keyphrases = find_component(nlp, "dmsmcrf_keyphrases")
        self._keyphrases = keyphrases and keyphrases._annotator
        self._days = None if dates is None else [_day(*pair) for pair in enumerate(dates)]

    def topic(self, doc: Doc) -> tuple[int | None, float | None]:
        return doc._.get(self._stem), doc._.get(f"{self._stem}_score")

    def phrases(self, doc: Doc) -> list[str]:
        found = doc._.get(self._keyphrases.extension) if self._keyphrases else []
        return [" ".join(phrase.split()) for phrase, _ in found]

    def mentions(self, doc: Doc) -> list[Span]:
        return list(doc.spans[self._keyphrases.spans_key]) if self._keyphrases else []

    def add(self, doc: Doc) -> None:
        topic, text, position = doc._.get(self._stem), shortened(doc.text), self.texts.seen
        self.texts.add((topic, text))
        if topic is None:
            self.without_topic.add(text)
            return
        if doc._.get(f"{self._stem}_is_new"):
            self.new.add(text)
        digest = self.topics[topic]
        digest.docs.add(doc)
        digest.phrases.update(self.phrases(doc))
        if self._days and position < len(self._days) and (day := self._days[position]):
            digest.days[day] += 1

    def check_complete(self) -> None:
        if not self.texts.seen:
            raise ValueError("There are no texts to report on. Pass some texts.")
        if self._days is not None and len(self._days) != self.texts.seen:
            raise ValueError(
                f"There are {len(self._days)} dates for {self.texts.seen} texts. "
                "Pass one for each text, with None where it has no date."
            )


def find_component(nlp: Language, factory: str) -> Any:
    """The first enabled component that a factory made, or None."""
    found = (pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory == factory)
    return next(found, None)


def shortened(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…"


def _day(position: int, value: Any) -> date | None:
    if value is None or value != value:  # pandas' NaT is not equal to itself.
        return None
    if not isinstance(value, date):
        raise TypeError(
            f"The date at position {position} is a {type(value).__name__} ({value!r:.40}). "
            "Pass dates or datetimes, as pandas.to_datetime gives them, or None."
        )
    return date(value.year, value.month, value.day)
