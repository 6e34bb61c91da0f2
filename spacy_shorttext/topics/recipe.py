"""Everything that a user configures, which is saved with a model and governs after loading."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

from .encoders import Encoder, OnnxEncoder
from .settings import Settings
from .words import ContentWords, GetWords, normalise

Annotate = Callable[[Iterable[str]], Iterator[Doc]]
FUNCTIONS = ("get_words", "encoder")


@dataclass(frozen=True)
class Recipe:
    settings: Settings
    get_words: GetWords
    encoder: Encoder | None
    stop_words: list[str]
    seed_words: dict[str, list[str]]

    def __post_init__(self) -> None:
        lists = {f"seed_words['{name}']": words for name, words in self.seed_words.items()}
        for name, words in (lists | {"stop_words": self.stop_words}).items():
            if not isinstance(words, list | tuple) or not all(isinstance(w, str) for w in words):
                raise ValueError(f"{name} is {words!r:.60}. Set it to a list of strings.")
        for name in ("n_topics", "max_topics"):
            if len(self.seed_words) > (getattr(self.settings, name) or len(self.seed_words)):
                raise ValueError(
                    f"seed_words asks for {len(self.seed_words)} topics, more than {name} allows. "
                    f"Raise {name}, or leave it out."
                )

    def word_rule(self, nlp: Language) -> GetWords:
        """The function that a new fit reads words with."""
        rule = self.get_words
        return rule.for_fit(nlp) if isinstance(rule, ContentWords) else rule

    def spellings(self, given: list[str], nlp: Language, annotate: Annotate) -> list[list[str]]:
        """Each stop word or seed as typed, normalised, and as the word rule reads it."""
        typed = [[word] for word in given] + [[normalise(word)] for word in given]
        if not given:
            return typed
        rule = self.word_rule(nlp)
        return typed + [list(rule(doc)) for doc in annotate(given)]

    def to_state(self, config: dict[str, Any]) -> dict[str, Any]:
        """`config` is the component's, which names its registered functions."""
        return {
            "settings": asdict(self.settings),
            "stop_words": self.stop_words,
            "seed_words": self.seed_words,
            "functions": {
                key: config[key] for key in FUNCTIONS if isinstance(config.get(key), dict)
            },
            "onnx": self.encoder.to_state() if isinstance(self.encoder, OnnxEncoder) else None,
            "has_encoder": self.encoder is not None,
        }

    def restored(self, state: dict[str, Any], config: dict[str, Any]) -> "Recipe":
        """The saved recipe. Of this one it keeps the functions that `config` names alike."""
        changed = {key: rule for key, rule in state["functions"].items() if rule != config.get(key)}
        recipe = replace(
            self,
            settings=Settings(**state["settings"]),
            stop_words=list(state["stop_words"]),
            seed_words={name: list(words) for name, words in state["seed_words"].items()},
            **registry.resolve(changed),
        )
        if not state["has_encoder"]:
            return replace(recipe, encoder=None)
        if state["onnx"] is None:
            return recipe
        saved = OnnxEncoder(**state["onnx"])
        # The config may say where the encoder lies now; its checksum shows that it is the same.
        if isinstance(self.encoder, OnnxEncoder) and Path(self.encoder.name).is_dir():
            saved = OnnxEncoder(self.encoder.name, sha256=saved.sha256)
        return replace(recipe, encoder=saved)
