"""The embedded store: one SQLite file in the backend's data folder, or in a study's folder."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import batched, chain, groupby
from pathlib import Path

from emolabel_backend.state.interface import Change, Store, StoreUnavailableError

type _Statement = tuple[str, list[object]]

# Older SQLite versions take 999 parameters.
_ROWS_A_STATEMENT = 300
_WAIT_SECONDS = 60
_SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS records (
        "table" TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY ("table", key));
"""


class SqliteStore(Store):
    """`state.sqlite3` in a folder, readable by its owner alone. Once closed, that file holds everything."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "state.sqlite3"
        self._idle: list[sqlite3.Connection] = []
        # SQLite makes a waiting writer sleep and retry, which costs more than the write does.
        self._writer = threading.Lock()
        with self._errors():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
        with self._connection() as connection:
            connection.executescript(_SCHEMA)

    def get_many(self, table: str, keys: Iterable[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        with self._connection() as connection:
            for part in batched(keys, _ROWS_A_STATEMENT):
                found.update(connection.execute(f"SELECT key, value FROM records {_where(len(part))}", (table, *part)))
        return found

    def read(self, table: str) -> dict[str, bytes]:
        with self._connection() as connection:
            return dict(connection.execute('SELECT key, value FROM records WHERE "table" = ?', (table,)))

    def keys(self, table: str) -> set[str]:
        with self._connection() as connection:
            return {key for (key,) in connection.execute('SELECT key FROM records WHERE "table" = ?', (table,))}

    def count(self, table: str) -> int:
        with self._connection() as connection:
            return int(connection.execute('SELECT count(*) FROM records WHERE "table" = ?', (table,)).fetchone()[0])

    @contextmanager
    def lock(self, name: str, wait: bool = False) -> Iterator[bool]:
        from filelock import FileLock, Timeout

        file = self.path.with_name("locks") / hashlib.sha256(name.encode()).hexdigest()[:32]
        with ExitStack() as held:
            with self._errors():
                file.parent.mkdir(mode=0o700, exist_ok=True)
                try:
                    held.enter_context(FileLock(file, mode=0o600, blocking=wait))
                    is_held = True
                except Timeout:
                    is_held = False
            yield is_held

    def erase_traces(self) -> None:
        with self._writer, self._connection() as connection:
            # secure_delete alone misses the copies that a value leaves as it moves between pages.
            connection.execute("VACUUM")
            is_busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if is_busy:
                raise sqlite3.OperationalError("database is locked")

    def close(self) -> None:
        # The last connection to close moves the write-ahead log into the file, and removes it.
        while self._idle:
            self._idle.pop().close()

    def _write(self, changes: list[Change]) -> None:
        # Every statement hands over the GIL, so row by row a large write would keep webhooks waiting.
        self._commit(list(_statements(changes)))

    def _insert(self, table: str, key: str, value: bytes) -> None:
        self._commit([("INSERT OR IGNORE INTO records VALUES (?, ?, ?)", [table, key, value])])

    def _commit(self, statements: list[_Statement]) -> None:
        with self._writer, self._connection() as connection, connection:
            for statement in statements:
                connection.execute(*statement)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._errors():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = sqlite3.connect(
                    self.path, timeout=_WAIT_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False
                )
                connection.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;")
            try:
                yield connection
            finally:
                self._idle.append(connection)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            reason = getattr(error, "strerror", None) or error
            is_damaged = type(error) is sqlite3.DatabaseError
            fix = "Restore it from a backup" if is_damaged else "Check that its disk has room and its folder is yours"
            raise StoreUnavailableError(f"Cannot use {self.path} ({reason}). {fix}.") from error


def _statements(changes: list[Change]) -> Iterator[_Statement]:
    runs = groupby(changes, lambda change: (change.table, change.whole_table, change.value is None))
    for (table, whole_table, removes), run in runs:
        for part in batched(run, _ROWS_A_STATEMENT):
            if whole_table:
                yield 'DELETE FROM records WHERE "table" = ?', [table]
            elif removes:
                yield f"DELETE FROM records {_where(len(part))}", [table, *(change.key for change in part)]
            else:
                rows = ", ".join(["(?, ?, ?)"] * len(part))
                yield f"REPLACE INTO records VALUES {rows}", [*chain.from_iterable(change[:3] for change in part)]


def _where(key_count: int) -> str:
    return f'WHERE "table" = ? AND key IN ({", ".join("?" * key_count)})'
