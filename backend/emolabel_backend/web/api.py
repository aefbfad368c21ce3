"""The routes that commands and scripts call: models, studies, and the store that holds the studies."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from http import HTTPStatus

from flask import Blueprint, Response
from pydantic_core import to_json

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.mirror import Mirror
from emolabel_backend.models.directory import ROSTERS
from emolabel_backend.models.groups import Group, Roster
from emolabel_backend.models.status import model_status, pin
from emolabel_backend.state.interface import Store
from emolabel_backend.state.opening import FORMAT_VERSION
from emolabel_backend.studies.client import Pin, StoreCall, study_lock
from emolabel_backend.studies.leaderboard import Identities
from emolabel_backend.studies.orders import waiting_orders
from emolabel_backend.studies.record import (
    KnownLabels,
    Registration,
    belongs_to_studies,
    forget,
    register,
    stored_name,
)
from emolabel_backend.web.bodies import json_body, raw_body
from emolabel_backend.web.guard import RefusedError

_BEAT_SECONDS = 0.1
# The lock of a command that has just ended takes a few beats to come free.
_BEATS_OF_PATIENCE = 10


def api_routes(backend: Backend) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")
    store, directory = backend.store, backend.directory

    @routes.post("/studies")
    def register_study() -> Response:
        sent = Registration.model_validate(json_body())
        name = stored_name(sent.key)
        projects = sent.projects or (ROSTERS.get(store, name) or sent).projects
        roster = Roster.model_validate(dict(sent, projects=projects))
        register(store, roster, KnownLabels(seeds=sent.seeds, examples=sent.examples))
        version, links = known_group(backend, name).served.name, Identities(store, name).links(sent.annotators)
        return _reply({"model_version": version, "links": links, "manager_page": f"/manager/{name}"})

    @routes.get("/studies/<name>/withheld")
    def withheld(name: str) -> Response:
        roster = known_group(backend, name).roster
        shortlists: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for project in roster.work if roster else ():
            shortlists[project.annotator] |= Mirror(project.uid).withheld.read(store)
        return _reply(shortlists)

    @routes.get("/models")
    def models() -> Response:
        return _reply([model_status(directory, group) for group in directory.current().groups.values()])

    @routes.get("/models/<name>")
    def model(name: str) -> Response:
        return _reply(model_status(directory, known_group(backend, name)))

    @routes.delete("/models/<name>")
    def forget_model(name: str) -> Response:
        # A job that is under way would store its results afterwards.
        group = known_group(backend, name)
        ordered = [each for each, order in waiting_orders(store).items() if order.is_about(group)]
        jobs = [
            *(f"{job}:{name}" for job in ("review", "deal", "needs", "guests", "delivery")),
            *(f"{job}:{each}" for job in ("publish", "prepare") for each in ordered),
            *(f"catch_up:{uid}" for uid in group.projects),
        ]
        with ExitStack() as stack:
            if not all(stack.enter_context(store.lock(job)) for job in jobs):
                raise RefusedError(HTTPStatus.CONFLICT, "The backend is working on it just now. Try again in a moment.")
            forget(directory, group)
        return _reply({"status": "forgotten"})

    @routes.put("/models/<name>/pin")
    def pin_version(name: str) -> Response:
        pin(store, known_group(backend, name), Pin.model_validate(json_body()).version)
        return model(name)

    @routes.post(f"/store/{FORMAT_VERSION}/<any(get, read, keys, count, write, insert):operation>")
    def use_store(operation: str) -> Response:
        call = StoreCall.model_validate_json(raw_body())
        if not all(map(belongs_to_studies, {change.table for change in call.changes} or [call.table])):
            raise RefusedError(HTTPStatus.FORBIDDEN, "That table is the backend's own.")
        return _reply(_answer(store, operation, call))

    @routes.post(f"/store/{FORMAT_VERSION}/lock")
    def lock() -> Response:
        beats = _holding(store, study_lock(StoreCall.model_validate_json(raw_body()).table))
        return Response(beats, mimetype="text/plain", headers={"X-Accel-Buffering": "no"})

    return routes


def known_group(backend: Backend, name: str) -> Group:
    if (group := backend.directory.current().groups.get(name)) is None:
        raise RefusedError(
            HTTPStatus.NOT_FOUND,
            "The backend does not know this project or study. Run emolabel connect or emolabel create first.",
        )
    return group


def _answer(store: Store, operation: str, call: StoreCall) -> StoreCall:
    match operation:
        case "get":
            return StoreCall(values=store.get_many(call.table, call.keys))
        case "read":
            return StoreCall(values=store.read(call.table))
        case "keys":
            return StoreCall(keys=list(store.keys(call.table)))
        case "count":
            return StoreCall(count=store.count(call.table))
        case "insert":
            return StoreCall(values={key: store.setdefault(call.table, key, new) for key, new in call.values.items()})
    store.write(call.changes)
    return StoreCall()


def _holding(store: Store, name: str) -> Iterator[bytes]:
    """Say 0 while another has the lock, and then 1. The first beat that nobody takes ends it."""
    while True:
        for _ in range(_BEATS_OF_PATIENCE):
            with store.lock(name) as is_held:
                while is_held:
                    yield b"1"
                    time.sleep(_BEAT_SECONDS)
            time.sleep(_BEAT_SECONDS)
        yield b"0"


def _reply(value: object) -> Response:
    return Response(to_json(value), mimetype="application/json")
