"""Checking each link between this machine, Label Studio and the backend."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from emolabel_backend.label_studio import backends
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.settings import credentials_from_environment
from emolabel_backend.studies.client import BackendClient
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_config.stored_configs import is_outdated

OLDEST_VERSION = (1, 20)
NEWEST_VERSION = (1, 23)


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str
    """What was found, and for a fault how to fix it."""


def diagnose(backend_url: str, project_id: int | None = None) -> Iterator[Check]:
    """Run the checks, changing nothing. Those that an earlier fault makes pointless are left out."""
    yield (address := _check("Label Studio", _address))
    signed_in = False
    if address.ok:
        gateway = Gateway.from_environment()
        yield _check("Version", lambda: _version(gateway))
        yield (token := _check("Token", lambda: _token(gateway)))
        signed_in = token.ok
    yield _check("Backend", lambda: _backend(backend_url))
    if signed_in:
        yield _check("Backend's address", lambda: _allowed(gateway, backend_url))
        if project_id is not None:
            yield _check("Project", lambda: _project(gateway, project_id, backend_url))
        yield from _screens(gateway, project_id)


def _check(name: str, probe: Callable[[], str]) -> Check:
    try:
        return Check(name, True, probe())
    except EmoLabelError as fault:
        return Check(name, False, str(fault))


def _address() -> str:
    gateway = Gateway.from_environment()
    gateway.release()
    return f"It answers at {gateway.url}."


def _version(gateway: Gateway) -> str:
    release = gateway.release()
    version = tuple(map(int, re.findall(r"\d+", release)[:2]))
    tested = "{}.{} to {}.{}".format(*OLDEST_VERSION, *NEWEST_VERSION)
    if version < OLDEST_VERSION:
        raise EmoLabelError(f"{release} is older than the versions tested, {tested}. Upgrade Label Studio.")
    if version > NEWEST_VERSION:
        return f"{release}, newer than those tested ({tested}). Look at one shortlist before a study starts."
    return f"{release}."


def _token(gateway: Gateway) -> str:
    email = gateway.own_address()
    is_personal = gateway.client.get_auth_headers()["Authorization"].startswith("Bearer")
    return f"A {'personal' if is_personal else 'legacy'} token of {email}."


def _backend(url: str) -> str:
    BackendClient(url).models()
    return f"It answers at {url}."


def _allowed(gateway: Gateway, url: str) -> str:
    backends.check_address_allowed(gateway, url)
    return f"Label Studio is allowed to call {url}."


def _screens(gateway: Gateway, project_id: int | None) -> Iterator[Check]:
    """Outdated configs. That of a project which was not asked about is no fault, as its work may be over."""
    with suppress(EmoLabelError):  # The other checks name a missing project or a broken config.
        projects = gateway.projects() if project_id is None else [gateway.project(project_id)]
        for project in projects:
            if project.label_config and is_outdated(project.label_config):
                step = f"run `emolabel config --project {project.id} --save`"
                if project.is_of_a_study:
                    step = "run `emolabel create` on its study file"
                fault = f"Project {project.id} has an outdated config, on which Submit may ignore clicks."
                yield Check("Screen", project_id is None, f"{fault} To renew it, {step}.")


def _project(gateway: Gateway, project_id: int, url: str) -> str:
    project = gateway.project(project_id)
    reconnect = f"Run `emolabel connect {project_id} --backend {url}`."
    attached = backends.attached_backends(gateway, project_id)
    question = Question.parse(project.label_config, backends.stored_params(attached).get("question"))
    backends.check_texts(gateway, project_id, question)
    if not attached:
        raise EmoLabelError(f"Project {project_id} has no backend. {reconnect}")
    backend = attached[0]
    if backend["state"] != backends.CONNECTED:
        said = backend["error_message"] or backend["readable_state"]
        raise EmoLabelError(f"Label Studio cannot use {backend['url']} ({said}). {reconnect}")
    if fault := backends.hidden_predictions(project, backend):
        raise EmoLabelError(fault)
    webhook = backends.backend_webhook(gateway, project_id, backend["url"])
    if not (webhook and backends.sends_annotations(webhook)):
        raise EmoLabelError(f"No webhook sends annotations to the backend, so it does not learn. {reconnect}")
    credentials = credentials_from_environment()
    if credentials and webhook["headers"].get("Authorization") != backends.authorization(credentials):
        raise EmoLabelError(f"The webhook lacks the backend's password, so it does not learn. {reconnect}")
    return f"{project.title} gets predictions from {backend['url']} and sends it annotations."
