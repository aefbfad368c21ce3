"""Label Studio's JSON-MIN, CSV and TSV exports: a row an annotation, with data and answers side by side."""

import json
from functools import cache
from string import digits
from typing import Any

import numpy as np
import pandas as pd

from emolabel_config.answer import NO_EMOTION, join_labels
from emolabel_config.config_reader import ANSWER_CONTROL
from emolabel_config.errors import EmoLabelError
from emolabel_config.results import NO_EMOTION_CONTROL, OTHER, entries, rank_control, rank_place
from emolabel_models.phrases import option
from emolabel_models.tables.columns import column_key, column_named
from emolabel_models.tables.records import Record
from emolabel_models.votes.cells import cell_texts, map_cells
from emolabel_models.votes.items import name_items
from emolabel_models.votes.layouts.controls import find_asked, first_entries
from emolabel_models.votes.layouts.emotion_columns import rated_columns
from emolabel_models.votes.layouts.marks import marks_in
from emolabel_models.votes.layouts.sheet import Named, Sheet, looks_like_labels, starts_json
from emolabel_models.votes.layouts.task_export import (
    MEANINGFUL_FIELDS,
    data_column,
    person,
    task_table,
    text_column,
    unread_note,
    with_named_item,
)

NAME = "Label Studio's JSON-MIN or CSV export"
FROM_JSON = "from JSON"
"""In a table's `attrs`: its columns are in the order of a JSON object's keys."""

_STAMPS = ("lead_time", "created_at", "updated_at", "annotation_id")
_METADATA = ("id", "annotator", *_STAMPS)
_NO_CONTROLS = (*MEANINGFUL_FIELDS, "item", "agreement")
_DATA_PREFIX = "_data_"


def claims(sheet: Sheet) -> bool:
    def has(*names: str) -> bool:
        return all(column_named(sheet.table, [name]) for name in names)

    # What `pull` writes has ids too, and is a long table already.
    return has("id", "annotator", "annotation_id") and not has("task_id", "item")


def convert(sheet: Sheet) -> pd.DataFrame:
    ours = (*_METADATA, NO_EMOTION_CONTROL, OTHER, *filter(rank_place, map(column_key, sheet.table.columns)))
    renamed = {column: name for name in ours if (column := column_named(sheet.table, [name]))}
    table = sheet.table.rename(columns=renamed).apply(cell_texts)
    table = table[(table["annotation_id"] != "") | (table["annotator"] != "")]  # Else an unlabelled task.
    places = {place: name for name in table.columns if (place := rank_place(name))}
    fields = table.drop(columns=[*_METADATA, *places.values(), *[OTHER] * bool(places)], errors="ignore")
    no_emotion = fields.pop(NO_EMOTION_CONTROL) != "" if NO_EMOTION_CONTROL in fields else None
    wanted = sheet.named.question or sheet.named.label
    named = (sheet.several(wanted) or list(filter(None, [column_named(fields, [wanted])]))) if wanted else []
    text = text_column(fields[[name for name in fields if name not in named and not _holds_json(fields[name])]])
    controls = named or _controls(fields.drop(columns=text or []), table, sheet)
    examples = first_entries(_result(name, _first_filled(fields[name])) for name in controls)
    wanted = ",".join(controls) if named else wanted
    lists = [str(name) for name in fields if name not in controls and _first_filled(fields[name]).startswith("[")]
    if not examples and lists and not wanted:
        raise EmoLabelError(
            f"{sheet.source} holds no answers. Label Studio can leave those of a Repeater out of CSV and JSON-MIN, "
            "so export JSON."
        )
    asked = find_asked(examples, lists, wanted)
    if not wanted:
        _check_no_data_among(list(asked.controls), table, sheet)
    if not asked.is_plain or any("taxonomy" in examples[name].raw["value"] for name in asked.controls):
        long = task_table(
            _tasks(table, list(fields.columns.difference(controls, sort=False)), lists),
            wanted or ",".join(asked.names),
            sheet.source,
        )
        sheet.notes += [*long.attrs.pop("notes", ()), *[unread_note(asked)] * bool(asked.unread)]
        return with_named_item(long, sheet)
    sheet.notes += [unread_note(asked)] * bool(asked.unread)

    question = asked.names[0]
    long = pd.DataFrame({"item": table["id"], "annotator": map_cells(table["annotator"], _person)})
    long["label"] = fields.pop(question) if no_emotion is None else fields.pop(question).mask(no_emotion, NO_EMOTION)
    long["text"] = fields.pop(text) if text else ""
    if "item" in fields:
        long["item"] = name_items(fields["item"].tolist(), long["text"].tolist(), table["id"].tolist())
        fields = fields.drop(columns="item") if (long["item"] == fields["item"]).all() else fields
    ranks = zip(*(table[places[place]] for place in sorted(places)), strict=True)
    long["shown"] = long["suggested"] = [join_labels(filter(None, row)) for row in ranks] if places else ""
    long["opened_other"] = table[OTHER] != "" if places and OTHER in table else False
    stamps = {name: table[name] for name in _STAMPS if name in table}
    own = {data_column(str(name).removeprefix(_DATA_PREFIX), question): cells for name, cells in fields.items()}
    return with_named_item(pd.DataFrame({**long, **stamps, "task_id": table["id"], **own}), sheet)


