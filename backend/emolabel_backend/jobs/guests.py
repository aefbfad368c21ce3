"""The jobs of studies with guests: dealing to them, and delivering their answers to Label Studio."""

import time
from collections.abc import Sequence
from http import HTTPStatus

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.logs import logger
from emolabel_backend.models.groups import Member
from emolabel_backend.models.predictions import PredictRequest
from emolabel_backend.state.marks import CHANGED
from emolabel_backend.studies.guests.tables import Card, Tables, guests_project

# How often to look for those who have gone, and for new work for those who have none.
_LOOK_SECONDS = 2
_SECONDS_BETWEEN_IMPORTS = 3
_RETRY_SECONDS = 10


def _projects(backend: Backend) -> dict[str, Member]:
    """By study."""
    rosters = backend.directory.current().rosters
    return {name: member for name, roster in rosters.items() if (member := guests_project(roster))}


class GuestsJob:
    name = "guests"

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._last_runs: dict[str, tuple[str | None, float]] = {}

    def due(self) -> list[str]:
        names = _projects(self._backend)
        marks, long_ago = CHANGED.get_many(self._backend.store, names), time.monotonic() - _LOOK_SECONDS
        runs = {name: self._last_runs.get(name, (None, long_ago)) for name in names}
        return [name for name, (seen, at) in runs.items() if seen != marks.get(name) or at <= long_ago]

    def run(self, subject: str) -> None:
        # They bring pandas, which a backend without guests can do without.
        from emolabel_backend.studies.guests.door import door_of
        from emolabel_backend.studies.guests.upkeep import tend

        def rank(cards: Sequence[Card]) -> list[tuple[str, ...]]:
            shown = {"item", "text", "context"}
            tasks = [{"data": card.model_dump(include=shown) | material.cells(card.item)} for card in cards]
            _, predictions = self._backend.service.predict(PredictRequest(tasks=tasks, project=uid))
            return [question.decode(each["result"]).shown for each in predictions]

        store, uid = self._backend.store, _projects(self._backend)[subject].uid
        self._last_runs[subject] = CHANGED.get(store, subject), time.monotonic()
        if door := door_of(store, subject):
            question, material = door.question, door.study.material
            tend(door, rank)


class DeliveryJob:
    name = "delivery"

    def __init__(self, backend: Backend, gateway: Gateway) -> None:
        self._backend, self._gateway = backend, gateway
        self._rest_until: dict[str, float] = {}
        self._problems: dict[str, str] = {}

    def due(self) -> list[str]:
        store, now = self._backend.store, time.monotonic()
        rested = (name for name in _projects(self._backend) if now >= self._rest_until.get(name, now))
        return [name for name in rested if store.count(Tables(store, name).outbox.name)]

    def run(self, subject: str) -> None:
        from emolabel_backend.studies.guests.delivery import deliver

        backend, rest = self._backend, _SECONDS_BETWEEN_IMPORTS
        try:
            project = self._gateway.project((member := _projects(backend)[subject]).id)
            if project.created_at != member.created_at:
                raise LabelStudioError(f"The study is not one of {self._gateway.url}.", HTTPStatus.NOT_FOUND)
            question = backend.directory.current().groups[subject].recipe.question
            deliver(Tables(backend.store, subject), self._gateway, project, question)
            self._problems.pop(subject, None)
        except LabelStudioError as error:
            if self._problems.get(subject) != str(error):
                logger.warning("Guests' answers for %s are kept until Label Studio takes them. %s", subject, error)
            self._problems[subject], rest = str(error), _RETRY_SECONDS
        self._rest_until[subject] = time.monotonic() + rest
