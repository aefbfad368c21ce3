"""Results that show themselves, at a prompt and in a notebook."""

from abc import ABC, abstractmethod
from html import escape
from typing import Any

import numpy as np
import pandas as pd

_FORMAT: dict[str, Any] = {"index": False, "max_rows": 20, "na_rep": "–", "float_format": "{:z.3f}".format}
# Notebooks align every cell right, and give a sentence no more room than a number.
_STYLE = "<style>.emolabel td, .emolabel th {text-align: left}</style>"


class Shown(ABC):
    """Shows as its sentences, followed by its tables."""

    @abstractmethod
    def sentences(self) -> list[str]: ...

    @abstractmethod
    def tables(self) -> dict[str, pd.DataFrame]:
        """By title. Those with no rows are not shown."""

    def __repr__(self) -> str:
        tables = [f"\n{title}\n{table.to_string(max_colwidth=40, **_FORMAT)}" for title, table in self._filled()]
        return "\n".join((*self.sentences(), *tables))

    def _repr_html_(self) -> str:
        sentences = [f"<p>{escape(sentence)}</p>" for sentence in self.sentences()]
        tables = [f"<h4>{escape(title)}</h4>{_as_html(table)}" for title, table in self._filled()]
        return "".join((_STYLE, *sentences, *tables))

    def _filled(self) -> list[tuple[str, pd.DataFrame]]:
        return [(title, table) for title, table in self.tables().items() if len(table)]


def _as_html(table: pd.DataFrame) -> str:
    room: dict[Any, str] = {"text": "22em"} if "text" in table else {}
    return str(table.to_html(border=0, classes="emolabel", col_space=room, **_FORMAT))


def records(table: pd.DataFrame) -> list[dict[str, object]]:
    """A table's rows for JSON, with None for each gap."""
    cells, names = np.where(table.isna(), np.array(None), table.to_numpy(object)), table.columns.tolist()
    return [dict(zip(names, row, strict=True)) for row in cells.tolist()]
