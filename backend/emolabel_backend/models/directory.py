"""Which model each project is served. Every process keeps a copy, which outlasts an outage of the store."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from emolabel_backend.label_studio.mirror import CONFIGS
from emolabel_backend.models.groups import (
    RANKERS_IN_MEMORY,
    ExtraParams,
    Group,
    Member,
    RankerOptions,
    Recipe,
    Roster,
    first_ranker,
)
from emolabel_backend.models.history import ModelVersion
from emolabel_backend.state.interface import Change, Store, StoreUnavailableError, Table
from emolabel_backend.state.marks import REVISION
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_models.rankers import Ranker, pack_ranker, ranker_identity, unpack_ranker
from emolabel_models.rankers.multilabel import for_answer

# A change to any of these, or to a config, comes with a new `REVISION`.
EXTRA_PARAMS = Table("extra-params", ExtraParams)
ROSTERS = Table("studies", Roster)
HISTORIES = Table("histories", tuple[ModelVersion, ...])
PINS = Table("pins", int)
SERVE_OPTIONS = Table("serve-options", RankerOptions)
WEIGHTS = "weights"


def stored_ranker(ranker: Ranker) -> Change:
    """The change that stores a ranker. Its key, the name of the weights, follows from their content."""
    return Change(WEIGHTS, ranker_identity(ranker), pack_ranker(ranker))


@dataclass(frozen=True)
class Snapshot:
    revision: str | None
    options: RankerOptions
    configs: dict[str, str]
    extra_params: dict[str, ExtraParams]
    rosters: dict[str, Roster]
    histories: dict[str, tuple[ModelVersion, ...]]
    pins: dict[str, int]

    @cached_property
    def members(self) -> dict[str, tuple[str, Member]]:
        """For the uid of each project in a study, the study's name and the project's part in it."""
        return {each.uid: (name, each) for name, roster in self.rosters.items() for each in roster.projects}

    @cached_property
    def groups(self) -> dict[str, Group]:
        """Every study, and every other project whose config can be used."""
        found = {}
        by_number = sorted(self.configs.keys() - self.members.keys(), key=lambda uid: (len(uid), uid))
        for name in (*self.rosters, *by_number):
            with suppress(EmoLabelError):
                found[name] = self.group(name)
        return found

    def group(self, name: str, label_config: str | None = None, extra: ExtraParams | None = None) -> Group:
        """The group of a project or a study. A config or params that are given replace the stored ones."""
        stored_config = self.configs.get(name)
        if name in self.members:
            name = self.members[name][0]
        if roster := self.rosters.get(name):
            stored_config, extra = roster.label_config, ExtraParams(model=roster.model)
        extra = extra or self.extra_params.get(name, ExtraParams())
        if (config := label_config or stored_config) is None:
            raise EmoLabelError("The request has no label_config, and /setup has given none for this project.")
        group = Group(name, Recipe(Question.parse(config, extra.question), extra.applied_to(self.options)), roster)
        return replace(group, history=self.histories.get(group.model_key, ()), pin=self.pins.get(group.model_key))


class Directory:
    def __init__(self, store: Store, options: RankerOptions | None) -> None:
        """Without options it follows those of the `serve` that started last, as a worker must."""
        self.store = store
        self._options = options
        self._reading = threading.Lock()
        self._weights: dict[str, bytes] = {}
        self._unpacked = lru_cache(RANKERS_IN_MEMORY)(self._unpack)
        self._store_is_away = False
        self.reachable_since = time.time()
        self._snapshot = self._read()

    def current(self) -> Snapshot:
        """The state as it is now. Raises while the store is away."""
        try:
            revision = REVISION.get(self.store, "")
            if revision != self._snapshot.revision:
                with self._reading:
                    if revision != self._snapshot.revision:
                        self._snapshot = self._read()
        except StoreUnavailableError:
            self._store_is_away = True
            raise
        if self._store_is_away:
            self._store_is_away, self.reachable_since = False, time.time()
        return self._snapshot

    def last_known(self) -> Snapshot:
        """`current`, or at once the last good copy from when the store fails until `current` succeeds."""
        if not self._store_is_away:
            with suppress(StoreUnavailableError):
                return self.current()
        return self._snapshot

    def ranker(self, recipe: Recipe, version: ModelVersion) -> Ranker:
        """The ranker behind a version, loaded once."""
        if version.weights:
            return self._unpacked(version.weights, recipe.question)
        return first_ranker(recipe.spec_without_labels, recipe.question.scheme)

    def _unpack(self, weights: str, question: Question) -> Ranker:
        ranker = unpack_ranker(self._packed(weights), question.scheme, source="The backend's model")
        return for_answer(ranker, question.kind, tuple(level.value for level in question.levels))

    def _packed(self, name: str) -> bytes:
        if (weights := self._weights.get(name) or self.store.get(WEIGHTS, name)) is None:
            raise StoreUnavailableError("The store has lost a model. Restore it from a backup.")
        return weights

    def _read(self) -> Snapshot:
        store = self.store
        snapshot = Snapshot(
            revision=REVISION.get(store, ""),
            options=self._options or SERVE_OPTIONS.get(store, "latest") or RankerOptions(),
            configs=CONFIGS.read(store),
            extra_params=EXTRA_PARAMS.read(store),
            rosters=ROSTERS.read(store),
            histories=HISTORIES.read(store),
            pins=PINS.read(store),
        )
        # A version is announced only once its weights are here, so it can be served during an outage.
        fitted = (group.served.weights for group in snapshot.groups.values() if group.served_number)
        self._weights = {name: self._packed(name) for name in (snapshot.options.weights, *fitted) if name}
        return snapshot
