"""The parts that one process shares between its requests and its jobs."""

import time
from typing import Self

from emolabel_backend.models.directory import SERVE_OPTIONS, Directory, stored_ranker
from emolabel_backend.models.groups import RankerOptions
from emolabel_backend.models.predictions import PredictionService
from emolabel_backend.models.status import STARTS
from emolabel_backend.settings import Settings
from emolabel_backend.state.interface import Change
from emolabel_backend.state.marks import REVISION, mark
from emolabel_backend.state.opening import open_store
from emolabel_models.rankers import is_ranker_name, labels_needed, make_ranker, needs_labels
from emolabel_models.rankers.spec import full_name


class Backend:
    def __init__(self, settings: Settings, directory: Directory) -> None:
        self.settings, self.directory, self.store = settings, directory, directory.store
        self.service = PredictionService(directory)

    @classmethod
    def for_serving(cls, settings: Settings) -> Self:
        options, changes = _ranker_options(settings)
        store = open_store(settings)
        store.write([*changes, SERVE_OPTIONS.put("latest", options), STARTS.put("latest", time.time()), mark(REVISION)])
        return cls(settings, Directory(store, options))

    @classmethod
    def for_working(cls, settings: Settings) -> Self:
        return cls(settings, Directory(open_store(settings), options=None))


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
    options = RankerOptions(
        model=full_name(ranker), encoder=settings.encoder, coverage=settings.coverage, weights=weights
    )
    return options, changes
