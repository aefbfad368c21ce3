"""Marks that tell other threads and processes that there is work to do.

A mark is written together with the change that causes the work, and a job records the marks that it has
dealt with. Work is due while the two differ, so no crash and no lost queue entry can make it vanish.
"""

import hashlib
import secrets
from collections.abc import Iterable, Mapping

from emolabel_backend.state.interface import Change, Store, Table

CHANGED = Table("changed", str)
"""By project or study: its annotations, texts or seeds have changed."""
DELETED_FROM = Table("deleted-from", str)
"""By project or study: something was deleted, and may linger in the store's files."""
TRAINING_REQUESTED = Table("training-requested", str)
"""By project: someone has pressed "Start Training"."""
REVISION = Table("revision", str)
"""Marked with every change to which model a project is served. Each process then reads that again."""


def mark(table: Table[str], name: str = "") -> Change:
    return table.put(name, secrets.token_hex(6))


def marks_of(table: Table[str], store: Store, names: list[str]) -> str:
    """One short value that changes with the mark of any of the names. Empty where they have none."""
    return combined(table.get_many(store, names), names)


def combined(marks: Mapping[str, str], names: Iterable[str]) -> str:
    """`marks_of`, from a table that has been read."""
    own = "".join(marks.get(name, "") for name in names)
    return hashlib.sha256(own.encode()).hexdigest()[:16] if own else ""
