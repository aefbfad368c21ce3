"""From a study's projects, or from any projects, to the long table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from emolabel_backend.api.client import withheld_shortlists
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.studies.folder import Folder
from emolabel_backend.studies.raw_copy import RAW, RawCopy, fresh_copy
from emolabel_backend.studies.session import SILENT, OpenStudy, Voice, open_study
from emolabel_config.building import build_config
from emolabel_config.errors import EmoLabelError
from emolabel_config.parsing import parse_config
from emolabel_models.setups import NO_SHORTLIST, WITH_SHORTLIST
from emolabel_models.studies.gaps import gap_notes
from emolabel_models.studies.item_files import item_key
from emolabel_models.studies.long_table import Pulled, flag_notes, with_addresses, with_material, with_setup
from emolabel_models.studies.planning import check_terms
from emolabel_models.votes.tasks import annotations_from_tasks, identifies

PROJECTS_FOLDER = "pulled-projects.emolabel"


def pull_study(path: Path, voice: Voice = SILENT) -> Pulled:
    with open_study(path, voice) as opened:
        pulled = study_table(opened)
    return replace(pulled, notes=pulled.notes + gap_notes(pulled, opened.created().plan, opened.material))


def study_table(opened: OpenStudy) -> Pulled:
    """The long table of an open study's raw copies."""
    record, study = opened.created(), opened.study
    plan = record.plan
    check_terms(plan, study)
    question = parse_config(build_config(study.scheme))
    notes = list(opened.notes)
    stored, withheld = record.shortlists(), _withheld(opened, notes)
    parts = []
    for batch in plan.in_working_order():
        copy = opened.copies.get(batch.name, RawCopy())
        made = record.ledger.projects.get(batch.name)
        rows = annotations_from_tasks(copy.tasks, question).drop(columns="votes", errors="ignore")
        rows = with_addresses(rows.assign(project=made.id if made else None), copy.accounts, batch.annotator)
        shortlists: Mapping[str, Sequence[str] | Mapping[str, float]] = {}
        if batch.stage == "work" and study.is_live:
            shortlists = withheld.get(batch.annotator, {})
        elif batch.stage == "work" and study.ranker_setups:
            shortlists = stored.get(study.ranker_setups[0] if batch.setup == NO_SHORTLIST else batch.setup, {})
        parts.append(with_setup(rows, batch, shortlists))
    rows = with_material(_joined(parts), opened.material, plan)
    return Pulled(rows, study.scheme, notes + flag_notes(rows), record.folder.path / RAW)


def pull_projects(
    project_ids: Sequence[int], beside: Path, question: str | None = None, voice: Voice = SILENT
) -> Pulled:
    """Projects that are no study's. Their raw copies are kept in a folder `beside` the output."""
    gateway = Gateway.from_environment()
    projects = [gateway.project(project_id) for project_id in dict.fromkeys(project_ids)]
    questions = [parse_config(project.label_config, question) for project in projects]
    accounts, folder, parts = gateway.accounts(), Folder(beside / PROJECTS_FOLDER), []
    with folder.locked(voice.tell), voice.progress("Fetching annotations") as advance:
        for project, asked in zip(projects, questions, strict=True):
            copy = fresh_copy(gateway, folder, project.id, project.created_at, accounts, advance)
            rows = with_addresses(annotations_from_tasks(copy.tasks, asked).assign(project=project.id), copy.accounts)
            if "setup" not in rows:
                # Another backend's predictions leave no trace in an annotation.
                unknown = not asked.slots and gateway.counts(project.id).predictions > 0
                unaided = pd.Series("" if unknown else NO_SHORTLIST, index=rows.index, dtype=str)
                rows["setup"] = unaided.mask(rows["shown"] != "", WITH_SHORTLIST)
            parts.append(rows)
    rows, notes = _joined(parts), []
    own_ids = (rows["item"] != rows["task_id"]).any() and identifies(rows["item"].tolist(), rows["text"].tolist())
    if len(projects) > 1 and not own_ids and (rows["text"] != "").all():
        rows["item"] = rows["text"].map(item_key)
        notes.append("Tasks with the same text count as one item, as the projects share no item field.")
    return Pulled(rows, None, notes + flag_notes(rows), folder.path / RAW)


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    filled = [part for part in parts if len(part)] or parts[:1]
    return pd.concat(filled, ignore_index=True)


def _withheld(opened: OpenStudy, notes: list[str]) -> dict[str, dict[str, list[str]]]:
    if not (opened.study.backend and opened.study.is_live):
        return {}
    try:
        return withheld_shortlists(opened.study.backend, opened.created().backend_key)
    except EmoLabelError as error:
        notes.append(f"Blind items have no suggested labels in this pull. {error}")
        return {}
