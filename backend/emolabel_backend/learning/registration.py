"""Storing what a study tells the backend."""

from dataclasses import replace

from pydantic import BaseModel

from emolabel_backend.api.messages import StudyRegistration, study_group
from emolabel_backend.learning.corpus import SAMPLE_SIZE
from emolabel_backend.learning.marks import CHANGED, mark
from emolabel_backend.serving.directory import STUDIES, Directory, new_revision
from emolabel_backend.serving.groups import Group
from emolabel_backend.state.interface import Table
from emolabel_models.rankers import Examples


class StudyLabels(BaseModel):
    """The part of a registration that serving has no use for, and so never reads."""

    seeds: dict[str, str] = {}
    examples: list[tuple[str, str]] = []
    texts: list[str] = []


STUDY_LABELS = Table("study-labels", StudyLabels)


def store_study(directory: Directory, registration: StudyRegistration) -> Group:
    name, snapshot = study_group(registration.key), directory.current()
    known = snapshot.studies.get(name)
    projects = registration.projects or (known.projects if known else [])
    study = registration.model_copy(update={"seeds": {}, "examples": [], "texts": [], "projects": projects})
    # Its config, its ranker and its labels are checked before anything is stored.
    group = replace(snapshot, studies={name: study}).group(name)
    for wordings in (registration.seeds.values(), [label for _, label in registration.examples]):
        Examples.collect(group.recipe.question.scheme, wordings, wordings)
    labels = StudyLabels(
        seeds=registration.seeds, examples=registration.examples, texts=registration.texts[:SAMPLE_SIZE]
    )
    directory.store.write(
        [STUDIES.put(name, study), STUDY_LABELS.put(name, labels), mark(CHANGED, name), new_revision()]
    )
    return group
