"""Opening a study for a command: its file, the store that owns it, and what Label Studio holds of it now."""

import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from emolabel_backend.label_studio.gateway import Gateway, Project
from emolabel_backend.label_studio.rows import read_rows
from emolabel_backend.label_studio.sync import sync_project
from emolabel_backend.models.directory import ROSTERS
from emolabel_backend.models.groups import Member, Roster
from emolabel_backend.state.interface import Store, StoreUnavailableError
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_backend.studies.client import BackendClient
from emolabel_backend.studies.folder import open_folder, study_folder, waiting_for
from emolabel_backend.studies.projects import find_projects
from emolabel_backend.studies.record import (
    KNOWN_LABELS,
    LEDGERS,
    PLANS,
    KnownLabels,
    Record,
    copy_study,
    discard_plan,
    register,
)
from emolabel_backend.studies.study import Study
from emolabel_config.errors import EmoLabelError
from emolabel_models.files import read_bytes
from emolabel_models.studies.keys import item_key
from emolabel_models.studies.material import Material, read_material
from emolabel_models.studies.planning import check_terms, note_ids
from emolabel_models.studies.study_file import StudyFile, read_study

# Label Studio's database works on one project while we store another.
_PROJECTS_AT_ONCE = 2


@dataclass(frozen=True)
class Voice:
    """How long work speaks to the user. By default it is silent."""

    tell: Callable[[str], None] = lambda message: None
    progress: Callable[[str], AbstractContextManager[Callable[..., None]]] = lambda description: nullcontext(
        lambda steps=1, total=None: None
    )


SILENT = Voice()


@dataclass
class Session:
    """A study that one command has to itself."""

    path: Path
    settings: StudyFile
    gateway: Gateway
    voice: Voice
    folder: SqliteStore
    backend: BackendClient | None = None
    """The backend, if it owns the study and answers."""
    record: Record | None = None
    projects: dict[str, Project] = field(default_factory=dict)
    """By batch, those that are on the server."""
    worked_in: set[str] = field(default_factory=set)
    """The batches whose project was deleted with annotations in it."""
    notes: list[str] = field(default_factory=list)

    @property
    def store(self) -> Store:
        return self.backend or self.folder

    @cached_property
    def material(self) -> Material:
        return read_material(self.settings)

    @cached_property
    def accounts(self) -> dict[int, str]:
        return self.gateway.accounts()

    def load_folder(self) -> None:
        folder = self.folder
        self.record = next((Record.load(folder, name) for name in folder.keys(LEDGERS.name)), None)
        if self.record and folder.get(ROSTERS.name, self.record.name) is None:
            register(folder, self._roster(self.record))

    def created(self) -> Record:
        if self.record is None:
            raise EmoLabelError(
                f"The study {self.settings.name} has no projects yet, or its folder "
                f"{self.folder.path.parent} is missing. Run emolabel create {self.path}."
            )
        return self.record

    def study(self, *, brief: bool = False) -> Study:
        """The study as it stands, with the seeds, gold labels and ids that its files have now."""
        record = self.created()
        check_terms(record.plan, self.settings)
        labels = KNOWN_LABELS.get(self.store, record.name)
        if not labels or labels.files != _files_fingerprint(self.settings):
            note_ids(record.plan, self.material)
            self.store.write([PLANS.put(record.name, record.plan)])
            labels = self._known_labels(record)
            register(self.store, ROSTERS.get(self.store, record.name) or self._roster(record), labels)
        study = Study(self.store, record.name, "none" if self.backend else "keep", brief)
        study.record, study.labels = record, labels
        return study

    def register(self, record: Record) -> None:
        """Store the projects made so far with their blind items, and the labels that the files give."""
        stored = KNOWN_LABELS.get(self.store, record.name)
        is_current = stored and stored.files == _files_fingerprint(self.settings)
        register(self.store, self._roster(record), None if is_current else self._known_labels(record))

    def copy_to_folder(self) -> None:
        """Leave in the folder all that it would take to restore the backend."""
        if self.backend and self.record:
            copy_study(self.backend, self.folder, self.record.name)

    def _roster(self, record: Record) -> Roster:
        settings, plan = self.settings, record.plan
        members = [
            Member(
                **batch.model_dump(include={"annotator", "stage", "number", "setup", "blind"}),
                **made.model_dump(include={"id", "created_at", "model_version"}),
                tasks=len(batch.items),
            )
            for batch in plan.in_working_order()
            if (made := record.ledger.projects.get(batch.name))
        ]
        return Roster(
            key=record.ledger.key,
            name=settings.name,
            label_config=settings.asked.render(),
            words=settings.words,
            annotators=plan.annotators,
            departed=sorted(plan.departed),
            projects=members,
            model=settings.setups[0] if settings.is_live and settings.setups else None,
            frozen=not settings.is_live,
        )

    def _known_labels(self, record: Record) -> KnownLabels:
        settings, material, examples = self.settings, self.material, []
        if settings.is_live and (labelled := settings.training_labels()):
            # A model that learned an item's label would put it on the screen.
            own = set(map(item_key, material.items["text"][[*material.texts, *material.seeds]].tolist()))
            pairs = zip(labelled.texts, labelled.labels, strict=True)
            examples = [(text, label) for text, label in pairs if label and item_key(text) not in own]
        return KnownLabels(
            seeds=material.seeds,
            gold=material.gold,
            practice=material.practice,
            examples=examples,
            files=_files_fingerprint(settings),
        )


