"""The job that follows any change to a group: standings, erasing what was deleted and, if due, a new model."""

import time
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.linked_texts import fetcher
from emolabel_backend.label_studio.mirror import Mirror
from emolabel_backend.logs import log_failure, logger
from emolabel_backend.models.groups import Group, texts_to_rank
from emolabel_backend.models.status import ERASURES, REVIEWS, Erasure, Review, last_review
from emolabel_backend.models.versions import adapt, retrain, training_is_due, unlearn, wants_texts
from emolabel_backend.state.interface import Change, StoreUnavailableError, drop_table
from emolabel_backend.state.marks import CHANGED, DELETED_FROM, TRAINING_REQUESTED, combined, marks_of
from emolabel_backend.studies.dashboard import DASHBOARDS, EVIDENCE
from emolabel_backend.studies.orders import dropped_orders
from emolabel_backend.studies.record import SUMMARIES
from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders import language_notice
from emolabel_models.studies.keys import fingerprint

if TYPE_CHECKING:
    from emolabel_backend.studies.study import Study

_RETRY_SECONDS = 60
# A review reads every vote. Each new annotation pays for some of them, and a rest for the others, so the mean cost
# of an annotation is the same at any size.
_VOTES_AN_ANNOTATION = 100
_VOTES_A_SECOND = 2000
_VOTES_A_PROJECT = 100


class ReviewJob:
    name = "review"

    def __init__(self, backend: Backend) -> None:
        self._directory, self._store = backend.directory, backend.store
        self._rest_until: dict[str, float] = {}

    def due(self) -> list[str]:
        store, now, groups = self._store, time.monotonic(), self._directory.current().groups
        marks, requests, reviews = CHANGED.read(store), TRAINING_REQUESTED.read(store), REVIEWS.read(store)
        shown = store.keys(DASHBOARDS.name)

        def is_due(group: Group) -> bool:
            last = reviews.get(group.model_key, Review())
            is_requested = not last.problem and last.requests != combined(requests, group.names)
            has_rested = now >= self._rest_until.get(group.model_key, now)
            can_read_more = bool(last.notice and not last.problem) and not language_notice()
            is_behind = last.changes != combined(marks, group.names) or group.name not in shown
            return is_requested or can_read_more or (has_rested and bool(last.problem or is_behind))

        return [name for name, group in groups.items() if is_due(group)]

    def run(self, subject: str) -> None:
        store, group = self._store, self._directory.current().groups[subject]
        # The marks are read before what they stand for, so a change meanwhile makes the job due again.
        marks, requests = marks_of(CHANGED, store, group.names), marks_of(TRAINING_REQUESTED, store, group.names)
        group = self._directory.current().groups[subject]
        review, changes = last_review(store, group), []
        review.changes, review.problem, before = marks, None, review.annotations
        try:
            changes = self._review(group, review, review.requests != requests)
            review.requests, review.notice = requests, language_notice()
            cost = review.annotations + _VOTES_A_PROJECT * len(group.projects)
            rest = (cost - _VOTES_AN_ANNOTATION * abs(review.annotations - before)) / _VOTES_A_SECOND
        except StoreUnavailableError:
            raise
        except Exception as error:
            log_failure(f"Reviewing {subject}", error)
            review.problem = str(error) if isinstance(error, EmoLabelError) else "See the backend's log."
            rest = _RETRY_SECONDS
        # The weights, the version that names them and the end of the job are one write.
        store.write([*changes, REVIEWS.put(group.model_key, review)])
        self._rest_until[group.model_key] = time.monotonic() + rest
        if (newest := self._directory.current().groups.get(subject, group).newest) != group.newest:
            logger.info("%s has a new model, %s.", subject, newest.name)

    def _review(self, group: Group, review: Review, requested: bool) -> list[Change]:
        # It brings pandas, which a backend at rest can do without.
        from emolabel_backend.studies.dashboard_figures import dashboard_changes
        from emolabel_backend.studies.study import Study

        _use_one_core()
        deletions = marks_of(DELETED_FROM, self._store, group.names)
        study = Study(self._store, group.name, "erase")
        group = self._erase(group, study, deletions)
        study.update_standings()
        self._store.write(dashboard_changes(study))
        labels = study.training_labels(group.recipe.spec.column)
        review.annotations, review.labels = len(study.votes), len(labels.consensus)
        review.earned_seeds = len(study.consensus.new_seeds) if study.consensus else 0
        can_read_more = bool(review.notice) and not language_notice()
        if training_is_due(self._store, group, labels, requested or can_read_more):
            trial, changes = retrain(self._directory, group, labels, self._texts(group))
            if trial:
                review.trial = trial
                return changes
        is_outdated = bool(group.newest.texts) and self._directory.ranker(group.recipe, group.newest).is_outdated
        return adapt(group, self._texts(group), is_outdated) if wants_texts(group, is_outdated) else []

    def _erase(self, group: Group, study: Study, deletions: str) -> Group:
        """Leave nothing of what was deleted: in the annotations, in the weights, or in the store's files."""
        store, examples = self._store, [text for text, _ in study.labels.examples]
        last = ERASURES.get(store, group.name) or Erasure()
        if deletions == last.marks:
            return group
        tombstones = (key for uid in group.projects for key in store.keys(Mirror(uid).deleted))
        tasks = sum(key.startswith("task/") for key in tombstones)
        done = Erasure(marks=deletions, tasks=tasks, examples=fingerprint(*examples) if examples else "")
        rows = study.pulled.rows  # Reading them removes what was deleted.
        # The text of a deleted annotation is still the project's, so that alone costs no model.
        if (done.tasks, done.examples) != (last.tasks, last.examples):
            texts = {*study.ranker_texts(rows, group.recipe.spec.column), *examples}
            fetched = [drop_table(Mirror(uid).linked_texts) for uid in group.projects]
            store.write([*unlearn(self._directory, group, texts), *fetched])
        quoting_texts = [Change(table, group.name, None) for table in (SUMMARIES, DASHBOARDS.name, EVIDENCE.name)]
        downloads = dropped_orders(store, lambda order: order.study == group.name and order.call == "download")
        store.write([*quoting_texts, *downloads])
        store.erase_traces()
        store.write([ERASURES.put(group.name, done)])
        return self._directory.current().groups[group.name]

    def _texts(self, group: Group) -> set[str]:
        question, store = group.recipe.question, self._store
        samples = ((uid, data) for uid in group.projects for data in Mirror(uid).read_sample(store))
        found = (texts_to_rank(question, data, fetcher(store, uid), group.recipe.spec.column) for uid, data in samples)
        return {text for texts in found for text in texts if text}


@cache
def _use_one_core() -> None:
    """On matrices this small, BLAS threads mostly spin, and take the cores that requests need."""
    import_module("scipy.linalg")  # SciPy has a BLAS of its own, which must be loaded to be limited.
    threadpool_limits(1, "blas")
