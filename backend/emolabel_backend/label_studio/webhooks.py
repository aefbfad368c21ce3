"""Storing what a webhook says, before it is answered."""

from collections.abc import Mapping
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from emolabel_backend.label_studio.mirror import (
    CONFIGS,
    DETAILS,
    Annotation,
    Id,
    Mirror,
    ProjectDetails,
    Task,
    project_uid,
)
from emolabel_backend.settings import MAX_CONFIG_CHARACTERS
from emolabel_backend.state.interface import Change, Store
from emolabel_backend.state.marks import CHANGED, REVISION, TRAINING_REQUESTED, mark
from emolabel_config.errors import EmoLabelError

LabelConfig = Annotated[str, Field(max_length=MAX_CONFIG_CHARACTERS)]


class OtherServerError(EmoLabelError):
    """Two servers have made a project with one id in the same second."""

    status = HTTPStatus.CONFLICT


_Listed = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class _Project(ProjectDetails, frozen=True):
    label_config: LabelConfig | None = None


class _Action(BaseModel):
    action: str


class _Event(_Action):
    project: _Project

    def changes(self, store: Store, mirror: Mirror) -> list[Change]:
        return [mark(TRAINING_REQUESTED, mirror.uid)] if self.action == "START_TRAINING" else []


class _Annotated(_Event):
    annotation: Annotated[list[Annotation], _Listed]
    task: Annotated[list[Task], _Listed]

    @model_validator(mode="after")
    def _one_task_each(self) -> Self:
        if len(self.task) != len(self.annotation):
            raise ValueError("each annotation needs its task")
        return self

    def changes(self, store: Store, mirror: Mirror) -> list[Change]:
        gone = mirror.deleted_among(store, self.task)
        pairs = zip(self.task, self.annotation, strict=True)
        return mirror.add(dict(mirror.record(task, annotation) for task, annotation in pairs if task.id not in gone))


class _Deleted(BaseModel):
    id: Id


class _AnnotationsDeleted(_Event):
    annotations: list[_Deleted]

    def changes(self, store: Store, mirror: Mirror) -> list[Change]:
        return mirror.delete("annotation", (each.id for each in self.annotations))


class _TasksDeleted(_Event):
    tasks: list[_Deleted]

    def changes(self, store: Store, mirror: Mirror) -> list[Change]:
        return mirror.delete("task", (each.id for each in self.tasks))


class _TasksCreated(_Event):
    tasks: list[Task]

    def changes(self, store: Store, mirror: Mirror) -> list[Change]:
        gone = mirror.deleted_among(store, self.tasks)
        return mirror.add_to_sample(task for task in self.tasks if task.id not in gone)


_EVENTS: dict[str, type[_Event]] = {
    "ANNOTATION_CREATED": _Annotated,
    "ANNOTATIONS_CREATED": _Annotated,
    "ANNOTATION_UPDATED": _Annotated,
    "ANNOTATIONS_DELETED": _AnnotationsDeleted,
    "TASKS_DELETED": _TasksDeleted,
    "TASKS_CREATED": _TasksCreated,
    "PROJECT_UPDATED": _Event,
    "START_TRAINING": _Event,
}


def store_webhook(store: Store, payload: Mapping[str, Any]) -> bool:
    """Store an event durably, or raise. Returns False for an action that has nothing to teach."""
    if (kind := _EVENTS.get(_Action.model_validate(payload).action)) is None:
        return False
    event = kind.model_validate(payload)
    project = event.project
    uid = project_uid(project.id, project.created_at)
    known = DETAILS.get(store, uid) or project
    if known.created_at != project.created_at:
        raise OtherServerError(
            f"Project {project.id} of another Label Studio was made in the same second as this one, "
            "and Label Studio gives both one name. Give each server a backend of its own."
        )
    changes = [*event.changes(store, Mirror(uid)), mark(CHANGED, uid)]
    is_late = known.updated_at and project.updated_at and project.updated_at < known.updated_at
    if not is_late:
        changes.append(DETAILS.put(uid, project.model_copy(update={"heard_at": datetime.now(UTC)})))
        if project.label_config and project.label_config != CONFIGS.get(store, uid):
            changes += CONFIGS.put(uid, project.label_config), mark(REVISION)
    store.write(changes)
    return True
