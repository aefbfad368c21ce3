"""The project of each batch: finding it again, and making it with its title, config and guidelines."""

import re

from emolabel_backend.label_studio.connection import RETRY_PAUSES, LabelStudioError
from emolabel_backend.label_studio.gateway import TITLE_LENGTH, Gateway, Project
from emolabel_backend.studies.record import MadeProject, Record
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_config.stored_configs import is_outdated, renewed
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.keys import fingerprint
from emolabel_models.studies.plan import Batch, Plan
from emolabel_models.studies.study_file import StudyFile

_MARK = re.compile(r"\[emolabel (\w+) (\w+) (\w+)]")
_MARK_DIGITS = 8
_NAME_KEPT = 20


def find_projects(gateway: Gateway, record: Record) -> dict[str, Project]:
    """The study's projects on the server, by batch.

    One that a killed run made and could not write down is known by the mark in its description.
    """
    on_server = list(gateway.projects())
    by_identity = {(project.id, project.created_at): project for project in on_server}
    marked: dict[str, Project] = {}
    for project in on_server:
        if mark := _MARK.search(project.description):
            marked.setdefault(mark[0], project)
    found = {}
    for batch in record.plan.batches:
        made = record.ledger.projects.get(batch.name)
        own = (made and by_identity.get((made.id, made.created_at))) or marked.get(_mark(record, batch))
        if own:
            found[batch.name] = own
            if made is None or made.id != own.id:
                _note_made(record, batch, own)
    if record.ledger.projects and not found and gateway.url != record.ledger.server:
        raise EmoLabelError(
            f"The study {record.plan.name} was made at {record.ledger.server}, and {gateway.url} has none of "
            "its projects. Set LABEL_STUDIO_URL to the first, or give the study a new name to make it here."
        )
    return found


def check_name_is_free(gateway: Gateway, record: Record, folder: str) -> None:
    """Refuse to start a study beside an earlier one of that name, unless it is this very plan."""
    batches = {_mark(record, batch): batch for batch in record.plan.batches}
    for project in gateway.projects():
        mark = _MARK.search(project.description)
        if mark and mark[1] == _short(record.plan.name):
            batch = batches.get(mark[0])
            held = (task["data"].get("item") for task in gateway.tasks(project.id, annotations=False))
            if batch is None or not set(batch.items).issuperset(held):
                raise EmoLabelError(
                    f"name: Label Studio already has a study named {record.plan.name} (see project "
                    f"{project.id}), and this folder has no record of it. "
                    f"Bring back {folder}, or choose a new name."
                )


def ensure_project(
    gateway: Gateway, record: Record, study: StudyFile, batch: Batch, found: Project | None, panel_url: str | None
) -> Project:
    """Make the batch's project, or bring its config and guidelines in line with the study file.

    What the manager has changed in Label Studio stays until the study file asks for something else.
    """
    question = study.asked.with_slots(0 if batch.setup == NO_SHORTLIST else None)
    votes = batch.stage == "adjudication"
    config = question.render(context=study.has_context, panel_url=panel_url, votes=votes)
    instructions = question.guidelines(votes=votes, own_words=study.instructions)
    settings = {"label_config": config, "expert_instruction": instructions}
    own_words = [
        repr(each) for each in (study.question, study.words, study.levels, study.scales, study.neutral) if each
    ]
    asked = fingerprint(*(label.description for label in study.scheme.labels), panel_url or "", *own_words)
    if found is None:
        found = _make(gateway, record, batch, settings)
        _note_made(record, batch, found)
    elif (made := record.ledger.projects[batch.name]).instructions != study.instructions or (
        made.settings != asked and (made.settings or not _shows(found, config, panel_url))
    ):
        found = gateway.update_project(found.id, **settings)
    elif is_outdated(found.label_config):
        found = gateway.update_project(found.id, label_config=renewed(found.label_config))
    if ((made := record.ledger.projects[batch.name]).settings, made.instructions) != (asked, study.instructions):
        made.settings, made.instructions = asked, study.instructions
        record.save_ledger()
    return found


def _shows(project: Project, config: str, panel_url: str | None) -> bool:
    """For a project that was found again: whether it has these labels' descriptions and this panel already."""
    same_labels = Question.parse(project.label_config).scheme == Question.parse(config).scheme
    return same_labels and (panel_url or "") in project.label_config


def remove_twins(gateway: Gateway, record: Record) -> None:
    """Delete the empty double left by a killed run's request that was served after this run looked."""
    own = {made.id for made in record.ledger.projects.values()}
    marks = {_mark(record, batch) for batch in record.plan.batches if batch.name in record.ledger.projects}
    for project in list(gateway.projects()):
        mark = _MARK.search(project.description)
        if mark and mark[0] in marks and project.id not in own and not gateway.counts(project.id).tasks:
            gateway.delete_project(project.id)


def step_name(plan: Plan, batch: Batch) -> str:
    """What a person is told of a batch. The setup is left out, so as not to prime them."""
    if batch.stage == "training":
        return f"training {batch.number}"
    if batch.stage == "adjudication":
        return "adjudication"
    return f"part {batch.number}" if plan.terms.design == "latin-square" else "labelling"


def _make(gateway: Gateway, record: Record, batch: Batch, settings: dict[str, str]) -> Project:
    step = step_name(record.plan, batch)
    name = record.plan.name[: max(_NAME_KEPT, TITLE_LENGTH - len(f": {step}, {batch.annotator}"))]
    owner = "The backend stores guests' answers" if batch.stage == "guests" else f"Only {batch.annotator} labels"
    description = f"{record.plan.name}: {step}. {owner} here. {_mark(record, batch)}"

    def create() -> Project:
        return gateway.create_project(
            f"{name}: {step}, {batch.annotator}",
            description=description,
            enable_empty_annotation=False,
            show_instruction=batch.stage == "training",
            **settings,
        )

    for pause in RETRY_PAUSES:
        try:
            return create()
        except LabelStudioError as error:
            error.pause_or_raise(pause)
            if made := find_projects(gateway, record).get(batch.name):
                return made
    return create()


def _note_made(record: Record, batch: Batch, project: Project) -> None:
    # Annotators can read the version, so it must not name the setup. Yet it is another for each.
    version = project.model_version or f"emolabel-{_short(record.ledger.origin + batch.setup)}"
    record.ledger.projects[batch.name] = MadeProject(
        id=project.id, created_at=project.created_at, model_version=version
    )


def _mark(record: Record, batch: Batch) -> str:
    return f"[emolabel {_short(record.plan.name)} {_short(record.ledger.origin)} {_short(batch.name)}]"


def _short(text: str) -> str:
    return fingerprint(text)[:_MARK_DIGITS]
