"""Attaching the backend to a Label Studio project, and checking that it answers there."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any, TypedDict

from emolabel_backend.addresses import allowing_settings, backend_address
from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_backend.label_studio.gateway import Gateway, Project
from emolabel_backend.settings import Credentials, credentials_from_environment
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question

TITLE = "EmoLabel"
CONNECTED = "CO"
_NEW_ANNOTATION = "ANNOTATION_CREATED"
_EVENTS = (
    *(_NEW_ANNOTATION, "ANNOTATIONS_CREATED", "ANNOTATION_UPDATED", "ANNOTATIONS_DELETED"),
    *("TASKS_CREATED", "TASKS_DELETED", "PROJECT_UPDATED"),
)


class AttachedBackend(TypedDict):
    id: int
    project: int
    title: str | None
    url: str
    state: str
    readable_state: str
    error_message: str | None
    extra_params: Any


class Webhook(TypedDict):
    id: int
    url: str
    headers: dict[str, str]
    is_active: bool
    send_payload: bool
    send_for_all_actions: bool
    actions: list[str]


def attached_backends(gateway: Gateway, project_id: int) -> list[AttachedBackend]:
    """The project's backends. Label Studio calls each one's `/health` and `/setup` to give their state."""
    return gateway.call(list[AttachedBackend], gateway.client.ml.list, project=project_id)


def stored_params(backends: list[AttachedBackend]) -> dict[str, Any]:
    """The extra params of a project's backend, which Label Studio keeps as they were typed."""
    params = backends[0]["extra_params"] if backends else None
    with suppress(ValueError):
        params = json.loads(params) if isinstance(params, str) else params
    return params if isinstance(params, dict) else {}


def asked_question(gateway: Gateway, project: Project, control: str | None = None) -> Question:
    """The control that is named, or else the one that the project's backend was told to predict."""
    control = control or stored_params(attached_backends(gateway, project.id)).get("question")
    return Question.parse(project.label_config, control)


def check_texts(gateway: Gateway, project_id: int, question: Question) -> None:
    """Refuse a config that shows a field which the tasks lack."""
    data = [task["data"] for task in gateway.first_tasks(project_id, 20)]
    if data and not any(question.text_of(each) or question.text_field in each for each in data):
        raise EmoLabelError(
            f"The config of project {project_id} shows ${question.text_field}, and its tasks have no text there "
            f"(their fields: {', '.join(data[0])}). Correct it under Settings > Labeling Interface."
        )


def attach_backend(
    gateway: Gateway, project_id: int, backend_url: str, extra_params: Mapping[str, object] | None = None
) -> AttachedBackend:
    """Add the backend and its webhook to a project, or bring them up to date, their address included.

    Args:
        gateway: The project's Label Studio.
        project_id: The project.
        backend_url: The backend's address, as Label Studio sees it.
        extra_params: What Label Studio is to send to the backend's `/setup`. Without any, earlier ones stay.
    """
    url = backend_address(backend_url)
    attached = attached_backends(gateway, project_id)
    if others := [backend for backend in attached if backend["title"] != TITLE and not _is_at(backend, url)]:
        raise EmoLabelError(
            f"Project {project_id} already has a model at {others[0]['url']}, and Label Studio asks only one. "
            "Delete that one under Settings > Model, then run this again."
        )
    check_address_allowed(gateway, url)
    credentials = credentials_from_environment()
    fields: dict[str, Any] = {"project": project_id, "url": url}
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
            backend = gateway.call(AttachedBackend, gateway.client.ml.update, attached[0]["id"], **fields)
        else:
            backend = gateway.call(AttachedBackend, gateway.client.ml.create, title=TITLE, **fields)
        _ensure_webhook(gateway, project_id, url, attached[0]["url"] if attached else url, credentials)
    except LabelStudioError as error:
        raise _explained(error, url) from None
    return backend


