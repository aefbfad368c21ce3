"""Label Studio's JSON-MIN, CSV and TSV exports: a row an annotation, with data and answers side by side."""

import json
from collections.abc import Sequence

import pandas as pd

from emolabel_config import controls
from emolabel_config.errors import EmoLabelError
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.answers import SEPARATOR
from emolabel_models.votes.cells import cell_texts, map_cells
from emolabel_models.votes.columns import LONG_TABLE, Layout, chosen_column, own_name
from emolabel_models.votes.label_columns import looks_like_labels, starts_json
from emolabel_models.votes.tasks import (
    MEANINGFUL_FIELDS,
    Record,
    choose_question,
    identifies,
    person,
    text_column,
)

_STAMPS = ("lead_time", "created_at", "updated_at", "annotation_id")
_METADATA = ("id", "annotator", *_STAMPS)
_DATA_PREFIX = "_data_"


def is_flat_export(table: pd.DataFrame) -> bool:
    def has(name: str) -> bool:
        return column_named(table, [name]) is not None

    # What `pull` writes has ids too, and is a long table already.
    return has("id") and has("annotator") and has("annotation_id") and not (has("task_id") and has("item"))


def from_flat_export(table: pd.DataFrame, layout: Layout, source: str) -> pd.DataFrame:
    """The long table, with empty answers and repeats still in it."""
    table = table.rename(columns={column: name for name in _METADATA if (column := column_named(table, [name]))})
    table = table.apply(cell_texts)
    table = table[(table["annotation_id"] != "") | (table["annotator"] != "")]  # Else an unlabelled task.
    places = {place: name for name in table.columns if (place := controls.rank_place(name))}
    bookkeeping = [*places.values(), controls.OTHER] if places else []
    fields = table.drop(columns=[*_METADATA, *bookkeeping], errors="ignore")
    wanted = layout.question or layout.label
    question = chosen_column(fields, wanted, source) if wanted else None
    text = text_column(fields.drop(columns=[name for name in fields if name == question or _is_json(fields[name])]))
    if question is None:
        candidates = _candidates(fields.drop(columns=text or []), table["id"])
        after_id = table.columns[list(table.columns).index("id") :]
        # JSON-MIN, which has the annotator after the id, has the data before it.
        answers = [name for name in candidates if name in after_id and "annotator" in after_id]
        question = choose_question(answers or candidates, None)

    long = pd.DataFrame({"item": table["id"], "annotator": map_cells(table["annotator"], _person)})
    long["label"] = fields.pop(question)
    long["text"] = fields.pop(text) if text else ""
    if "item" in fields and identifies(fields["item"].tolist(), long["text"].tolist()):
        long["item"] = fields.pop("item")
    ranks = zip(*(table[places[place]] for place in sorted(places)), strict=True)
    long["shown"] = long["suggested"] = [SEPARATOR.join(filter(None, row)) for row in ranks] if places else ""
    long["opened_other"] = table[controls.OTHER] != "" if places and controls.OTHER in table else False
    long = long.assign(**{name: table[name] for name in _STAMPS if name in table}, task_id=table["id"])
    for field in fields:
        name = str(field).removeprefix(_DATA_PREFIX)
        reserved = name in (*LONG_TABLE, question) and name not in MEANINGFUL_FIELDS
        long[own_name(name) if reserved else name] = fields[field]
    return long


def check_answers_are_not_data(records: Sequence[Record], long: pd.DataFrame, layout: Layout, source: str) -> None:
    """JSON-MIN puts a task's data before its id. An answer found there is also a data field."""
    keys = list(records[0])
    if layout.question or "id" not in keys or "annotator" not in keys[keys.index("id") :]:
        return
    for field in keys[: keys.index("id")]:
        if field not in long and own_name(field) not in long and long["label"].iloc[0] == records[0][field]:
            raise EmoLabelError(
                f"In {source}, the tasks' data has a field named like the question ({field}), and JSON-MIN lets it "
                f"pass for the answer of an empty annotation. Export JSON or CSV, or if no annotation is empty "
                f"add --question {field}."
            )


def _candidates(fields: pd.DataFrame, tasks: pd.Series) -> list[str]:
    """The columns that could hold choices. Data is the same in all of a task's rows, and answers are not."""
    names = [
        str(name)
        for name in fields
        if name not in (*MEANINGFUL_FIELDS, "item", "agreement")
        and not str(name).startswith(_DATA_PREFIX)
        and looks_like_labels(fields[name])
    ]
    task_count = tasks.nunique()
    varying = [name for name in names if len(pd.concat([tasks, fields[name]], axis=1).drop_duplicates()) > task_count]
    return varying or names


def _is_json(column: pd.Series) -> bool:
    return bool(column.head(200).map(starts_json).any())


def _person(cell: str) -> str:
    try:
        return person(json.loads(cell.replace("'", '"'))) if cell.startswith("{") else cell
    except ValueError:
        return cell
