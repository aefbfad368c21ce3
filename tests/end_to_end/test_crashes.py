"""Servers and workers are killed at random moments, while annotations and predictions stream in."""

import multiprocessing
import socket
import threading
import time
from contextlib import suppress
from itertools import count
from random import Random

import httpx
import pytest

from benchmarks.simulated_project import CODES, SimulatedProject, coded_sentences, plain_config
from benchmarks.waiting import wait_for
from emolabel_backend.backend import Backend
from emolabel_backend.demo.servers import HOST, free_port
from emolabel_backend.label_studio.rows import read_rows
from emolabel_backend.models.status import REVIEWS
from emolabel_backend.settings import Settings
from emolabel_backend.studies.client import BackendClient

SENTENCES = coded_sentences(40)
RUN = "import os, emolabel_scripts.main as m; os.environ.update(settings); m.main(arguments)"
# Children are forked with the imports done, so that kills land in their work and not in their start.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        "emolabel_scripts.main",
        "emolabel_backend.web.app",
        "emolabel_backend.jobs.worker",
        "emolabel_backend.studies.dashboard_figures",
        "emolabel_backend.studies.study",
        "onnxruntime",
        "scipy.optimize",
        "scipy.special",
        "scipy.sparse",
        "tokenizers",
        "emolabel_backend.web.server",
        "emolabel_backend.state.redis",
    ]
)


class Command:
    def __init__(self, arguments, settings):
        self.names = {"arguments": [str(argument) for argument in arguments], "settings": settings}
        self.start()

    def start(self):
        self.process = FORKS.Process(target=exec, args=(RUN, self.names))
        self.process.start()

    def kill(self):
        self.process.kill()
        self.process.join()
        assert self.process.exitcode == -9


class Traffic(threading.Thread):
    """Labels one project after another, so that there is always a model in training. Never repeats a webhook."""

    def __init__(self, url):
        super().__init__(daemon=True)
        self.url, self.stop = url, threading.Event()
        self.acknowledged, self.answers, self.refusals = [], {}, []

    def run(self):
        with httpx.Client(base_url=self.url, timeout=60) as client:
            for step in count():
                if self.stop.wait(0.01):
                    return
                project_id, number = divmod(step, len(SENTENCES))
                project, earlier = (
                    SimulatedProject(plain_config(CODES), max(0, project_id - age)) for age in (0, number % 4)
                )
                with suppress(httpx.TransportError):
                    if self.accepted(client.post("/webhook", json=project.annotated(number, *SENTENCES[number]))):
                        self.acknowledged.append((project.uid, number))
                    if self.accepted(response := client.post("/predict", json=earlier.predict("I was glad."))):
                        self.answers.setdefault(response.json()["model_version"], set()).add(response.text)
                    continue
                wait_for(lambda: self.stop.is_set() or is_up(self.url), pause=0.02)

    def accepted(self, response):
        if not response.is_success:
            self.refusals.append(response.text)
        return response.is_success


def is_up(url):
    with suppress(OSError), socket.create_connection((HOST, httpx.URL(url).port)):
        return True


@pytest.mark.parametrize(("shared", "kills"), [(True, 50), (False, 10)], ids=["redis", "embedded"])
def test_kills_lose_no_acknowledged_annotation_and_never_show_half_a_model(tmp_path, redis_url, shared, kills):
    port, random = free_port(), Random(0)
    url, own_redis = f"http://{HOST}:{port}", redis_url.replace("/0", "/1") if shared else None
    settings = {
        "EMOLABEL_REDIS_URL": own_redis or "",
        "LABEL_STUDIO_URL": "",
        "BASIC_AUTH_USER": "",
        "BASIC_AUTH_PASS": "",
    }
    observer = Backend.for_working(Settings(tmp_path, redis_url=own_redis))
    commands = [Command(["serve", "--port", port, "--data-dir", tmp_path], settings)]
    commands += [Command(["worker"], settings)] if shared else []
    traffic = Traffic(url)
    traffic.start()

    def work_done(command):
        return observer.store.read(REVIEWS.name) if command is commands[-1] else len(traffic.acknowledged)

    try:
        for kill in range(kills):
            victim = commands[kill % len(commands)]
            before = work_done(victim)
            wait_for(lambda: work_done(victim) != before, pause=0.02)  # noqa: B023
            time.sleep(random.uniform(0, 0.15))
            victim.kill()
            victim.start()
        traffic.stop.set()
        traffic.join()
        wait_for(lambda: is_up(url) and not any(status.pending for status in BackendClient(url).models()), pause=0.5)
        statuses = BackendClient(url).models()
    finally:
        traffic.stop.set()
        for command in commands:
            command.process.kill()

    groups = observer.directory.current().groups
    stored = {(uid, task) for uid in groups for task in read_rows(observer.store, uid, None)["task_id"]}
    assert set(traffic.acknowledged) <= stored
    assert sum(status.annotations for status in statuses) == len(stored)
    assert traffic.refusals == [note for status in statuses for note in status.notes] == []
    assert len(traffic.answers) > 1
    assert {len(answers) for answers in traffic.answers.values()} == {1}
    for group in groups.values():
        for version in group.history:
            assert observer.directory.ranker(group.recipe, version).label_count_ == version.labels
