"""Runs each page's `sh` and then its `python` blocks, in a folder with the files that it names."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# What a page's examples must have led to.
RESULTS = {
    "README.md": "assert doc._.topic is not None and doc._.keyphrases",
    "topics.md": "assert found == topics.assignments and len(set(found)) > 2  # From Dask.",
    "keyphrases.md": "assert html.count('KEYPHRASE') > 1 and keyphrases.coverage.reachable",
    "command-line.md": "assert 'My parcel is late' in open('monday.html', encoding='utf-8').read()",
    "training.md": "assert spacy.load('trained/model-best')(doc.text)._.keyphrases",
    "api.md": "assert doc._.fine != nlp('bus')._.fine and doc._.coarse == nlp('bus')._.coarse",
}


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return "\n".join(found)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_examples(page, tmp_path, english_path):
    shutil.copy(ROOT / "scripts" / "topics" / "sample.csv", tmp_path / "tickets.csv")
    shutil.copy(ROOT / "scripts" / "keyphrases" / "sample.jsonl", tmp_path / "labelled.jsonl")
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copytree(english_path, tmp_path / "en_core_web_sm")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    python = blocks(page, "python") + RESULTS[page.name]
    for command in (["sh", "-ec", blocks(page, "sh")], [sys.executable, "-c", python]):
        result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
