"""The job that follows any change to a group's annotations: consensus, standings and, if due, training."""

import hashlib
import time
from functools import cache
from importlib import import_module

from pydantic import BaseModel
from threadpoolctl import threadpool_limits

from emolabel_backend.api.messages import Trial
from emolabel_backend.backend import Backend
from emolabel_backend.learning.corpus import read_sample
from emolabel_backend.learning.marks import CHANGED, TRAINING_REQUESTED
from emolabel_backend.learning.training import is_due, retrain
from emolabel_backend.logs import log_failure, logger
from emolabel_backend.serving.groups import Group
from emolabel_backend.state.interface import Change, StoreUnavailableError, Table
from emolabel_config.errors import EmoLabelError

_RETRY_SECONDS = 60
_LONGEST_REST_SECONDS = 20


class Review(BaseModel):
    """The last review of a group under one recipe."""

    changes: str = ""
    """The marks that it has dealt with."""
    requests: str = ""
    annotations: int = 0
    labels: int = 0
    earned_seeds: int = 0
    trial: Trial | None = None
    problem: str | None = None


REVIEWS = Table("reviews", Review)
TRAINED_ON = Table("trained-on", set[int])


def marks_of(group: Group, marks: dict[str, str]) -> str:
    """One short value that changes with any of the group's marks. Empty where it has none."""
    own = "".join(marks.get(name, "") for name in (group.name, *group.projects))
    return hashlib.sha256(own.encode()).hexdigest()[:16] if own else ""


class Reviewing:
    name = "review"

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._rest_until: dict[str, float] = {}

    def due(self) -> list[str]:
        store, now = self._backend.store, time.monotonic()
        groups = self._backend.directory.current().groups
        marks, reviews = CHANGED.read(store), REVIEWS.read(store)

        def is_due(group: Group) -> bool:
            last = reviews.get(group.model_key, Review())
            rested = now >= self._rest_until.get(group.model_key, now)
            return rested and bool(last.problem or last.changes != marks_of(group, marks))

        return [name for name, group in groups.items() if is_due(group)]

    def run(self, subject: str) -> None:
        store = self._backend.store
        # The marks are read before what they stand for, so a change meanwhile makes the job due again.
        marks, requests = CHANGED.read(store), TRAINING_REQUESTED.read(store)
        group = self._backend.directory.current().groups[subject]
        review = REVIEWS.get(store, group.model_key) or Review()
        requested = review.requests != marks_of(group, requests)
        review.changes, review.problem = marks_of(group, marks), None
        changes: list[Change] = []
        try:
            changes = self._review(group, review, requested)
            review.requests = marks_of(group, requests)
        except StoreUnavailableError:
            raise
        except Exception as error:
            log_failure(f"Reviewing {subject}", error)
            review.problem = str(error) if isinstance(error, EmoLabelError) else "See the backend's log."
            self._rest_until[group.model_key] = time.monotonic() + _RETRY_SECONDS
        # The weights, the version that names them and the end of the job are one write.
        store.write([*changes, REVIEWS.put(group.model_key, review)])
        newest = self._backend.directory.current().groups.get(subject, group).versions[-1]
        if newest.number > group.versions[-1].number:
            logger.info("%s has a new model, %s.", subject, newest.name)

    def _review(self, group: Group, review: Review, requested: bool) -> list[Change]:
        # These bring pandas, which a backend at rest can do without.
        from emolabel_backend.game.scoring import update_standings
        from emolabel_backend.learning.consensus import read_group

        _use_one_core()
        store, started = self._backend.store, time.monotonic()
        work = read_group(store, group)
        store.write(work.tidying)
        consensus, labels = work.consensus, work.labels()
        update_standings(store, group, consensus)
        review.annotations, review.labels = len(work.votes), len(labels.consensus)
        review.earned_seeds = 0 if consensus is None else len(consensus.new_seeds)
        # A large study is reviewed less often, and never takes more than a third of the time.
        self._rest_until[group.model_key] = time.monotonic() + min(
            2 * (time.monotonic() - started), _LONGEST_REST_SECONDS
        )
        if group.frozen or not is_due(labels, TRAINED_ON.get(store, group.model_key), requested):
            return []
        question = group.recipe.question
        corpus = work.given.texts or [text for uid in group.projects for text in read_sample(store, uid, question)]
        trial, changes = retrain(group, labels, corpus, self._backend.rankers)
        if trial is None:
            return []
        review.trial = trial
        return [*changes, TRAINED_ON.put(group.model_key, labels.digests())]


@cache
def _use_one_core() -> None:
    """On matrices this small, BLAS threads mostly spin, and take the cores that requests need."""
    import_module("scipy.linalg")  # SciPy has a BLAS of its own, which must be loaded to be limited.
    threadpool_limits(1, "blas")