def _controls(fields: pd.DataFrame, table: pd.DataFrame, sheet: Sheet) -> list[str]:
    """The columns that seem to hold answers, and not the tasks' data."""
    own = [name for name in fields.columns if name not in _NO_CONTROLS and not name.startswith(_DATA_PREFIX)]
    stored = [name for name in own if _holds_json(fields[name]) and _result(name, _first_filled(fields[name]))]
    rows = Sheet(fields[own].assign(item=table["id"], annotator=table["annotator"]), Named(), sheet.source)
    names = [name for name in own if name in stored or looks_like_labels(fields[name])]
    # Data is the same in all of a task's rows, and answers are not.
    differing = [name for name in names if rows.differs_within_items(name)]
    after_id = _after_id(table)
    if "annotator" in after_id and (answers := [name for name in names if name in after_id]):
        # JSON-MIN has the data before the id.
        return [name for name in names if name in differing or (name in answers and _is_like(name, differing, rows))]
    rated = list(rated_columns(rows, [name for name in own if name not in stored], in_order=False))
    if differing or stored or len(rated) > 1:
        rated = rated if not differing or set(rated) & set(differing) else []
        return [name for name in own if name in (*differing, *stored, *rated) or _is_turn_of(name, differing)]
    is_ours = ANSWER_CONTROL in names and (NO_EMOTION_CONTROL in table or rank_control(1) in table)
    return [ANSWER_CONTROL] if is_ours else names


def _is_like(name: str, differing: list[str], rows: Sheet) -> bool:
    """Whether a column on which everyone agrees can still be part of the answer."""
    return (
        not differing
        or _holds_json(rows.table[name])
        or bool(marks_in(rows.sample[name]))
        or _is_turn_of(name, differing)
    )


def _is_turn_of(name: str, controls: list[str]) -> bool:
    return name[-1:].isdecimal() and name.rstrip(digits) in {control.rstrip(digits) for control in controls}


def _after_id(table: pd.DataFrame) -> pd.Index:
    return table.columns[list(table.columns).index("id") :]


def _check_no_data_among(controls: list[str], table: pd.DataFrame, sheet: Sheet) -> None:
    after_id = _after_id(table)
    if sheet.table.attrs.get(FROM_JSON) and "annotator" in after_id and not set(controls) <= set(after_id):
        question = next(name for name in controls if name not in after_id)
        raise EmoLabelError(
            f"In {sheet.source}, the tasks' data has a field named like the question ({question}), and JSON-MIN "
            "lets it pass for the answer of an empty annotation. Export JSON or CSV, or if no annotation is empty "
            f"add {option('question', ','.join(controls))}."
        )


def _tasks(table: pd.DataFrame, fields: list[str], lists: list[str]) -> list[Record]:
    """The tasks as the JSON export has them, for answers that are more than a label."""
    controls, result = table.columns.difference([*_METADATA, *fields], sort=False), cache(_result)
    tasks: dict[str, dict[str, Any]] = {}
    for cells in zip(*(cells.tolist() for _, cells in table.items()), strict=True):
        row = dict(zip(table.columns, cells, strict=True))
        if row["id"] not in tasks:
            data = {name: _parsed(row[name]) if name in lists else row[name] for name in fields}
            tasks[row["id"]] = {"id": row["id"], "data": data, "annotations": []}
        tasks[row["id"]]["annotations"].append(
            {name: row.get(name) for name in _STAMPS}
            | {"id": row["annotation_id"], "completed_by": _person(row["annotator"])}
            | {"result": [entry for name in controls if row[name] for entry in result(name, row[name])]}
        )
    return list(tasks.values())


def _result(control: str, cell: str) -> list[Record]:
    """The entries behind a cell, which is a label, or JSON for anything more."""
    content = _parsed(cell)
    values = content if isinstance(content, list) else [content]
    result = [
        {"from_name": control, "value": value if isinstance(value, dict) else {"choices": [value]}} for value in values
    ]
    return [entry.raw for entry in entries(result)]


def _parsed(cell: str) -> object:
    try:
        return json.loads(cell) if cell.startswith(("{", "[")) else cell
    except ValueError, RecursionError:
        return cell


def _first_filled(cells: pd.Series) -> str:
    return str(next(filter(None, np.asarray(cells)), ""))


def _holds_json(cells: pd.Series) -> bool:
    return any(map(starts_json, cells.head(200).tolist()))


def _person(cell: str) -> str:
    try:
        return person(json.loads(cell.replace("'", '"'))) if cell.startswith("{") else cell
    except ValueError, RecursionError:
        return cell
