"""Cutting work to size."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def in_parts(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """`itertools.batched`, which Python 3.11 lacks.

    >>> list(in_parts(range(5), 2))
    [[0, 1], [2, 3], [4]]
    """
    remaining = iter(items)
    while part := list(islice(remaining, size)):
        yield part
