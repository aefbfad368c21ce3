"""The routes that `emolabel_backend.api.client` calls."""

from collections import defaultdict
from contextlib import ExitStack
from http import HTTPStatus

from flask import Blueprint, Response
from pydantic_core import to_json

from emolabel_backend.api.forgetting import forget
from emolabel_backend.api.messages import AnnotatorLinks, Pin, RegisteredStudy, StudyRegistration
from emolabel_backend.api.status import model_status, pin
from emolabel_backend.backend import Backend
from emolabel_backend.game.identities import Identities
from emolabel_backend.learning.registration import store_study
from emolabel_backend.serving.groups import Group
from emolabel_backend.serving.service import withheld_table
from emolabel_backend.state.leases import lease
from emolabel_backend.web.bodies import json_body
from emolabel_backend.web.guard import RefusedError


def api_routes(backend: Backend, identities: Identities) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")
    store, directory = backend.store, backend.directory

    @routes.route("/studies", methods=["POST"])
    def register() -> Response:
        registration = StudyRegistration.model_validate(json_body())
        group = store_study(directory, registration)
        links = {
            annotator: AnnotatorLinks(
                pseudonym=pseudonym,
                panel=identities.path("panel", group.name, annotator),
                page=identities.path("board", group.name, annotator),
            )
            for annotator, pseudonym in identities.pseudonyms(group.name, registration.annotators).items()
        }
        manager_page = f"/manager/{group.name}"
        return _reply(RegisteredStudy(model_version=group.served.name, links=links, manager_page=manager_page))

    @routes.route("/studies/<name>/withheld")
    def withheld(name: str) -> Response:
        study = known_group(backend, name).study
        shortlists: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for project in study.projects if study else ():
            shortlists[project.annotator] |= withheld_table(project.uid).read(store)
        return _reply(shortlists)

    @routes.route("/models")
    def models() -> Response:
        return _reply([model_status(store, backend.rankers, group) for group in directory.current().groups.values()])

    @routes.route("/models/<name>")
    def model(name: str) -> Response:
        return _reply(model_status(store, backend.rankers, known_group(backend, name)))

    @routes.route("/models/<name>", methods=["DELETE"])
    def forget_model(name: str) -> Response:
        # A job that is under way would store its results afterwards.
        group = known_group(backend, name)
        jobs = [f"review:{name}", *(f"catch_up:{uid}" for uid in group.projects)]
        with ExitStack() as stack:
            if not all(stack.enter_context(lease(store, job)) for job in jobs):
                raise RefusedError(HTTPStatus.CONFLICT, "The backend is working on it just now. Try again in a moment.")
            forget(directory, group)
        return _reply({"status": "forgotten"})

    @routes.route("/models/<name>/pin", methods=["PUT"])
    def pin_version(name: str) -> Response:
        pin(directory, known_group(backend, name), Pin.model_validate(json_body()).version)
        return _reply(model_status(store, backend.rankers, known_group(backend, name)))

    return routes


def known_group(backend: Backend, name: str) -> Group:
    if (group := backend.directory.current().groups.get(name)) is None:
        raise RefusedError(
            HTTPStatus.NOT_FOUND,
            "The backend does not know this project or study. Run emolabel connect or emolabel create first.",
        )
    return group


def _reply(value: object) -> Response:
    return Response(to_json(value), mimetype="application/json")
