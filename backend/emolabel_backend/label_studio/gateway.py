"""The one way to Label Studio's projects, tasks and accounts."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import count
from typing import Any, Literal, NotRequired, Self, TypedDict

import orjson
from pydantic import AliasChoices, BaseModel, Field, field_validator

from emolabel_backend.label_studio.connection import Connection, LabelStudioError, reason_in
from emolabel_config.errors import EmoLabelError

Task = dict[str, Any]
Filter = Mapping[str, object]
OnAccepted = Callable[[int], None]

TITLE_LENGTH = 50
TASKS_A_PAGE = 2000
IMPORT_PATIENCE_SECONDS = 1800
_IMPORT_POLL_SECONDS = 0.5
_PROJECTS_A_PAGE = 100
_ANNOTATION_FIELDS = (
    "id",
    "result",
    "completed_by",
    "updated_by",
    "was_cancelled",
    "ground_truth",
    "lead_time",
    "created_at",
    "updated_at",
)


class Project(BaseModel, frozen=True):
    """What EmoLabel reads of a Label Studio project."""

    id: int
    title: str
    description: str
    label_config: str
    model_version: str
    show_collab_predictions: bool
    created_at: datetime

    @field_validator("title", "description", "label_config", "model_version", mode="before")
    @classmethod
    def _empty_for_null(cls, value: object) -> object:
        return value or ""

    @property
    def is_of_a_study(self) -> bool:
        """`create` leaves a mark in the description."""
        return "[emolabel " in self.description


class TaskCounts(BaseModel, frozen=True):
    """The server's own counts for a project. Skips are no annotations here."""

    tasks: int
    annotations: int
    predictions: int


class ImportFailedError(LabelStudioError):
    """Label Studio accepted an import, and then gave up on it. Some of its tasks may be stored."""


class _Account(BaseModel):
    id: int
    email: str


class _ProjectPage(BaseModel):
    results: list[Project]
    next: str | None


class _AnnotationCounts(BaseModel):
    total_annotations_number: int
    skipped_annotations_number: int


class _Task(TypedDict):
    id: int
    data: dict[str, Any]
    updated_at: str
    annotations: NotRequired[list[dict[str, Any]]]


class _TaskPage(BaseModel):
    tasks: list[_Task]
    total: int
    total_annotations: int
    total_predictions: int


class _Import(BaseModel):
    """Either the id of a queued import, or how many rows were stored at once."""

    id: int | None = Field(None, alias="import")
    number: int = Field(validation_alias=AliasChoices("import", "task_count", "created"))


class _ImportState(BaseModel):
    status: Literal["created", "in_progress", "failed", "completed"]
    error: str | None = None


def task_filter(field: str, operator: str, value: object, kind: str = "Number") -> Filter:
    """One condition on tasks, in the Data Manager's terms.

    Args:
        field: A column, such as "id".
        operator: Such as "equal", "greater" or "empty".
        value: What the column is compared with.
        kind: The column's type: "Number", "Datetime", "List" or "String".
    """
    return {"filter": f"filter:tasks:{field}", "operator": operator, "type": kind, "value": value}


def changed_since(moment: datetime) -> Filter:
    """Tasks that changed, or one of whose annotations did, after a moment on the server's clock."""
    return task_filter("updated_at", "greater", f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}", "Datetime")


ANNOTATED = task_filter("annotations_ids", "greater", 0)
"""Tasks that anyone has labelled or skipped."""


