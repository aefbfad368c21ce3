"""The ranker behind each model version, loaded once."""

import hashlib
import threading
from functools import lru_cache

from emolabel_backend.api.messages import ModelVersion
from emolabel_backend.serving.directory import WEIGHTS, Directory
from emolabel_backend.serving.recipes import Recipe
from emolabel_backend.state.interface import Change
from emolabel_config.schemes import Scheme
from emolabel_models.rankers import Ranker, needs_labels, ranker_class
from emolabel_models.rankers.saving import pack_ranker, unpack_ranker

_RANKERS_IN_MEMORY = 128


def stored_ranker(ranker: Ranker) -> Change:
    """The change that stores a ranker. Its key, the name of the weights, follows from the content."""
    weights = pack_ranker(ranker)
    return Change(WEIGHTS, hashlib.sha256(weights).hexdigest()[:32], weights)


def has_stand_in(recipe: Recipe, version: ModelVersion) -> bool:
    """Whether the default ranker answers, because the chosen one has had no labels yet."""
    return version.weights is None and needs_labels(recipe.options.model)


class Rankers:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._loading = threading.Lock()
        self._untrained = lru_cache(_RANKERS_IN_MEMORY)(self._make)
        self._trained = lru_cache(_RANKERS_IN_MEMORY)(self._load)

    def of(self, recipe: Recipe, version: ModelVersion) -> Ranker:
        scheme = recipe.question.scheme
        if version.weights:
            return self._trained(version.weights, scheme)
        with self._loading:
            model = "default" if has_stand_in(recipe, version) else recipe.options.model
            return self._untrained(model, scheme, recipe.options.encoder)

    def _make(self, model: str, scheme: Scheme, encoder: str | None) -> Ranker:
        return ranker_class(model)(scheme).offer(encoder=encoder).ensure_fitted()

    def _load(self, weights: str, scheme: Scheme) -> Ranker:
        return unpack_ranker(self._directory.weights(weights), scheme, source="The backend's model")
