"""When two strings are the same phrase: for the reader, and for matching gold keyphrases."""

import hashlib
import re
import unicodedata
from functools import lru_cache

import Stemmer

HYPHENS = "-\u2010\u2011\u2013"
# Multiplies a running hash once a piece, so a phrase's hash does not depend on its tokenisation.
BASE = 0x9E3779B97F4A7C15
CACHED_WORDS = 2**16

_PIECE = re.compile(rf"\w+|[^{HYPHENS}\w\s]")
_PLURAL = re.compile(r"(?<=..)(?:(?:(?<=ss)|(?<=[xzo])|(?<=[cs]h))es?|(?<!s)s(?:[ei]s|e)?)$")
_IRREGULAR = {
    "appendices": "appendix",
    "bacteria": "bacterium",
    "children": "child",
    "corpora": "corpus",
    "criteria": "criterion",
    "feet": "foot",
    "geese": "goose",
    "indices": "index",
    "knives": "knife",
    "leaves": "leaf",
    "lives": "life",
    "matrices": "matrix",
    "men": "man",
    "mice": "mouse",
    "nuclei": "nucleus",
    "phenomena": "phenomenon",
    "shelves": "shelf",
    "spectra": "spectrum",
    "stimuli": "stimulus",
    "teeth": "tooth",
    "vertices": "vertex",
    "wives": "wife",
    "wolves": "wolf",
    "women": "woman",
}


def stemmed(phrase: str, lang: str) -> str:
    """The form in which phrases are scored and gold is found: lower-case stems, run together."""
    return "".join([stemmed_word(word, lang) for word in phrase.split()])


@lru_cache(CACHED_WORDS)
def stemmed_word(word: str, lang: str) -> str:
    return "".join(_stems(_pieces(word), lang))


@lru_cache(CACHED_WORDS)
def word_hashes(word: str, lang: str) -> tuple[int, int, int]:
    """A word's hash as a stem, its hash without case and number, and the factor that it adds.

    Porter's stemmer joins "university" and "universe", so English phrases are told apart by
    the second hash. Other languages inflect more, and use their stems for both.
    """
    pieces = _pieces(word)
    stems = _stems(pieces, lang)
    variants = [_singular(piece) for piece in pieces] if lang == "en" else stems
    return _hash(stems), _hash(variants), pow(BASE, len(pieces), 2**64)


def _pieces(word: str) -> list[str]:
    return _PIECE.findall(unicodedata.normalize("NFKC", word).casefold().replace("’", "'"))


def _stems(pieces: list[str], lang: str) -> list[str]:
    try:  # A stemmer is cheap to make and unsafe to share between threads.
        stemmer = Stemmer.Stemmer("porter" if lang == "en" else lang, 0)
    except KeyError:  # Snowball has no rules for this language.
        return pieces
    return [stem or piece for stem, piece in zip(stemmer.stemWords(pieces), pieces, strict=True)]


def _singular(piece: str) -> str:
    """A key that an English noun shares with its plural. It need not be a word."""
    piece = _IRREGULAR.get(piece, piece)
    return _PLURAL.sub("", re.sub(r"(?<=..)ies?$", "y", piece))


def _hash(pieces: list[str]) -> int:
    total = 0
    for piece in pieces:
        digest = hashlib.blake2b(piece.encode(errors="surrogatepass"), digest_size=8).digest()
        total = (total * BASE + int.from_bytes(digest)) % 2**64
    return total
