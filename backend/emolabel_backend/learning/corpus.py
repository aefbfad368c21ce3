"""A sample of each project's tasks, labelled or not, which shows a ranker what the corpus is like."""

import json
from collections.abc import Iterable

from emolabel_backend.learning.annotations import Task, encoded
from emolabel_backend.state.interface import Change, Store
from emolabel_config.parsing import Question

SAMPLE_SIZE = 1000


def sample_stored(project: str, tasks: Iterable[Task]) -> list[Change]:
    """A task's place follows from its id, which bounds the sample without reading it."""
    places = {_place(task.id): task for task in tasks}
    return [Change(sample_table(project), place, encoded(task.data)) for place, task in places.items()]


def sample_removed(project: str, task_ids: Iterable[int]) -> list[Change]:
    return [Change(sample_table(project), place, None) for place in set(map(_place, task_ids))]


def read_sample(store: Store, project: str, question: Question) -> list[str]:
    return [text for data in store.read(sample_table(project)).values() if (text := question.text_of(json.loads(data)))]


def _place(task_id: int) -> str:
    return str(task_id % SAMPLE_SIZE)


def sample_table(project: str) -> str:
    return f"sample:{project}"