class Gateway(Connection):
    """Label Studio's API as EmoLabel uses it. Every failure is a `LabelStudioError`."""

    @classmethod
    def from_environment(cls) -> Self:
        """The server that LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY name."""
        url = os.environ.get("LABEL_STUDIO_URL", "").strip()
        token = os.environ.get("LABEL_STUDIO_API_KEY", "").strip()
        if not url:
            raise EmoLabelError(
                "LABEL_STUDIO_URL is not set. Set it to Label Studio's address, such as "
                "http://127.0.0.1:8080, and LABEL_STUDIO_API_KEY to your Personal Access Token."
            )
        if not token:
            raise EmoLabelError(
                "LABEL_STUDIO_API_KEY is not set. Set it to a Personal Access Token from "
                f"{url.rstrip('/')}/user/account."
            )
        return cls(url, token)

    def accounts(self) -> dict[int, str]:
        """The address of each account in the organisation, in lower case, by id."""
        return {account.id: account.email.lower() for account in self.call(list[_Account], self.client.users.list)}

    def own_address(self) -> str:
        """The address of the token's account."""
        return self.call(_Account, self.client.users.whoami).email.lower()

    def labelling_url(self, project_id: int) -> str:
        """The link that opens a project's stream of tasks."""
        return f"{self.url}/projects/{project_id}/data?labeling=1"

    def project(self, project_id: int) -> Project:
        """One project. A missing one raises `LabelStudioError` with status 404."""
        return self._project_as(Project, project_id)

    def projects(self, title_contains: str = "") -> Iterator[Project]:
        """Every project that the token can see, oldest first."""
        query = {"title": title_contains, "include": _fields(Project), "ordering": "id", "page_size": _PROJECTS_A_PAGE}

        def page(number: int) -> object:
            return self.client.projects.list(page=number, **query).response

        for number in count(1):
            found = self.call(_ProjectPage, page, number)
            yield from found.results
            if not found.next:
                return

    def create_project(self, title: str, label_config: str, **settings: Any) -> Project:
        """Make a project.

        Args:
            title: Cut to the length that Label Studio allows.
            label_config: The labelling config's XML.
            settings: Other arguments of the SDK's `projects.create`, such as `description`.
        """
        create = self.client.projects.create
        return self.call(Project, create, title=title[:TITLE_LENGTH], label_config=label_config, **settings)

    def update_project(self, project_id: int, **settings: Any) -> Project:
        """Change some of a project's settings, named as in the SDK's `projects.update`."""
        return self.call(Project, self.client.projects.update, project_id, **settings)

    def delete_project(self, project_id: int) -> None:
        self.call(object, self.client.projects.delete, project_id)

    def import_tasks(self, project_id: int, tasks: Sequence[Task], on_accepted: OnAccepted | None = None) -> None:
        """Add tasks in one request, and return once they are stored.

        Args:
            project_id: Where they go.
            tasks: Each has its `data`, and may have `predictions`.
            on_accepted: Called with the import's id if Label Studio queues it, as all editions but Community do.
                Keep the id, so that after a crash `wait_for_import` can take the place of a second import.
        """
        self._import(project_id, "import", list(tasks), on_accepted)

    def import_predictions(
        self, project_id: int, predictions: Sequence[bytes], on_accepted: OnAccepted | None = None
    ) -> None:
        """Add predictions, each as JSON that names its `task`, in the same way as `import_tasks`."""
        self._import(project_id, "import/predictions", list(map(orjson.Fragment, predictions)), on_accepted)

    def wait_for_import(self, project_id: int, import_id: int) -> None:
        """Return once a queued import is stored.

        After `ImportFailedError` or a 404 the import is over. After any other error it may still arrive.
        """
        deadline = time.monotonic() + IMPORT_PATIENCE_SECONDS
        while True:
            state = self.call(_ImportState, self.client.projects.imports.get, project_id, import_id)
            if state.status == "completed":
                return
            if state.status == "failed":
                message = f"Label Studio could not import into project {project_id}: {reason_in(state.error)}."
                raise ImportFailedError(message, HTTPStatus.UNPROCESSABLE_ENTITY)
            if time.monotonic() > deadline:
                raise LabelStudioError(
                    f"Label Studio has not finished an import into project {project_id} in "
                    f"{IMPORT_PATIENCE_SECONDS // 60} minutes. Check that its workers run, then run this again.",
                    HTTPStatus.ACCEPTED,
                )
            time.sleep(_IMPORT_POLL_SECONDS)

    def delete_tasks(self, project_id: int, task_ids: Sequence[int], where: Sequence[Filter] = ()) -> None:
        """Delete those of the tasks that meet every condition in `where`, with their annotations."""
        selection: dict[str, Any] = {
            "selected_items": {"all": False, "included": list(task_ids)},
            "filters": {"conjunction": "and", "items": list(where)},
        }
        if task_ids:
            self.call(object, self.client.actions.create, id="delete_tasks", project=project_id, **selection)

    def delete_untouched_tasks(self, project_id: int, task_ids: Sequence[int]) -> None:
        """Delete those of the tasks that have no annotation, as the server sees them then."""
        untouched = [
            task_filter("annotators", "empty", True, "List"),
            task_filter("total_annotations", "equal", 0),
            task_filter("cancelled_annotations", "equal", 0),
        ]
        self.delete_tasks(project_id, task_ids, untouched)

    def counts(self, project_id: int, where: Sequence[Filter] = ()) -> TaskCounts:
        """Count a project's tasks, or those that meet every condition in `where`."""
        page = self._page(project_id, 1, where)
        return TaskCounts(tasks=page.total, annotations=page.total_annotations, predictions=page.total_predictions)

    def annotation_count(self, project_id: int) -> int:
        """Annotations and skips, counted from their own rows and not from the tasks' cached counters."""
        counts = self._project_as(_AnnotationCounts, project_id)
        return counts.total_annotations_number + counts.skipped_annotations_number

    def first_tasks(self, project_id: int, count: int) -> list[Task]:
        """The `id`, `data` and `updated_at` of the oldest tasks."""
        return list(map(dict, self._page(project_id, count).tasks))

    def tasks(self, project_id: int, where: Sequence[Filter] = (), *, annotations: bool = True) -> Iterator[Task]:
        """A project's tasks in order of id, each with its `id`, `data` and `updated_at`.

        Args:
            project_id: Whose tasks.
            where: Conditions that a task must all meet, such as `ANNOTATED` or `changed_since(moment)`.
            annotations: Include each task's `annotations`. They name accounts by id: see `accounts`.
        """
        last = 0
        while True:
            # Paging by id, not by number, misses nothing when tasks are deleted meanwhile.
            page = self._page(project_id, TASKS_A_PAGE, [*where, task_filter("id", "greater", last)], annotations)
            yield from map(dict, page.tasks)
            if len(page.tasks) >= page.total or not page.tasks:
                return
            last = page.tasks[-1]["id"]

    def _project_as[Fields: BaseModel](self, kind: type[Fields], project_id: int) -> Fields:
        query = {"include": _fields(kind)}
        try:
            return self.call(
                kind, self.client.projects.get, project_id, request_options={"additional_query_parameters": query}
            )
        except LabelStudioError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            raise LabelStudioError(
                f"Label Studio at {self.url} has no project {project_id}. "
                "A project's number follows /projects/ in its address.",
                error.status,
            ) from None

    def _import(self, project_id: int, path: str, rows: object, on_accepted: OnAccepted | None) -> None:
        # Raw, as the SDK takes 11 times as long to send 500 tasks with their predictions.
        reply = self.call(_Import, self.request, "POST", f"/api/projects/{project_id}/{path}", json=rows)
        if reply.id is not None:
            if on_accepted:
                on_accepted(reply.id)
            self.wait_for_import(project_id, reply.id)

    def _page(self, project_id: int, size: int, where: Sequence[Filter] = (), annotations: bool = False) -> _TaskPage:
        query = {"filters": {"conjunction": "and", "items": where}, "ordering": ["tasks:id"]}
        fields = ["id", "data", "updated_at"]
        # `review` leaves out the computed columns and never calls the project's backend.
        params: dict[str, str | int] = {"project": project_id, "page_size": size, "review": 1, "resolve_uri": 0}
        if annotations:
            fields += [f"annotations.{field}" for field in _ANNOTATION_FIELDS]
            # Expanded, annotations share one serializer, which is several times as fast.
            params |= {"fields": "all", "expand": "annotations"}
        params |= {"include": ",".join(fields), "query": orjson.dumps(query).decode()}
        # Raw, as the SDK takes 6 times as long to read 2,000 annotated tasks.
        return self.call(_TaskPage, self.request, "GET", "/api/tasks/", params=params)


def _fields(kind: type[BaseModel]) -> str:
    """Asking for a project's fields by name spares the server its counts over every task."""
    return ",".join(kind.model_fields)
