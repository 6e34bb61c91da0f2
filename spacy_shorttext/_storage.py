"""How a component is saved: msgpack with a format version and a checksum, and no pickle."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly

FILE_NAME = "model.bin"


class Saved:
    """spaCy's four serialisation methods, on top of `_get_state` and `_set_state`.

    The state is saved whole, since no part of it is of use alone; `exclude` has no effect.
    """

    name: str
    _factory: ClassVar[str]
    _format: ClassVar[int]

    def _get_state(self) -> dict[str, Any]:
        """Everything to save, as msgpack types and numeric arrays."""
        raise NotImplementedError

    def _set_state(self, state: dict[str, Any]) -> None:
        """Take over a state. Its arrays are read-only."""
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        state = srsly.msgpack_dumps(self._get_state())
        return srsly.msgpack_dumps(
            {
                "factory": self._factory,
                "format": self._format,
                "sha256": hashlib.sha256(state).hexdigest(),
                "state": state,
            }
        )

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        try:
            saved = srsly.msgpack_loads(bytes_data)
            factory, newer = saved["factory"], saved["format"] > self._format
            intact = newer or saved["sha256"] == hashlib.sha256(saved["state"]).hexdigest()
        except (ValueError, TypeError, LookupError) as error:
            raise self._damaged("it cannot be read") from error
        if factory != self._factory:
            raise ValueError(
                f"'{self.name}' is a {self._factory} component, but the saved model belongs to "
                f"{factory}. Load it into a component of that kind."
            )
        if newer:
            raise ValueError(
                f"The saved model of '{self.name}' has format version {saved['format']}, which is "
                f"newer than this release reads ({self._format}). Upgrade spacy-shorttext."
            )
        if not intact:
            raise self._damaged("its checksum is wrong")
        self._set_state(srsly.msgpack_loads(saved["state"]))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        partial = Path(path) / f"{FILE_NAME}.partial"
        partial.write_bytes(data)
        partial.replace(Path(path) / FILE_NAME)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path) / FILE_NAME
        if not file.is_file():
            raise self._damaged(f"{file} is missing")
        return self.from_bytes(file.read_bytes())

    def _damaged(self, cause: str) -> ValueError:
        return ValueError(
            f"The saved model of '{self.name}' is damaged: {cause}. "
            "Restore it from a copy, or fit and save the pipeline again."
        )
