"""Marks that say there is work to do.

A mark is written together with the change that causes the work, and a job records the marks that it has
dealt with. Work is due while the two differ, so no crash and no lost queue entry can make it vanish.
"""

import secrets

from emolabel_backend.state.interface import Change, Table

CHANGED = Table("changed", str)
"""By project or study: its annotations or seeds have changed."""
TRAINING_REQUESTED = Table("training-requested", str)
"""By project: someone has pressed "Start Training"."""


def mark(table: Table[str], name: str) -> Change:
    return table.put(name, secrets.token_hex(6))
