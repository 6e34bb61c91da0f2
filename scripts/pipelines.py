"""Put a trained spaCy pipeline in assets/: python -m scripts.pipelines en_core_web_sm"""

import hashlib
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen

import spacy
from rattler import Channel
from rattler.package_streaming import extract

ASSETS = Path(__file__).parent.parent / "assets"
VERSION = "3.8.0"
SHA256 = {
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "de_core_news_sm": "5b21a34874c4b6c77b34f3df43e5c95c6215551d92961ddaaf208f4887ab9dfc",
}


def pipeline_path(name: str = "en_core_web_sm") -> Path:
    """The pipeline's folder: a copy of the installed one, or else conda-forge's build."""
    target = ASSETS / name
    if not target.exists():
        ASSETS.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=ASSETS) as scratch:
            installed = spacy.util.is_package(name)
            package = spacy.util.get_package_path(name) if installed else _fetch(name, scratch)
            folder = next(package.glob("*/config.cfg")).parent
            shutil.copytree(folder, Path(scratch) / name).rename(target)
    return target


def _fetch(name: str, scratch: str) -> Path:
    archive = Path(scratch) / f"spacy-model-{name}-{VERSION}-pyhd8ed1ab_0.conda"
    with urlopen(f"{Channel('conda-forge').base_url}noarch/{archive.name}") as response:
        archive.write_bytes(response.read())
    if hashlib.sha256(archive.read_bytes()).hexdigest() != SHA256[name]:
        sys.exit(f"{archive.name} arrived with a wrong checksum. Try again, or install {name}.")
    extract(archive, Path(scratch) / "unpacked")
    return Path(scratch) / "unpacked" / "site-packages" / name


if __name__ == "__main__":
    print(pipeline_path(sys.argv[1]))
