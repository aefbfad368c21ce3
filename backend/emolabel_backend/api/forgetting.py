"""Removing all that is kept of a project or a study."""

from emolabel_backend.game.standings import STANDINGS
from emolabel_backend.jobs.reviewing import REVIEWS, TRAINED_ON
from emolabel_backend.learning.annotations import annotations_table
from emolabel_backend.learning.catch_up import ADDRESSES, CATCH_UPS
from emolabel_backend.learning.corpus import sample_table
from emolabel_backend.learning.marks import CHANGED, TRAINING_REQUESTED
from emolabel_backend.learning.registration import STUDY_LABELS
from emolabel_backend.learning.webhooks import DETAILS
from emolabel_backend.serving.directory import (
    CONFIGS,
    EXTRA_PARAMS,
    HISTORIES,
    PINS,
    STUDIES,
    WEIGHTS,
    Directory,
    new_revision,
)
from emolabel_backend.serving.groups import Group
from emolabel_backend.serving.service import withheld_table
from emolabel_backend.state.interface import Change

_TABLES = (
    *(CONFIGS, EXTRA_PARAMS, DETAILS, ADDRESSES, CATCH_UPS, CHANGED, TRAINING_REQUESTED),
    *(STUDIES, STUDY_LABELS, STANDINGS, HISTORIES, PINS, REVIEWS, TRAINED_ON),
)


def forget(directory: Directory, group: Group) -> None:
    store, snapshot, names = directory.store, directory.current(), {group.name, *group.projects}

    def is_own(key: str) -> bool:
        return key.partition("/")[0] in names

    changes = [table.drop(key) for table in _TABLES for key in store.read(table.name) if is_own(key)]
    for uid in group.projects:
        for name in (annotations_table(uid), sample_table(uid), withheld_table(uid).name):
            changes += [Change(name, key, None) for key in store.read(name)]
    # A trained ranker holds words from the texts. Two groups with the same labels can share one.
    own, others = set[str | None](), {None, snapshot.options.weights}
    for key, history in snapshot.histories.items():
        (own if is_own(key) else others).update(version.weights for version in history)
    changes += [Change(WEIGHTS, weights, None) for weights in own - others if weights]
    store.write([*changes, new_revision()])
