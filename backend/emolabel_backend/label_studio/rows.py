"""A project's stored annotations as a table, read in a time that hardly grows with their number.

Decoding every annotation for every question would take seconds. So the decoded table is stored too, a column a
key, and a reader decodes only the news since then.
"""

import json
from collections.abc import Collection, Iterable
from itertools import batched
from typing import Any, Literal

import numpy as np
import orjson
import pandas as pd

from emolabel_backend.label_studio.mirror import Mirror, state_key
from emolabel_backend.state.interface import Change, Store, drop_table
from emolabel_config.question import Question
from emolabel_models.votes.layouts.task_export import task_table
from emolabel_models.votes.levels import Levels, level_columns

type Upkeep = Literal["erase", "keep", "none"]
"""What a reader does for a store: `erase` removes annotations that were changed or deleted, `keep` leaves their
earlier form, and both store the decoded table. `none` writes nothing."""

TURN = "emolabel_turn"
"""The column that tells an annotation's rows apart, where it answers several turns. Otherwise it is -1."""
INDEX = ("annotation_id", "task_id", "changed_at", "was_cancelled", TURN)
OWN_ID = "emolabel_item"
"""The column with a task's `item` field."""

# Raise the number when the columns change, and stored tables are decoded anew.
_ABOUT = "about 2"
_RECORDS_A_READ = 10_000
# Storing the table anew takes time in proportion to its length, so the longer it is, the more news can wait.
_ROWS_A_NEWS = 250
_TIMES = ("created_at", "updated_at")


def read_rows(
    store: Store, uid: str, question: Question | None, columns: Collection[str] | None = None, upkeep: Upkeep = "none"
) -> pd.DataFrame:
    """A row for each annotation that stands, in order of task, as `annotations_from_tasks` gives them.

    Args:
        store: Where the project is mirrored.
        uid: The project.
        question: What the annotations answer. With None, only the `INDEX` is read, and turns are not told apart.
        columns: Those to read beside the `INDEX`. By default all.
        upkeep: What may be written on the way.
    """
    mirror = Mirror(uid)
    if question and upkeep != "none" and _needs_upkeep(store, mirror, question):
        with store.lock(mirror.columns, wait=True):
            _fold_news(store, mirror, question, erase=upkeep == "erase")
    wanted = INDEX if question is None else columns and (*INDEX, *columns)
    rows = _standing(_states(store, mirror, question, wanted)[0], store.keys(mirror.deleted))
    return rows if question else rows.drop_duplicates("annotation_id")


def _decoder(question: Question) -> str:
    shape = question.stored_values, question.kind, question.region
    return repr((question.control, question.source, question.scheme.names, *shape))


def _about(store: Store, mirror: Mirror) -> dict[str, Any]:
    return dict(orjson.loads(store.get(mirror.columns, _ABOUT) or b"{}"))


def _needs_upkeep(store: Store, mirror: Mirror, question: Question) -> bool:
    about, news, deletions = _about(store, mirror), store.count(mirror.news), store.count(mirror.deleted)
    if (about.get("decoder"), about.get("deletions")) != (_decoder(question), deletions):
        return True
    if (is_due := news * _ROWS_A_NEWS > about["rows"]) or not (news and deletions):
        return bool(is_due)
    # A late webhook can bring back what was deleted.
    fresh = _decode(store, mirror, store.keys(mirror.news), None)
    return len(_standing(fresh, store.keys(mirror.deleted))) < len(fresh)


def _fold_news(store: Store, mirror: Mirror, question: Question, *, erase: bool) -> None:
    deleted = store.keys(mirror.deleted)
    states, news = _states(store, mirror, question, None)
    rows = _standing(states, deleted)
    about = {"decoder": _decoder(question), "deletions": len(deleted), "rows": len(rows)}
    changes = [drop_table(mirror.columns), Change(mirror.columns, _ABOUT, orjson.dumps(about))]
    changes += [Change(mirror.columns, f"{place:04} {name}", _packed(rows[name])) for place, name in enumerate(rows)]
    changes += [Change(mirror.news, key, None) for key in news]
    if erase and len(rows) < len(states):
        changes += [Change(mirror.annotations, key, None) for key in _keys(states) - _keys(rows)]
    store.write(changes)


def _states(
    store: Store, mirror: Mirror, question: Question | None, columns: Collection[str] | None
) -> tuple[pd.DataFrame, set[str]]:
    """The stored table with the news after it, and the keys of the news.

    The news is listed first, so if it is folded in meanwhile it is seen twice, and never missed.
    """
    news, about = store.keys(mirror.news), _about(store, mirror)
    if not about or (question and about["decoder"] != _decoder(question)):
        return _decode(store, mirror, store.keys(mirror.annotations), question, columns), news
    fresh = [_decode(store, mirror, news, question, columns)] if news else []
    names = {key: key[5:] for key in sorted(store.keys(mirror.columns)) if key != _ABOUT}
    packed = store.get_many(mirror.columns, [key for key in names if not columns or names[key] in columns])
    return stacked([pd.DataFrame({names[key]: _unpacked(packed[key]) for key in sorted(packed)}), *fresh]), news


