"""A project's annotations in the store.

Each state of an annotation has a key of its own, and so has each deletion. Writers only add keys, and
readers take the latest state that is not deleted, so the order and the number of deliveries cannot matter.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel

from emolabel_backend.state.interface import Change, Store

_DELETED = "deleted"
_LONG_AGO = datetime.fromtimestamp(0, UTC)


class Annotation(BaseModel):
    """What is kept of one of Label Studio's annotations."""

    id: int
    result: list[Any] | None = None
    completed_by: Any = None
    updated_by: Any = None
    was_cancelled: bool = False
    ground_truth: bool = False
    lead_time: float | None = None
    created_at: AwareDatetime | None = None
    updated_at: AwareDatetime | None = None


class Task(BaseModel):
    id: int
    data: dict[str, Any]


def encoded(value: object) -> bytes:
    # JSON can carry half of an emoji, which nothing downstream can encode.
    return json.dumps(value, ensure_ascii=False, default=datetime.isoformat).encode(errors="replace")


def annotation_stored(project: str, task: Task, annotation: Annotation) -> Change:
    changed_at = annotation.updated_at or annotation.created_at or _LONG_AGO
    record = {"id": task.id, "data": task.data, "annotations": [annotation.model_dump()]}
    return Change(annotations_table(project), f"{annotation.id}/{changed_at.timestamp():020.6f}", encoded(record))


def deletion_stored(project: str, kind: Literal["annotation", "task"], deleted_id: int) -> Change:
    return Change(annotations_table(project), f"{_DELETED}/{kind}/{deleted_id}", b"")


@dataclass(frozen=True)
class StoredAnnotations:
    project: str
    records: dict[str, bytes]
    live: dict[str, dict[str, Any]]
    """By key, each annotation that stands, inside a task of its own in Label Studio's export form."""

    def removal(self, keys: Iterable[str]) -> list[Change]:
        return [Change(annotations_table(self.project), key, None) for key in keys]

    def tidying(self) -> list[Change]:
        """Removes earlier states and deleted annotations, texts included. Only the deletions' ids stay."""
        return self.removal(key for key in self.records.keys() - self.live.keys() if not key.startswith(_DELETED))


def read_annotations_of(store: Store, project: str) -> StoredAnnotations:
    records = store.read(annotations_table(project))
    latest = {key.partition("/")[0]: key for key in sorted(records) if not key.startswith(_DELETED)}
    live = {}
    for annotation_id, key in latest.items():
        if f"{_DELETED}/annotation/{annotation_id}" not in records:
            task = json.loads(records[key])
            if f"{_DELETED}/task/{task['id']}" not in records:
                live[key] = task
    return StoredAnnotations(project, records, live)


def annotations_table(project: str) -> str:
    return f"annotations:{project}"
