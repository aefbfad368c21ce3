"""Importing into a project so that nothing is lost or doubled, whatever an earlier run got done."""

import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Self

from pydantic import BaseModel

from emolabel_backend.label_studio.connection import RETRY_PAUSES, LabelStudioError
from emolabel_backend.label_studio.gateway import ANNOTATED, Gateway, ImportFailedError, Task
from emolabel_models.studies.keys import fingerprint
from emolabel_models.studies.plan import Batch

# Few enough that SQLite is not locked for long while people label.
TASKS_AN_IMPORT = 2000
_CHARACTERS_AN_IMPORT = 5_000_000
_PATIENCE_SECONDS = 5.0
_POLL_SECONDS = 0.5


class SentImport(BaseModel):
    """An import whose answer has not come. Label Studio goes on storing it even if its sender has died.

    It is written down before the request is sent, so that the next run does not send the same rows beside it.
    """

    count_after: int
    give_up_at: float
    queued_as: int | None = None

    @classmethod
    def of(cls, count_before: int, rows: int, slowest_rate: int) -> Self:
        """`slowest_rate` is the fewest rows a second that a busy server stores."""
        patience = _PATIENCE_SECONDS + rows / slowest_rate
        return cls(count_after=count_before + rows, give_up_at=time.time() + patience)

    def wait(self, gateway: Gateway, project_id: int, count: Callable[[], int]) -> None:
        """Return once the project's `count` shows the rows, or they can no longer be expected."""
        if self.queued_as is None:
            while time.time() < self.give_up_at and count() < self.count_after:
                time.sleep(_POLL_SECONDS)
            return
        try:
            gateway.wait_for_import(project_id, self.queued_as)
        except LabelStudioError as error:
            if not isinstance(error, ImportFailedError) and error.status != HTTPStatus.NOT_FOUND:
                raise


class Filling(BaseModel):
    """How far a project has been filled with its batch's items."""

    id: int
    filled: str = ""
    """A fingerprint of the batch's items when the project last matched them."""
    items: int = 0
    size: int = 0
    """How many tasks the project then had, which may be more than the batch's `items`."""
    sent: SentImport | None = None

    def was_filled_with(self, batch: Batch) -> bool:
        return self.filled == fingerprint(*batch.items)

    def known_items(self, batch: Batch, size: int) -> list[str] | None:
        """What a project of this size holds, if it is as we left it and the batch has at most grown."""
        first = batch.items[: self.items]
        return first if not self.sent and size == self.size and fingerprint(*first) == self.filled else None


def fill_project(
    gateway: Gateway,
    made: Filling,
    save: Callable[[], None],
    batch: Batch,
    task_of: Callable[[str], Task],
    advance: Callable[..., None],
) -> None:
    """Import what is missing, in order, and delete unlabelled tasks that are withdrawn or doubled.

    A failed import is never simply sent again: the project is read first, to see what arrived.

    Args:
        gateway: The server.
        made: The project, which is changed as the work goes on.
        save: Stores `made`.
        batch: What the project is to hold.
        task_of: The task for an item's key.
        advance: Called with the number of tasks that are done.
    """
    done = 0

    def reach(count: int) -> None:
        nonlocal done
        advance(count - done)
        done = count

    for pause in (*RETRY_PAUSES, None):
        try:
            if sent := made.sent:
                sent.wait(gateway, made.id, lambda: gateway.counts(made.id).tasks)
            size = gateway.counts(made.id).tasks
            if made.known_items(batch, size) != batch.items:
                made.size = _match(gateway, made, save, batch, size, task_of, reach)
                made.filled, made.items, made.sent = fingerprint(*batch.items), len(batch.items), None
                save()
            break
        except LabelStudioError as error:
            if pause is None:
                raise
            error.pause_or_raise(pause)
    reach(len(batch.items))


def _match(
    gateway: Gateway,
    made: Filling,
    save: Callable[[], None],
    batch: Batch,
    size: int,
    task_of: Callable[[str], Task],
    reach: Callable[[int], None],
) -> int:
    def queued(import_id: int) -> None:
        made.sent = made.sent and made.sent.model_copy(update={"queued_as": import_id})
        save()

    project_id = made.id
    # A task that was answered just as it was withdrawn is still there, and its item may since have come back.
    known = made.known_items(batch, size) if size == made.items else None
    present = set(known or ())
    if size and known is None:
        present = _prune(gateway, project_id, batch)
        size = gateway.counts(project_id).tasks
    missing = [task_of(key) for key in batch.items if key not in present]
    while missing:
        reach(len(batch.items) - len(missing))
        tasks = _next_import(missing)
        made.sent = SentImport.of(size, len(tasks), slowest_rate=100)
        save()
        gateway.import_tasks(project_id, tasks, queued)
        made.sent = None
        size += len(tasks)
        del missing[: len(tasks)]
    if gateway.counts(project_id).tasks == size:
        return size
    # An earlier run's import has arrived after all.
    _prune(gateway, project_id, batch)
    return gateway.counts(project_id).tasks


def _next_import(missing: list[Task]) -> list[Task]:
    characters = 0
    for count, task in enumerate(missing[:TASKS_AN_IMPORT], start=1):
        characters += sum(map(len, task["data"].values()))
        if characters > _CHARACTERS_AN_IMPORT:
            return missing[:count]
    return missing[:TASKS_AN_IMPORT]


def _prune(gateway: Gateway, project_id: int, batch: Batch) -> set[str]:
    """Delete what should not be there and has no annotation. Returns the items that were found."""
    ids: dict[str, list[int]] = {}
    for task in gateway.tasks(project_id, annotations=False):
        ids.setdefault(task["data"].get("item"), []).append(task["id"])
    unwanted = [task_id for key in batch.withdrawn for task_id in ids.get(key, ())]
    if doubled := [ids[key] for key in batch.items if len(ids.get(key, ())) > 1]:
        annotated = {task["id"] for task in gateway.tasks(project_id, [ANNOTATED], annotations=False)}
        for twins in doubled:
            unwanted += sorted(twins, key=lambda task_id: task_id not in annotated)[1:]
    gateway.delete_untouched_tasks(project_id, unwanted)
    return set(ids)
