"""What a store keeps of a study beside its annotations: the plan, the known labels, and the projects made for it."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import batched
from typing import Self

from pydantic import BaseModel, Field

from emolabel_backend.label_studio.linked_texts import FETCH_PROBLEMS
from emolabel_backend.label_studio.mirror import ADDRESSES, CONFIGS, DETAILS, SYNCS, Mirror, project_uid
from emolabel_backend.models.directory import EXTRA_PARAMS, HISTORIES, PINS, ROSTERS, Directory
from emolabel_backend.models.groups import ExtraParams, Group, RankerOptions, Roster
from emolabel_backend.models.status import ERASURES, REVIEWS
from emolabel_backend.models.versions import LEARNED, TRAINED_ON, drop_histories
from emolabel_backend.state.interface import Change, Store, Table, drop_table
from emolabel_backend.state.marks import CHANGED, DELETED_FROM, REVISION, TRAINING_REQUESTED, mark
from emolabel_backend.studies.dashboard import DASHBOARDS, EVIDENCE
from emolabel_backend.studies.imports import Filling
from emolabel_backend.studies.orders import dropped_orders
from emolabel_backend.studies.standings import STANDINGS
from emolabel_config.answer import join_labels, split_labels
from emolabel_config.question import Question
from emolabel_models.rankers import Examples
from emolabel_models.studies.keys import fingerprint
from emolabel_models.studies.plan import Batch, Plan

type Shortlists = dict[str, dict[str, dict[str, float]]]
"""By setup and item, each label on the shortlist with its score, best first."""

_RECORDS_A_COPY = 2000


class MadeProject(Filling):
    """The project of one batch."""

    created_at: datetime
    model_version: str = ""
    """That of the predictions which are imported with its tasks."""
    settings: str = ""
    """A fingerprint of the descriptions and the panel that the study file last asked for."""
    instructions: str = ""

    @property
    def uid(self) -> str:
        return project_uid(self.id, self.created_at)


class Ledger(BaseModel):
    """The study's doings on the server."""

    name: str
    server: str
    origin: str
    """A fingerprint of the first plan, by which the study knows its own projects."""
    projects: dict[str, MadeProject] = {}
    """By batch."""
    has_backend: bool = False
    closed: bool = False
    revision: int = 0
    """Counts the plans, so that of two copies the later can be told."""

    @property
    def key(self) -> str:
        return f"{self.server} {self.name} {self.origin}"


class KnownLabels(BaseModel):
    """What a study's files say is right. Items go by key."""

    seeds: dict[str, str] = {}
    gold: dict[str, str] = {}
    practice: dict[str, str] = {}
    examples: list[tuple[str, str]] = []
    """Texts and labels for a live model to learn from, beside the annotators' own."""
    files: str = ""
    """A fingerprint of the files that they came from."""


class Registration(Roster, frozen=True):
    """A study that a script has dealt by itself. Sending it again replaces it, and keeps `projects` if it has none."""

    seeds: dict[str, str] = Field(default_factory=dict)
    examples: list[tuple[str, str]] = Field(default_factory=list)


PLANS = Table("plans", Plan)
LEDGERS = Table("ledgers", Ledger)
KNOWN_LABELS = Table("study-labels", KnownLabels)
SECRETS = "secrets"
SUMMARIES = "summaries"
FILES = "files"
HANDS, DEALING = "hands", "dealing"
GUEST_TABLES = ("guests", "guest-queues", "guest-outbox", "guest-import", "join-secret")
OWN_TABLES: tuple[str, ...] = (
    HANDS,
    DEALING,
    *GUEST_TABLES,
)
"""The tables that each study has for itself, and that its folder keeps a copy of. See `own_table`."""

