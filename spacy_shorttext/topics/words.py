"""Which words of a Doc the topic model sees."""

import unicodedata
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from spacy.attrs import IS_STOP, LEMMA, LIKE_EMAIL, LIKE_NUM, LIKE_URL, NORM
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab

GetWords = Callable[[Doc], Iterable[str]]
Value = TypeVar("Value")
MOST_CACHED = 500_000


def normalise(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().strip().lstrip("#")


@registry.misc("spacy_shorttext.content_words.v1")
def make_content_words(lemmas: bool = True) -> GetWords:
    return ContentWords(lemmas)


class ContentWords:
    """Lower-cased lemmas or forms, without stop words, punctuation, numbers and addresses.

    A fit pins the stop words and whether there were lemmas, so neither changes under a model.
    """

    def __init__(
        self, lemmas: bool, stop_words: Iterable[str] | None = None, had_lemmas: bool = False
    ) -> None:
        self.lemmas, self.had_lemmas = lemmas, had_lemmas
        self.stop_words = None if stop_words is None else frozenset(stop_words)
        self._words: dict[int, str] = {}  # By string hash; empty for what is no word.

    def for_fit(self, nlp: Language) -> "ContentWords":
        flagged = (lexeme.text for lexeme in nlp.vocab if lexeme.is_stop)
        return ContentWords(self.lemmas, map(normalise, [*nlp.Defaults.stop_words, *flagged]))

    def fitted(self) -> "ContentWords":
        return ContentWords(self.had_lemmas, self.stop_words, self.had_lemmas)

    def to_state(self) -> dict[str, Any]:
        return {"lemmas": self.lemmas, "stop_words": sorted(self.stop_words or ())}

    def __call__(self, doc: Doc) -> list[str]:
        words = self._look_up(doc, NORM)
        if self.lemmas and len(doc):
            if doc.has_annotation("LEMMA", require_complete=True):
                self.had_lemmas = True
                pairs = zip(words, self._look_up(doc, LEMMA), strict=True)
                return [lemma for word, lemma in pairs if word and lemma]
            if self.had_lemmas:
                warnings.warn(
                    "The topics are fitted on lemmas, but a Doc has none, so its inflected words "
                    "are missed. Enable the lemmatizer and the components that it needs.",
                    stacklevel=2,
                )
        return list(filter(None, words))

    def word(self, vocab: Vocab, key: int) -> str:
        """The word for the hash of a form or lemma, or an empty string where it is none."""
        word = normalise(vocab.strings[key])
        getters = vocab.lex_attr_getters  # type: ignore[attr-defined]
        if not any(map(str.isalpha, word)):
            return ""
        if word in self.stop_words if self.stop_words is not None else getters[IS_STOP](word):
            return ""
        flags = (LIKE_NUM, LIKE_URL, LIKE_EMAIL)
        return "" if any(getters[flag](word) for flag in flags) else word

    def _look_up(self, doc: Doc, attribute: int) -> list[str]:
        keys = doc.to_array(attribute).tolist()
        return memoised(self._words, keys, partial(self.word, doc.vocab))


def memoised(cache: dict[int, Value], keys: list[int], find: Callable[[int], Value]) -> list[Value]:
    """`find` of each key, at the speed of a dict once the keys have been seen."""
    try:
        return list(map(cache.__getitem__, keys))
    except KeyError:
        found = {key: cache[key] if key in cache else find(key) for key in set(keys)}
        if len(cache) < MOST_CACHED:
            cache.update(found)
        return [found[key] for key in keys]
