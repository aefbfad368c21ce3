"""Carrying out a plan in Label Studio. Every step can be repeated, so a killed run can be finished."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from emolabel_backend.addresses import backend_address
from emolabel_backend.label_studio.backends import attach_backend
from emolabel_backend.label_studio.gateway import Task
from emolabel_backend.label_studio.mirror import Mirror
from emolabel_backend.label_studio.sync import sync_project, sync_sample
from emolabel_backend.studies.hands import stock_of
from emolabel_backend.studies.imports import fill_project
from emolabel_backend.studies.leaderboard import Identities, Links
from emolabel_backend.studies.projects import ensure_project, remove_twins
from emolabel_backend.studies.record import Record
from emolabel_backend.studies.restore import catch_up_hands
from emolabel_backend.studies.session import Session
from emolabel_backend.studies.token_check import why_it_cannot_deal
from emolabel_backend.studies.top_up import top_up_hands
from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders import language_notice
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Batch
from emolabel_models.studies.shortlists import Shortlister, Shortlists, add_shortlists, as_ranking
from emolabel_models.studies.study_file import StudyFile


def publish(session: Session, record: Record) -> dict[str, Links]:
    """Store the plan, then make the server match it. Returns each person's links, if the study has a backend."""
    settings, gateway, backend = session.settings, session.gateway, session.backend
    deals = record.plan.on_demand and not record.ledger.closed
    if deals and backend and (hindrance := why_it_cannot_deal(backend, gateway)):
        raise EmoLabelError(hindrance)
    shortlists = {} if settings.is_live else record.shortlists()
    with session.voice.progress("Preparing the rankers"):
        shortlister = None if settings.is_live else Shortlister(settings, session.material, record.plan, shortlists)
    record.ledger.has_backend = backend is not None
    record.save()
    session.record = record
    if record.plan.on_demand and session.projects:
        catch_up_hands(session, record)  # A restored study lets no guest in until it has its files.
    session.give_files_to_backend(record)
    url = backend_address(settings.backend) if settings.backend else ""
    links = Identities(backend, record.name).links(record.plan.annotators, url) if backend else {}

    # A project that was deleted after people worked in it is not made again.
    def needs_project(batch: Batch) -> bool:
        is_to_be_filled = deals and batch.stage in ("work", "guests") and batch.annotator not in record.plan.departed
        return bool(batch.items or is_to_be_filled) and batch.name not in session.worked_in

    batches = [
        batch for batch in record.plan.in_working_order() if batch.name in session.projects or needs_project(batch)
    ]
    for batch in batches:
        panel = links[batch.annotator].panel if links and batch.stage == "work" else None
        found = session.projects.get(batch.name)
        session.projects[batch.name] = ensure_project(gateway, record, settings, batch, found, panel)
    if record.plan.on_demand:
        session.register(record)
        top_up_hands(record, stock_of(settings, session.material, record.plan, record.ledger), session.projects)
        batches = [batch for batch in record.plan.in_working_order() if batch.name in session.projects]
    # The backend must know the blind items before it can be asked about one.
    session.register(record)
    session.copy_to_folder()
    if backend and settings.is_live:
        _attach(session, record, batches, url)
    _fill_projects(session, record, [batch for batch in batches if batch.stage != "guests"], shortlister, shortlists)
    if backend and not settings.is_live:
        _attach(session, record, batches, url)
    remove_twins(gateway, record)
    if backend:
        _show_projects(session, record, batches)
    return links


def _attach(session: Session, record: Record, batches: list[Batch], backend_url: str) -> None:
    for batch in batches:
        project = session.projects[batch.name]
        backend = attach_backend(session.gateway, project.id, backend_url)
        # The editor keeps to predictions that were imported before the study had a backend.
        if session.settings.is_live and project.model_version == record.ledger.projects[batch.name].model_version:
            session.gateway.update_project(project.id, model_version=backend["title"])


def _show_projects(session: Session, record: Record, batches: list[Batch]) -> None:
    """Give the backend what it would need a token for: the accounts' addresses, and texts to adapt to."""
    for batch in batches:
        project, mirror = session.projects[batch.name], Mirror(record.ledger.projects[batch.name].uid)
        sync_project(session.store, session.gateway, project, session.accounts)
        if session.settings.is_live and batch.stage == "work" and not session.store.count(mirror.sample):
            sync_sample(session.store, session.gateway, project)
    session.copy_to_folder()


def _fill_projects(
    session: Session, record: Record, batches: list[Batch], shortlister: Shortlister | None, shortlists: Shortlists
) -> None:
    """The next batches are ranked while Label Studio stores this one."""
    unread: Counter[str] = Counter()
    with session.voice.progress("Importing tasks") as advance, ExitStack() as stack:
        ranking = ThreadPoolExecutor(max_workers=1)
        stack.callback(ranking.shutdown, cancel_futures=True)
        ranked = ranking.map(lambda batch: shortlister.rank(batch.items) if shortlister else {}, batches)
        advance(0, total=sum(len(batch.items) for batch in batches))
        for batch, new in zip(batches, ranked, strict=True):
            if new:
                record.add_shortlists(new)
                add_shortlists(shortlists, new)
                unread.update(setup for setup, found in new.items() for key in found if not found[key])
            task_of = task_maker(session.settings, session.material, record, batch, shortlists)
            fill_project(
                session.gateway, record.ledger.projects[batch.name], record.save_ledger, batch, task_of, advance
            )
    session.notes += [
        f"{setup} cannot read {count:,} of the texts, which will show every label. "
        + (language_notice() or "The default ranker reads other languages than English.")
        for setup, count in unread.items()
    ]


def task_maker(
    settings: StudyFile, material: Material, record: Record, batch: Batch, shortlists: Shortlists
) -> Callable[[str], Task]:
    """All that Label Studio ever learns of an item. Seeds and gold labels have no part in it."""
    question, made = settings.asked, record.ledger.projects[batch.name]
    shown = ["text", "context"] if settings.has_context else ["text"]
    items = material.items.loc[batch.items, shown]
    cells = {column: dict(zip(batch.items, items[column].tolist(), strict=True)) for column in shown}
    if batch.stage == "adjudication":
        cells["votes"] = record.plan.votes

    def task_of(key: str) -> Task:
        task: Task = {"data": {**{column: values[key] for column, values in cells.items()}, "item": key}}
        if material.ranked_by and settings.is_live and batch.stage == "work" and key not in batch.blind:
            task["data"] |= material.cells(key)
        if key not in batch.blind and (shortlist := shortlists.get(batch.setup, {}).get(key)):
            task["predictions"] = [question.prediction(as_ranking(shortlist), made.model_version)]
        return task

    return task_of
