"""What a store promises: tables of keys and values that change atomically and durably, and locks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from pydantic import TypeAdapter

from emolabel_backend.logs import logger
from emolabel_config.errors import EmoLabelError


class StoreUnavailableError(EmoLabelError):
    """The store cannot be read or written just now. A write may or may not have happened."""


class Change(NamedTuple):
    table: str
    key: str
    value: bytes | None
    """None removes the key."""
    whole_table: bool = False


def drop_table(table: str) -> Change:
    """The change that removes every key of a table. Later changes in the same write fill it anew."""
    return Change(table, "", None, whole_table=True)


class Store(ABC):
    """Threads and processes may share one. Every failure is a `StoreUnavailableError`."""

    healthy = True
    """False from a failed write until one succeeds."""

    def get(self, table: str, key: str) -> bytes | None:
        return self.get_many(table, [key]).get(key)

    @abstractmethod
    def get_many(self, table: str, keys: Iterable[str]) -> dict[str, bytes]:
        """Those of the keys that the table has, with their values, in no fixed order."""

    @abstractmethod
    def read(self, table: str) -> dict[str, bytes]:
        """The whole table."""

    @abstractmethod
    def keys(self, table: str) -> set[str]:
        """The table's keys, without the cost of its values."""

    @abstractmethod
    def count(self, table: str) -> int:
        """How many keys the table has."""

    def write(self, changes: Iterable[Change]) -> None:
        """Make all of the changes, in order, or none. They outlive a crash once this returns."""
        if listed := list(changes):
            with self._tracking_health():
                self._write(listed)

    def setdefault(self, table: str, key: str, value: bytes) -> bytes:
        """Store the value unless the key has one, and return the one that it has."""
        if (found := self.get(table, key)) is not None:
            return found
        with self._tracking_health():
            self._insert(table, key, value)
        return self.get(table, key) or value

    @abstractmethod
    def lock(self, name: str, wait: bool = False) -> AbstractContextManager[bool]:
        """Keep other threads and processes off a job while the block runs, and yield whether the lock was got.

        A killed holder loses its lock within seconds. A holder cannot take its own lock a second time.

        Args:
            name: What is locked.
            wait: Wait until the lock is free, and so always yield True.
        """

    @abstractmethod
    def erase_traces(self) -> None:
        """Rewrite the store's files, so that no removed or replaced value is left in them.

        It takes time in proportion to the whole store, so call it once after a batch of deletions.
        """

    @abstractmethod
    def close(self) -> None:
        """Give up the connections. A later call opens new ones."""

    @abstractmethod
    def _write(self, changes: list[Change]) -> None: ...

    @abstractmethod
    def _insert(self, table: str, key: str, value: bytes) -> None:
        """Store the value unless the key has one."""

    @contextmanager
    def _tracking_health(self) -> Iterator[None]:
        try:
            yield
        except StoreUnavailableError as error:
            if self.healthy:
                logger.error("Nothing can be stored. %s", error)
            self.healthy = False
            raise
        if not self.healthy:
            logger.info("Storing works again.")
        self.healthy = True


class Table[Record]:
    """A table whose values are JSON of one type."""

    def __init__(self, name: str, kind: type[Record]) -> None:
        self.name = name
        self._adapter = TypeAdapter(kind)

    def get(self, store: Store, key: str) -> Record | None:
        return self.get_many(store, [key]).get(key)

    def get_many(self, store: Store, keys: Iterable[str]) -> dict[str, Record]:
        return self._parsed(store.get_many(self.name, keys))

    def read(self, store: Store) -> dict[str, Record]:
        return self._parsed(store.read(self.name))

    def put(self, key: str, record: Record) -> Change:
        return Change(self.name, key, self._adapter.dump_json(record))

    def drop(self, key: str) -> Change:
        return Change(self.name, key, None)

    def _parsed(self, values: dict[str, bytes]) -> dict[str, Record]:
        return {key: self._adapter.validate_json(value) for key, value in values.items()}
