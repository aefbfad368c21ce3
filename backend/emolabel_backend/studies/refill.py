"""What the backend does for a study that is dealt on demand: refill the projects, and weigh the votes."""

import time
from typing import NamedTuple

from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.label_studio.rows import read_rows
from emolabel_backend.label_studio.sync import sync_project
from emolabel_backend.models.directory import ROSTERS
from emolabel_backend.models.groups import Group
from emolabel_backend.state.interface import Store
from emolabel_backend.state.marks import CHANGED, REVISION, mark
from emolabel_backend.studies.hands import OnDemand, on_demand, read_hands, wanted_table
from emolabel_backend.studies.imports import fill_project
from emolabel_backend.studies.projects import find_projects
from emolabel_backend.studies.publish import task_maker
from emolabel_backend.studies.record import LEDGERS, Record
from emolabel_backend.studies.study import Study
from emolabel_backend.studies.top_up import top_up_hands
from emolabel_backend.studies.turns import Turn, outlook_table
from emolabel_models.studies.scout import Scout

_POLL_SECONDS = 30


class Projects(NamedTuple):
    """The batches of work whose projects the server had, under one revision of the plan."""

    revision: int
    batches: set[str]


def refill(store: Store, gateway: Gateway, name: str, turn: Turn, known: Projects | None) -> Projects:
    """Top up the hands, and make each project match its hand. The study's lock must be held."""
    live, record = _load(store, name)
    polled = known
    if polled is None or polled.revision != live.revision or time.time() > turn.poll_at:
        polled, turn.poll_at = Projects(live.revision, _poll(gateway, record)), time.time() + _POLL_SECONDS
    turn.has_queues = bool(polled.batches) and top_up_hands(record, live.stock, polled.batches)
    _register(record)
    for hand in (hand for hand in record.plan.stage("work") if hand.name in polled.batches):
        made = record.ledger.projects[hand.name]
        if polled is not known or made.sent or not made.was_filled_with(hand):
            task_of = task_maker(live.settings, live.material, record, hand, {})
            fill_project(gateway, made, record.save_ledger, hand, task_of, lambda steps: None)
    return polled


def weigh_votes(store: Store, group: Group, scout: Scout | None) -> Scout | None:
    """In an adaptive study, store where to ask next and how it stands. Returns the scout for the next time."""
    name = group.name
    live, record = _load(store, name)
    if not record.plan.budget:
        return None
    if scout is None or scout.stock is not live.stock:
        scout = Scout(live.settings, live.material, live.stock, group.recipe.spec)
    study = Study(store, name)
    study.record = record
    wanted, outlook = scout.look(study.pulled, record.plan)
    changes = wanted_table(name).put("wanted", wanted), outlook_table(name).put("outlook", outlook)
    if any(store.get(change.table, change.key) != change.value for change in changes):
        store.write([*changes, mark(CHANGED, name)])
    return scout


def _load(store: Store, name: str) -> tuple[OnDemand, Record]:
    """`Record.load` would read every text's id, each time."""
    live = on_demand(store, name)
    plan = live.plan.model_copy()
    plan.take_hands(read_hands(store, name))
    return live, Record(store, plan, LEDGERS.get_many(store, [name])[name])


def _poll(gateway: Gateway, record: Record) -> set[str]:
    """Find the work's projects, and any answers whose webhooks were lost: their queues would seem full."""
    store, roster = record.store, ROSTERS.get(record.store, record.name)
    uids = {member.id: member.uid for member in roster.work} if roster else {}
    projects = {batch: each for batch, each in find_projects(gateway, record).items() if each.id in uids}
    for project in projects.values():
        if gateway.annotation_count(project.id) != len(read_rows(store, uids[project.id], None)):
            sync_project(store, gateway, project, gateway.accounts())
    return set(projects)


def _register(record: Record) -> None:
    """The backend must know the blind items before it can be asked about one."""
    if roster := ROSTERS.get(record.store, record.name):
        blind = {hand.annotator: frozenset(hand.blind) for hand in record.plan.stage("work")}
        members = [
            member.model_copy(update={"blind": blind[member.annotator]}) if member.stage == "work" else member
            for member in roster.projects
        ]
        if (now := roster.model_copy(update={"projects": members, "annotators": list(blind)})) != roster:
            record.store.write([ROSTERS.put(record.name, now), mark(REVISION)])
