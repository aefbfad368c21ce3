"""Counts, lists and rows, as messages word them."""

from collections.abc import Iterable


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
