"""What one person said about one text, and how a file spells it.

`Answer` is the answer itself. `join_labels` and `split_labels` write and read a list of labels whose order
matters, such as a shortlist. No other module knows the separator.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Self

from emolabel_config.emotions import known_emotion, label_key

NO_EMOTION = "neutral"
"""How a file spells the empty answer. An empty cell is no answer at all."""

_SEPARATOR = "|"


class Answer(Mapping[str, float]):
    """Labels with their levels. It is immutable and hashable, and its order does not count in comparisons.

    The empty answer means "no emotion". A missing answer is `None`, so test with `is None`, never by truth.

    Args:
        labels: The labels that were ticked, which get level 1, or a level for each label.

    >>> Answer(["fear", "joy"]) == {"joy": 1, "fear": 1}
    True
    >>> str(Answer({"fear": 2, "joy": 1})), str(Answer())
    ('fear|joy', 'neutral')
    """

    __slots__ = ("_levels",)

    def __init__(self, labels: Mapping[str, float] | Iterable[str] = ()) -> None:
        if isinstance(labels, str):
            labels = [labels]
        self._levels: dict[str, float] = dict(labels) if isinstance(labels, Mapping) else dict.fromkeys(labels, 1)

    @classmethod
    def parse(cls, cell: str, labels: Iterable[str]) -> Self | None:
        """Read what `str` wrote. A blank cell gives None.

        Args:
            cell: An answer as a file spells it.
            labels: The labels that can be chosen. Where "neutral" is not one of them, it is the empty answer.

        >>> Answer.parse("Fear | joy", ["joy", "fear"]), Answer.parse("neutral", ["joy", "fear"])
        (Answer({'fear': 1, 'joy': 1}), Answer({}))
        """
        labels = tuple(labels)
        chosen = split_labels(cell, labels)
        if len(chosen) == 1 and label_key(chosen[0]) == NO_EMOTION and chosen[0] not in labels:
            return cls()
        return cls(chosen) if chosen else None

    @property
    def is_neutral(self) -> bool:
        """Whether it says "no emotion": by being empty, or by a label such as "neutral" alone."""
        return all(known_emotion(label) == NO_EMOTION for label in self)

    def __getitem__(self, label: str) -> float:
        return self._levels[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self._levels)

    def __len__(self) -> int:
        return len(self._levels)

    def __hash__(self) -> int:
        return hash(frozenset(self._levels.items()))

    def __repr__(self) -> str:
        return f"Answer({self._levels})"

    def __str__(self) -> str:
        """The labels as one cell of a file. Levels need a column for each label."""
        return join_labels(self) or NO_EMOTION


def join_labels(labels: Iterable[str]) -> str:
    """Spell labels as one cell, in their order. No labels give an empty cell.

    Args:
        labels: A shortlist, or any other list of labels.

    >>> join_labels(["joy", "fear"])
    'joy|fear'
    """
    return _SEPARATOR.join(labels)


def split_labels(cell: str, labels: Iterable[str] = ()) -> tuple[str, ...]:
    """Read what `join_labels` wrote, in its order.

    Args:
        cell: Labels as a file spells them.
        labels: The labels that are known. These come back in their own spelling, and whole if they hold a bar.

    >>> split_labels("Fear | joy|pride|hope", ["fear", "joy|pride"])
    ('fear', 'joy|pride', 'hope')
    """
    known = {_keys(label): label for label in labels}
    parts, keys = cell.split(_SEPARATOR), _keys(cell)
    longest = max(map(len, known), default=1)
    found, start = [], 0
    while start < len(parts):
        size = next((size for size in range(longest, 1, -1) if keys[start : start + size] in known), 1)
        found.append(known.get(keys[start : start + size]) or parts[start].strip())
        start += size
    return tuple(filter(None, found))


def _keys(wording: str) -> tuple[str, ...]:
    return tuple(map(label_key, wording.split(_SEPARATOR)))
