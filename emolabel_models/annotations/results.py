"""What the result of every analysis has: the account of its rows, and tables that show themselves."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from emolabel_models.annotations.tally import Tally

_ROWS_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    """Prints, and shows in a notebook, as its findings followed by its tables."""

    tally: Tally

    @abstractmethod
    def findings(self) -> list[str]:
        """What it comes to, in sentences."""

    @abstractmethod
    def tables(self) -> dict[str, pd.DataFrame]:
        """By title. Those with no rows are not shown."""

    def __repr__(self) -> str:
        tables = [
            f"\n{title}\n{table.to_string(index=False, max_rows=_ROWS_SHOWN, max_colwidth=40, **_FORMAT)}"
            for title, table in self.tables().items()
            if len(table)
        ]
        return "\n".join((*self.findings(), str(self.tally), *tables))

    def _repr_html_(self) -> str:
        sentences = [f"<p>{escape(sentence)}</p>" for sentence in (*self.findings(), str(self.tally))]
        tables = [
            f"<h4>{escape(title)}</h4>{table.to_html(index=False, max_rows=_ROWS_SHOWN, border=0, **_FORMAT)}"
            for title, table in self.tables().items()
            if len(table)
        ]
        return "".join((*sentences, *tables))


_FORMAT: dict[str, Any] = {"na_rep": "–", "float_format": "{:.3f}".format}


def records(table: pd.DataFrame) -> list[dict[str, object]]:
    """A table's rows for JSON, with None for each gap."""
    plain = table.astype(object).where(table.notna(), None)
    return [dict(zip(table.columns, row, strict=True)) for row in plain.to_numpy().tolist()]