def check_address_allowed(gateway: Gateway, backend_url: str) -> None:
    """Find out, storing nothing, whether Label Studio would call this address, for predictions and webhooks."""
    backend_address(backend_url)
    # Raw, as these are incomplete on purpose: it checks the address, then turns them down for what they lack.
    for path in ("/api/webhooks/", "/api/ml/"):
        try:
            gateway.request("POST", path, json={"url": backend_url, "actions": ["no such action"]})
        except LabelStudioError as error:
            if error.status != HTTPStatus.BAD_REQUEST or "valid URL" in str(error):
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


def backend_webhook(gateway: Gateway, project_id: int, backend_url: str) -> Webhook | None:
    """The project's webhook to this backend, if it has one."""
    return next((each for each in _webhooks(gateway, project_id) if each["url"] == _webhook_url(backend_url)), None)


def sends_annotations(webhook: Webhook) -> bool:
    """Whether a webhook, as its owner has set it, delivers new annotations."""
    is_chosen = webhook["send_for_all_actions"] or _NEW_ANNOTATION in webhook["actions"]
    return is_chosen and webhook["is_active"] and webhook["send_payload"]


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
    failure = EmoLabelError(f"The backend at {backend['url']} gave Label Studio no prediction. Its log has the cause.")
    try:
        # The SDK has no method for this.
        trial = gateway.request("POST", f"/api/ml/{backend['id']}/predict/test", params={"random": "true"})
    except LabelStudioError as error:
        raise failure from error
    match trial:
        case {"task": {"data": dict(data)}, "response": [{"result": list()} as prediction, *_]}:
            return data, dict(prediction)
    raise failure


def authorization(credentials: Credentials) -> str:
    """The Authorization header that carries the backend's password."""
    return "Basic " + b64encode(":".join(credentials).encode()).decode()


def _ensure_webhook(gateway: Gateway, project_id: int, url: str, old_url: str, credentials: Credentials | None) -> None:
    # Label Studio makes the webhook itself, but without the password, and not at all if its address is banned.
    headers = {"Authorization": authorization(credentials)} if credentials else {}
    webhooks = gateway.client.webhooks
    webhook = backend_webhook(gateway, project_id, old_url) or backend_webhook(gateway, project_id, url)
    if webhook is None:
        gateway.call(Webhook, webhooks.create, url=_webhook_url(url), project=project_id, headers=headers)
        return
    # A change that names no actions clears them.
    actions = set(webhook["actions"])
    if not webhook["send_for_all_actions"] and _NEW_ANNOTATION not in actions:
        actions.update(_EVENTS)
    changes: dict[str, Any] = {"url": _webhook_url(url), "headers": webhook["headers"] | headers}
    gateway.call(
        Webhook, webhooks.update, webhook["id"], actions=sorted(actions), is_active=True, send_payload=True, **changes
    )


def _is_at(backend: AttachedBackend, url: str) -> bool:
    first, second = (each.rstrip("/").replace("//localhost", "//127.0.0.1") for each in (backend["url"], url))
    return first == second


def _webhooks(gateway: Gateway, project_id: int) -> list[Webhook]:
    return gateway.call(list[Webhook], gateway.client.webhooks.list, project=str(project_id))


def _webhook_url(backend_url: str) -> str:
    return f"{backend_url.rstrip('/')}/webhook"


def _explained(error: LabelStudioError, url: str) -> EmoLabelError:
    said = str(error)
    if error.status == HTTPStatus.FORBIDDEN and re.search("reserved|private|local", said):
        settings = " ".join(f"{name}={value}" for name, value in allowing_settings(url).items())
        return EmoLabelError(
            f"Label Studio refuses {url} (403), as by default it calls no private or loopback address. "
            f"Restart Label Studio with these two settings, which lift the ban for that range alone: {settings}"
        )
    if "valid URL" in said:
        return EmoLabelError(
            f"Label Studio sends no webhooks to {url}, as it wants a host name with a dot and no underscore. Use an "
            "IP address or such a name: in Docker, give the backend the network alias emolabel.localhost."
        )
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
