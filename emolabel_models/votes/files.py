"""Telling what kind of file or frame holds the annotations."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed
from emolabel_models.tables import read_sheets, read_text
from emolabel_models.votes.columns import SYNONYMS, Layout, chosen_column, own_name
from emolabel_models.votes.flat_exports import (
    check_answers_are_not_data,
    from_flat_export,
    is_flat_export,
)
from emolabel_models.votes.layouts import from_plain_table
from emolabel_models.votes.tasks import Record, annotations_from_tasks, is_task

Rows = tuple[pd.DataFrame, list[str]]

_EXPECTED = (*SYNONYMS["item"], *SYNONYMS["annotator"], *SYNONYMS["label"], *SYNONYMS["text"])


def read_rows(parts: Sequence[Path | pd.DataFrame], layout: Layout) -> Iterator[Rows]:
    """Each file, sheet or frame as a long table that is yet to be cleaned, with notes on how it was read."""
    stems = [part.stem for part in parts if isinstance(part, Path)]
    for part in parts:
        if isinstance(part, pd.DataFrame):
            yield _from_frame(part, layout)
        elif (records := _json_records(part)) is not None:
            yield _from_records(records, layout, part.name)
        else:
            named = [name for name in (layout.item, layout.annotator, layout.label) if name]
            sheets = read_sheets(part, expected=(*named, *_EXPECTED))
            file_owner = None if len(parts) == 1 else part.stem if stems.count(part.stem) == 1 else str(part)
            for sheet, table in sheets.items():
                long, notes = _from_table(_numbered(table), layout, part.name, sheet if len(sheets) > 1 else file_owner)
                yield long, [f"Read the sheets {listed(sheets)} of {part.name}.", *notes] if len(sheets) > 1 else notes


def _from_frame(frame: pd.DataFrame, layout: Layout) -> Rows:
    if len(frame) and is_task(dict(zip(frame.columns, frame.iloc[0], strict=True))):
        tasks = frame.astype(object).where(frame.notna(), None).rename(columns=str).to_dict("records")
        return _from_records(tasks, layout, "The table")
    names = enumerate(frame.index.names)
    levels = {str(name): frame.index.get_level_values(place) for place, name in names if name and name not in frame}
    unnamed = frame.rename(columns=str).rename_axis([None] * frame.index.nlevels)
    return _from_table(unnamed.assign(**levels), layout, "The table")


def _from_records(records: Sequence[Any], layout: Layout, source: str) -> Rows:
    if any(map(is_task, records[:10])):
        return _with_chosen_item(annotations_from_tasks(records, layout.question), layout, source), []
    table = _numbered(pd.DataFrame(records, dtype=object))
    long, notes = _from_table(table, layout, source)
    if is_flat_export(table) and len(long):
        check_answers_are_not_data(records, long, layout, source)
    return long, notes


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))


def _from_table(table: pd.DataFrame, layout: Layout, source: str, owner: str | None = None) -> Rows:
    if not len(table):
        return pd.DataFrame(columns=["item", "annotator", "label"]), []
    if is_flat_export(table):
        return _with_chosen_item(from_flat_export(table, layout, source), layout, source), []
    return from_plain_table(table, layout, source, owner)


def _with_chosen_item(export: pd.DataFrame, layout: Layout, source: str) -> pd.DataFrame:
    if layout.item is None:
        return export
    field = own_name(layout.item) if own_name(layout.item) in export else layout.item
    return export.assign(item=export[chosen_column(export, field, source)])


def _json_records(path: Path) -> list[Record] | None:
    """The objects in a JSON file, or None where the file is a table of another kind."""
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        return None
    text = read_text(path).lstrip()
    if not text.startswith(("[", "{")):
        return None
    try:
        content = json.loads(text)
    except (json.JSONDecodeError, RecursionError) as error:
        if text.startswith("{") and getattr(error, "msg", "") == "Extra data":
            return _task_lines(text)
        raise EmoLabelError(f"{path.name} is not valid JSON ({error}). Export or save it again.") from error
    records = content.get("tasks", [content]) if isinstance(content, dict) else content
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise EmoLabelError(f"{path.name} is not a list of tasks or of votes. Export it from Label Studio as JSON.")
    return records


def _task_lines(text: str) -> list[Record] | None:
    """JSON Lines of whole tasks. Lines of anything else, or broken ones, are the table reader's."""
    lines = [line for line in text.split("\n") if line.strip()]
    try:
        return [dict(json.loads(line)) for line in lines] if is_task(json.loads(lines[0])) else None
    except ValueError, TypeError:
        return None
