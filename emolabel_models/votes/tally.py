"""The account of every row that was read, with which every result ends."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from emolabel_models.display import Shown

IN_TRAINING = "from training rounds"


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


@dataclass(frozen=True, eq=False, repr=False)
class Result(Shown):
    """What the result of every analysis has."""

    tally: Tally

    @abstractmethod
    def findings(self) -> list[str]:
        """What it comes to, in sentences."""

    def sentences(self) -> list[str]:
        return [*self.findings(), str(self.tally)]
