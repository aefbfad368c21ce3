"""The Flask app."""

from flask import Flask, Response, request

from emolabel_backend.backend import Backend
from emolabel_backend.settings import MAX_BODY_BYTES
from emolabel_backend.web.annotators import annotator_routes
from emolabel_backend.web.api import api_routes
from emolabel_backend.web.bodies import error_response
from emolabel_backend.web.guard import check_caller
from emolabel_backend.web.manager import add_manager_pages
from emolabel_backend.web.metrics import Metrics
from emolabel_backend.web.protocol import protocol_routes

_HEADERS = {
    "Cache-Control": "no-store",
    # Nothing is loaded from elsewhere, and a page that runs its own script says so.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-src 'self'; frame-ancestors 'self'"
    ),
    # Under no-referrer, a browser would hide the origin of the pages' own posts.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(backend: Backend) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    Metrics(app, backend)
    app.register_blueprint(protocol_routes(backend))
    app.register_blueprint(api_routes(backend))
    app.register_blueprint(annotator_routes(backend))
    add_manager_pages(app, backend)
    app.register_error_handler(Exception, error_response)

    @app.before_request
    def guard() -> None:
        # Annotators' links are their own secret.
        is_open = request.endpoint == "protocol.health" or "annotators" in request.blueprints
        check_caller(backend.settings.credentials, needs_password=not is_open)

    @app.after_request
    def restrict(response: Response) -> Response:
        for header, value in _HEADERS.items():
            response.headers.setdefault(header, value)
        return response

    return app
