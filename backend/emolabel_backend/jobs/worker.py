"""Threads that take jobs from a huey queue, and refill it from the marks in the store."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol

from huey import MemoryHuey, RedisHuey
from huey.serializer import JSONSerializer
from redis import ConnectionPool, RedisError

from emolabel_backend.backend import Backend
from emolabel_backend.jobs.guests import DeliveryJob, GuestsJob
from emolabel_backend.jobs.orders import OrderJob
from emolabel_backend.jobs.review import ReviewJob
from emolabel_backend.jobs.token_check import TokenCheckJob
from emolabel_backend.label_studio.linked_texts import own_gateway
from emolabel_backend.logs import log_failure
from emolabel_backend.state.interface import StoreUnavailableError
from emolabel_models.encoders import fetch_in_background

_PAUSE_SECONDS = 0.25
_PAUSE_AFTER_FAILURE_SECONDS = 10
_REDIS_TIMEOUT_SECONDS = 5


class Job(Protocol):
    name: str

    def due(self) -> Iterable[str]:
        """The projects or groups that need it now."""

    def run(self, subject: str) -> None: ...


def start_worker(backend: Backend) -> None:
    """One thread for each kind of job, so that a long catch-up never holds up the scores."""
    fetch_in_background()
    jobs: list[Job] = [
        ReviewJob(backend),
        TokenCheckJob(backend),
        OrderJob(backend, publishes=True),
        OrderJob(backend, publishes=False),
    ]
    jobs.append(GuestsJob(backend))
    if gateway := own_gateway():
        from emolabel_backend.jobs.catch_up import CatchUpJob
        from emolabel_backend.jobs.deal import DealJob, NeedsJob

        jobs += CatchUpJob(backend, gateway), DealJob(backend, gateway), NeedsJob(backend)
        jobs.append(DeliveryJob(backend, gateway))
    for job in jobs:
        threading.Thread(target=_work, args=(backend, job), name=job.name, daemon=True).start()


def _work(backend: Backend, job: Job) -> None:
    name, options = f"emolabel_{job.name}", {"serializer": JSONSerializer(), "results": False}
    if url := backend.settings.redis_url:
        pool = ConnectionPool.from_url(url, socket_timeout=_REDIS_TIMEOUT_SECONDS)
        queue = RedisHuey(name, connection_pool=pool, blocking=False, **options)
    else:
        queue = MemoryHuey(name, **options)

    def run(subject: str) -> None:
        with _surviving(job), backend.store.lock(f"{job.name}:{subject}") as held:
            if held and subject in job.due():
                job.run(subject)

    enqueue = queue.task(name=job.name)(run)
    while True:
        time.sleep(_PAUSE_SECONDS)
        with _surviving(job):
            due = job.due()
            if not queue.pending_count():
                for subject in due:
                    enqueue(subject)
            while task := queue.dequeue():
                queue.execute(task)


@contextmanager
def _surviving(job: Job) -> Iterator[None]:
    """A job that fails stays due, so it is enough to carry on."""
    try:
        yield
    except StoreUnavailableError, RedisError:
        pass
    except Exception as error:
        log_failure(job.name, error)
        time.sleep(_PAUSE_AFTER_FAILURE_SECONDS)
