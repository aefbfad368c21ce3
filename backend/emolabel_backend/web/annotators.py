"""What annotators reach by their own links: the panel on the labelling screen, and the leaderboard."""

from http import HTTPStatus

from flask import Blueprint, Response, render_template

from emolabel_backend.backend import Backend
from emolabel_backend.models.status import staleness, title_of
from emolabel_backend.studies.leaderboard import Identities, Purpose, leaderboard, level_names
from emolabel_backend.studies.standings import LEVEL_THRESHOLDS, ROUND
from emolabel_backend.web.guard import RefusedError
from emolabel_backend.web.guest_page import NOT_VALID
from emolabel_backend.web.guests import guest_routes
from emolabel_config.words import words_for


def annotator_routes(backend: Backend) -> Blueprint:
    routes = Blueprint("annotators", __name__)
    routes.register_blueprint(guest_routes(backend))
    store, directory = backend.store, backend.directory

    def render(template: str, purpose: Purpose, name: str, token: str) -> str:
        if group := directory.current().groups.get(name):
            players, identities = leaderboard(store, group), Identities(store, name)
            if me := next((each for each in players if identities.owns(each.annotator, purpose, token)), None):
                words = words_for("one", group.roster.words if group.roster else {})
                levels = list(zip(level_names(words), (0, *LEVEL_THRESHOLDS), strict=True))
                return render_template(
                    template,
                    title=title_of(store, group),
                    me=me,
                    players=[each for each in players if each is me or not each.has_left],
                    stale=purpose == "board" and staleness(directory, group, backend.settings.catch_up_seconds),
                    words=words,
                    levels=levels,
                    level_name=levels[me.level - 1][0],
                    round_size=ROUND,
                )
        raise RefusedError(HTTPStatus.NOT_FOUND, NOT_VALID)

    @routes.get("/panel/<name>/<token>")
    def panel(name: str, token: str) -> Response:
        return Response(render("panel.svg", "panel", name, token), mimetype="image/svg+xml")

    @routes.get("/board/<name>/<token>")
    def board(name: str, token: str) -> str:
        return render("board.html", "board", name, token)

    return routes
