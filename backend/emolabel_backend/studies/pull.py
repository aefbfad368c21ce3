"""What `status`, `pull` and the analysis commands read of a study, or of any projects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.label_studio.mirror import project_uid
from emolabel_backend.label_studio.rows import stacked
from emolabel_backend.label_studio.sync import sync_project
from emolabel_backend.models.history import ModelStatus
from emolabel_backend.studies.client import BackendClient
from emolabel_backend.studies.folder import open_folder
from emolabel_backend.studies.hosted import Hosted
from emolabel_backend.studies.payments import Payment, payments
from emolabel_backend.studies.session import SILENT, Voice, open_study
from emolabel_backend.studies.study import Study
from emolabel_backend.studies.token_check import why_it_cannot_deal
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.keys import item_key
from emolabel_models.studies.long_table import Pulled, with_material
from emolabel_models.studies.progress import Progress

PROJECTS_FOLDER = "pulled-projects.emolabel"


@dataclass(frozen=True)
class Status:
    name: str
    progress: Progress
    model: ModelStatus | None
    notes: list[str]
    guests: list[Payment]


def read_status(path: Path, voice: Voice = SILENT) -> Status:
    """A study's progress, with the state of its live model if it has one."""
    with open_study(path, voice) as session:
        record, study, model = session.created(), session.study(brief=True), None
        progress, notes, made = study.progress, session.notes + study.summary.notes, record.ledger.projects
        # The backend's jobs fill the projects of work that is dealt on demand.
        by_jobs = ("work", "guests") if record.plan.on_demand else ()
        if any(
            not (batch.stage in by_jobs or made[batch.name].was_filled_with(batch))
            if batch.name in made
            else batch.items
            for batch in record.plan.in_working_order()
        ):
            notes.append(f"Some of the plan is not in Label Studio yet. Run emolabel create {path}.")
        if isinstance(session.backend, BackendClient):
            study.update_standings()
            model = session.backend.model(record.name)
            if by_jobs and not record.ledger.closed:
                notes += filter(None, [why_it_cannot_deal(session.backend, session.gateway)])
        return Status(session.settings.name, progress, model, notes, payments(study))


def pull_study(study: Path | Hosted, voice: Voice = SILENT) -> tuple[Pulled, Path | None]:
    """A study's annotations with the user's own columns, and any file that now holds a whole copy of the study."""
    with open_study(study, voice) as session:
        opened = session.study()
        pulled = replace(with_material(opened.pulled, session.material, session.created().plan), secret=opened.secret)
        session.copy_to_folder()
    return replace(pulled, notes=session.notes + pulled.notes), session.folder.path if session.folder else None


def study_annotations(path: str | Path) -> pd.DataFrame:
    """A study's long table as it stands in Label Studio now, with its seeds and gold labels.

    `attrs["scheme"]` is the study's scheme, and `attrs["notes"]` holds what `pull` would warn of.
    """
    return pull_study(Path(path))[0].annotations()


def pull_projects(
    project_ids: Sequence[int], beside: Path, control: str | None = None, voice: Voice = SILENT
) -> tuple[Pulled, Path]:
    """The same for projects that are no study's. Their copy is kept in a folder `beside` the output."""
    gateway = Gateway.from_environment()
    projects = [gateway.project(project_id) for project_id in dict.fromkeys(project_ids)]
    questions = [Question.parse(project.label_config, control) for project in projects]
    if len({(each.kind, each.rated) if each.levels or each.scales else None for each in questions}) > 1:
        raise EmoLabelError(
            "The projects ask for different kinds of answer, or rate different things. Pull them apart."
        )
    accounts, parts, notes = gateway.accounts(), [], []
    with open_folder(beside / PROJECTS_FOLDER, voice.tell) as store, voice.progress("Fetching annotations") as advance:
        for project, question in zip(projects, questions, strict=True):
            sync_project(store, gateway, project, accounts, advance)
            pulled = Study(store, project_uid(project.id, project.created_at), "keep", control=control).pulled
            # Another backend's predictions leave no trace in an annotation.
            is_unknown = not question.slots and gateway.counts(project.id).predictions > 0
            parts.append(pulled.rows.replace({"setup": {NO_SHORTLIST: ""}}) if is_unknown else pulled.rows)
            notes += pulled.notes
    rows = stacked(parts)
    has_ids = (rows["item"] != rows["task_id"].astype(str)).any()
    share_ids = len(projects) == 1 or (has_ids and rows.groupby("item")["text"].nunique().max() == 1)
    if not share_ids and (rows["text"] != "").all():
        rows["item"] = rows["text"].map(item_key)
        notes.append("Tasks with the same text count as one item, as the projects share no item field.")
    labels = dict.fromkeys(label for question in questions for label in question.scheme.labels)
    return Pulled(
        rows, replace(questions[0], scheme=replace(questions[0].scheme, labels=tuple(labels))), notes
    ), store.path
