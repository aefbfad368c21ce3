"""When the jobs of a study that is dealt on demand run. What they do is in `studies.refill`."""

import time
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.logs import log_failure
from emolabel_backend.models.groups import Group
from emolabel_backend.state.interface import StoreUnavailableError
from emolabel_backend.state.marks import CHANGED, mark, marks_of
from emolabel_backend.studies.client import study_lock
from emolabel_backend.studies.record import FILES, LEDGERS, own_table
from emolabel_backend.studies.turns import Turn, turns_table
from emolabel_config.errors import EmoLabelError

if TYPE_CHECKING:
    from emolabel_backend.studies.refill import Projects
    from emolabel_models.studies.scout import Scout

_RETRY_SECONDS = 5
# A job rests for this many times the CPU time of its last run, but not for long.
_REST, _LONGEST_REST_SECONDS = 4, 10


class _StudyJob(ABC):
    name: str

    def __init__(self, backend: Backend) -> None:
        self._directory, self._store = backend.directory, backend.store

    def due(self) -> list[str]:
        def is_due(group: Group) -> bool:
            last, now = turns_table(group.name).get(self._store, self.name) or Turn(), time.time()
            has_news = last.marks != marks_of(CHANGED, self._store, group.names)
            has_work = has_news or last.problem or (last.has_queues and now > last.poll_at)
            # A study that is being restored gets its files last.
            return now >= last.rest_until and bool(has_work and self._store.count(own_table(group.name, FILES)))

        groups = self._directory.current().groups.values()
        return [group.name for group in groups if group.roster and group.roster.on_demand and is_due(group)]

    def run(self, subject: str) -> None:
        store, group = self._store, self._directory.current().groups[subject]
        last, started = turns_table(subject).get(store, self.name) or Turn(), time.thread_time()
        # The marks are read before what they stand for, so a change meanwhile makes the job due again.
        turn = last.model_copy(update={"marks": marks_of(CHANGED, store, group.names)})
        try:
            if not self._work(group, turn):
                return
            turn.problem, rest = None, min(_REST * (time.thread_time() - started), _LONGEST_REST_SECONDS)
        except StoreUnavailableError:
            raise
        except Exception as error:
            turn.problem = str(error) if isinstance(error, EmoLabelError) else "See the backend's log."
            rest = _RETRY_SECONDS
            if turn.problem != last.problem:
                log_failure(f"Dealing {subject}", error)
        turn.rest_until = time.time() + rest
        if store.get(LEDGERS.name, subject):
            for_the_manager = [mark(CHANGED, subject)] if turn.problem != last.problem else []
            store.write([turns_table(subject).put(self.name, turn), *for_the_manager])

    @abstractmethod
    def _work(self, group: Group, turn: Turn) -> bool:
        """Returns False if it must wait. It imports what it needs, which a backend at rest can do without."""


class DealJob(_StudyJob):
    """Keeps the queues in Label Studio full."""

    name = "deal"

    def __init__(self, backend: Backend, gateway: Gateway) -> None:
        super().__init__(backend)
        self._gateway = gateway
        self._projects: dict[str, Projects] = {}

    def _work(self, group: Group, turn: Turn) -> bool:
        from emolabel_backend.studies.refill import refill

        with self._store.lock(study_lock(group.roster.name if group.roster else "")) as is_held:
            if is_held:
                known = self._projects.pop(group.name, None)  # After a failure the server is asked again.
                self._projects[group.name] = refill(self._store, self._gateway, group.name, turn, known)
        return is_held


class NeedsJob(_StudyJob):
    """Finds where to ask next. Reading texts takes seconds, so it has a thread of its own, and holds up no queue."""

    name = "needs"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._scouts: dict[str, Scout | None] = {}

    def _work(self, group: Group, turn: Turn) -> bool:
        from emolabel_backend.studies.refill import weigh_votes

        self._scouts[group.name] = weigh_votes(self._store, group, self._scouts.get(group.name))
        return True
