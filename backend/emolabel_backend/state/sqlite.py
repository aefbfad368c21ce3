"""The embedded store: one SQLite file."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import batched, chain, groupby
from pathlib import Path

from emolabel_backend.state.interface import Change, StoreUnavailableError

# Older SQLite versions take 999 parameters.
_ROWS_A_STATEMENT = 300
_SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS records (
        "table" TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY ("table", key));
    CREATE TABLE IF NOT EXISTS leases (name TEXT PRIMARY KEY, owner TEXT NOT NULL, expires REAL NOT NULL);
"""
_CLAIM = """
    INSERT INTO leases VALUES (:name, :owner, :now + :seconds)
    ON CONFLICT (name) DO UPDATE SET owner = :owner, expires = :now + :seconds
    WHERE owner = :owner OR expires <= :now
"""


class SqliteStore:
    def __init__(self, folder: Path) -> None:
        # The file holds people's texts and answers.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = folder / "state.sqlite3"
        self._path.touch(mode=0o600)
        self._threads = threading.local()
        # SQLite makes a waiting writer sleep and retry, which costs more than the write does.
        self._writer = threading.Lock()
        with self._connection() as connection:
            connection.executescript(_SCHEMA)

    def get(self, table: str, key: str) -> bytes | None:
        with self._connection() as connection:
            query = 'SELECT value FROM records WHERE "table" = ? AND key = ?'
            rows = connection.execute(query, (table, key)).fetchall()
        return rows[0][0] if rows else None

    def read(self, table: str) -> dict[str, bytes]:
        with self._connection() as connection:
            return dict(connection.execute('SELECT key, value FROM records WHERE "table" = ?', (table,)))

    def write(self, changes: Iterable[Change]) -> None:
        # Every statement hands over the GIL, so row by row a large write would keep webhooks waiting.
        statements = list(_statements(changes))
        with self._transaction() as connection:
            for statement in statements:
                connection.execute(*statement)

    def setdefault(self, table: str, key: str, value: bytes) -> bytes:
        with self._transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO records VALUES (?, ?, ?)", (table, key, value))
            return self.get(table, key) or value

    def claim(self, name: str, owner: str, seconds: float) -> bool:
        with self._transaction() as connection:
            lease = {"name": name, "owner": owner, "now": time.time(), "seconds": seconds}
            return connection.execute(_CLAIM, lease).rowcount == 1

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._writer, self._connection() as connection, connection:
            yield connection

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            if not hasattr(self._threads, "connection"):
                connection = sqlite3.connect(self._path, isolation_level="IMMEDIATE")
                connection.execute("PRAGMA synchronous = FULL")
                connection.execute("PRAGMA secure_delete = ON")
                self._threads.connection = connection
            yield self._threads.connection
        except sqlite3.Error as error:
            raise StoreUnavailableError(
                f"Cannot use {self._path} ({error}). Check the disk, or choose another --data-dir."
            ) from error


def _statements(changes: Iterable[Change]) -> Iterator[tuple[str, list[object]]]:
    for (table, removes), run in groupby(changes, lambda change: (change.table, change.value is None)):
        for part in batched(run, _ROWS_A_STATEMENT):
            if removes:
                places = ", ".join("?" * len(part))
                keys = (change.key for change in part)
                yield f'DELETE FROM records WHERE "table" = ? AND key IN ({places})', [table, *keys]
            else:
                yield "REPLACE INTO records VALUES " + ", ".join(["(?, ?, ?)"] * len(part)), [*chain(*part)]
