"""Which model each project is served. Every process keeps a copy, which outlasts an outage of the store."""

import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from emolabel_backend.api.messages import ModelVersion, StudyProject, StudyRegistration
from emolabel_backend.serving.groups import Group, model_key
from emolabel_backend.serving.recipes import ExtraParams, RankerOptions, Recipe
from emolabel_backend.state.interface import Change, Store, StoreUnavailableError, Table
from emolabel_config.errors import EmoLabelError
from emolabel_config.parsing import parse_config

CONFIGS = Table("configs", str)
EXTRA_PARAMS = Table("extra-params", ExtraParams)
STUDIES = Table("studies", StudyRegistration)
HISTORIES = Table("histories", tuple[ModelVersion, ...])
PINS = Table("pins", int)
SERVE_OPTIONS = Table("serve-options", RankerOptions)
WEIGHTS = "weights"

_REVISION = ("meta", "revision")


def new_revision() -> Change:
    """Goes with every change to the tables above, and tells each process to read them again."""
    return Change(*_REVISION, secrets.token_bytes(8))


@dataclass(frozen=True)
class Snapshot:
    revision: bytes | None
    options: RankerOptions
    configs: dict[str, str]
    extra_params: dict[str, ExtraParams]
    studies: dict[str, StudyRegistration]
    histories: dict[str, tuple[ModelVersion, ...]]
    pins: dict[str, int]

    @cached_property
    def members(self) -> dict[str, tuple[str, StudyProject]]:
        """For the uid of each project in a study, the study's group and its part in it."""
        return {each.uid: (name, each) for name, study in self.studies.items() for each in study.projects}

    @cached_property
    def groups(self) -> dict[str, Group]:
        """Every study, and every other project whose config can be used."""
        found = {}
        by_number = sorted(self.configs.keys() - self.members.keys(), key=lambda uid: (len(uid), uid))
        for name in (*self.studies, *by_number):
            with suppress(EmoLabelError):
                found[name] = self.group(name)
        return found

    def group(self, name: str, label_config: str | None = None, extra: ExtraParams | None = None) -> Group:
        """The group of a project or a study. A config or params that are given replace the stored ones."""
        stored_config = self.configs.get(name)
        if name in self.members:
            name = self.members[name][0]
        if study := self.studies.get(name):
            stored_config, extra = study.label_config, ExtraParams(model=study.model)
        extra = extra or self.extra_params.get(name, ExtraParams())
        if (config := label_config or stored_config) is None:
            raise EmoLabelError("The request has no label_config, and /setup has given none for this project.")
        recipe = Recipe(parse_config(config, extra.question), extra.applied_to(self.options))
        key = model_key(name, recipe, study)
        return Group(name, recipe, study, self.histories.get(key, ()), self.pins.get(key))


class Directory:
    def __init__(self, store: Store, options: RankerOptions | None) -> None:
        """Without options it follows those of the `serve` that started last, as a worker must."""
        self.store = store
        self._options = options
        self._reading = threading.Lock()
        self._weights: dict[str, bytes] = {}
        self._store_is_away = False
        self.reachable_since = time.time()
        self._snapshot = self._read()

    def current(self) -> Snapshot:
        """The state as it is now. Raises while the store is away."""
        try:
            revision = self.store.get(*_REVISION)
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

    def weights(self, name: str) -> bytes:
        if (weights := self._weights.get(name) or self.store.get(WEIGHTS, name)) is None:
            raise StoreUnavailableError("The store has lost a model. Restore it from a backup.")
        return weights

    def _read(self) -> Snapshot:
        store = self.store
        snapshot = Snapshot(
            revision=store.get(*_REVISION),
            options=self._options or SERVE_OPTIONS.get(store, "latest") or RankerOptions(),
            configs=CONFIGS.read(store),
            extra_params=EXTRA_PARAMS.read(store),
            studies=STUDIES.read(store),
            histories=HISTORIES.read(store),
            pins=PINS.read(store),
        )
        # A version is announced only once its weights are here, so it can be served during an outage.
        in_use = {snapshot.options.weights, *(group.served.weights for group in snapshot.groups.values())}
        self._weights = {name: self.weights(name) for name in in_use if name}
        return snapshot