_STUDY_TABLES = (PLANS.name, ROSTERS.name, KNOWN_LABELS.name, LEDGERS.name)
_PROJECT_TABLES = (CONFIGS.name, DETAILS.name, ADDRESSES.name)
_MARKS = (CHANGED.name, DELETED_FROM.name, TRAINING_REQUESTED.name)
_TABLES_BY_NAME = (
    *_STUDY_TABLES,
    *_PROJECT_TABLES,
    *_MARKS,
    SYNCS.name,
    EXTRA_PARAMS.name,
    STANDINGS.name,
    SECRETS,
    SUMMARIES,
)


def stored_name(key: str) -> str:
    """The name under which a study is stored, and its projects share a model and a leaderboard."""
    return "study-" + hashlib.sha256(key.encode(errors="replace")).hexdigest()[:12]


def own_table(name: str, what: str) -> str:
    return f"study:{name}:{what}"


def hands_table(name: str) -> Table[Batch]:
    """By person, their work in a study that is dealt on demand. Change it only through `hands.dealing`."""
    return Table(own_table(name, HANDS), Batch)


def belongs_to_studies(table: str) -> bool:
    """Whether commands may use a table of the backend's. Its models and its options are its own."""
    own_tables = ("study:", *Mirror("").tables, *(each.name for each in _shortlist_tables("")))
    return table in (*_TABLES_BY_NAME, REVISION.name) or table.startswith(own_tables)


def secret_of(store: Store, name: str) -> bytes:
    """What a study's links and pseudonyms derive from."""
    return store.setdefault(SECRETS, name, secrets.token_bytes(32))


@dataclass
class Record:
    """A study that has been planned. Change it only while it is locked."""

    store: Store
    plan: Plan
    ledger: Ledger

    @classmethod
    def load(cls, store: Store, name: str) -> Self | None:
        plan, ledger = PLANS.get(store, name), LEDGERS.get(store, name)
        if plan and plan.on_demand:
            plan.take_hands(hands_table(name).read(store))
        return cls(store, plan, ledger) if plan and ledger else None

    @classmethod
    def begin(cls, store: Store, plan: Plan, server: str) -> Self:
        dealt = (" ".join([batch.name, batch.setup, *batch.items, *sorted(batch.blind)]) for batch in plan.batches)
        origin = fingerprint(plan.terms.model_dump_json(exclude_defaults=True), *dealt)
        return cls(store, plan, Ledger(name=plan.name, server=server, origin=origin))

    @property
    def name(self) -> str:
        return stored_name(self.ledger.key)

    def save(self) -> None:
        self.ledger.revision += 1
        self.store.write([PLANS.put(self.name, self.plan), LEDGERS.put(self.name, self.ledger)])

    def save_ledger(self) -> None:
        self.store.write([LEDGERS.put(self.name, self.ledger)])

    def shortlist_labels(self, setup: str) -> dict[str, str]:
        """By item, the labels on its shortlist, as a file spells them."""
        parts = _shortlist_tables(self.name)[0].read(self.store).values()
        return {key: labels for part in parts for key, labels in part.get(setup, {}).items()}

    def shortlists(self) -> Shortlists:
        labels, numbers = _shortlist_tables(self.name)
        scores = numbers.read(self.store)
        known: Shortlists = {}
        for part, setups in labels.read(self.store).items():
            for setup, spelt in setups.items():
                split = {cell: split_labels(cell, self.plan.terms.scheme) for cell in set(spelt.values())}
                for key, cell in spelt.items():
                    known.setdefault(setup, {})[key] = dict(zip(split[cell], scores[part][setup][key], strict=True))
        return known

    def add_shortlists(self, new: Shortlists) -> None:
        """Keep these beside the earlier ones. Labels are stored apart, as reading needs no scores."""
        labels, scores = _shortlist_tables(self.name)
        spelt = {setup: {key: join_labels(each) for key, each in own.items()} for setup, own in new.items()}
        numbers = {setup: {key: [*each.values()] for key, each in own.items()} for setup, own in new.items()}
        part = str(self.store.count(labels.name))
        self.store.write([labels.put(part, spelt), scores.put(part, numbers)])


