"""The work of `spacy shorttext analyze`."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

import typer
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from tqdm import tqdm

from ..report.digest import Digest
from ..report.labels import ranked_phrases, topic_labels
from ..report.page import render
from .outputs import staged, write_csv
from .tables import Table

ADDED_COLUMNS = ["topic", "topic_score", "topic_label", "keyphrases"]
SHOWN_TOPICS = 10


def run(
    nlp: Language,
    table: Table,
    dates: list[date | None] | None,
    output: Path,
    n_process: int,
    fit: bool,
) -> None:
    digest, results = Digest(nlp, dates), []
    topics = digest.component
    if fit:
        typer.echo("Finding the topics.")
        docs = topics.pipe(_fit(nlp, topics, table.texts, n_process))
    else:
        docs = nlp.pipe(table.texts, n_process=n_process, batch_size=256)
    typer.echo("Labelling the texts.")
    for doc in tqdm(docs, total=len(table.rows), unit=" texts", disable=None, leave=False):
        digest.add(doc)
        results.append((*digest.topic(doc), "; ".join(digest.phrases(doc))))
    if fit:
        for topic, label in topic_labels(digest).items():
            topics.rename(topic, label)
    rows = _topic_rows(digest)
    labels = {row["topic"]: row["label"] for row in rows}
    report = render(digest, labels, f"Topics in {table.path.name}")
    with staged(output) as folder:
        report.save(folder / "report.html")
        write_csv(folder / "texts.csv", _text_rows(table, results, labels))
        write_csv(folder / "topics.csv", [rows[0].keys(), *(row.values() for row in rows)])
        nlp.to_disk(folder / "pipeline")
    typer.echo(f"\n{len(digest.topics):,} topics. The largest:")
    for row in rows[: min(SHOWN_TOPICS, len(digest.topics))]:
        typer.echo(f"{row['size']:>9,}  {''.join(filter(str.isprintable, row['label']))}")
    typer.echo(f"\nReport: {output / 'report.html'}")


def _fit(nlp: Language, topics: Any, texts: list[str], n_process: int) -> Iterable[Doc]:
    """Fit the topics, and return the Docs again. Parsed ones are kept, packed, not parsed twice."""
    if nlp.pipe_names == [topics.name]:
        topics.fit(texts)
        return map(nlp.make_doc, texts)
    packed = DocBin(attrs=["NORM", "LEMMA", "TAG", "POS"])

    def parsed() -> Iterator[Doc]:
        for doc in nlp.pipe(texts, disable=[topics.name], n_process=n_process, batch_size=256):
            packed.add(doc)
            yield doc

    topics.fit(parsed())
    return packed.get_docs(nlp.vocab)


def _topic_rows(digest: Digest) -> list[dict[str, Any]]:
    """Every topic of the model, by its size in these texts."""
    phrases = ranked_phrases(digest)
    sizes = {topic: own.docs.seen for topic, own in digest.topics.items()}
    rows = [
        row
        | {
            "size": sizes.get(row["topic"], 0),
            "words": "; ".join(row["words"]),
            "coherence": round(row["coherence"], 3),
            "keyphrases": "; ".join(entry[0] for entry in phrases.get(row["topic"], [])[:10]),
        }
        for row in digest.component.summary()
    ]
    return sorted(rows, key=lambda row: -row["size"])


def _text_rows(table: Table, results: list[Any], labels: dict[int, str]) -> Iterator[list[Any]]:
    header: list[str] = []
    for column in table.columns:
        if column in ADDED_COLUMNS:
            while column in table.columns + header:
                column += "_input"
        header.append(column)
    yield header + ADDED_COLUMNS
    for (_, cells), (topic, score, phrases) in zip(table.rows, results, strict=True):
        yield [*cells, topic, score and round(score, 4), labels.get(topic), phrases]
