"""How the result of an analysis is printed."""

from typing import TYPE_CHECKING

from emolabel_scripts.output import say
from emolabel_scripts.table_output import print_table

if TYPE_CHECKING:
    import pandas as pd

    from emolabel_models.display import Shown

_ROWS_SHOWN = 50


def print_result(result: Shown, with_tables: bool = True) -> None:
    for title, table in result.tables().items() if with_tables else ():
        if len(table):
            _print_first_rows(table, title)
    for sentence in result.sentences():
        say(sentence)


def _print_first_rows(table: pd.DataFrame, title: str) -> None:
    from emolabel_models.display import records

    if len(table) > _ROWS_SHOWN:
        title = f"{title} (the first {_ROWS_SHOWN} of {len(table):,} rows; --json gives all)"
    shown = table.head(_ROWS_SHOWN)
    shown = shown.loc[:, (shown.notna() & (shown.astype(object) != "")).any()]
    print_table(list(shown.columns), [list(row.values()) for row in records(shown)], title)