def _standing(states: pd.DataFrame, deleted: Iterable[str]) -> pd.DataFrame:
    """The latest state of each annotation, unless it or its task was deleted."""
    ids: dict[str, list[int]] = {"annotation": [], "task": []}
    for key in deleted:
        kind, _, number = key.partition("/")
        ids[kind].append(int(number))
    order = np.lexsort((states[TURN], -states["changed_at"], states["annotation_id"], states["task_id"]))
    annotation, changed_at, turn = (states[name].to_numpy()[order] for name in ("annotation_id", "changed_at", TURN))
    is_first = np.diff(annotation, prepend=-1) != 0
    latest = changed_at[is_first][is_first.cumsum() - 1]
    superseded = (changed_at < latest) | (~is_first & (np.diff(turn, prepend=0) == 0))
    gone = states["annotation_id"].isin(ids["annotation"]) | states["task_id"].isin(ids["task"])
    return states.take(order[~superseded & ~gone.to_numpy()[order]]).reset_index(drop=True)


def _keys(states: pd.DataFrame) -> set[str]:
    return set(map(state_key, states["annotation_id"].tolist(), states["changed_at"].tolist(), strict=True))


def _decode(
    store: Store, mirror: Mirror, keys: Iterable[str], question: Question | None, columns: Collection[str] | None = None
) -> pd.DataFrame:
    parts = list(batched(sorted(keys), _RECORDS_A_READ)) or [()]
    found = (store.get_many(mirror.annotations, part) if part else {} for part in parts)
    return stacked([decode_records(records.items(), question, columns) for records in found])


def decode_records(
    records: Collection[tuple[str, bytes]], question: Question | None, columns: Collection[str] | None = None
) -> pd.DataFrame:
    """The rows of what `Mirror.record` wrote, with only these `columns` if any are named."""
    tasks = [json.loads(value) for _, value in records]
    index = pd.DataFrame(
        {
            "annotation_id": np.array([task["annotations"][0]["id"] for task in tasks], np.int64),
            "task_id": np.array([task["id"] for task in tasks], np.int64),
            "changed_at": np.array([key.partition("/")[2].lstrip("0") for key, _ in records], np.float64),
            "was_cancelled": np.array([task["annotations"][0]["was_cancelled"] for task in tasks], np.bool_),
        }
    )
    rows = _answers(tasks, index, question) if question else index.assign(**{TURN: -1})
    return rows[[name for name in rows if not columns or name in columns]]


def _answers(tasks: list[dict[str, Any]], index: pd.DataFrame, question: Question) -> pd.DataFrame:
    # Whether the tasks' own ids can name the items depends on all of them, so they are kept apart until then.
    own_ids = [task["data"].pop("item", None) if "item" not in question.source.fields else None for task in tasks]
    index[OWN_ID] = pd.Series(["" if own is None else str(own).strip() for own in own_ids], dtype=str)
    rows = task_table([task | {"id": place} for place, task in enumerate(tasks)], question)
    if levels := level_columns(rows):  # One cell, whatever the kind of answer.
        kind, names = levels
        numbers = np.array([rows.pop(name) for name in names])
        rows["label"] = pd.Series(Levels(kind, tuple(names.values()), *[numbers] * 4).spelt(numbers), dtype=str)
    times = {name: pd.to_datetime(rows[name], format="ISO8601", utc=True).dt.tz_localize(None) for name in _TIMES}
    return rows.drop(columns=["item", "project"]).assign(
        **dict(index.take(rows["task_id"].to_numpy(np.intp)).set_axis(rows.index)),
        **{TURN: rows["turn"] if question.has_turns else -1},
        **{name: column.dt.as_unit("us") for name, column in times.items()},
        lead_time=rows["lead_time"].astype(np.float64),
        opened_other=rows["opened_other"].astype(np.bool_),
    )


def stacked(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Tables as one. A field that only some of them have is empty in the others."""
    filled = [part for part in parts if len(part)] or parts[-1:]
    if len(filled) == 1:
        return filled[0]
    rows = pd.concat(filled, ignore_index=True)
    return rows.fillna({name: "" for name in rows if not all(name in part for part in filled)})


def _packed(column: pd.Series) -> bytes:
    """A line of JSON, then an array: a type and its numbers, or distinct texts and each row's place among them."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind != "O":
        return orjson.dumps(column.dtype.str) + b"\n" + column.to_numpy().tobytes()
    codes, texts = pd.factorize(column)
    return orjson.dumps(texts.tolist()) + b"\n" + codes.astype("<i4").tobytes()


def _unpacked(packed: bytes) -> pd.Series:
    line, _, array = packed.partition(b"\n")
    if isinstance(head := orjson.loads(line), str):
        return pd.Series(np.frombuffer(array, head))
    return pd.Series(pd.array(head, dtype=str).take(np.frombuffer(array, "<i4")))