@contextmanager
def open_study(path: Path, voice: Voice = SILENT, *, to_change: bool = False) -> Iterator[Session]:
    """Lock a study, and bring its annotations up to date.

    Args:
        path: The study file.
        voice: Where progress and waiting are told.
        to_change: Whether the plan may change. That takes the study's backend, and restores one that has lost it.
            Reading makes do with the folder's copy.
    """
    settings, gateway = read_study(path), Gateway.from_environment()
    with ExitStack() as stack:
        folder = stack.enter_context(open_folder(study_folder(settings), voice.tell))
        session = Session(path, settings, gateway, voice, folder)
        session.load_folder()
        if settings.backend:
            backend = stack.enter_context(closing(BackendClient(settings.backend)))
            try:
                stack.enter_context(waiting_for(backend, settings.name, backend.url, voice.tell))
                _find_in_backend(session, backend, to_change)
            except StoreUnavailableError as error:
                if to_change or not session.record:
                    raise
                session.notes.append(f"{error} Until then, this comes from Label Studio and the study's folder.")
        if session.record:
            _sync(session, session.record)
        yield session


def _find_in_backend(session: Session, backend: BackendClient, to_change: bool) -> None:
    """Have the session use the backend's study, after giving it the folder's if that is the later one."""
    own, ledgers = session.record, LEDGERS.read(backend)
    if own and (own.name not in ledgers or ledgers[own.name].revision < own.ledger.revision):
        if not (to_change or backend.get(ROSTERS.name, own.name)):
            session.notes.append(f"The backend does not have this study. Run emolabel create {session.path}.")
            return
        copy_study(session.folder, backend, own.name)
    wanted = session.settings.name, session.gateway.url
    names = [own.name] if own else [name for name, each in ledgers.items() if (each.name, each.server) == wanted]
    session.backend, session.record = backend, Record.load(backend, names[0]) if names else None


def _sync(session: Session, record: Record) -> None:
    store, gateway = session.store, session.gateway
    session.projects = find_projects(gateway, record)
    accounts = session.accounts
    with session.voice.progress("Fetching annotations") as advance, ThreadPoolExecutor(_PROJECTS_AT_ONCE) as pool:
        list(pool.map(lambda each: sync_project(store, gateway, each, accounts, advance), session.projects.values()))
    for batch, made in record.ledger.projects.items():
        if batch in session.projects:
            continue
        if count := len(read_rows(store, made.uid, None)):
            session.worked_in.add(batch)
            session.notes.append(
                f"Project {made.id} was deleted in Label Studio. Its {count:,} annotations come from the last "
                "pull. emolabel redeal --from hands on the rest."
            )
        else:
            session.notes.append(f"Project {made.id} was deleted in Label Studio. emolabel create makes it again.")
    # With no project left and no work kept, nothing stands in the way of a new start.
    if not (session.projects or session.worked_in):
        for each in {store, session.folder}:
            discard_plan(each, record.name)
        session.record = None


def _files_fingerprint(settings: StudyFile) -> str:
    """Changes with anything that could change the known labels or the ids."""
    columns = settings.text_column, settings.id_column, settings.gold_column, settings.context_column
    digest = hashlib.sha256(repr((columns, settings.training_rounds, settings.is_live)).encode())
    for file in (settings.texts, settings.seeds, settings.train, settings.training_texts):
        digest.update(hashlib.sha256(read_bytes(file) if file else b"").digest())
    return digest.hexdigest()