def register(store: Store, roster: Roster, labels: KnownLabels | None = None) -> None:
    """Store a study's roster and, if they are given, its known labels. A wrong ranker or label stores nothing."""
    name = stored_name(roster.key)
    ExtraParams(model=roster.model).applied_to(RankerOptions())
    question = Question.parse(roster.label_config)
    changes = [ROSTERS.put(name, roster), mark(CHANGED, name), mark(REVISION)]
    if labels is not None:
        for wordings in (set(labels.seeds.values()), {label for _, label in labels.examples}):
            if question.takes_predictions:
                Examples.collect(question.scheme, wordings, wordings)
        changes.append(KNOWN_LABELS.put(name, labels))
        if set((KNOWN_LABELS.get(store, name) or labels).examples).difference(labels.examples):
            changes.append(mark(DELETED_FROM, name))
    store.write(changes)


def copy_study(source: Store, target: Store, name: str) -> None:
    """Give the target all that it lacks of a study, and the source's plan. The ledger goes last, once it is whole."""
    projects = [member.uid for member in roster.projects] if (roster := ROSTERS.get(source, name)) else []
    for mirror in map(Mirror, projects):
        for table in (mirror.deleted, mirror.annotations, mirror.withheld.name):
            for keys in batched(source.keys(table) - target.keys(table), _RECORDS_A_COPY):
                records = source.get_many(table, keys)
                target.write(mirror.add(records) if table == mirror.annotations else _puts(table, records))
    for table in (each.name for each in _shortlist_tables(name)):
        for key in source.keys(table) - target.keys(table):
            target.write(_puts(table, source.get_many(table, [key])))
    for table in (own_table(name, what) for what in OWN_TABLES):
        for keys in batched(source.keys(table), _RECORDS_A_COPY):
            target.write(_puts(table, source.get_many(table, keys)))
    changes = [mark(CHANGED, name), mark(DELETED_FROM, name), mark(REVISION)]
    for table in (*_PROJECT_TABLES, STANDINGS.name, SECRETS, *_STUDY_TABLES):
        changes += _puts(table, source.get_many(table, [name, *projects]))
    target.write(changes)


def discard_plan(store: Store, name: str) -> None:
    """Make room for a new start, where no project and no work is left of a study."""
    changes = [Change(table, name, None) for table in _STUDY_TABLES]
    store.write([*changes, *map(drop_table, _tables_of(name)), mark(REVISION)])


def forget(directory: Directory, group: Group) -> None:
    """Remove all that the backend keeps of a project or a study."""
    store, names = directory.store, group.names

    def own_keys(tables: Iterable[str]) -> set[str]:
        return {key for table in tables for key in store.keys(table) if key.partition("/")[0] in names}

    models = own_keys([HISTORIES.name, PINS.name, REVIEWS.name, TRAINED_ON.name, LEARNED.name])
    changes = [
        *drop_histories(directory, models),
        *map(REVIEWS.drop, models),
    ]
    changes += [table.drop(name) for table in (ERASURES, FETCH_PROBLEMS, DASHBOARDS, EVIDENCE) for name in names]
    changes += dropped_orders(store, lambda order: order.is_about(group))
    changes += [Change(table, name, None) for table in _TABLES_BY_NAME for name in names]
    tables = [table for uid in group.projects for table in Mirror(uid).tables]
    store.write([*changes, *map(drop_table, [*tables, *_tables_of(group.name)])])
    store.erase_traces()


def _tables_of(name: str) -> list[str]:
    return [*(own_table(name, what) for what in (FILES, *OWN_TABLES)), *(each.name for each in _shortlist_tables(name))]


def _shortlist_tables(name: str) -> tuple[Table[dict[str, dict[str, str]]], Table[dict[str, dict[str, list[float]]]]]:
    return (
        Table(f"shortlists:{name}", dict[str, dict[str, str]]),
        Table(f"shortlist-scores:{name}", dict[str, dict[str, list[float]]]),
    )


def _puts(table: str, records: dict[str, bytes]) -> list[Change]:
    return [Change(table, *each) for each in records.items()]
