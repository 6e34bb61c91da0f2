"""The public keyphrase corpora as pairs of a text and its keyphrases, in fixed splits."""

import io
import random
import tarfile
from pathlib import Path
from zipfile import ZipFile

from scripts.assets import corpus_file

Pairs = list[tuple[str, list[str]]]
TITLES = {"inspec": "Inspec", "semeval2017": "SemEval-2017", "www": "WWW"}
SPLITS = ["train", "dev", "test"]


def read(corpora: Path, name: str) -> dict[str, Pairs]:
    """A corpus by split. Only Inspec has published splits; the others are cut here."""
    if name == "inspec":
        with tarfile.open(corpus_file(corpora, "inspec/Hulth2003.tar.gz")) as archive:
            parts = zip(SPLITS, ["Training", "Validation", "Test"], strict=True)
            return {split: _inspec(archive, part) for split, part in parts}
    if name == "semeval2017":
        return _split(_keys(corpus_file(corpora, "semeval2017/SemEval2017.zip")), test=1 / 3)
    # About half of WWW has a placeholder in place of an abstract.
    pairs = _keys(corpus_file(corpora, "www/www.zip"))
    return _split([pair for pair in pairs if len(pair[0].split()) >= 30], test=1 / 2)


def _inspec(archive: tarfile.TarFile, part: str) -> Pairs:
    member = archive.extractfile(f"Hulth2003/{part}.zip")
    assert member is not None
    files = ZipFile(io.BytesIO(member.read()))
    pairs = []
    for name in sorted(name for name in files.namelist() if name.endswith(".abstr")):
        title, abstract = files.read(name).decode().split("\r\n", 1)
        keys = files.read(name.replace(".abstr", ".uncontr")).decode().split(";")
        pairs.append((f"{_unwrapped(title)}\n{_unwrapped(abstract)}", _phrases(keys)))
    return pairs


def _keys(path: Path) -> Pairs:
    files = ZipFile(path)
    pairs = []
    for name in sorted(n for n in files.namelist() if "/docsutf8/" in n and n.endswith(".txt")):
        keys = files.read(name.replace("docsutf8", "keys").replace(".txt", ".key")).decode()
        pairs.append((_unwrapped(files.read(name).decode()), _phrases(keys.splitlines())))
    return pairs


def _split(pairs: Pairs, test: float) -> dict[str, Pairs]:
    """A share for testing, and a fifth of the rest for development."""
    random.Random(0).shuffle(pairs)
    rest = len(pairs) - round(test * len(pairs))
    return {"train": pairs[rest // 5 : rest], "dev": pairs[: rest // 5], "test": pairs[rest:]}


def _phrases(keys: list[str]) -> list[str]:
    return [_unwrapped(key) for key in keys if key.strip()]


def _unwrapped(text: str) -> str:
    return " ".join(text.split())
