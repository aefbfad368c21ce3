"""Calls to a running backend, with the password from BASIC_AUTH_USER and BASIC_AUTH_PASS."""

from collections.abc import Mapping
from http import HTTPStatus

import httpx
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_json

from emolabel_backend.addresses import backend_address
from emolabel_backend.api.messages import (
    AnnotatorLinks,
    ModelStatus,
    Pin,
    RegisteredStudy,
    StudyRegistration,
    study_group,
)
from emolabel_backend.settings import credentials_from_environment
from emolabel_config.errors import EmoLabelError

_TIMEOUT = httpx.Timeout(60, connect=5)


def register_study(backend_url: str, study: StudyRegistration) -> RegisteredStudy:
    """Tell the backend about a study. The links that come back are the same on every call."""
    reply = _call(backend_url, "POST", "api/studies", RegisteredStudy, study)
    root = backend_address(backend_url)
    links = {
        annotator: AnnotatorLinks(pseudonym=own.pseudonym, panel=root + own.panel, page=root + own.page)
        for annotator, own in reply.links.items()
    }
    return reply.model_copy(update={"links": links, "manager_page": root + reply.manager_page})


def study_status(backend_url: str, key: str) -> ModelStatus:
    """The state of the model that a study's projects share."""
    return _call(backend_url, "GET", f"api/models/{study_group(key)}", ModelStatus)


def withheld_shortlists(backend_url: str, key: str) -> dict[str, dict[str, list[str]]]:
    """By annotator and item, the shortlist that the backend would have shown for a blind item."""
    return _call(backend_url, "GET", f"api/studies/{study_group(key)}/withheld", dict[str, dict[str, list[str]]])


def model_statuses(backend_url: str) -> list[ModelStatus]:
    """The model of every project and study that the backend knows."""
    return _call(backend_url, "GET", "api/models", list[ModelStatus])


def pin_model(backend_url: str, group: str, version: int | None) -> ModelStatus:
    """Serve this version until further notice, or with None the newest again."""
    return _call(backend_url, "PUT", f"api/models/{group}/pin", ModelStatus, Pin(version=version))


def forget_model(backend_url: str, group: str) -> None:
    """Remove all that the backend keeps of a project or a study."""
    _call(backend_url, "DELETE", f"api/models/{group}", dict[str, str])


def send_event(backend_url: str, event: Mapping[str, object]) -> None:
    """Deliver what Label Studio would have sent, had the backend been there."""
    _call(backend_url, "POST", "webhook", dict[str, str], event)


def _call[Reply](backend_url: str, method: str, path: str, reply: type[Reply], body: object = None) -> Reply:
    root = backend_address(backend_url)
    try:
        response = httpx.request(
            method,
            f"{root}/{path}",
            content=to_json(body) if body else None,
            headers={"Content-Type": "application/json"},
            auth=credentials_from_environment(),
            timeout=_TIMEOUT,
        )
    except (httpx.RequestError, httpx.InvalidURL) as error:
        raise EmoLabelError(
            f"The backend at {root} did not answer ({error or type(error).__name__}). "
            "Check the address, and start it with emolabel serve."
        ) from None
    if response.status_code == HTTPStatus.UNAUTHORIZED:
        raise EmoLabelError(
            f"The backend at {root} wants its password. "
            "Set BASIC_AUTH_USER and BASIC_AUTH_PASS to the values that it was started with."
        )
    try:
        if not response.is_success:
            raise EmoLabelError(_Refusal.model_validate_json(response.content).error)
        return TypeAdapter(reply).validate_json(response.content)
    except ValidationError:
        raise EmoLabelError(
            f"{root} did not answer as an EmoLabel backend does (status {response.status_code}). "
            "Give the address that emolabel serve prints."
        ) from None


class _Refusal(BaseModel):
    error: str
