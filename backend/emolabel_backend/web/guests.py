"""The paths that guests reach, all under /guest/. None needs the password, so each link is its own secret."""

from functools import cache, partial
from http import HTTPStatus
from typing import TYPE_CHECKING

from flask import Blueprint, Response, make_response, request
from flask.typing import ResponseReturnValue

from emolabel_backend.backend import Backend
from emolabel_backend.web.bodies import error_response
from emolabel_backend.web.guard import RefusedError
from emolabel_backend.web.guest_page import CONTENT_POLICY, NOT_VALID, notice_page

if TYPE_CHECKING:
    from emolabel_backend.web.guest_views import GuestViews

MAX_BODY_BYTES = 32_000

_OWN = "/<name>/<own_id>/<secret>"
_RULES = {
    "join": ("/<name>/join/<secret>", ["GET", "POST"]),
    "page": (_OWN, ["GET", "POST"]),
    "act": (f"{_OWN}/<any(state, answer, undo):action>", ["POST"]),
    "standing": (f"{_OWN}/standing", ["GET"]),
}


def guest_routes(backend: Backend) -> Blueprint:
    routes = Blueprint("guests", __name__, "static/guests", "/static", url_prefix="/guest")

    @cache
    def views() -> GuestViews:
        # They bring pandas, which a backend without guests can do without.
        from emolabel_backend.web.guest_views import GuestViews

        return GuestViews(backend)

    def respond(view: str, **parts: str) -> ResponseReturnValue:
        request.max_content_length = MAX_BODY_BYTES
        return make_response(getattr(views(), view)(**parts))

    for view, (rule, methods) in _RULES.items():
        routes.add_url_rule(rule, view, partial(respond, view), methods=methods)

    # A link that was cut short must not ask the internet for the backend's password.
    @routes.route("/", methods=["GET", "POST"])
    @routes.route("/<path:rest>", methods=["GET", "POST"])
    def unknown(rest: str = "") -> ResponseReturnValue:
        raise RefusedError(HTTPStatus.NOT_FOUND, NOT_VALID)

    @routes.after_request
    def allow_scripts(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = CONTENT_POLICY
        return response

    @routes.errorhandler(Exception)
    def explain(error: Exception) -> ResponseReturnValue:
        response = error_response(error)
        message = response.get_json()["error"]
        if response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:  # The store's own message names its files.
            message = "The study cannot be reached just now. Try again in a minute."
        return {"error": message} if request.is_json else notice_page("EmoLabel", message=message), response.status_code

    return routes
