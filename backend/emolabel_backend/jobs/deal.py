"""The jobs of a study that is dealt on demand: one keeps the queues full, and one finds where to ask next."""

import time
from abc import ABC, abstractmethod

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.gateway import Gateway, Project
from emolabel_backend.label_studio.rows import read_rows
from emolabel_backend.label_studio.sync import sync_project
from emolabel_backend.logs import log_failure
from emolabel_backend.models.directory import ROSTERS
from emolabel_backend.models.groups import Group
from emolabel_backend.state.interface import Change, StoreUnavailableError
from emolabel_backend.state.marks import CHANGED, REVISION, mark, marks_of
from emolabel_backend.studies.client import study_lock
from emolabel_backend.studies.hands import OnDemand, on_demand, read_hands, wanted_table
from emolabel_backend.studies.imports import fill_project
from emolabel_backend.studies.projects import find_projects
from emolabel_backend.studies.publish import task_maker
from emolabel_backend.studies.record import LEDGERS, Record
from emolabel_backend.studies.study import Study
from emolabel_backend.studies.top_up import top_up_hands
from emolabel_backend.studies.turns import Turn, outlook_table, turns_table
from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.scout import Scout

_RETRY_SECONDS = 5
_POLL_SECONDS = 30


class _StudyJob(ABC):
    """Due when a study has changed, but only after a rest that keeps its share of the CPU small."""

    name: str
    rest: float
    """In times of the last run's own."""

    def __init__(self, backend: Backend) -> None:
        self._directory, self._store = backend.directory, backend.store

    def due(self) -> list[str]:
        def is_due(group: Group) -> bool:
            last, now = turns_table(group.name).get(self._store, self.name) or Turn(), time.time()
            has_news = last.problem or last.marks != self._marks(group) or (last.has_queues and now > last.poll_at)
            return bool(has_news) and now >= last.rest_until

        groups = self._directory.current().groups.values()
        return [group.name for group in groups if group.roster and group.roster.on_demand and is_due(group)]

    def run(self, subject: str) -> None:
        store, group = self._store, self._directory.current().groups[subject]
        last = turns_table(subject).get(store, self.name) or Turn()
        # The marks are read before what they stand for, so a change meanwhile makes the job due again.
        turn, started = last.model_copy(update={"marks": self._marks(group)}), time.thread_time()
        try:
            changes = self._work(group, turn)
            turn.problem, turn.rest_until = None, time.time() + min(self.rest * (time.thread_time() - started), 10)
        except StoreUnavailableError:
            raise
        except Exception as error:
            turn.problem = str(error) if isinstance(error, EmoLabelError) else "See the backend's log."
            if turn.problem != last.problem:
                log_failure(f"Dealing {subject}", error)
            changes, turn.rest_until = [], time.time() + _RETRY_SECONDS
        if changes is not None and store.get(LEDGERS.name, subject):
            store.write([*changes, turns_table(subject).put(self.name, turn)])

    @abstractmethod
    def _work(self, group: Group, turn: Turn) -> list[Change] | None:
        """What is to be stored with the turn, or None if the work must wait."""

    def _marks(self, group: Group) -> str:
        return marks_of(CHANGED, self._store, group.names)

    def _record(self, name: str) -> tuple[OnDemand, Record]:
        live, ledger = on_demand(self._store, name), LEDGERS.read(self._store)[name]
        plan = live.plan.model_copy()
        plan.take_hands(read_hands(self._store, name))
        return live, Record(self._store, plan, ledger)


class DealJob(_StudyJob):
    name, rest = "deal", 4

    def __init__(self, backend: Backend, gateway: Gateway) -> None:
        super().__init__(backend)
        self._gateway = gateway
        self._projects: dict[str, tuple[int, dict[str, Project]]] = {}
        """By study, a revision and the projects that the server had at the last poll of it."""

    def _marks(self, group: Group) -> str:
        return super()._marks(group) + (turns_table(group.name).get(self._store, NeedsJob.name) or Turn()).found

    def _work(self, group: Group, turn: Turn) -> list[Change] | None:
        with self._store.lock(study_lock(group.roster.name if group.roster else "")) as is_held:
            if not is_held:
                return None
            live, record = self._record(group.name)
            revision, projects = self._projects.get(group.name, (None, {}))
            polls = revision != live.revision or bool(turn.problem) or time.time() > turn.poll_at
            if polls:
                projects = self._poll(record)
                self._projects[group.name], turn.poll_at = (live.revision, projects), time.time() + _POLL_SECONDS
            turn.has_queues = bool(projects) and top_up_hands(record, live.stock, projects)
            self._register(record)
            for hand in (hand for hand in record.plan.stage("work") if hand.name in projects):
                made = record.ledger.projects[hand.name]
                if polls or made.sent or not made.was_filled_with(hand):
                    task_of = task_maker(live.settings, live.material, record, hand, {})
                    fill_project(self._gateway, made, record.save_ledger, hand, task_of, lambda steps: None)
        return []

    def _poll(self, record: Record) -> dict[str, Project]:
        """Find the work's projects, and any answers whose webhooks were lost: their queues would seem full."""
        store, gateway, roster = self._store, self._gateway, ROSTERS.get(self._store, record.name)
        known = {member.id: member.uid for member in roster.work} if roster else {}
        projects = {batch: each for batch, each in find_projects(gateway, record).items() if each.id in known}
        for project in projects.values():
            if gateway.annotation_count(project.id) != len(read_rows(store, known[project.id], None)):
                sync_project(store, gateway, project, gateway.accounts())
        return projects

    def _register(self, record: Record) -> None:
        """The backend must know the blind items before it can be asked about one."""
        if roster := ROSTERS.get(self._store, record.name):
            blind = {hand.annotator: frozenset(hand.blind) for hand in record.plan.stage("work")}
            members = [
                member.model_copy(update={"blind": blind[member.annotator]}) if member.stage == "work" else member
                for member in roster.projects
            ]
            if (now := roster.model_copy(update={"projects": members, "annotators": list(blind)})) != roster:
                self._store.write([ROSTERS.put(record.name, now), mark(REVISION)])


class NeedsJob(_StudyJob):
    """Reading texts takes seconds, so this has a thread of its own and never holds up a queue."""

    name, rest = "needs", 4

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._scouts: dict[str, Scout] = {}

    def _work(self, group: Group, turn: Turn) -> list[Change]:
        live, record = self._record(group.name)
        if not record.plan.budget:
            return []
        study = Study(self._store, group.name)
        study.record = record
        if (scout := self._scouts.get(group.name)) is None or scout.stock is not live.stock:
            scout = self._scouts[group.name] = Scout(live.settings, live.material, live.stock, group.recipe.spec)
        wanted, outlook = scout.look(study.pulled, record.plan)
        turn.found = turn.marks
        return [wanted_table(group.name).put("wanted", wanted), outlook_table(group.name).put("outlook", outlook)]
