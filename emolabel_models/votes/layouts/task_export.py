"""Label Studio's tasks, as its JSON export, its API and its webhooks give them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from emolabel_config.answer import NO_EMOTION, join_labels, split_labels
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_config.results import Response, answer_controls, decode_result
from emolabel_models.phrases import counted, listed
from emolabel_models.tables.columns import column_named
from emolabel_models.tables.records import Record, records_frame
from emolabel_models.votes.cells import as_text
from emolabel_models.votes.columns import LONG_TABLE, SYNONYMS, chosen_column, own_name
from emolabel_models.votes.items import name_items
from emolabel_models.votes.layouts.sheet import Sheet
from emolabel_models.votes.levels import LevelKind, level_column
from emolabel_models.votes.references import with_known_labels

NAME = "Label Studio's JSON export"
MEANINGFUL_FIELDS = ("setup", "suggested", "gold", "seed")
"""Fields of a task's data that may mean what the long table means by them."""

_COLUMNS = (
    *("annotator", "label", "shown", "suggested", "opened_other", "lead_time", "created_at", "updated_at"),
    *("annotation_id", "project", "updated_by", "was_cancelled", "ground_truth"),
)
_NO_TURN = -1
_PARTS = {"data": dict, "annotations": list, "completions": list}


def claims(sheet: Sheet) -> bool:
    first = sheet.table.head(10)
    return any(isinstance(cell, kind) for name, kind in _PARTS.items() for cell in first.get(name, ()))


def convert(sheet: Sheet) -> pd.DataFrame:
    tasks = sheet.table.filter(["id", "project", *_PARTS]).astype(object)
    records = tasks.where(tasks.notna(), None).to_dict("records")
    long = task_table(records, sheet.named.question, sheet.source)  # type: ignore[arg-type]
    sheet.notes += long.attrs.pop("notes", ())
    return with_named_item(long, sheet)


def annotations_from_tasks(tasks: Iterable[Record], question: Question | str | None = None) -> pd.DataFrame:
    """A row for each annotation. Skips, empty answers and repeats stay, for `read_annotations` to count.

    The item is the task's `item` field where that identifies its text, and otherwise the task's id. A label that
    the question lacks stays as it was stored. `attrs["notes"]` tells of such labels, and of a renamed control.

    Args:
        tasks: Tasks with their annotations, as Label Studio sends them.
        question: The project's parsed config, or the name of the answer control. It is needed if there are several.
    """
    table = task_table(tasks, question)
    return with_known_labels(table, None if isinstance(question, str | None) else question.scheme)


def with_named_item(export: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """An export's long table, with the field that the user named as its item."""
    if (field := sheet.named.item) is None:
        return export
    column = chosen_column(export, own_name(field) if own_name(field) in export else field, sheet.source)
    return export.assign(item=export[column])


def data_column(field: str, control: str) -> str:
    """What the long table calls a field of the tasks' data."""
    return own_name(field) if field in (*LONG_TABLE, control) and field not in MEANINGFUL_FIELDS else field


def text_column(data: pd.DataFrame) -> str | None:
    """The field with a text's usual name, or else the one with the most words."""
    if (column := column_named(data, SYNONYMS["text"])) is not None:
        return column
    words = {
        str(field): sum(len(value.split()) - 1 for value in values.head(200) if isinstance(value, str) and value)
        for field, values in data.items()
    }
    return max(words, key=words.__getitem__) if any(words.values()) else None


def person(value: object) -> str:
    """An annotator, whom Label Studio gives as an id, an address or an object."""
    if isinstance(value, dict):
        value = value.get("email") or value.get("username") or value.get("id")
    return as_text(value)


def choose_question(candidates: Sequence[str], wanted: str | None) -> str:
    """The control that the user named, or the only one that was answered."""
    if wanted is None and len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise EmoLabelError("No annotation answers a Choices question. Export a project that has some labels.")
    if wanted is None:
        raise EmoLabelError(
            f"There are several questions ({listed(candidates)}). Choose one, as in --question {candidates[0]}."
        )
    if wanted not in candidates:
        raise EmoLabelError(f"There is no question {wanted!r} (found: {listed(candidates)}). Name one of those.")
    return wanted


def task_table(
    tasks: Iterable[Record], question: Question | str | None, source: str = "The tasks' data"
) -> pd.DataFrame:
    """`annotations_from_tasks`, without deciding which fields are known labels, which takes all of the tasks.

    A question about turns gives a row for each that was answered, and `turn` is -1 in the one row of an annotation
    that answers none.
    """
    annotated = [(task, found) for task in tasks if (found := _annotations(task))]
    annotations = [annotation for _, found in annotated for annotation in found]
    if isinstance(question, str | None):
        controls = _answered_controls(annotations)
        control, question = choose_question(controls, question) if controls else question or "", None
    else:
        control = question.control
    fields: list[Record] = [task["data"] if isinstance(task.get("data"), Mapping) else {} for task, _ in annotated]
    data = records_frame(fields, source)
    text_field = question.text_field if question else text_column(data.drop(columns=control, errors="ignore"))
    texts = [(question and question.text_of(own)) or as_text(own.get(text_field or "")) for own in fields]
    task_ids = [as_text(task.get("id")) or str(place) for place, (task, _) in enumerate(annotated, start=1)]
    own_ids = [as_text(own.get("item")) for own in fields]
    items = name_items(own_ids, texts, task_ids)

    @cache
    def spell(values: tuple[str, ...]) -> str:
        return join_labels((question and question.label_of(value)) or value for value in values)

    def decode(result: object) -> dict[int, Response]:
        if question and (question.has_turns or rated):
            return question.decode_turns(result) or {_NO_TURN: decode_result(result, control)}
        return {_NO_TURN: decode_result(result, control)}

    rated = question.kind if question and question.kind in ("intensities", "ratings") else None
    answered = [
        (place, turn, response, _row(annotation, task, response, control, spell))
        for place, (task, found) in enumerate(annotated)
        for annotation in found
        for turn, response in decode(annotation.get("result")).items()
    ]
    places, turns, responses, rows = map(list, zip(*answered, strict=True) if answered else [()] * 4)
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"was_cancelled": bool, "ground_truth": bool})
    about = {"item": items, "text": texts, "task_id": task_ids}
    for field in data.columns.drop([text_field, "item"] if items == own_ids else [text_field], errors="ignore"):
        about[data_column(field, control)] = list(map(as_text, data[field].tolist()))
    columns = {**table, **pd.DataFrame(about, dtype=str).take(places).reset_index(drop=True)}
    table = pd.DataFrame(dict.fromkeys(("item", "annotator", "label", "text")) | columns)
    if question and rated:
        return _with_levels(table, question, rated, responses)
    if question and question.has_turns:
        said = [dict(enumerate(question.texts_of(own))) for own in fields]
        table = _by_turn(table, turns, [said[place].get(turn) or "" for place, turn in zip(places, turns, strict=True)])
    elif notes := list(_config_changes(control, question, table["label"].tolist(), annotations)):
        table.attrs["notes"] = notes
    return table


