"""The manager's pages. They only read what jobs have stored, and place orders for anything that takes time.

- `follow`: every study, one study's progress, its flags and its model.
- `start` and `actions`: the forms that begin and change a study, and its downloads.
- `orders`: a preview, its confirmation, progress and the result.
- `projects`: Label Studio's own projects.
"""

import hashlib
import secrets
from typing import Any

from flask import Blueprint, Flask, Response
from flask_wtf import CSRFProtect

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.linked_texts import own_gateway
from emolabel_backend.studies.record import secret_of
from emolabel_backend.web.manager import wording
from emolabel_backend.web.manager.actions import add_action_pages
from emolabel_backend.web.manager.follow import add_follow_pages
from emolabel_backend.web.manager.links import is_local, link
from emolabel_backend.web.manager.orders import add_order_pages
from emolabel_backend.web.manager.projects import add_project_pages
from emolabel_backend.web.manager.start import add_start_pages

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "frame-src 'self'; frame-ancestors 'self'; form-action 'self'; base-uri 'none'"
)


def add_manager_pages(app: Flask, backend: Backend) -> None:
    # In the store, so that a form outlasts a restart and any backend takes it.
    secret = secret_of(backend.store, "manager")
    app.config.update(
        SECRET_KEY=secret,
        # Cookies ignore the port, so two backends on one machine must not share a name.
        SESSION_COOKIE_NAME=f"emolabel-{hashlib.sha256(secret).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_SSL_STRICT=False,  # The guard checks the origin, and a proxy may have changed the Host.
        WTF_CSRF_TIME_LIMIT=None,
    )
    routes = Blueprint("manager", __name__, static_folder="../static/manager", static_url_path="/static/manager")
    routes.before_request(CSRFProtect(app).protect)
    for add_pages in (add_follow_pages, add_start_pages, add_action_pages, add_order_pages, add_project_pages):
        add_pages(routes, backend)
    for each in wording.FILTERS:
        routes.add_app_template_filter(each)
    routes.add_app_template_global(link)
    routes.add_app_template_test(is_local, "local")

    @routes.context_processor
    def shared() -> dict[str, Any]:
        return {"has_token": own_gateway() is not None, "occasion": secrets.token_hex(8)}

    @routes.after_request
    def allow_own_script(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    app.register_blueprint(routes)
