"""The account of every row that was read."""

from collections.abc import Mapping
from typing import NamedTuple


class Tally(NamedTuple):
    """How many rows were read, and what became of them.

    >>> print(Tally(44, {"skipped": 1, "empty answer": 2}))
    44 rows read: 41 votes, 3 set aside (1 skipped, 2 empty answer).
    """

    read: int
    set_aside: Mapping[str, int]
    """Rows that are no votes, by reason."""
    notes: tuple[str, ...] = ()
    """Choices that the reader made, and that the user should know of."""

    @property
    def used(self) -> int:
        return self.read - sum(self.set_aside.values())

    def to_dict(self) -> dict[str, object]:
        return {"read": self.read, "used": self.used, "set_aside": dict(self.set_aside), "notes": self.notes}

    def __str__(self) -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.set_aside.items())
        aside = f"{self.read - self.used:,} set aside ({reasons})" if reasons else "none set aside"
        return " ".join((f"{self.read:,} rows read: {self.used:,} votes, {aside}.", *self.notes))
