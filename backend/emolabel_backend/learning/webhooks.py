"""Storing what a webhook says, before it is answered."""

from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, BaseModel, BeforeValidator, model_validator

from emolabel_backend.api.messages import ProjectId, project_uid
from emolabel_backend.learning.annotations import Annotation, Task, annotation_stored, deletion_stored
from emolabel_backend.learning.corpus import sample_removed, sample_stored
from emolabel_backend.learning.marks import CHANGED, TRAINING_REQUESTED, mark
from emolabel_backend.serving.directory import CONFIGS, Directory, new_revision
from emolabel_backend.serving.requests import LabelConfig
from emolabel_backend.state.interface import Change, Table
from emolabel_config.errors import EmoLabelError


class OtherServerError(EmoLabelError):
    """Two servers have made a project with one id in the same second."""

    status = HTTPStatus.CONFLICT


class ProjectDetails(BaseModel, frozen=True):
    """A project, as the latest webhook or catch-up described it."""

    id: ProjectId
    created_at: AwareDatetime
    updated_at: AwareDatetime | None = None
    title: str | None = None
    task_number: int | None = None
    finished_task_number: int | None = None


DETAILS = Table("project-details", ProjectDetails)

_Listed = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class _Project(ProjectDetails, frozen=True):
    label_config: LabelConfig | None = None


class _Action(BaseModel):
    action: str


class _Event(_Action):
    project: _Project

    def changes(self, uid: str) -> Iterator[Change]:
        if self.action == "START_TRAINING":
            yield mark(TRAINING_REQUESTED, uid)


class _Annotated(_Event):
    annotation: Annotated[list[Annotation], _Listed]
    task: Annotated[list[Task], _Listed]

    @model_validator(mode="after")
    def _one_task_each(self) -> Self:
        if len(self.task) != len(self.annotation):
            raise ValueError("each annotation needs its task")
        return self

    def changes(self, uid: str) -> Iterator[Change]:
        for task, annotation in zip(self.task, self.annotation, strict=True):
            yield annotation_stored(uid, task, annotation)


class _Deleted(BaseModel):
    id: int


class _AnnotationsDeleted(_Event):
    annotations: list[_Deleted]

    def changes(self, uid: str) -> Iterator[Change]:
        return (deletion_stored(uid, "annotation", each.id) for each in self.annotations)


class _TasksDeleted(_Event):
    tasks: list[_Deleted]

    def changes(self, uid: str) -> Iterator[Change]:
        yield from (deletion_stored(uid, "task", each.id) for each in self.tasks)
        yield from sample_removed(uid, (each.id for each in self.tasks))


class _TasksCreated(_Event):
    tasks: list[Task]

    def changes(self, uid: str) -> Iterator[Change]:
        yield from sample_stored(uid, self.tasks)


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


def store_webhook(directory: Directory, payload: Mapping[str, Any]) -> bool:
    """Store an event durably, or raise. Returns False for an action that has nothing to teach."""
    if (kind := _EVENTS.get(_Action.model_validate(payload).action)) is None:
        return False
    event = kind.model_validate(payload)
    project = event.project
    uid = project_uid(project.id, project.created_at)
    known = DETAILS.get(directory.store, uid) or project
    if known.created_at != project.created_at:
        raise OtherServerError(
            f"Project {project.id} of another Label Studio was made in the same second as this one, "
            "and Label Studio gives both one name. Give each server a backend of its own."
        )
    changes = [*event.changes(uid), mark(CHANGED, uid)]
    is_late = known.updated_at and project.updated_at and project.updated_at < known.updated_at
    if not is_late:
        changes.append(DETAILS.put(uid, project))
        if project.label_config and project.label_config != directory.last_known().configs.get(uid):
            changes += CONFIGS.put(uid, project.label_config), new_revision()
    directory.store.write(changes)
    return True
