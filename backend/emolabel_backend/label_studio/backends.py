"""Attaching the backend to a Label Studio project, and checking that it answers there."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from emolabel_backend.addresses import backend_address
from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_backend.label_studio.gateway import Gateway, Project
from emolabel_backend.label_studio.private_addresses import ban_explained
from emolabel_backend.settings import Credentials, credentials_from_environment
from emolabel_config.errors import EmoLabelError
from emolabel_config.parsing import Question, parse_config

TITLE = "EmoLabel"
CONNECTED = "CO"

AttachedBackend = dict[str, Any]


def attached_backends(gateway: Gateway, project_id: int) -> list[AttachedBackend]:
    """The project's backends. Label Studio calls each one's `/health` and `/setup` to give their state."""
    backends: list[AttachedBackend] = gateway.request("GET", "/api/ml/", params={"project": project_id})
    return backends


def stored_params(backends: list[AttachedBackend]) -> dict[str, Any]:
    """The extra params of a project's backend, which Label Studio keeps as they were typed."""
    params = backends[0]["extra_params"] if backends else None
    with suppress(ValueError):
        params = json.loads(params) if isinstance(params, str) else params
    return params if isinstance(params, dict) else {}


def asked_question(gateway: Gateway, project: Project, control: str | None = None) -> Question:
    """The control that is named, or else the one that the project's backend was told to predict."""
    control = control or stored_params(attached_backends(gateway, project.id)).get("question")
    return parse_config(project.label_config, control)


def attach_backend(
    gateway: Gateway, project_id: int, backend_url: str, extra_params: Mapping[str, object] | None = None
) -> AttachedBackend:
    """Add the backend and its webhook to a project, or bring them up to date, their address included."""
    url = backend_address(backend_url)
    attached = attached_backends(gateway, project_id)
    if others := [backend for backend in attached if backend["title"] != TITLE and not _is_at(backend, url)]:
        raise EmoLabelError(
            f"Project {project_id} already has a model at {others[0]['url']}, and Label Studio asks only one. "
            "Delete that one under Settings > Model, then run this again."
        )
    check_address_allowed(gateway, url)
    credentials = credentials_from_environment()
    fields: dict[str, object] = {"project": project_id, "url": url}
    if credentials:
        fields |= {
            "auth_method": "BASIC_AUTH",
            "basic_auth_user": credentials.user,
            "basic_auth_pass": credentials.password,
        }
    if extra_params:
        fields["extra_params"] = json.dumps(extra_params)  # As text, which is how the settings page edits it.
    try:
        if attached:
            backend: AttachedBackend = gateway.request("PATCH", f"/api/ml/{attached[0]['id']}", json=fields)
        else:
            backend = gateway.request("POST", "/api/ml/", json={**fields, "title": TITLE})
        _ensure_webhook(gateway, project_id, url, attached[0]["url"] if attached else url, credentials)
    except LabelStudioError as error:
        raise _explained(error, url) from None
    return backend


def check_address_allowed(gateway: Gateway, backend_url: str) -> None:
    """Find out, storing nothing, whether Label Studio would call this address, for predictions and webhooks."""
    backend_address(backend_url)
    # It checks the address first, and only then turns each request down for what it lacks.
    for path in ("/api/ml/", "/api/webhooks/"):
        try:
            gateway.request("POST", path, json={"url": backend_url, "actions": ["no such action"]})
        except LabelStudioError as error:
            if error.status != HTTPStatus.BAD_REQUEST:
                raise _explained(error, backend_url) from None


def hidden_predictions(project: Project, backend: AttachedBackend) -> str | None:
    """What the user must change before annotators see this backend's predictions, if anything."""
    if project.show_collab_predictions and project.model_version == backend["title"]:
        return None
    if project.show_collab_predictions and project.model_version:
        return (
            f"Project {project.id} shows the predictions of {project.model_version}. For this backend's, "
            f"choose {backend['title']} under Settings > Annotation."
        )
    return (
        f"Project {project.id} does not show this backend's predictions yet. Under Settings > Annotation, "
        f'turn on "Use predictions to prelabel tasks" and choose {backend["title"]}.'
    )


def backend_webhook(gateway: Gateway, project_id: int, backend_url: str) -> dict[str, Any] | None:
    return next((each for each in _webhooks(gateway, project_id) if each["url"] == _webhook_url(backend_url)), None)


def left_webhooks(gateway: Gateway, project_id: int, backend_url: str) -> list[str]:
    """Where else annotations go as they would to a backend. Deleting a backend leaves its webhook."""
    urls = [each["url"] for each in _webhooks(gateway, project_id) if each["is_active"]]
    return [url for url in urls if url.endswith(_webhook_url("")) and url != _webhook_url(backend_url)]


def try_prediction(gateway: Gateway, backend: AttachedBackend) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """Have Label Studio ask the backend about one task, storing nothing.

    Returns the task's data and its prediction, or None where the project has no tasks.
    """
    if not gateway.counts(backend["project"]).tasks:
        return None
    try:
        trial = gateway.request("POST", f"/api/ml/{backend['id']}/predict/test", params={"random": "true"})
    except LabelStudioError as error:
        raise EmoLabelError(
            f"The backend at {backend['url']} gave Label Studio no prediction. Its log has the cause."
        ) from error
    return trial["task"]["data"], trial["response"][0]


def authorization(credentials: Credentials) -> str:
    return "Basic " + b64encode(":".join(credentials).encode()).decode()


def _ensure_webhook(gateway: Gateway, project_id: int, url: str, old_url: str, credentials: Credentials | None) -> None:
    # Label Studio makes the webhook itself, but without the password, and not at all if its address is banned.
    headers = {"Authorization": authorization(credentials)} if credentials else {}
    if (webhook := backend_webhook(gateway, project_id, old_url)) is None:
        fields = {"project": project_id, "url": _webhook_url(url), "headers": headers}
        gateway.request("POST", "/api/webhooks/", json=fields)
    else:
        changes = {"url": _webhook_url(url), "headers": webhook["headers"] | headers, "is_active": True}
        gateway.request("PATCH", f"/api/webhooks/{webhook['id']}/", json=changes)


def _is_at(backend: AttachedBackend, url: str) -> bool:
    first, second = (each.rstrip("/").replace("//localhost", "//127.0.0.1") for each in (backend["url"], url))
    return bool(first == second)


def _webhooks(gateway: Gateway, project_id: int) -> list[dict[str, Any]]:
    webhooks: list[dict[str, Any]] = gateway.request("GET", "/api/webhooks/", params={"project": project_id})
    return webhooks


def _webhook_url(backend_url: str) -> str:
    return f"{backend_url.rstrip('/')}/webhook"


def _explained(error: LabelStudioError, url: str) -> EmoLabelError:
    said = str(error)
    if error.status == HTTPStatus.FORBIDDEN and re.search("reserved|private|local", said):
        return EmoLabelError(ban_explained(url))
    if re.search(r"\b401\b|authentication parameters", said):
        return EmoLabelError(
            f"The backend at {url} wants a password. Set BASIC_AUTH_USER and BASIC_AUTH_PASS as it has them."
        )
    if re.search("health check failed|resolve hostname", said):
        return EmoLabelError(
            f"Label Studio cannot reach {url}. Start it with `emolabel serve`, and give the address as "
            "Label Studio sees it: inside Docker, localhost is the container itself."
        )
    if "valid ML backend" in said:
        return EmoLabelError(
            f"{url} is not where `emolabel serve` listens, or the backend refused this project and its log says why."
        )
    return error
