"""Label Studio's tasks, as its JSON export, its API and its webhooks give them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd

from emolabel_config.answer import NO_EMOTION, Answer, join_labels, split_labels
from emolabel_config.question import Question
from emolabel_config.results import NO_EMOTION_CONTROL, Response, answer_controls, decode_result, is_bookkeeping
from emolabel_models.phrases import counted, listed, option
from emolabel_models.tables.columns import column_named
from emolabel_models.tables.records import Record, records_frame
from emolabel_models.votes.cells import as_text
from emolabel_models.votes.columns import LONG_TABLE, SYNONYMS, chosen_column, own_name
from emolabel_models.votes.items import name_items
from emolabel_models.votes.layouts.controls import Asked, Part, find_asked, first_entries, with_spans
from emolabel_models.votes.layouts.marks import reading_note, with_levels, with_marks
from emolabel_models.votes.layouts.sheet import Sheet
from emolabel_models.votes.levels import level_column
from emolabel_models.votes.references import with_known_labels

NAME = "Label Studio's JSON export"
MEANINGFUL_FIELDS = ("setup", "suggested", "sampled", "gold", "seed")
"""Fields of a task's data that may mean what the long table means by them."""

_COLUMNS = (
    *("annotator", "label", "shown", "suggested", "opened_other", "lead_time", "created_at", "updated_at"),
    *("annotation_id", "project", "updated_by", "was_cancelled", "ground_truth"),
)
_PARTS = {"data": dict, "annotations": list, "completions": list}


def claims(sheet: Sheet) -> bool:
    tasks = sheet.table.filter(list(_PARTS))
    nested = (each for name in tasks.columns.drop("data", errors="ignore") for each in tasks[name])
    if first := next((each[0] for each in nested if isinstance(each, list) and each), None):
        return isinstance(first, Mapping) and not {"result", "completed_by"}.isdisjoint(first)
    return any(isinstance(cell, kind) for name, kind in _PARTS.items() for cell in tasks.head(10).get(name, ()))


def convert(sheet: Sheet) -> pd.DataFrame:
    tasks = sheet.table.filter(["id", "project", *_PARTS]).astype(object)
    names, rows = tasks.columns.tolist(), tasks.where(tasks.notna(), None).to_numpy()
    records = [dict(zip(names, row, strict=True)) for row in rows]
    long = task_table(records, sheet.named.question or sheet.named.label, sheet.source)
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


def task_table(
    tasks: Iterable[Record], question: Question | str | None, source: str = "The tasks' data"
) -> pd.DataFrame:
    """`annotations_from_tasks`, without deciding which fields are known labels, which takes all of the tasks.

    A question about turns gives a row for each that was answered, and `turn` is -1 in the one row of an annotation
    that answers none.
    """
    annotated = [(task, found) for task in tasks if (found := _annotations(task))]
    annotations = [annotation for _, found in annotated for annotation in found]
    fields: list[Record] = [task["data"] if isinstance(task.get("data"), Mapping) else {} for task, _ in annotated]
    data = records_frame(fields, source)
    asked = None
    if isinstance(question, str | None):
        asked, control, question = _asked(annotated, data, question), question or "", None
        control = asked.names[0] if asked else control
        text_field = (asked and asked.turns_field) or text_column(data.drop(columns=control, errors="ignore"))
    else:
        control, text_field = question.control, question.text_field
    texts = [(question and question.text_of(own)) or as_text(own.get(text_field or "")) for own in fields]
    task_ids = [as_text(task.get("id")) or str(place) for place, (task, _) in enumerate(annotated, start=1)]
    own_ids = [as_text(own.get("item")) for own in fields]
    items = name_items(own_ids, texts, task_ids)

    @cache
    def spell(values: tuple[str, ...]) -> str:
        return join_labels((question and question.label_of(value)) or value for value in values)

    decode = _decoder(question, asked, control)
    is_rated = asked.rated if asked else bool(question and question.kind in ("intensities", "ratings"))
    places, parts, answers, rows = [], [], [], []
    for place, (task, found) in enumerate(annotated):
        for annotation in found:
            for part, response in decode(annotation.get("result"), fields[place]):
                places.append(place)
                parts.append(part)
                answers.append(response.answer if is_rated else None)
                rows.append(_row(annotation, task, response, control, spell))
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"was_cancelled": bool, "ground_truth": bool})
    about = {"item": items, "text": texts, "task_id": task_ids}
    for field in data.columns.drop([text_field, "item"] if items == own_ids else [text_field], errors="ignore"):
        about[data_column(field, control)] = list(map(as_text, data[field].tolist()))
    columns = {**table, **pd.DataFrame(about, dtype=str).take(places).reset_index(drop=True)}
    table = pd.DataFrame(dict.fromkeys(("item", "annotator", "label", "text")) | columns)
    notes = _asked_notes(asked, parts) if asked else []
    if (question and question.has_turns) or any(part.name for part in parts):
        table = _by_part(table, parts)
    elif (question and question.kind in ("one", "several")) or (asked and asked.is_plain):
        notes += _config_changes(control, question, table["label"].tolist(), annotations)
    if question and question.kind in ("intensities", "ratings"):
        levels = _numbers(answers, question.rated, np.nan if question.scales else 0)
        levels = levels.rename(columns=partial(level_column, question.kind))
        table = with_levels(table.drop(columns="label"), levels)
    elif asked and asked.rated:
        marks = _numbers(answers, asked.names, np.nan)
        if any(none := [answer is not None and not answer for answer in answers]):
            marks[NO_EMOTION] = np.where(none, 1, np.nan)
        table = with_marks(table, marks, source, graded=asked.in_digits, blank_is_gap=True)
        notes.append(reading_note(table, asked.names, "a control"))
    table.attrs = {"notes": notes} if notes else {}
    return table


