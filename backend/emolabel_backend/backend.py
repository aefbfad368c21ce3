"""The parts that one process shares between its requests and its jobs."""

import time
from dataclasses import dataclass
from typing import Self

from emolabel_backend.serving.directory import SERVE_OPTIONS, Directory, new_revision
from emolabel_backend.serving.rankers import Rankers, stored_ranker
from emolabel_backend.serving.recipes import RankerOptions
from emolabel_backend.serving.service import PredictionService
from emolabel_backend.settings import Settings
from emolabel_backend.state.interface import Change, Store, Table
from emolabel_backend.state.opening import open_store
from emolabel_models.rankers import is_ranker_name, labels_needed, make_ranker, needs_labels

STARTS = Table("starts", float)
"""When the latest `serve` started. Webhooks from before then may have been lost."""


@dataclass(frozen=True)
class Backend:
    settings: Settings
    store: Store
    directory: Directory
    rankers: Rankers
    service: PredictionService

    @classmethod
    def for_serving(cls, settings: Settings) -> Self:
        options, changes = _ranker_options(settings)
        store = open_store(settings)
        changes += SERVE_OPTIONS.put("latest", options), STARTS.put("latest", time.time()), new_revision()
        store.write(changes)
        return cls._assemble(settings, Directory(store, options))

    @classmethod
    def for_working(cls, settings: Settings) -> Self:
        return cls._assemble(settings, Directory(open_store(settings), options=None))

    @classmethod
    def _assemble(cls, settings: Settings, directory: Directory) -> Self:
        rankers = Rankers(directory)
        return cls(settings, directory.store, directory, rankers, PredictionService(directory, rankers))


def _ranker_options(settings: Settings) -> tuple[RankerOptions, list[Change]]:
    """Check the options, so that a mistake stops `serve` and not each prediction."""
    if settings.coverage is not None:
        labels_needed(settings.coverage)
    ranker = make_ranker(settings.model, encoder=settings.encoder)
    # Loading the model now also spares the first annotator the wait.
    (make_ranker() if needs_labels(settings.model) else ranker).label_scores(["Ready."])
    # A trained ranker goes into the store, so that workers need no copy of its folder.
    changes = [] if is_ranker_name(settings.model) else [stored_ranker(ranker)]
    weights = changes[0].key if changes else None
    options = RankerOptions(model=ranker.name, encoder=settings.encoder, coverage=settings.coverage, weights=weights)
    return options, changes
