"""Telling which rows are about one item, within a project and across files and projects."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import counted, option
from emolabel_models.votes.cells import MISSING, cell_texts, code_names, occurrences
from emolabel_models.votes.votes import Votes

BY_ROW = "numbered by row"
"""In a table's `attrs`: its items have no ids of their own."""
# Up to this share of the items may have had a text corrected. More than that are ids in use twice.
_REWORDED = 0.05


def name_items(own_ids: Sequence[str], texts: Sequence[str], task_ids: Sequence[str]) -> list[str]:
    """The item of each row: its task's `item` field, or else the task's id.

    A task with no such field, or with the id of an earlier task's other text, leaves the rest as they are. A field
    that mostly fails to identify a text, such as a product's name, is not used at all.

    Args:
        own_ids: The `item` field of each row's task, or "".
        texts: Its text.
        task_ids: Its id in Label Studio.

    >>> name_items(["a", "b", "", "a"], ["One", "Two", "Three", "Four"], ["1", "2", "3", "4"])
    ['a', 'b', '3', '4']
    """
    pairs = dict.fromkeys(pair for pair in zip(own_ids, texts, strict=True) if pair[0])
    text_of = dict(reversed(pairs))
    if 2 * len(text_of) <= len(pairs):
        return list(task_ids)
    return [
        own if text_of.get(own) == text else f"task-{task}" if task in text_of else task
        for own, text, task in zip(own_ids, texts, task_ids, strict=True)
    ]


def join_tables(tables: Sequence[pd.DataFrame]) -> tuple[pd.DataFrame, list[str]]:
    """One table, in which copies of a text in different projects are one item, and notes on what was matched.

    Args:
        tables: The long table of each file or sheet.
    """
    if len(tables) == 1 and ("project" not in tables[0] or tables[0]["project"].nunique() < 2):
        return tables[0], []
    tables = _without_row_numbers(tables)
    joined = pd.concat([table.assign(_file=place) for place, table in enumerate(tables)], ignore_index=True)
    files = joined.pop("_file")
    if (
        "task_id" not in joined
        or "text" not in joined
        or not any(str(item).partition("#")[0].isdecimal() for item in joined["item"].unique())
    ):
        return joined, []
    tasks = joined.reindex(columns=["item", "task_id", "text", "project"]).apply(cell_texts).assign(file=files)
    # A turn or a span is named like its task, followed by # and its place.
    tasks = tasks[(tasks["item"].str.partition("#")[0] == tasks["task_id"]) & (tasks["text"] != "")]
    tasks["task_id"] = tasks["item"]
    item_of = _items_by_text(tasks.drop_duplicates(["task_id", "text"]))
    items = [item_of[task] for task in zip(tasks["task_id"].tolist(), tasks["text"].tolist(), strict=True)]
    joined["item"] = cell_texts(joined["item"])
    joined.loc[tasks.index, "item"] = items
    matched = len(item_of) - len(set(item_of.values()))
    return joined, [f"{matched:,} tasks were matched by their text to another project's."] if matched else []


def check_one_text_an_item(votes: Votes, ids_are_meant: bool) -> Votes:
    """Ids that start again in each batch would pass for repeated answers, and the earlier votes would be lost.

    Args:
        votes: The votes to check.
        ids_are_meant: The ids are Label Studio's or were named by the user, so a note is enough.
    """
    if "text" not in votes.source or votes.item_column("text")[2]:
        return votes
    text, texts = code_names(votes.source["text"], key=label_key)
    known = (text != MISSING) & (votes.item_rows != MISSING)
    items, count = occurrences(np.unique(votes.item_rows[known] * len(texts) + text[known]) // len(texts))
    if not len(mixed := items[count > 1]):
        return votes
    found = f"More than one text stands under {counted(len(mixed), 'id')}, such as {votes.items[mixed[0]]}."
    if ids_are_meant or len(mixed) <= _REWORDED * len(votes.items):
        return votes.noted(f"{found} Each id counts as one item.")
    raise EmoLabelError(
        f"{found} Tell items by their text with {option('item', 'text')}, "
        f"or name the ids' column with {option('item')}."
    )


def _without_row_numbers(tables: Sequence[pd.DataFrame]) -> Sequence[pd.DataFrame]:
    """Rows of one number are one item only where the files hold different people's answers and no texts."""
    if not all(table.attrs.get(BY_ROW) for table in tables):
        return tables
    if all("text" in table for table in tables):
        return [table.assign(item=table["text"]) for table in tables]
    people = [person for table in tables for person in table["annotator"].unique()]
    if len(set(people)) == len(people):
        return tables
    return [table.assign(item=f"{place}-" + table["item"].astype(str)) for place, table in enumerate(tables, start=1)]


def _items_by_text(tasks: pd.DataFrame) -> dict[tuple[str, str], str]:
    """Task ids differ between projects and repeat between servers. A text twice in a project stays two items."""
    copies = tasks.groupby(["file", "project", "text"]).cumcount()
    item_of, item_by_copy, taken = {}, dict[tuple[str, int], str](), set()
    for task, text, file, copy in zip(tasks["task_id"], tasks["text"], tasks["file"], copies, strict=True):
        item = item_by_copy.setdefault((text, copy), f"{task}-{file + 1}" if task in taken else task)
        taken.add(item)
        item_of[task, text] = item
    return item_of