def _asked(annotated: list[tuple[Record, list[Record]]], data: pd.DataFrame, wanted: str | None) -> Asked | None:
    """None where nothing has been answered yet."""
    examples = first_entries(each.get("result") for _, found in annotated for each in found)
    if all(is_bookkeeping(name) or name == NO_EMOTION_CONTROL for name in examples) and (
        examples or not any(each.get("result") for _, found in annotated for each in found)
    ):
        return None
    asked = find_asked(examples, list_fields(data), wanted)
    results = ([each.get("result") for each in found] for _, found in annotated)
    return with_spans(asked, results) if asked.in_regions and not asked.turns_field else asked


def _decoder(
    question: Question | None, asked: Asked | None, control: str
) -> Callable[[object, Record], Iterable[tuple[Part, Response]]]:
    def by_turn(question: Question, result: object, data: Record) -> list[tuple[Part, Response]]:
        texts, answered = dict(enumerate(question.texts_of(data))), question.decode_turns(result).items()
        turns = [(Part(str(turn), turn, texts.get(turn) or ""), response) for turn, response in answered]
        return turns or [(whole, Response(None, (), opened_other=False))]

    whole = Part()
    if question and question.has_turns:
        return partial(by_turn, question)
    if question and question.kind in ("intensities", "ratings"):
        return lambda result, _: [(whole, question.decode(result))]
    if asked and not asked.is_plain:
        return lambda result, data: asked.decode(result, data).items()
    return lambda result, _: [(whole, decode_result(result, control))]


def _numbers(answers: list[Answer | None], names: Sequence[str], unrated: float) -> pd.DataFrame:
    given = [[np.nan if answer is None else answer.get(name, unrated) for name in names] for answer in answers]
    return pd.DataFrame(given, columns=list(names), dtype=np.float64)


def _by_part(table: pd.DataFrame, parts: list[Part]) -> pd.DataFrame:
    items = [f"{item}#{part.name}" if part.name else item for item, part in zip(table["item"], parts, strict=True)]
    table = table.assign(item=pd.Series(items, dtype=str), text=pd.Series([part.text for part in parts], dtype=str))
    if any(part.name and part.turn < 0 for part in parts):  # Spans have no order.
        return table
    turns = np.array([part.turn for part in parts], dtype=np.int64)
    return table.rename(columns={"turn": own_name("turn")}).assign(turn=turns)


def _asked_notes(asked: Asked, parts: list[Part]) -> list[str]:
    notes = [unread_note(asked)] if asked.unread else []
    if any(part.name for part in parts):
        notes.append(f"Each {'marked span' if asked.spans_are_items else 'turn'} of a task is an item.")
    elif asked.in_regions:
        notes.append("An answer is all the labels that someone gave to the spans of a text.")
    return notes


def unread_note(asked: Asked) -> str:
    return f"The answers under {listed(asked.unread)} are not read. To read them, use {option('question')}."


def list_fields(data: pd.DataFrame) -> list[str]:
    """The fields that hold lists, those of the most words first."""
    lists = {str(name): cells.iloc[0] for name, cells in data.items() if len(cells) and isinstance(cells.iloc[0], list)}
    return sorted(lists, key=lambda name: -len(as_text(lists[name]).split()))


def _annotations(task: Record) -> list[Record]:
    found = task.get("annotations") or task.get("completions")  # Old exports say "completions".
    return [each for each in found if isinstance(each, Mapping)] if isinstance(found, list) else []


def _row(
    annotation: Record, task: Record, response: Response, control: str, spell: Callable[[tuple[str, ...]], str]
) -> tuple[object, ...]:
    shown = response.shown
    if not shown and isinstance(prediction := annotation.get("prediction"), dict):
        # The result lost its own record of what was on screen.
        offer = decode_result(prediction.get("result"), control)
        shown = offer.shown or offer.labels
    shortlist = spell(shown)
    return (
        person(annotation.get("completed_by")),
        "" if response.answer is None else spell(response.labels) or NO_EMOTION,
        *(shortlist, shortlist, response.opened_other),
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
