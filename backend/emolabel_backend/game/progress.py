"""How far each of a study's annotators has got, by Label Studio's own counts in its latest webhook."""

from typing import NamedTuple

from emolabel_backend.learning.webhooks import DETAILS
from emolabel_backend.serving.groups import Group
from emolabel_backend.state.interface import Store


class Progress(NamedTuple):
    done: int = 0
    tasks: int = 0


def progress_of(store: Store, group: Group) -> dict[str, Progress]:
    """By annotator. Empty outside a study, where no one has tasks of their own."""
    progress: dict[str, Progress] = {}
    known = DETAILS.read(store)
    for project in group.study.projects if group.study else ():
        done, tasks = progress.get(project.annotator, Progress())
        details = known.get(project.uid)
        finished = (details and details.finished_task_number) or 0
        assigned = project.tasks or (details and details.task_number) or 0
        progress[project.annotator] = Progress(done + finished, tasks + max(assigned, finished))
    return progress
