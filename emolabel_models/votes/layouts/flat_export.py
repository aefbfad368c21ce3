"""Label Studio's JSON-MIN, CSV and TSV exports: a row an annotation, with data and answers side by side."""

import json

import pandas as pd

from emolabel_config.answer import join_labels
from emolabel_config.errors import EmoLabelError
from emolabel_config.results import OTHER, rank_place
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.cells import cell_texts, map_cells
from emolabel_models.votes.columns import chosen_column
from emolabel_models.votes.items import name_items
from emolabel_models.votes.layouts.sheet import Sheet, looks_like_labels, starts_json
from emolabel_models.votes.layouts.task_export import (
    MEANINGFUL_FIELDS,
    choose_question,
    data_column,
    person,
    text_column,
    with_named_item,
)

NAME = "Label Studio's JSON-MIN or CSV export"
FROM_JSON = "from JSON"
"""In a table's `attrs`: its columns are in the order of a JSON object's keys."""

_STAMPS = ("lead_time", "created_at", "updated_at", "annotation_id")
_METADATA = ("id", "annotator", *_STAMPS)
_DATA_PREFIX = "_data_"


def claims(sheet: Sheet) -> bool:
    def has(*names: str) -> bool:
        return all(column_named(sheet.table, [name]) for name in names)

    # What `pull` writes has ids too, and is a long table already.
    return has("id", "annotator", "annotation_id") and not has("task_id", "item")


def convert(sheet: Sheet) -> pd.DataFrame:
    renamed = {column: name for name in _METADATA if (column := column_named(sheet.table, [name]))}
    table = sheet.table.rename(columns=renamed).apply(cell_texts)
    table = table[(table["annotation_id"] != "") | (table["annotator"] != "")]  # Else an unlabelled task.
    places = {place: name for name in table.columns if (place := rank_place(name))}
    fields = table.drop(columns=[*_METADATA, *places.values(), *[OTHER] * bool(places)], errors="ignore")
    wanted = sheet.named.question or sheet.named.label
    question = chosen_column(fields, wanted, sheet.source) if wanted else None
    prose = [name for name in fields if name != question and not fields[name].head(200).map(starts_json).any()]
    text = text_column(fields[prose])
    question = question or _question(fields.drop(columns=text or []), table, sheet)

    long = pd.DataFrame({"item": table["id"], "annotator": map_cells(table["annotator"], _person)})
    long["label"] = fields.pop(question)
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


def _question(fields: pd.DataFrame, table: pd.DataFrame, sheet: Sheet) -> str:
    names = [
        str(name)
        for name in fields
        if name not in (*MEANINGFUL_FIELDS, "item", "agreement")
        and not str(name).startswith(_DATA_PREFIX)
        and looks_like_labels(fields[name])
    ]
    # Data is the same in all of a task's rows, and answers are not.
    tasks = table["id"].nunique()
    candidates = [name for name in names if len(table[["id", name]].drop_duplicates()) > tasks] or names
    after_id = table.columns[list(table.columns).index("id") :]
    if "annotator" not in after_id:
        return choose_question(candidates, None)
    # JSON-MIN, which has the annotator after the id, has the data before it.
    question = choose_question([name for name in candidates if name in after_id] or candidates, None)
    if question not in after_id and sheet.table.attrs.get(FROM_JSON):
        raise EmoLabelError(
            f"In {sheet.source}, the tasks' data has a field named like the question ({question}), and JSON-MIN "
            "lets it pass for the answer of an empty annotation. Export JSON or CSV, or if no annotation is empty "
            f"add --question {question}."
        )
    return question


def _person(cell: str) -> str:
    try:
        return person(json.loads(cell.replace("'", '"'))) if cell.startswith("{") else cell
    except ValueError, RecursionError:
        return cell