def _with_levels(table: pd.DataFrame, question: Question, kind: LevelKind, responses: list[Response]) -> pd.DataFrame:
    names, unrated = (question.scheme.emotions, 0) if kind == "intensities" else (question.scheme.names, np.nan)
    given = [[np.nan if answer is None else answer.get(name, unrated) for name in names] for answer, _, _ in responses]
    levels = pd.DataFrame(given, columns=[level_column(kind, name) for name in names], dtype=np.float64)
    table = table.rename(columns={name: own_name(name) for name in table.filter(regex="^(intensity|rating)_").columns})
    return pd.concat([table[["item", "annotator"]], levels, table.drop(columns=["item", "annotator", "label"])], axis=1)


def _by_turn(table: pd.DataFrame, turns: list[int], texts: list[str]) -> pd.DataFrame:
    items = [item if turn == _NO_TURN else f"{item}#{turn}" for item, turn in zip(table["item"], turns, strict=True)]
    return table.rename(columns={"turn": own_name("turn")}).assign(
        item=pd.Series(items, dtype=str), text=pd.Series(texts, dtype=str), turn=np.array(turns, dtype=np.int64)
    )


def _annotations(task: Record) -> list[Record]:
    found = task.get("annotations") or task.get("completions")  # Old exports say "completions".
    return [each for each in found if isinstance(each, Mapping)] if isinstance(found, list) else []


def _answered_controls(annotations: list[Record]) -> list[str]:
    controls: list[str] = []
    for annotation in annotations:
        # Most results hold only controls that are known already, and need no decoding.
        if isinstance(result := annotation.get("result"), list):
            unknown = [entry for entry in result if isinstance(entry, dict) and entry.get("from_name") not in controls]
            controls += answer_controls(unknown) if unknown else ()
    return controls


def _row(
    annotation: Record, task: Record, response: Response, control: str, spell: Callable[[tuple[str, ...]], str]
) -> tuple[object, ...]:
    shown = response.shown
    if not shown and isinstance(prediction := annotation.get("prediction"), dict):
        # The result lost its own record of what was on screen.
        offer = decode_result(prediction.get("result"), control)
        shown = offer.shown or offer.labels
    return (
        person(annotation.get("completed_by")),
        "" if response.answer is None else spell(response.labels) or NO_EMOTION,
        *(spell(shown), spell(shown), response.opened_other),
        *map(annotation.get, ("lead_time", "created_at", "updated_at", "id")),
        as_text(annotation.get("project") or task.get("project")),
        person(annotation.get("updated_by")),
        bool(annotation.get("was_cancelled") or annotation.get("skipped")),
        bool(annotation.get("ground_truth")),
    )


def _config_changes(
    control: str, question: Question | None, answers: list[str], annotations: list[Record]
) -> Iterator[str]:
    """Notes on annotations that were made under another config: with a renamed control, or with more labels."""
    names = question.scheme.names if question else ()
    chosen = {label for answer in set(answers) for label in split_labels(answer, names)}
    is_label = question.label_of if question else chosen.__contains__
    unanswered = (each.get("result") for each, answer in zip(annotations, answers, strict=True) if not answer)
    renamed = Counter(
        other
        for result in unanswered
        for other in answer_controls(result)
        if all(map(is_label, decode_result(result, other).labels))
    )
    for other, count in renamed.most_common(1):
        fix = f"name it {control} in the labelling config" if question else "give both one name in the export"
        yield (
            f"The labels of {counted(count, 'annotation')} are under the control {other}, and are not read. "
            f"If it is the same question as {control}, {fix}."
        )
    if question and (strangers := sorted(chosen - {*names, NO_EMOTION})):
        yield f"Annotators chose labels that the question lacks: {listed(strangers)}. Add them, or relabel."
