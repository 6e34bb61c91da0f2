"""The pipeline that a command runs: built on a base, or loaded with its topics."""

import re
import warnings
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..report.digest import find_component
from .formats import decode


def blank(lang: str | None) -> Language:
    try:
        return spacy.blank(lang or "en")
    except ImportError as error:
        raise ValueError(f"--lang {lang} cannot be used; try a code such as de. {error}") from error


def build(name: str | None, lang: str | None, settings: dict[str, Any]) -> Language:
    """The base pipeline, with keyphrases where it can give them, and topics yet to be fitted."""
    nlp = _load(name, "--pipeline", lang, exclude=["ner"]) if name else _installed(lang)
    while earlier := find_component(nlp, "gpm_topics"):
        nlp.remove_pipe(earlier.name)
    if not find_component(nlp, "dmsmcrf_keyphrases"):
        _add_keyphrases(nlp)
    if "stop_words" in settings:
        words = [word for given in settings["stop_words"] for word in _stop_words(given)]
        settings = settings | {"stop_words": words}
    nlp.add_pipe("gpm_topics", config=settings)
    return nlp


def load_model(path: Path, lang: str | None, settings: dict[str, Any]) -> Language:
    if settings:
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in settings)
        raise ValueError(f"--model fits nothing, so {flags} cannot apply. Leave out either.")
    nlp = _load(path / "pipeline" if (path / "pipeline").is_dir() else path, "--model", lang, [])
    if not find_component(nlp, "gpm_topics"):
        raise ValueError(f"{path} has no topics. To fit some on it, pass it as --pipeline.")
    return nlp


def _load(name: str | Path, flag: str, lang: str | None, exclude: list[str]) -> Language:
    try:
        nlp = spacy.load(name, exclude=exclude)
    except OSError as error:
        raise ValueError(
            f"{flag} {name} is neither an installed pipeline nor a pipeline's folder. Check the "
            f"path, or install it with `python -m spacy download NAME`. {error}"
        ) from error
    if lang and blank(lang).lang != nlp.lang:
        raise ValueError(f"{flag} {name} is for '{nlp.lang}', not '{lang}'. Leave out --lang.")
    return nlp


def _installed(lang: str | None) -> Language:
    nlp = blank(lang)
    installed = spacy.util.get_installed_models()
    kind = "web" if nlp.lang in ("en", "zh") else "news"
    names = [f"{nlp.lang}_core_{kind}_{size}" for size in ("sm", "md", "lg", "trf")]
    if name := next((name for name in names if name in installed), None):
        return spacy.load(name, exclude=["ner"])
    warnings.warn(
        f"No trained pipeline is installed for '{nlp.lang}', so words are not lemmatised. "
        f"Where spaCy has one, install it with: python -m spacy download {names[0]}",
        stacklevel=2,
    )
    return nlp


def _add_keyphrases(nlp: Language) -> None:
    doc = nlp("The parcel arrived late.")
    if nlp.lang != "en":
        cause = "their starter weights are English. Train some and pass them as --pipeline"
    elif not all(map(doc.has_annotation, ("DEP", "TAG", "POS"))):
        cause = "the pipeline lacks a parser or a tagger. Use one such as en_core_web_sm"
    else:
        nlp.add_pipe("dmsmcrf_keyphrases")
        return
    warnings.warn(f"There will be topics but no keyphrases, because {cause}.", stacklevel=2)


def _stop_words(given: str) -> list[str]:
    if given.endswith(".txt") or (len(given) < 255 and Path(given).is_file()):
        given = decode(Path(given), None)
    return [word for word in re.split(r"[,;\s]+", given) if word]
