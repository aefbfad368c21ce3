"""A folder of versioned JSON files that one process at a time may use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import orjson
from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from emolabel_config.errors import EmoLabelError
from emolabel_models.replacing import replacing

FORMAT = 1


@dataclass(frozen=True)
class Folder:
    path: Path

    @contextmanager
    def locked(self, tell: Callable[[str], None]) -> Iterator[None]:
        """Wait for any other command that uses the folder. The lock dies with its process."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            tell(f"Waiting for another emolabel command that is using {self.path}.")
            lock.acquire()
        try:
            for draft in self.path.rglob(".*.json"):
                draft.unlink()
            yield
        finally:
            lock.release()

    def read[Content](self, name: str, kind: type[Content]) -> Content | None:
        """What `write` stored under the name, or None."""
        file = self.path / f"{name}.json"
        if not file.exists():
            return None
        try:
            stored = orjson.loads(file.read_bytes())
            if stored["format"] > FORMAT:
                raise EmoLabelError(f"{file} was written by a newer EmoLabel. Upgrade emolabel to use it.")
            return TypeAdapter(kind).validate_python(stored["content"])
        except orjson.JSONDecodeError, ValidationError, KeyError, TypeError:
            raise EmoLabelError(f"{file} is damaged. Restore it from a backup.") from None

    def write[Content](self, name: str, kind: type[Content], content: Content) -> None:
        """Store it whole or not at all."""
        stored = {"format": FORMAT, "content": orjson.Fragment(TypeAdapter(kind).dump_json(content))}
        with replacing(self.path / f"{name}.json") as draft:
            draft.write_bytes(orjson.dumps(stored))

    def names(self, subfolder: str) -> list[str]:
        """The names of all that is stored in a subfolder."""
        return sorted(f"{subfolder}/{file.stem}" for file in (self.path / subfolder).glob("[!.]*.json"))

    def remove(self, name: str) -> None:
        (self.path / f"{name}.json").unlink()
