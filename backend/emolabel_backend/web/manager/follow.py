"""Following studies: all of them, one's progress, the answers behind a flag, the guests and the model."""

from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.linked_texts import own_gateway
from emolabel_backend.models.groups import Group
from emolabel_backend.models.status import model_status, pin, staleness
from emolabel_backend.studies.dashboard import DASHBOARDS, EVIDENCE
from emolabel_backend.studies.leaderboard import Identities, leaderboard
from emolabel_backend.studies.orders import waiting_orders
from emolabel_backend.studies.record import LEDGERS
from emolabel_backend.studies.standings import ROUND
from emolabel_backend.web.manager.links import label_studio_address, own_address, see


def group_named(backend: Backend, name: str) -> Group:
    if (group := backend.directory.current().groups.get(name)) is None:
        abort(HTTPStatus.NOT_FOUND, "The backend has no study or project at this address. It may have been removed.")
    return group


def heading_of(backend: Backend, group: Group) -> dict[str, Any]:
    """What the top of each of a study's pages shows."""
    ledger, waiting = LEDGERS.get(backend.store, group.name), waiting_orders(backend.store)
    board = DASHBOARDS.get(backend.store, group.name)
    return {
        "group": group,
        "board": board,
        "has_guests": bool(board and board.crowd and (board.crowd.places or board.crowd.payments)),
        "status": model_status(backend.directory, group),
        "ledger": ledger,
        "is_closed": bool(ledger and ledger.closed),
        "under_way": {key: each for key, each in waiting.items() if each.study == group.name and not each.is_preview},
    }


def add_follow_pages(routes: Blueprint, backend: Backend) -> None:
    store, directory = backend.store, backend.directory

    @routes.get("/")
    def studies() -> str:
        groups = directory.current().groups
        return render_template(
            "manager/studies.html",
            statuses=[model_status(directory, group) for group in groups.values()],
            dashboards=DASHBOARDS.get_many(store, groups),
            ledgers=LEDGERS.get_many(store, groups),
            under_way={key: each for key, each in waiting_orders(store).items() if not (each.study or each.is_preview)},
        )

    @routes.get("/manager/<name>")
    def study(name: str) -> str:
        group = group_named(backend, name)
        heading, players = heading_of(backend, group), {each.annotator: each for each in leaderboard(store, group)}
        ledger, gateway, projects = heading["ledger"], own_gateway(), dict[str, list[Any]]()
        for member in group.roster.projects if group.roster else ():
            projects.setdefault(member.annotator, []).append(member)
        return render_template(
            "manager/study.html",
            **heading,
            now=datetime.now(UTC),
            stale=staleness(directory, group, backend.settings.catch_up_seconds),
            players=players,
            links=Identities(store, name).links(players, own_address()),
            projects=projects,
            server=label_studio_address(ledger.server if ledger else gateway.url if gateway else None),
            round_size=ROUND,
        )

    @routes.get("/manager/<name>/answers")
    def answers(name: str) -> str:
        heading = heading_of(backend, group_named(backend, name))
        who, board = request.args.get("of"), heading["board"]
        person = next((each for each in board.people if each.progress["annotator"] == who), None) if board else None
        if person is None:
            abort(HTTPStatus.NOT_FOUND, "Nobody of that name is in this study.")
        evidence = (EVIDENCE.get(store, name) or {}).get(person.progress["annotator"], [])
        return render_template("manager/answers.html", **heading, person=person, evidence=evidence)

    @routes.get("/manager/<name>/guests")
    def guests(name: str) -> str:
        heading = heading_of(backend, group_named(backend, name))
        if not heading["has_guests"]:
            abort(HTTPStatus.NOT_FOUND, "This study has no guests.")
        return render_template("manager/guests.html", **heading)

    @routes.route("/manager/<name>/model", methods=["GET", "POST"])
    def model(name: str) -> str | Response:
        group = group_named(backend, name)
        if request.method == "POST":
            # The form names the version, so that sending it twice does not roll back twice.
            pin(store, group, request.form.get("version", type=int))
            return see("model", name=name)
        return render_template("manager/model.html", **heading_of(backend, group))
