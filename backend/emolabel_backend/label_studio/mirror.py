"""What a store holds of a Label Studio project: its details, its annotations and a sample of its texts.

Webhooks and `sync` both write through this module. Each state of an annotation has a key of its own, and so has
each deletion. Writers only add keys, and readers take the latest state that is not deleted, so the order and the
number of deliveries cannot matter.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from emolabel_backend.state.interface import Change, Store, Table
from emolabel_backend.state.marks import DELETED_FROM, mark

SAMPLE_SIZE = 1000

Id = Annotated[int, Field(ge=0, lt=2**63)]

_LONG_AGO = datetime.fromtimestamp(0, UTC)


def project_uid(project_id: int, created_at: datetime) -> str:
    """A project's name in /setup and /predict. Its creation time tells it from any other with that id.

    >>> project_uid(14, datetime.fromisoformat("2027-01-02T12:17:04.9Z"))
    '14.1798892224'
    """
    return f"{project_id}.{int(created_at.timestamp())}"


class ProjectDetails(BaseModel, frozen=True):
    """A project, as the latest webhook or sync described it."""

    id: Id
    created_at: AwareDatetime
    updated_at: AwareDatetime | None = None
    title: str | None = None
    finished_task_number: int | None = None
    heard_at: AwareDatetime | None = None
    """When that was, on our own clock."""


class Sync(BaseModel, frozen=True):
    """The last comparison with a project."""

    started_at: float = 0
    complete_until: datetime | None = None
    """Tasks that have not changed since then need no reading."""
    request: str | None = None
    """The press of "Start Training" that it answered."""
    problem: str | None = None
    may_pass: bool = False


CONFIGS = Table("configs", str)
DETAILS = Table("project-details", ProjectDetails)
SYNCS = Table("syncs", Sync)
ADDRESSES = Table("addresses", dict[str, str])
"""By project and account. An annotation gives only the account's number."""


class Annotation(BaseModel):
    """What is kept of one of Label Studio's annotations."""

    id: Id
    result: list[Any] | None = None
    completed_by: Any = None
    updated_by: Any = None
    was_cancelled: bool = False
    ground_truth: bool = False
    lead_time: float | None = None
    created_at: AwareDatetime | None = None
    updated_at: AwareDatetime | None = None


class Task(BaseModel):
    id: Id
    data: dict[str, Any]


def state_key(annotation_id: int, changed_at: float) -> str:
    return f"{annotation_id}/{changed_at:020.6f}"


@dataclass(frozen=True)
class Mirror:
    """The tables of one project, and the changes to them."""

    uid: str

    @property
    def annotations(self) -> str:
        """By `state_key`: an annotation, inside a task of its own in Label Studio's export form."""
        return f"annotations:{self.uid}"

    @property
    def news(self) -> str:
        """The keys of the annotations that `columns` does not have yet."""
        return f"news:{self.uid}"

    @property
    def deleted(self) -> str:
        return f"deleted:{self.uid}"

    @property
    def columns(self) -> str:
        """The annotations, decoded. See `rows`."""
        return f"columns:{self.uid}"

    @property
    def sample(self) -> str:
        """The data of some tasks, labelled or not, which shows a ranker what the texts are like."""
        return f"sample:{self.uid}"

    @property
    def linked_texts(self) -> str:
        """By address, the texts that were fetched."""
        return f"linked-texts:{self.uid}"

    @property
    def withheld(self) -> Table[tuple[str, ...]]:
        """By item, the shortlists that the project's blind tasks would have had."""
        return Table(f"withheld:{self.uid}", tuple[str, ...])

    @property
    def tables(self) -> tuple[str, ...]:
        own = self.annotations, self.news, self.deleted, self.columns, self.sample, self.linked_texts
        return *own, self.withheld.name

    @staticmethod
    def record(task: Task, annotation: Annotation) -> tuple[str, bytes]:
        """The key and the value under which this state of an annotation is stored."""
        changed_at = annotation.updated_at or annotation.created_at or _LONG_AGO
        exported = {"id": task.id, "data": task.data, "annotations": [annotation.model_dump()]}
        return state_key(annotation.id, changed_at.timestamp()), _encoded(exported)

    def add(self, records: dict[str, bytes]) -> list[Change]:
        return [
            *(Change(self.annotations, key, value) for key, value in records.items()),
            *(Change(self.news, key, b"") for key in records),
        ]

    def delete(self, kind: Literal["annotation", "task"], ids: Iterable[int]) -> list[Change]:
        """Record deletions. `rows` removes what they stand for."""
        ids = list(ids)
        changes = [Change(self.deleted, f"{kind}/{each}", b"") for each in ids]
        if kind == "task":
            changes += [Change(self.sample, place, None) for place in set(map(_place, ids))]
        return [*changes, mark(DELETED_FROM, self.uid)] if ids else []

    def deleted_among(self, store: Store, tasks: Iterable[Task]) -> set[int]:
        """The ids of those that are known to be deleted. A late webhook must not bring their texts back."""
        keys = store.get_many(self.deleted, [f"task/{task.id}" for task in tasks])
        return {int(key.removeprefix("task/")) for key in keys}

    def add_to_sample(self, tasks: Iterable[Task]) -> list[Change]:
        """A task's place follows from its id, which bounds the sample without reading it."""
        places = {_place(task.id): task for task in tasks}
        return [Change(self.sample, place, _encoded(task.data)) for place, task in places.items()]

    def read_sample(self, store: Store) -> list[object]:
        return [json.loads(data) for data in store.read(self.sample).values()]


def _place(task_id: int) -> str:
    return str(task_id % SAMPLE_SIZE)


def _encoded(value: object) -> bytes:
    # JSON can carry half of an emoji, which nothing downstream can encode.
    return json.dumps(value, ensure_ascii=False, default=datetime.isoformat).encode(errors="replace")
