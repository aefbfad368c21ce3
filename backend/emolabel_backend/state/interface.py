"""What the backend asks of a store: tables of keys and values, changed atomically and durably."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from pydantic import TypeAdapter

from emolabel_config.errors import EmoLabelError


class StoreUnavailableError(EmoLabelError):
    """The store cannot be read or written just now. A write may or may not have happened."""


class Change(NamedTuple):
    table: str
    key: str
    value: bytes | None
    """None removes the key."""


class Store(Protocol):
    def get(self, table: str, key: str) -> bytes | None: ...

    def read(self, table: str) -> dict[str, bytes]:
        """The whole table."""

    def write(self, changes: Iterable[Change]) -> None:
        """Make all of the changes or none. They outlive a crash once this returns."""

    def setdefault(self, table: str, key: str, value: bytes) -> bytes:
        """Store the value unless the key has one, and return the one that it has."""

    def claim(self, name: str, owner: str, seconds: float) -> bool:
        """Take or renew a lease, unless another owner holds it. 0 seconds gives it up."""


class Table[Record]:
    """A table whose values are JSON of one type."""

    def __init__(self, name: str, kind: type[Record]) -> None:
        self.name = name
        self._adapter = TypeAdapter(kind)

    def get(self, store: Store, key: str) -> Record | None:
        value = store.get(self.name, key)
        return None if value is None else self._adapter.validate_json(value)

    def read(self, store: Store) -> dict[str, Record]:
        return {key: self._adapter.validate_json(value) for key, value in store.read(self.name).items()}

    def put(self, key: str, record: Record) -> Change:
        return Change(self.name, key, self._adapter.dump_json(record))

    def drop(self, key: str) -> Change:
        return Change(self.name, key, None)
