"""Label Studio's tasks, as its JSON export, its API and its webhooks give them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from emolabel_config.answers import answer_controls, decode_result
from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.answers import SEPARATOR
from emolabel_models.votes.cells import as_text
from emolabel_models.votes.columns import LONG_TABLE, SYNONYMS, own_name

if TYPE_CHECKING:
    from emolabel_config.parsing import Question

Record = Mapping[str, Any]

_COLUMNS = (
    *("item", "annotator", "label", "text", "shown", "suggested", "opened_other", "lead_time"),
    *("created_at", "updated_at", "annotation_id", "task_id", "project", "updated_by"),
    *("was_cancelled", "ground_truth"),
)
# Fields of a task's data that mean what the long table means by them.
MEANINGFUL_FIELDS = ("text", "setup", "suggested", "gold", "seed")


def annotations_from_tasks(tasks: Iterable[Record], question: Question | str | None = None) -> pd.DataFrame:
    """A row for each annotation. Skips, empty answers and repeats stay, for `read_annotations` to count.

    `question` is the project's parsed config, or the name of the answer control. The item is the
    task's `item` field, where that identifies its text, and otherwise the task's id.
    """
    tasks = [task for task in tasks if _annotations(task)]
    parsed = None if isinstance(question, str | None) else question
    control = question.control if not isinstance(question, str | None) else _answer_control(tasks, question)
    fields = [_data(task) for task in tasks]
    data = pd.DataFrame(fields, index=range(len(tasks)), dtype=object)
    text_field = parsed.text_field if parsed else text_column(data.drop(columns=control, errors="ignore"))
    texts = [(parsed and parsed.text_of(own)) or as_text(own.get(text_field or "")) for own in fields]
    task_ids = [as_text(task.get("id", place)) for place, task in enumerate(tasks, start=1)]
    own_ids = [as_text(own.get("item")) for own in fields]
    items = own_ids if identifies(own_ids, texts) else task_ids

    rows, places = [], []
    for place, task in enumerate(tasks):
        for annotation in _annotations(task):
            rows.append(_row(annotation, task, control, parsed, (items[place], texts[place], task_ids[place])))
            places.append(place)
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"was_cancelled": bool, "ground_truth": bool})
    for field in data.columns.drop([text_field, "item"] if items is own_ids else [text_field], errors="ignore"):
        reserved = field in (*LONG_TABLE, control) and (field not in MEANINGFUL_FIELDS or field == "text")
        values = [as_text(own.get(field)) for own in fields]
        table[own_name(field) if reserved else field] = [values[place] for place in places]
    return table


def is_task(record: Record) -> bool:
    return any(isinstance(record.get(key), list) for key in ("annotations", "completions")) or isinstance(
        record.get("data"), dict
    )


def identifies(ids: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether every task has an id, and no id is given to two texts."""
    return all(ids) and len(set(ids)) == len(set(zip(ids, texts, strict=True)))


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


def _answer_control(tasks: Sequence[Record], wanted: str | None) -> str:
    results = (annotation.get("result") for task in tasks for annotation in _annotations(task))
    candidates = list(dict.fromkeys(name for result in results for name in answer_controls(result)))
    return choose_question(candidates, wanted) if candidates else wanted or ""


def _annotations(task: Record) -> list[Record]:
    found = task.get("annotations") or task.get("completions")  # Old exports say "completions".
    return [each for each in found if isinstance(each, Mapping)] if isinstance(found, list) else []


def _data(task: Record) -> Record:
    return data if isinstance(data := task.get("data"), Mapping) else {}


def _row(
    annotation: Record, task: Record, control: str, question: Question | None, about: tuple[str, str, str]
) -> tuple[object, ...]:
    def joined(values: Iterable[str]) -> str:
        return SEPARATOR.join((question and question.label_of(value)) or value for value in values)

    item, text, task_id = about
    answer = decode_result(annotation.get("result"), control)
    shown = joined(answer.shown or _offered(annotation, control))
    return (
        *(item, person(annotation.get("completed_by")), joined(answer.labels), text, shown, shown),
        *(answer.opened_other, annotation.get("lead_time")),
        *(annotation.get("created_at"), annotation.get("updated_at"), annotation.get("id"), task_id),
        as_text(annotation.get("project") or task.get("project")),
        person(annotation.get("updated_by")),
        bool(annotation.get("was_cancelled") or annotation.get("skipped")),
        bool(annotation.get("ground_truth")),
    )


def _offered(annotation: Record, control: str) -> tuple[str, ...]:
    """What the annotation's prediction put on screen, for results that lost their own record of it."""
    if not isinstance(prediction := annotation.get("prediction"), dict):
        return ()
    offer = decode_result(prediction.get("result"), control)
    return offer.shown or offer.labels
