"""The one way to Label Studio's projects, tasks and accounts."""

import os
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import count
from typing import Any, Self

import orjson
from pydantic import BaseModel, field_validator

from emolabel_backend.label_studio.connection import Connection, LabelStudioError
from emolabel_config.errors import EmoLabelError

Task = dict[str, Any]
Filter = Mapping[str, object]

TITLE_LENGTH = 50
TASKS_A_PAGE = 2000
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


class TaskCounts(BaseModel, frozen=True):
    """The server's own counts for a project. Skips are no annotations here."""

    tasks: int
    annotations: int
    predictions: int


def task_filter(field: str, operator: str, value: object, kind: str = "Number") -> Filter:
    """One condition on tasks, in the Data Manager's terms."""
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
                "http://localhost:8080, and LABEL_STUDIO_API_KEY to your Personal Access Token."
            )
        if not token:
            raise EmoLabelError(
                "LABEL_STUDIO_API_KEY is not set. Set it to a Personal Access Token from "
                f"{url.rstrip('/')}/user/account."
            )
        return cls(url, token)

    def accounts(self) -> dict[int, str]:
        """The address of each account in the organisation, in lower case, by id."""
        return {user["id"]: user["email"].lower() for user in self.request("GET", "/api/users/")}

    def own_address(self) -> str:
        """The address of the token's account."""
        return str(self.request("GET", "/api/current-user/whoami")["email"]).lower()

    def labelling_url(self, project_id: int) -> str:
        """The link that opens a project's stream of tasks."""
        return f"{self.url}/projects/{project_id}/data?labeling=1"

    def project(self, project_id: int) -> Project:
        """One project. A missing one raises `LabelStudioError` with status 404."""
        try:
            found = self.request("GET", f"/api/projects/{project_id}/", params=_project_fields())
        except LabelStudioError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            raise LabelStudioError(
                f"Label Studio at {self.url} has no project {project_id}. "
                "A project's number follows /projects/ in its address.",
                error.status,
            ) from None
        return Project.model_validate(found)

    def projects(self, title_contains: str = "") -> Iterator[Project]:
        """Every project that the token can see, oldest first."""
        params = {**_project_fields(), "title": title_contains, "ordering": "id"}
        for page in count(1):
            found = self.request(
                "GET",
                "/api/projects/",
                params={**params, "page": page, "page_size": _PROJECTS_A_PAGE},
            )
            yield from map(Project.model_validate, found["results"])
            if not found["next"]:
                return

    def create_project(self, title: str, label_config: str, **settings: object) -> Project:
        """Make a project. `settings` are the API's other fields, such as `description`."""
        fields = {"title": title[:TITLE_LENGTH], "label_config": label_config, **settings}
        return Project.model_validate(self.request("POST", "/api/projects/", json=fields))

    def update_project(self, project_id: int, **settings: object) -> Project:
        """Change some of a project's settings."""
        changed = self.request("PATCH", f"/api/projects/{project_id}/", json=settings)
        return Project.model_validate(changed)

    def import_tasks(self, project_id: int, tasks: Sequence[Task]) -> None:
        """Add tasks, with any predictions inline: all of them or none, in one request."""
        self.request("POST", f"/api/projects/{project_id}/import", json=list(tasks))

    def import_predictions(self, project_id: int, predictions: Sequence[bytes]) -> None:
        """Add predictions, each as JSON that names its `task`, in one request."""
        path = f"/api/projects/{project_id}/import/predictions"
        self.request("POST", path, json=list(map(orjson.Fragment, predictions)))

    def delete_untouched_tasks(self, project_id: int, task_ids: Sequence[int]) -> None:
        """Delete those of the tasks that have no annotation, as the server sees them then."""
        if task_ids:
            untouched = [
                task_filter("annotators", "empty", True, "List"),
                task_filter("total_annotations", "equal", 0),
                task_filter("cancelled_annotations", "equal", 0),
            ]
            self.request(
                "POST",
                "/api/dm/actions/",
                params={"id": "delete_tasks", "project": project_id},
                json={
                    "selectedItems": {"all": False, "included": list(task_ids)},
                    "filters": {"conjunction": "and", "items": untouched},
                },
            )

    def counts(self, project_id: int, where: Sequence[Filter] = ()) -> TaskCounts:
        """Count a project's tasks, or those that meet every condition in `where`."""
        page = self._page(project_id, where, {"include": "id", "page_size": 1})
        return TaskCounts(
            tasks=page["total"],
            annotations=page["total_annotations"],
            predictions=page["total_predictions"],
        )

    def annotation_count(self, project_id: int) -> int:
        """Annotations and skips, counted from their own rows and not from the tasks' cached counters."""
        fields = ("total_annotations_number", "skipped_annotations_number")
        found = self.request("GET", f"/api/projects/{project_id}/", params={"include": ",".join(fields)})
        return sum(found[field] for field in fields)

    def last_change(self, project_id: int) -> datetime | None:
        """When a task, or an annotation of one, last changed, by the server's clock."""
        page = self._page(project_id, (), {"include": "updated_at", "page_size": 1}, order="-updated_at")
        return datetime.fromisoformat(page["tasks"][0]["updated_at"]) if page["tasks"] else None

    def first_tasks(self, project_id: int, count: int) -> list[Task]:
        """The `id` and `data` of the oldest tasks."""
        return list(self._page(project_id, (), {"include": "id,data", "page_size": count})["tasks"])

    def tasks(self, project_id: int, where: Sequence[Filter] = (), *, annotations: bool = True) -> Iterator[Task]:
        """A project's tasks in order of id: `id`, `data`, `updated_at` and `annotations`.

        An annotation names its accounts (`completed_by`, `updated_by`) by id: see `accounts`.
        """
        fields = ["id", "data", "updated_at"]
        params: dict[str, str | int] = {"page_size": TASKS_A_PAGE}
        if annotations:
            # Expanded, annotations share one serializer, which is several times as fast.
            fields += [f"annotations.{field}" for field in _ANNOTATION_FIELDS]
            params |= {"fields": "all", "expand": "annotations"}
        params["include"] = ",".join(fields)
        last = 0
        while True:
            # Paging by id, not by number, misses nothing when tasks are deleted meanwhile.
            page = self._page(project_id, [*where, task_filter("id", "greater", last)], params)
            yield from page["tasks"]
            if len(page["tasks"]) >= page["total"] or not page["tasks"]:
                return
            last = page["tasks"][-1]["id"]

    def _page(
        self, project_id: int, where: Sequence[Filter], params: Mapping[str, str | int], order: str = "id"
    ) -> Any:
        query = {"filters": {"conjunction": "and", "items": where}, "ordering": [f"tasks:{order}"]}
        return self.request(
            "GET",
            "/api/tasks/",
            params={
                "project": project_id,
                "query": orjson.dumps(query).decode(),
                # `review` leaves out the computed columns and never calls the project's backend.
                "review": 1,
                "resolve_uri": 0,
                **params,
            },
        )


def _project_fields() -> dict[str, str]:
    """Asking for named fields spares the server its counts over every task."""
    return {"include": ",".join(Project.model_fields)}
