"""Tables for a terminal, in which no word or number is ever split."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence

from emolabel_scripts.output import printable

_MISSING = "–"
_GAP = 3
# Piped output has no edge, and a table that is in one piece can be searched.
_PIPED_WIDTH = 1000
_NARROWEST_PROSE, _WIDEST_PROSE = 24, 70


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Floats get three decimals, numbers align right, and None or NaN shows as a dash.

    A table that is too wide is printed in parts, each with the first column.
    """
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    body = list(rows)
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    cells = [[printable(name), *(_cell(row[place]) for row in body)] for place, name in enumerate(columns)]
    widest = [max(map(cell_len, column)) for column in cells]
    words = [max(map(cell_len, " ".join(column).split()), default=0) for column in cells]
    least = [max(word, min(full, _NARROWEST_PROSE)) for word, full in zip(words, widest, strict=True)]
    if title:
        console.print(Text(printable(title), style="bold"))
    for part in _parts(least, console.width):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        spare = max(0, console.width + _GAP - sum(least[place] + _GAP for place in part))
        for place in part:
            extra = max(0, min(spare, min(widest[place], _WIDEST_PROSE) - least[place]))
            spare -= extra
            numeric = all(isinstance(row[place], int | float | None) for row in body)
            width = least[place] + extra
            table.add_column(
                Text(cells[place][0]), justify="right" if numeric else "left", width=width, overflow="fold"
            )
        for row in range(1, len(body) + 1):
            table.add_row(*(Text(cells[place][row]) for place in part))
        console.print(table)
        console.print()


def _parts(widths: Sequence[int], room: int) -> Iterator[list[int]]:
    part = [0]
    for place in range(1, len(widths)):
        if len(part) > 1 and sum(widths[each] + _GAP for each in part) + widths[place] > room:
            yield part
            part = [0]
        part.append(place)
    yield part


def _cell(value: object) -> str:
    if isinstance(value, float):
        return _MISSING if math.isnan(value) else f"{value:z.3f}"
    return _MISSING if value is None else printable(str(value))
