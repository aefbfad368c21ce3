"""Counts, lists, rows and options, as messages word them."""

from collections.abc import Iterable
from contextvars import ContextVar

in_command = ContextVar("in a command", default=False)


def option(name: str, value: str = "") -> str:
    """An option as its user would type it: an argument in Python, and a flag while `in_command`.

    >>> option("min_score"), option("item", "text")
    ('min_score=', 'item="text"')
    >>> with in_command.set(True):
    ...     option("min_score"), option("item", "text")
    ('--min-score', '--item text')
    """
    if in_command.get():
        return f"--{name.replace('_', '-')} {value}".rstrip()
    return f'{name}="{value}"' if value else f"{name}="


def counted(count: int, noun: str) -> str:
    """A count with its noun.

    >>> counted(1, "item"), counted(1200, "vote")
    ('1 item', '1,200 votes')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(values: Iterable[object], limit: int = 12) -> str:
    """Values for a message, cut short where they are many or long."""
    texts = [text if len(text := str(value)) <= 40 else f"{text[:37]}…" for value in values]
    more = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + more


def rows_of(rows: Iterable[object], source: str) -> str:
    """Rows of a file, by their numbers.

    >>> rows_of(range(2, 10), "sentences.csv")
    '8 rows of sentences.csv (2, 3, 4, 5, 6 and 3 more)'
    """
    numbers = list(rows)
    if len(numbers) == 1:
        return f"row {numbers[0]} of {source}"
    return f"{len(numbers):,} rows of {source} ({listed(numbers, 5)})"
