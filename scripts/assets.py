"""The public corpora's files, checked against the checksums in project.yml."""

import hashlib
import sys
from pathlib import Path

import srsly

PROJECT = Path(__file__).parent.parent / "project.yml"


def corpus_file(corpora: Path, name: str) -> Path:
    """The path of a file such as "sttm/Tweet.txt". weasel exits 0 after a bad download."""
    path = corpora / name
    assets = srsly.read_yaml(PROJECT)["assets"]  # type: ignore[index, call-overload]
    checksums = {asset["dest"]: asset["checksum"] for asset in assets}
    fix = "Run `spacy project assets`, or name the corpora's folder: `. --vars.corpora DIR`."
    if not path.is_file():
        sys.exit(f"{path} is missing. {fix}")
    if hashlib.md5(path.read_bytes()).hexdigest() != checksums[f"assets/corpora/{name}"]:
        sys.exit(f"{path} is not the published file: its checksum differs. {fix}")
    return path
