"""Sentence encoders: one on ONNX Runtime, and the check of what any encoder returns."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .threads import in_threads

Encoder = Callable[[list[str]], Any]
MODEL_FILES = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"]
MOST_TOKENS = 256


def encode(encoder: Encoder, texts: Sequence[str]) -> np.ndarray:
    """Embeddings of unit length, in half precision so that a fit can hold a million."""
    vectors = np.asarray(encoder(list(texts)), float)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
        raise ValueError(
            f"The encoder returned an array of shape {vectors.shape} for {len(texts)} texts. "
            "It must return one row of finite numbers for each text."
        )
    return unit(vectors).astype(np.float16)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


class OnnxEncoder:
    """A mean-pooled transformer from a folder or from Hugging Face, loaded on first use.

    Loading fills in `revision` and `sha256`. Where they are given, that very model is required.
    """

    def __init__(self, name: str, revision: str | None = None, sha256: str | None = None) -> None:
        self.name, self.revision, self.sha256 = name, revision, sha256
        self._session: Any = None
        self._tokenizer: Any = None

    def __call__(self, texts: list[str]) -> np.ndarray:
        if self._session is None:
            self._load()
        distinct = list(dict.fromkeys(texts))
        vectors = dict(zip(distinct, in_threads(self._embed, distinct), strict=True))
        return np.array([vectors[text] for text in texts])

    def to_state(self) -> dict[str, Any]:
        return {"name": self.name, "revision": self.revision, "sha256": self.sha256}

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxEncoder, (self.name, self.revision, self.sha256)

    def _embed(self, text: str) -> np.ndarray:
        """One text a call: a quantised model scales its numbers by the whole batch."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        output = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        return output.mean(axis=0) if output.ndim == 2 else output

    def _load(self) -> None:
        try:
            import onnxruntime
            import tokenizers
        except ImportError as error:
            raise ImportError(
                f"The encoder '{self.name}' needs {error.name}. "
                "Install spacy-shorttext with its extra: spacy-shorttext[semantic]."
            ) from error
        folder = Path(self.name).resolve() if Path(self.name).is_dir() else self._download()
        model = next((folder / file for file in MODEL_FILES if (folder / file).is_file()), None)
        if model is None or not (folder / "tokenizer.json").is_file():
            raise OSError(
                f"The encoder '{self.name}' lacks tokenizer.json or an ONNX model (one of "
                f"{MODEL_FILES}). Choose an ONNX export, such as Xenova/all-MiniLM-L6-v2."
            )
        sha256 = hashlib.sha256(model.read_bytes()).hexdigest()
        if self.sha256 not in (None, sha256):
            raise ValueError(
                f"The encoder '{self.name}' is not the one that the topics were fitted with: its "
                "checksum differs. Restore that encoder, or fit again."
            )
        tokenizer = tokenizers.Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = [argument.name for argument in session.get_inputs()]
        self.sha256, self._tokenizer, self._session = sha256, tokenizer.compile(), session
        if self.revision is None:
            self.name = str(folder)

    def _download(self) -> Path:
        from huggingface_hub import snapshot_download

        try:
            for file in MODEL_FILES:
                wanted = [file, "tokenizer.json"]
                folder = snapshot_download(self.name, revision=self.revision, allow_patterns=wanted)
                if Path(folder, file).is_file():
                    break
        except (OSError, ValueError) as error:
            raise OSError(
                f"The topics need the encoder '{self.name}', which is neither a folder nor a model "
                "that Hugging Face could deliver. Check the name and the connection, or set "
                "`encoder` to a folder that holds it."
            ) from error
        self.revision = Path(folder).name
        return Path(folder)
