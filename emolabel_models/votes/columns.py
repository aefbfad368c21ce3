"""The long table's columns, and the other names that people give them."""

from collections.abc import Container

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed
from emolabel_models.tables.columns import column_named

_PEOPLE = ("annotator", "worker", "rater", "coder", "labeler", "labeller", "judge", "user")
_THINGS = ("item", "task", "unit", "text", "sentence", "example", "doc", "document", "question", "sample")
SYNONYMS = {
    "item": (
        *("item", "item id", "task", "task id", "unit", "id"),
        *(f"{thing} id" for thing in _THINGS),
        *("subject", "object", "instance", "hit id"),
    ),
    "annotator": (
        *(f"{person}{suffix}" for person in _PEOPLE for suffix in ("", " id", " name", " email")),
        *("completed by", "email", "email address", "username"),
    ),
    "label": (
        *("label", "labels", "emotion", "emotions", "answer", "annotation", "choice", "vote", "response"),
        *("rating", "sentiment", "category", "class"),
    ),
    "text": ("text", "sentence", "$undefined$", "tweet", "utterance", "content", "body", "message", "input.text"),
    "setup": ("setup",),
    "suggested": ("suggested", "shortlist", "suggestions", "suggestion"),
    "shown": ("shown",),
    "sampled": ("sampled",),
    "lead_time": ("lead time", "lead time (s)", "lead time s", "lead time seconds", "seconds", "work time in seconds"),
    "created_at": ("created at", "created", "timestamp", "submitted at", "submit time", "date"),
    "updated_at": ("updated at", "updated"),
    "gold": ("gold", "gold label", "truth", "true label"),
    "seed": ("seed", "seed label"),
    "was_cancelled": ("was cancelled", "skipped"),
    "assignment_status": ("assignment status",),
    "annotation_id": ("annotation id",),
}
BOOKKEEPING = ("opened_other", "task_id", "project", "updated_by", "ground_truth")
LONG_TABLE = (*SYNONYMS, *BOOKKEEPING)
"""Every column with a meaning of its own. Any other is the user's."""


def chosen_column(table: pd.DataFrame, name: str, source: str) -> str:
    """The column that the user asked for."""
    if (column := column_named(table, [name])) is None:
        raise EmoLabelError(f"{source} has no column {name!r} (found: {listed(table.columns)}). Name one of those.")
    return column


def standard_names(table: pd.DataFrame, chosen: dict[str, str | None]) -> dict[str, str]:
    """For each of a table's columns that has a meaning, the long table's name for it.

    Args:
        table: A user's table.
        chosen: By the long table's name, a column that is already decided on, or None for no column.
    """
    renamed = {column: name for name, column in chosen.items() if column is not None}
    for name, synonyms in SYNONYMS.items():
        rest = [column for column in table.columns.tolist() if column not in renamed]
        if name not in chosen and (column := column_named(rest, synonyms)) is not None:
            renamed[column] = name
    return renamed


def with_standard_names(table: pd.DataFrame, chosen: dict[str, str | None]) -> pd.DataFrame:
    """The table under its `standard_names`. Gold and seeds keep theirs until their values have been looked at."""
    renamed = standard_names(table, chosen)
    renamed |= {column: column for column, name in renamed.items() if name in ("gold", "seed")}
    return table.rename(columns={column: own_name(column, table.columns) for column in SYNONYMS} | renamed)


def own_name(field: str, taken: Container[str] = ()) -> str:
    """The name for a field of the user's that is spelt like one of ours, and that no other column has `taken`."""
    name = f"data_{field}"
    return own_name(name, taken) if name in taken else name
