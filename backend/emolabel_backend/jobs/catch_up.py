"""The job that makes up for lost webhooks: at start, after an outage, on "Start Training" and periodically."""

import re
import time
from http import HTTPStatus

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_backend.label_studio.gateway import Gateway, Project
from emolabel_backend.label_studio.mirror import DETAILS, SYNCS, Sync, project_uid
from emolabel_backend.label_studio.sync import sync_project, sync_sample
from emolabel_backend.logs import logger
from emolabel_backend.models.status import synced_since
from emolabel_backend.state.marks import CHANGED, TRAINING_REQUESTED, mark

_RETRY_SECONDS = 10
_UID = re.compile(r"([0-9]{1,18})\.[0-9]+")


class CatchUpJob:
    name = "catch_up"

    def __init__(self, backend: Backend, gateway: Gateway) -> None:
        self._backend, self._store = backend, backend.store
        self._gateway = gateway

    def due(self) -> list[str]:
        directory = self._backend.directory
        groups = directory.current().groups.values()
        syncs, requests = SYNCS.read(self._store), TRAINING_REQUESTED.read(self._store)
        stale_before = synced_since(directory, self._backend.settings.catch_up_seconds)

        def is_due(uid: str) -> bool:
            last = syncs.get(uid, Sync())
            is_retry = last.may_pass and last.started_at < time.time() - _RETRY_SECONDS
            return is_retry or last.started_at < stale_before or last.request != requests.get(uid)

        return [uid for group in groups for uid in group.projects if is_due(uid)]

    def run(self, subject: str) -> None:
        store, gateway = self._store, self._gateway
        last, request = SYNCS.get(store, subject) or Sync(), TRAINING_REQUESTED.get(store, subject)
        outcome: dict[str, object] = {"request": request, "started_at": time.time()}
        try:
            project = self._project(subject)
            # Label Studio sends no webhook when all tasks are deleted at once, so the sample is compared too.
            sync_sample(store, gateway, project)
            sync_project(store, gateway, project, gateway.accounts(), everything=request != last.request)
        except LabelStudioError as error:
            outcome |= {"problem": str(error), "may_pass": error.may_pass}
            if str(error) != last.problem:
                logger.warning("Catching up with %s failed. %s", subject, error)
        done = (SYNCS.get(store, subject) or last).model_copy(update=outcome)
        store.write([SYNCS.put(subject, done), *([mark(CHANGED, subject)] if request != last.request else [])])

    def _project(self, uid: str) -> Project:
        """The project of that name, and not another server's with its number."""
        url = self._gateway.url
        if named := _UID.fullmatch(uid):
            try:
                project = self._gateway.project(int(named[1]))
            except LabelStudioError as error:
                if error.status != HTTPStatus.NOT_FOUND:
                    raise
                raise LabelStudioError(
                    f"{url} has no project {named[1]}. If it was deleted, "
                    f"emolabel model {named[1]} --forget removes its texts from the backend too.",
                    error.status,
                ) from None
            details = DETAILS.get(self._store, uid) or project
            if project_uid(project.id, project.created_at) == uid and details.created_at == project.created_at:
                return project
        raise LabelStudioError(
            f"It is not a project of the Label Studio at {url}, so it learns from webhooks alone.", HTTPStatus.NOT_FOUND
        )
