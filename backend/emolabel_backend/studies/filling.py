"""Making a project hold exactly its batch's items, whatever an earlier run got done."""

from collections.abc import Callable

from emolabel_backend.label_studio.connection import RETRY_PAUSES, LabelStudioError
from emolabel_backend.label_studio.gateway import ANNOTATED, Gateway, Task
from emolabel_backend.studies.record import Record
from emolabel_backend.studies.sent_import import SentImport
from emolabel_models.studies.plan import Batch

# Few enough that SQLite is not locked for long while people label.
TASKS_AN_IMPORT = 2000
_CHARACTERS_AN_IMPORT = 5_000_000


def fill_project(
    gateway: Gateway,
    record: Record,
    batch: Batch,
    task_of: Callable[[str], Task],
    advance: Callable[..., None],
) -> None:
    """Import what is missing, in order, and delete unlabelled tasks that are withdrawn or doubled.

    A failed import is never simply sent again: the project is read first, to see what arrived.
    """
    made = record.ledger.projects[batch.name]
    done = 0

    def reach(count: int) -> None:
        nonlocal done
        advance(count - done)
        done = count

    for pause in (*RETRY_PAUSES, None):
        try:
            if sent := made.sent:
                sent.wait(lambda: gateway.counts(made.id).tasks)
            size = gateway.counts(made.id).tasks
            if made.known_items(batch, size) != batch.items:
                made.mark_filled(batch, _match(gateway, record, batch, size, task_of, reach))
                record.save_ledger()
            break
        except LabelStudioError as error:
            if pause is None:
                raise
            error.pause_or_raise(pause)
    reach(len(batch.items))


def _match(
    gateway: Gateway,
    record: Record,
    batch: Batch,
    size: int,
    task_of: Callable[[str], Task],
    reach: Callable[[int], None],
) -> int:
    made = record.ledger.projects[batch.name]
    project_id = made.id
    known = made.known_items(batch, size)
    present = set(known or ())
    if size and known is None:
        present = _prune(gateway, project_id, batch)
        size = gateway.counts(project_id).tasks
    missing = [task_of(key) for key in batch.items if key not in present]
    while missing:
        reach(len(batch.items) - len(missing))
        tasks = _next_import(missing)
        made.sent = SentImport.of(size, len(tasks), slowest_rate=100)
        record.save_ledger()
        gateway.import_tasks(project_id, tasks)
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
