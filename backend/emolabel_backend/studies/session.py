"""Opening a study: its file, the store that owns it, and what Label Studio holds of it now."""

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
from emolabel_backend.state.interface import Store, StoreUnavailableError, Table, drop_table
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_backend.studies.client import BackendClient, study_lock
from emolabel_backend.studies.folder import open_folder, study_folder, waiting_for
from emolabel_backend.studies.hosted import (
    Hosted,
    downloaded_version,
    packed,
    read_files,
    read_manifest,
    store_files,
    unpacked,
    version_of,
)
from emolabel_backend.studies.projects import find_projects
from emolabel_backend.studies.record import (
    GUEST_TABLES,
    KNOWN_LABELS,
    LEDGERS,
    PLANS,
    KnownLabels,
    Record,
    copy_study,
    discard_plan,
    own_table,
    register,
)
from emolabel_backend.studies.study import Study
from emolabel_config.errors import EmoLabelError
from emolabel_models.files import read_bytes, read_text
from emolabel_models.studies.keys import item_key
from emolabel_models.studies.material import Material, read_material
from emolabel_models.studies.planning import check_terms, note_ids
from emolabel_models.studies.study_file import StudyFile, read_study

# Label Studio's database works on one project while we store another.
_PROJECTS_AT_ONCE = 2
_FILES_GIVEN = Table("files-given", str)
"""In a folder: the version of the study's files that it last gave the backend."""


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
    """A study that one command, or one of the backend's jobs, has to itself."""

    path: Path
    settings: StudyFile
    gateway: Gateway
    voice: Voice
    folder: SqliteStore | None
    """None where the backend itself runs the study."""
    backend: Store | None = None
    """The backend's store, if it owns the study and answers."""
    has_own_files: bool = True
    """False where the backend's files are read, as they are later than a command's own."""
    record: Record | None = None
    projects: dict[str, Project] = field(default_factory=dict)
    """By batch, those that are on the server."""
    worked_in: set[str] = field(default_factory=set)
    """The batches whose project was deleted with annotations in it."""
    notes: list[str] = field(default_factory=list)

    @property
    def store(self) -> Store:
        return self.stores[0]

    @property
    def stores(self) -> list[Store]:
        """The one that owns the study, then any that has a copy."""
        return [store for store in (self.backend, self.folder) if store]

    @cached_property
    def material(self) -> Material:
        return read_material(self.settings)

    @cached_property
    def accounts(self) -> dict[int, str]:
        return self.gateway.accounts()

    def load_folder(self, folder: Store) -> None:
        self.record = next((Record.load(folder, name) for name in folder.keys(LEDGERS.name)), None)
        if self.record and folder.get(ROSTERS.name, self.record.name) is None:
            register(folder, self._roster(self.record))

    def created(self) -> Record:
        if self.record is None:
            raise EmoLabelError(
                f"The study {self.settings.name} has no projects yet, or its folder "
                f"{study_folder(self.settings)} is missing. Run emolabel create {self.path}."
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
        if self.backend and self.folder and self.record:
            # What has left these, such as an answer that was delivered and then deleted, must leave the copy too.
            self.folder.write(drop_table(own_table(self.record.name, what)) for what in GUEST_TABLES[1:-1])
            copy_study(self.backend, self.folder, self.record.name)

    def give_files_to_backend(self, record: Record) -> None:
        if self.backend and self.has_own_files:
            files = packed(self.path, self.settings)
            store_files(self.backend, record.name, files, by_backend=self.folder is None)
            if self.folder:
                self.folder.write([_FILES_GIVEN.put(record.name, version_of(files))])

    def _roster(self, record: Record) -> Roster:
        settings, plan = self.settings, record.plan
        members = [
            Member(
                **batch.model_dump(include={"annotator", "stage", "number", "setup", "blind"}),
                **made.model_dump(include={"id", "created_at", "model_version"}),
                tasks=0 if plan.on_demand else len(batch.items),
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
            on_demand=plan.on_demand and not record.ledger.closed,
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
def open_study(
    study: Path | Hosted, voice: Voice = SILENT, *, to_change: bool = False, sync: bool = True
) -> Iterator[Session]:
    """Lock a study, and bring its annotations up to date.

    Args:
        study: The study file, or the study as the backend holds it.
        voice: Where progress and waiting are told.
        to_change: Whether the plan may change. That takes the study's backend, and restores one that has lost it.
            Reading makes do with the folder's copy.
        sync: False leaves Label Studio alone, and the session without `projects`.
    """
    with ExitStack() as stack:
        if isinstance(study, Hosted):
            session = _open_hosted(stack, study, voice)
        else:
            session = _open_file(stack, study, voice, to_change)
        if session.record and sync:
            _sync(session, session.record)
        yield session


def _open_hosted(stack: ExitStack, study: Hosted, voice: Voice) -> Session:
    store, name = study.store, study.name
    if name:
        if (ledger := LEDGERS.get(store, name)) is None:
            raise EmoLabelError("The backend has no plan of this study. Run emolabel create on its study file.")
        stack.enter_context(store.lock(study_lock(ledger.name), wait=True))
    path = stack.enter_context(unpacked({**(read_files(store, name) if name else {}), **study.files}))
    session = Session(path, read_study(path), study.gateway, voice, folder=None, backend=store)
    if not name:
        stack.enter_context(store.lock(study_lock(session.settings.name), wait=True))
    session.record = Record.load(store, name) if name else _record_by_name(session, store)
    return session


def _open_file(stack: ExitStack, path: Path, voice: Voice, to_change: bool) -> Session:
    settings, gateway = read_study(path), Gateway.from_environment()
    folder = stack.enter_context(open_folder(study_folder(settings), voice.tell))
    session = Session(path, settings, gateway, voice, folder)
    session.load_folder(folder)
    if settings.backend:
        backend = stack.enter_context(closing(BackendClient(settings.backend)))
        try:
            holder = "the backend, or another command, to finish its work on the study"
            stack.enter_context(waiting_for(backend, settings.name, holder, voice.tell))
            _find_in_backend(session, folder, backend, to_change)
            if session.record and _has_older_files(session, folder, backend, session.record.name, to_change):
                later = read_study(stack.enter_context(unpacked(read_files(backend, session.record.name))))
                session.settings, session.has_own_files = later, False
        except StoreUnavailableError as error:
            if to_change or not session.record:
                raise
            session.notes.append(f"{error} Until then, this comes from Label Studio and the study's folder.")
    return session


def _find_in_backend(session: Session, folder: Store, backend: Store, to_change: bool) -> None:
    """Have the session use the backend's study, after giving it the folder's if that is the later one."""
    if own := session.record:
        ledger = LEDGERS.get(backend, own.name)
        if ledger is None or ledger.revision < own.ledger.revision:
            if not (to_change or backend.get(ROSTERS.name, own.name)):
                session.notes.append(f"The backend does not have this study. Run emolabel create {session.path}.")
                return
            copy_study(folder, backend, own.name)
    session.record = Record.load(backend, own.name) if own else _record_by_name(session, backend)
    session.backend = backend


def _record_by_name(session: Session, backend: Store) -> Record | None:
    """The backend and a command may know one Label Studio by two addresses, so its projects count as well."""
    for name, ledger in LEDGERS.read(backend).items():
        if ledger.name == session.settings.name:
            made = {(project.id, project.created_at) for project in ledger.projects.values()}
            on_server = ((project.id, project.created_at) for project in session.gateway.projects())
            if ledger.server == session.gateway.url or not made.isdisjoint(on_server):
                return Record.load(backend, name)
    return None


def _has_older_files(session: Session, folder: Store, backend: Store, name: str, to_change: bool) -> bool:
    """Whether the study was changed in the browser after the command's files were given or downloaded."""
    manifest = read_manifest(backend, name)
    seen = {_FILES_GIVEN.get(folder, name), downloaded_version(read_text(session.path))}
    if not (manifest and manifest.by_backend) or manifest.version in seen:
        return False
    if (own := version_of(packed(session.path, session.settings))) == manifest.version:
        return False
    fix = "Download the study file from the manager's page"
    if to_change and own not in seen:
        raise EmoLabelError(
            f"The study was changed in the browser, and {session.path} would undo that. {fix}, and edit that one."
        )
    session.notes.append(f"The study was changed in the browser, so its files there are used. {fix} to edit it here.")
    return True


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
        for each in session.stores:
            discard_plan(each, record.name)
        session.record = None


def _files_fingerprint(settings: StudyFile) -> str:
    """Changes with anything that could change the known labels or the ids."""
    columns = settings.text_column, settings.id_column, settings.gold_column, settings.context_column
    digest = hashlib.sha256(repr((columns, settings.training_rounds, settings.is_live)).encode())
    for file in (settings.texts, settings.seeds, settings.train, settings.training_texts):
        digest.update(hashlib.sha256(read_bytes(file) if file else b"").digest())
    return digest.hexdigest()
