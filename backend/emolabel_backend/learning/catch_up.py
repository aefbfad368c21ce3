"""Making the stored annotations equal the project's own, since webhooks get lost."""

import re
import time
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from http import HTTPStatus
from itertools import batched

from pydantic import BaseModel

from emolabel_backend.api.messages import project_uid
from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_backend.label_studio.gateway import ANNOTATED, Filter, Gateway, Project, changed_since, task_filter
from emolabel_backend.learning.annotations import Annotation, Task, annotation_stored, read_annotations_of
from emolabel_backend.learning.corpus import SAMPLE_SIZE, sample_stored
from emolabel_backend.learning.marks import CHANGED, TRAINING_REQUESTED, mark
from emolabel_backend.learning.webhooks import DETAILS, ProjectDetails
from emolabel_backend.logs import logger
from emolabel_backend.serving.directory import CONFIGS, new_revision
from emolabel_backend.state.interface import Change, Store, Table

_UID = re.compile(r"([0-9]{1,18})\.[0-9]+")
# Small writes leave room for webhooks between them.
_CHANGES_A_WRITE = 200
_OVERLAP_SECONDS = 60
_ANSWERED = task_filter("total_annotations", "greater", 0)


class CatchUp(BaseModel, frozen=True):
    """The last catch-up with a project."""

    started_at: float = 0
    request: str | None = None
    """The press of "Start Training" that it answered."""
    complete_until: datetime | None = None
    """On Label Studio's clock. Tasks that have not changed since then need no reading."""
    problem: str | None = None
    may_pass: bool = False


CATCH_UPS = Table("catch-ups", CatchUp)
ADDRESSES = Table("addresses", dict[str, str])
"""By project and account. A webhook gives only the account's number."""


def catch_up(store: Store, gateway: Gateway, uid: str) -> None:
    """Catch up with one project, and record how it went."""
    last = CATCH_UPS.get(store, uid) or CatchUp()
    request, started_at = TRAINING_REQUESTED.get(store, uid), time.time()
    since = last.complete_until if request == last.request else None
    problem, may_pass = None, False
    try:
        since = _reconcile(store, gateway, uid, since)
    except LabelStudioError as error:
        problem, may_pass = str(error), error.may_pass
        if problem != last.problem:
            logger.warning("Catching up with %s failed. %s", uid, problem)
    done = CatchUp(started_at=started_at, request=request, complete_until=since, problem=problem, may_pass=may_pass)
    store.write([CATCH_UPS.put(uid, done), *([mark(CHANGED, uid)] if request != last.request else [])])


def _reconcile(store: Store, gateway: Gateway, uid: str, since: datetime | None) -> datetime | None:
    project = _same_project(store, gateway, uid)
    if project.label_config != CONFIGS.get(store, uid):
        store.write([CONFIGS.put(uid, project.label_config), new_revision()])
    counts = gateway.counts(project.id)
    details = DETAILS.get(store, uid) or ProjectDetails(id=project.id, created_at=project.created_at)
    finished = gateway.counts(project.id, [_ANSWERED]).tasks
    news = {"title": project.title, "task_number": counts.tasks, "finished_task_number": finished}
    addresses = {str(account): address for account, address in gateway.accounts().items()}
    store.write([DETAILS.put(uid, details.model_copy(update=news)), ADDRESSES.put(uid, addresses)])
    if since is not None:
        until = _copy(store, gateway, project, changed_since(since))
        stored = read_annotations_of(store, uid).live.values()
        # A deleted task leaves no trace among the recent changes, only a count that is off.
        if sum(not task["annotations"][0]["was_cancelled"] for task in stored) == counts.annotations:
            return max(since, until or since)
    first_tasks = gateway.first_tasks(project.id, SAMPLE_SIZE)
    store.write(sample_stored(uid, map(Task.model_validate, first_tasks)))
    return _copy(store, gateway, project, ANNOTATED)


def _same_project(store: Store, gateway: Gateway, uid: str) -> Project:
    if named := _UID.fullmatch(uid):
        project = _still_there(gateway, int(named[1]))
        details = DETAILS.get(store, uid) or project
        if project_uid(project.id, project.created_at) == uid and details.created_at == project.created_at:
            return project
    raise LabelStudioError(
        f"It is not a project of the Label Studio at {gateway.url}, so it learns from webhooks alone.",
        HTTPStatus.NOT_FOUND,
    )


def _still_there(gateway: Gateway, project_id: int) -> Project:
    try:
        return gateway.project(project_id)
    except LabelStudioError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        raise LabelStudioError(
            f"{gateway.url} has no project {project_id}. If it was deleted, "
            f"emolabel model {project_id} --forget removes its texts from the backend too.",
            error.status,
        ) from None


def _copy(store: Store, gateway: Gateway, project: Project, where: Filter) -> datetime | None:
    """Store the annotations of the tasks that meet a condition, and remove those that are gone."""
    uid, started = project_uid(project.id, project.created_at), time.monotonic()
    # Read first: an annotation that arrives during the copy may be missing from it, and must stay.
    before = read_annotations_of(store, uid)
    task_ids: set[int] = set()
    keys: set[str] = set()
    times: list[datetime] = []

    def differences() -> Iterator[Change]:
        for found in gateway.tasks(project.id, [where]):
            task = Task.model_validate(found)
            task_ids.add(task.id)
            times.append(datetime.fromisoformat(found["updated_at"]))
            for annotation in found["annotations"]:
                change = annotation_stored(uid, task, Annotation.model_validate(annotation))
                keys.add(change.key)
                if before.records.get(change.key) != change.value:
                    yield change

    _write_in_parts(store, uid, differences())
    covered = (key for key, task in before.live.items() if where is ANNOTATED or task["id"] in task_ids)
    gone = [key for key in covered if key not in keys]
    if gone:
        # With its latest state gone, an earlier state of the annotation would stand again.
        _write_in_parts(store, uid, [change for change in before.tidying() if change.key not in keys])
        _write_in_parts(store, uid, before.removal(gone))
    overlap = timedelta(seconds=_OVERLAP_SECONDS + time.monotonic() - started)
    return max(times) - overlap if times else None


def _write_in_parts(store: Store, uid: str, changes: Iterable[Change]) -> None:
    for part in batched(changes, _CHANGES_A_WRITE):
        store.write([*part, mark(CHANGED, uid)])
