"""The one way in which a store is made equal to a project: for commands, for `connect` and for the backend."""

import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from itertools import batched

import pandas as pd

from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_backend.label_studio.gateway import ANNOTATED, Gateway, Project, changed_since, task_filter
from emolabel_backend.label_studio.mirror import (
    ADDRESSES,
    CONFIGS,
    DETAILS,
    SAMPLE_SIZE,
    SYNCS,
    Annotation,
    Mirror,
    ProjectDetails,
    Sync,
    Task,
    project_uid,
    state_key,
)
from emolabel_backend.label_studio.rows import read_rows
from emolabel_backend.state.interface import Change, Store, drop_table
from emolabel_backend.state.marks import CHANGED, DELETED_FROM, REVISION, mark

# A change that is stamped and not yet committed must be fetched next time.
_COMMIT_DELAY = timedelta(seconds=10)
# Small writes leave room for webhooks between them.
_TASKS_A_WRITE = 500


def sync_project(
    store: Store,
    gateway: Gateway,
    project: Project,
    accounts: Mapping[int, str],
    advance: Callable[..., None] = lambda steps: None,
    *,
    everything: bool = False,
) -> int:
    """Fetch what changed since the last sync, or everything if the server's count then differs from ours.

    Args:
        store: A study's folder, or the backend's store.
        gateway: The Label Studio that has the project.
        project: As the gateway has just given it.
        accounts: The addresses of the server's accounts.
        advance: Called with the number of tasks that have arrived.
        everything: Read every annotation, even if the counts agree.

    Returns:
        How many annotations the project has, skips included.
    """
    uid, started_at = project_uid(project.id, project.created_at), time.time()
    mirror, last = Mirror(uid), SYNCS.get(store, uid) or Sync()
    for since in dict.fromkeys([None] if everything else [last.complete_until, None]):
        before = gateway.annotation_count(project.id)
        until = _fetch(store, gateway, project, mirror, since, advance)
        held = read_rows(store, uid, None)
        # People may be labelling meanwhile, so any count between the two is right.
        after = before if len(held) == before else gateway.annotation_count(project.id)
        if min(before, after) <= len(held) <= max(before, after):
            finished = held["task_id"][~held["was_cancelled"]].nunique()
            done = Sync(started_at=started_at, complete_until=until, request=last.request)
            store.write([*_described(store, project, accounts, finished), SYNCS.put(uid, done)])
            return len(held)
    raise LabelStudioError(
        f"Label Studio counts {after:,} annotations in project {project.id} and sent {len(held):,}, so nothing "
        "was written. Try again when nobody is deleting any.",
        HTTPStatus.SERVICE_UNAVAILABLE,
    )


def sync_sample(store: Store, gateway: Gateway, project: Project) -> None:
    """Make the sample of texts that of the project's first tasks, so that none in it has been deleted."""
    mirror = Mirror(project_uid(project.id, project.created_at))
    changes = mirror.add_to_sample(map(Task.model_validate, gateway.first_tasks(project.id, SAMPLE_SIZE)))
    old, new = set(store.read(mirror.sample).values()), {change.value for change in changes}
    if old != new:
        marks = [mark(CHANGED, mirror.uid), *([mark(DELETED_FROM, mirror.uid)] if old - new else [])]
        store.write([drop_table(mirror.sample), *changes, *marks])


def _fetch(
    store: Store,
    gateway: Gateway,
    project: Project,
    mirror: Mirror,
    since: datetime | None,
    advance: Callable[..., None],
) -> datetime | None:
    """Store the annotations of the tasks that changed, and return the moment up to which all are stored."""
    # Read first: an annotation that arrives during the fetch may be missing from it, and must stay.
    held, deleted = read_rows(store, mirror.uid, None), store.keys(mirror.deleted)
    settled, times = datetime.now(UTC) - _COMMIT_DELAY, [since] if since else []
    task_ids: set[int] = set()
    keys: dict[int, str] = {}
    for part in batched(gateway.tasks(project.id, [ANNOTATED, *map(changed_since, times)]), _TASKS_A_WRITE):
        records, revived = {}, set[str]()
        for found in part:
            task = Task.model_validate(found)
            task_ids.add(task.id)
            for annotation in map(Annotation.model_validate, found["annotations"]):
                key, value = mirror.record(task, annotation)
                keys[annotation.id], records[key] = key, value
                # A server that was restored from a backup has again what it once deleted.
                revived |= deleted & {f"task/{task.id}", f"annotation/{annotation.id}"}
        times.append(max(datetime.fromisoformat(found["updated_at"]) for found in part))
        stored = {} if revived else store.get_many(mirror.annotations, records)
        if changes := mirror.add({key: value for key, value in records.items() if stored.get(key) != value}):
            changes += [Change(mirror.deleted, key, None) for key in revived]
            store.write([*changes, mark(CHANGED, mirror.uid)])
        advance(len(part))
    covered = held[held["task_id"].isin(task_ids)] if since else held
    if changes := _no_longer_there(gateway, project.id, mirror, covered, keys):
        store.write([*changes, mark(CHANGED, mirror.uid)])
        if store.count(mirror.sample):
            sync_sample(store, gateway, project)
    return min(max(times), settled) if times else None


def _no_longer_there(
    gateway: Gateway, project_id: int, mirror: Mirror, held: pd.DataFrame, keys: dict[int, str]
) -> list[Change]:
    """Remove what was `held` of the tasks that were fetched, and is not among their annotations' `keys`."""
    found = held["annotation_id"].isin(keys)
    changes = mirror.delete("annotation", held["annotation_id"][~found].tolist())
    if emptied := set(held["task_id"][~found].tolist()) - set(held["task_id"][found].tolist()):
        among = [task_filter("id", "greater", min(emptied) - 1), task_filter("id", "less", max(emptied) + 1)]
        left = {task["id"] for task in gateway.tasks(project_id, among, annotations=False)}
        changes += mirror.delete("task", emptied - left)
    for annotation_id, changed_at in zip(held["annotation_id"][found], held["changed_at"][found], strict=True):
        # After a restore from a backup, the server's state can be older than ours.
        if (key := state_key(annotation_id, changed_at)) > keys[annotation_id]:
            changes += Change(mirror.annotations, key, None), drop_table(mirror.columns)
    return changes


def _described(store: Store, project: Project, accounts: Mapping[int, str], finished: int) -> list[Change]:
    uid = project_uid(project.id, project.created_at)
    known = DETAILS.get(store, uid) or ProjectDetails(id=project.id, created_at=project.created_at)
    news = {"title": project.title, "finished_task_number": finished, "heard_at": datetime.now(UTC)}
    changes = [DETAILS.put(uid, known.model_copy(update=news))]
    # An account that was deleted keeps its address here.
    earlier = ADDRESSES.get(store, uid) or {}
    if (addresses := earlier | {str(account): address for account, address in accounts.items()}) != earlier:
        changes += ADDRESSES.put(uid, addresses), mark(CHANGED, uid)
    if project.label_config != CONFIGS.get(store, uid):
        changes += CONFIGS.put(uid, project.label_config), mark(REVISION), mark(CHANGED, uid)
    return changes
