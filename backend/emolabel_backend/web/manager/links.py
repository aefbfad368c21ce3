"""The addresses that the pages give out."""

import os
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from flask import redirect, request, url_for
from werkzeug import Response

from emolabel_backend.addresses import backend_address, is_local_name


def link(endpoint: str, **values: Any) -> str:
    """A page's address relative to this one, which holds under any path that a proxy adds."""
    path = url_for(f"manager.{endpoint}", **values).removeprefix(request.script_root)
    return ("../" * (request.path.count("/") - 1) or "./") + path[1:]


def see(endpoint: str, **values: Any) -> Response:
    """Go on to a page, so that reloading it sends no form again."""
    return redirect(link(endpoint, **values), HTTPStatus.SEE_OTHER)


def label_studio_address(known_as: str | None) -> str | None:
    """Where people open Label Studio. In Docker that is not the address by which the backend knows it."""
    return os.environ.get("LABEL_STUDIO_HOST", "").rstrip("/") or known_as


def is_local(url: str) -> bool:
    return is_local_name(urlsplit(url).hostname or "")


def own_address() -> str:
    """Where Label Studio and annotators are to reach this backend. No form can choose it."""
    return backend_address(os.environ.get("EMOLABEL_BACKEND_URL") or request.root_url)
