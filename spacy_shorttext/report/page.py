"""From a digest to the page, within a fixed size."""

import json
import random
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import escape
from spacy.tokens import Doc

from .digest import MOST_CHARACTERS, Digest, shortened
from .labels import ranked_phrases
from .timeline import Timeline

MOST_BYTES = 9_500_000
# Typical texts, and words and keyphrases, that a topic shows: the first that leaves room to search.
DETAIL = [(5, 10), (3, 8), (1, 5), (0, 3), (0, 0)]
LEAST_SEARCH_BYTES = 2_000_000


class Report(str):
    """The page's HTML. A notebook shows it in a frame."""

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self, encoding="utf-8")

    def _repr_html_(self) -> str:
        frame = 'title="Topic report" sandbox="allow-scripts" style="width:100%;height:720px"'
        return f'<iframe {frame} srcdoc="{escape(str(self))}"></iframe>'

    def __repr__(self) -> str:
        return f"<Report of {len(self):,} characters>"


def render(digest: Digest, labels: dict[int, str], title: str) -> Report:
    digest.check_complete()
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,}".format
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    template = environment.get_template("report.html")
    days = {day for topic in digest.topics.values() for day in topic.days}
    timeline = Timeline(days) if days else None
    context: dict[str, Any] = {"title": title, "digest": digest, "timeline": timeline}
    context["topics"] = _topics(digest, labels, timeline)
    for context["examples"], context["terms"] in DETAIL:
        room = MOST_BYTES - len(template.render(context, searchable=[]).encode())
        if room >= LEAST_SEARCH_BYTES:
            break
    return Report(template.render(context, searchable=_searchable(digest, room)))


def _topics(
    digest: Digest, labels: dict[int, str], timeline: Timeline | None
) -> list[dict[str, Any]]:
    from .layout import lay_out  # scipy's clustering is slow to import.

    ids = sorted(digest.topics, key=lambda topic: (-digest.topics[topic].docs.seen, topic))
    sizes = [digest.topics[topic].docs.seen for topic in ids]
    words = [dict(digest.component.top_words(topic, 30)) for topic in ids]
    phrases = ranked_phrases(digest)
    return [
        {
            "id": topic,
            "label": labels[topic],
            "size": size,
            "words": list(weights),
            "phrases": [phrase for phrase, *_ in phrases[topic][:10]],
            "texts": _typical(digest, topic),
            "tile": tile,
            "chart": timeline and timeline.chart(digest.topics[topic].days),
        }
        for topic, size, weights, tile in zip(ids, sizes, words, lay_out(words, sizes), strict=True)
    ]


def _typical(digest: Digest, topic: int) -> list[list[str]]:
    docs = list({doc.text.casefold(): doc for doc in digest.topics[topic].docs.items}.values())
    return [_pieces(digest, docs[at]) for at in digest.component.typical(docs, topic, DETAIL[0][0])]


def _pieces(digest: Digest, doc: Doc) -> list[str]:
    """The text in pieces, of which every second one is a keyphrase."""
    text, pieces, done = shortened(doc.text), [], 0
    for span in digest.mentions(doc):
        if span.end_char <= MOST_CHARACTERS:
            pieces += [text[done : span.start_char], span.text]
            done = span.end_char
    return [*pieces, text[done:]]


def _searchable(digest: Digest, room: int) -> list[tuple[int | None, str]]:
    """As many texts as fit, at random."""
    kept = []
    for entry in random.Random(0).sample(digest.texts.items, len(digest.texts.items)):
        # The template writes each of these four characters as six.
        room -= len(json.dumps(entry)) + 5 * sum(map(entry[1].count, "<>&'"))
        if room < 0:
            break
        kept.append(entry)
    return kept
