"""`spacy shorttext analyze` and `convert`, from a file to their outputs."""

import csv
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_shorttext.topics.scoring import agreement
from tests.topics.texts import TRUTH

SAMPLE = Path(__file__).parents[2] / "scripts" / "topics" / "sample.csv"


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_without_a_parser(run, tickets):
    output = run("analyze", tickets, "--output", "out")
    assert "spacy download en_core_web_sm" in output and "no keyphrases" in output
    texts, topics = rows("out/texts.csv"), rows("out/topics.csv")
    assert list(texts[7]) == ["id", "text", "topic", "topic_score", "topic_label", "keyphrases"]
    assert texts[7]["id"] == "007" and [int(row["topic"]) for row in texts] == TRUTH
    assert [row["size"] for row in topics] == ["40", "30", "20"]
    assert topics[0]["label"] in output and output.endswith(f"{Path('out/report.html')}\n")


def test_with_a_parser_and_then_with_the_saved_model(run, english_path):
    run("analyze", SAMPLE, "-o", "out", "--pipeline", english_path)
    texts, labels = rows("out/texts.csv"), [row["label"] for row in rows("out/topics.csv")]
    phrases = {phrase for row in texts for phrase in row["keyphrases"].split("; ")}
    assert len(set(labels)) == len(labels) and phrases.intersection(labels[0].split(", "))
    run("analyze", SAMPLE, "-o", "again", "--model", "out/pipeline", "--n-process", 2)
    assert rows("again/texts.csv") == texts
    assert spacy.load("out/pipeline")(texts[0]["text"])._.topic_label == texts[0]["topic_label"]


def test_flags(run, tickets):
    flags = ["--n-topics", 2, "--seed", 5, "--stop-words", "apple,Pear", "--lang", "de"]
    run("analyze", tickets, "-o", "out", *flags)
    nlp, topics = spacy.load("out/pipeline"), rows("out/topics.csv")
    assert (nlp.lang, nlp.get_pipe_config("gpm_topics")["seed"], len(topics)) == ("de", 5, 2)
    words = {word for row in topics for word in row["words"].split("; ")}
    assert "plum" in words and not words & {"apple", "pear"}
    assert "--n-topics" in run("analyze", tickets, "-o", "b", "--model", "out", *flags, code=1)


def test_cells_stay_text(run):
    cells = ["=SUM(A1) kettle", "-5", "@kettle", "+kettle", ""]
    Path("in.csv").write_text("topic,text\n" + "".join(f"old,{cell}\n" for cell in cells))
    run("analyze", "in.csv", "-o", "out")
    texts = rows("out/texts.csv")
    assert [row["text"] for row in texts] == ["'=SUM(A1) kettle", "-5", "'@kettle", "'+kettle", ""]
    assert (texts[-1]["topic_input"], texts[-1]["topic"]) == ("old", "")


@pytest.mark.parametrize("step", ["spacy.Language.to_disk", "pathlib.Path.rename"])
def test_an_interrupted_run_leaves_the_earlier_one(run, tickets, monkeypatch, step):
    rename = Path.rename

    def interrupt(source, target):
        if step.endswith("to_disk") or source.parts[-2:] == ("new", "texts.csv"):
            raise KeyboardInterrupt
        return rename(source, target)

    run("analyze", tickets, "-o", "out")
    before = files("out")
    monkeypatch.setattr(step, interrupt)
    run("analyze", tickets, "-o", "out", "--n-topics", 2, code=130)
    assert files("out") == before


def test_the_input_is_never_replaced(run, tickets):
    source = tickets.rename("texts.csv")
    assert "would replace the input" in run("analyze", source, "-o", ".", code=1)


def test_convert(run):
    Path("in.csv").write_text(
        "text,tags,Category\nMRI scanners need helium,mri scanner; magnets,lab\nHurry,,\nA,,shop\n"
    )
    run("convert", "in.csv", "-o", "out.spacy", "--keyphrase-column", "tags")
    first, second, _ = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    assert [span.text for span in first.spans["keyphrases"]] == ["MRI scanners"]
    assert list(first.spans["keyphrases"].attrs["phrases"]) == ["mri scanner", "magnets"]
    assert (first.cats, second.cats) == ({"lab": 1.0, "shop": 0.0}, {})
    assert not second.spans["keyphrases"]


def test_banking77(run, corpora, english_path):
    run("analyze", corpora / "banking77" / "train.csv", "-o", "out", "--pipeline", english_path)
    texts = rows("out/texts.csv")
    topics = [int(r["topic"]) if r["topic"] else None for r in texts]
    assert agreement([r["category"] for r in texts], topics)[0] >= 0.65
