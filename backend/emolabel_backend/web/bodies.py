"""Reading JSON requests, and answering a fault with its cause: as JSON, or for people as a page."""

import json
from http import HTTPStatus
from typing import Any

from flask import Response, jsonify, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from emolabel_backend.logs import log_failure
from emolabel_backend.settings import MAX_BODY_BYTES
from emolabel_backend.state.interface import StoreUnavailableError
from emolabel_backend.web.guard import RefusedError
from emolabel_config.errors import EmoLabelError


def raw_body() -> bytes:
    if (request.content_length or 0) > MAX_BODY_BYTES:
        message = f"The request is over {MAX_BODY_BYTES >> 20} MB. Select fewer tasks, or use emolabel preannotate."
        raise RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
    # No web page can send this type without asking first.
    if request.mimetype != "application/json":
        raise RefusedError(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send JSON, with Content-Type: application/json.")
    return request.get_data()


def json_body() -> dict[str, Any]:
    raw = raw_body()
    try:
        # The hook is Python code, so other threads get their turn during a long parse.
        body = json.loads(raw, object_hook=lambda found: found)
    except (ValueError, RecursionError) as error:
        reason = error if isinstance(error, json.JSONDecodeError) else "it cannot be decoded"
        raise EmoLabelError(f"The body is not valid JSON ({reason}).") from None
    if not isinstance(body, dict):
        raise EmoLabelError("The body must be a JSON object.")
    return body


def error_response(error: Exception) -> Response:
    status, message = _status_and_message(error)
    is_unknown_page = request.endpoint is None and request.method == "GET" and not request.path.startswith("/api/")
    if is_unknown_page or request.blueprint in ("manager", "annotators"):
        response = make_response(render_template("error.html", status=HTTPStatus(status), message=message))
    else:
        response = jsonify(error=message)
    response.status_code = status
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = 'Basic realm="EmoLabel", charset="UTF-8"'
    return response


def _status_and_message(error: Exception) -> tuple[int, str]:
    match error:
        case StoreUnavailableError():
            return HTTPStatus.SERVICE_UNAVAILABLE, str(error)
        case EmoLabelError():
            return getattr(error, "status", HTTPStatus.BAD_REQUEST), str(error)
        case ValidationError():
            fault = error.errors(include_input=False)[0]
            place = ".".join(map(str, fault["loc"])) or "body"
            status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE if "too_long" in fault["type"] else HTTPStatus.BAD_REQUEST
            return status, f"The request's {place} is wrong: {fault['msg'].removeprefix('Value error, ')}."
        case CSRFError():
            return HTTPStatus.BAD_REQUEST, "The form has expired, and nothing was done. Go back, reload, and try again."
        case HTTPException(code=int(code)):
            return code, error.description or error.name
    log_failure(f"The request to {request.endpoint}", error)
    return HTTPStatus.INTERNAL_SERVER_ERROR, "The backend failed. Its log says where."
