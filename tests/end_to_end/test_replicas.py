"""Two replicas and a worker on a real Redis, which also goes away for a while."""

import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest
import redis

from benchmarks.simulated_project import CODES, SimulatedProject, coded_sentences, plain_config
from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import HOST, free_port, running_backend
from emolabel_backend.label_studio.backends import attach_backend
from emolabel_backend.studies.client import BackendClient

PROJECT = SimulatedProject(plain_config(CODES))
SENTENCES = coded_sentences(100)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Cluster:
    def __init__(self, stack, folder, redis_program):
        self.stack, port = stack, free_port()
        self.redis_url = f"redis://{HOST}:{port}/0"
        self.redis_command = [redis_program, "--bind", HOST, "--port", str(port), "--dir", folder]
        self.start_redis()
        settings = {"EMOLABEL_REDIS_URL": self.redis_url}
        stack.enter_context(running([sys.executable, "-m", "emolabel_scripts", "worker"], env=os.environ | settings))
        self.urls = [stack.enter_context(running_backend(folder / name, settings=settings)).url for name in "ab"]
        self.clients = [stack.enter_context(httpx.Client(base_url=url, timeout=60)) for url in self.urls]

    def start_redis(self):
        self.redis = self.stack.enter_context(
            running([*self.redis_command, "--appendonly", "yes", "--appendfsync", "always"])
        )
        wait_for(self.redis_answers)

    def redis_answers(self):
        with suppress(redis.RedisError):
            return redis.Redis.from_url(self.redis_url).ping()

    def send(self, number):
        return self.clients[number % 2].post("/webhook", json=PROJECT.annotated(number, *SENTENCES[number])).status_code

    def settled(self):
        return wait_for(lambda: next((each for each in BackendClient(self.urls[0]).models() if not each.pending), None))

    def ask_both(self, path, request):
        return [client.post(path, json=request).raise_for_status().json() for client in self.clients]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, redis_server):
    with ExitStack() as stack:
        cluster = Cluster(stack, tmp_path_factory.mktemp("cluster"), redis_server)
        assert {cluster.send(number) for number in range(60)} == {201}
        yield cluster


def test_two_replicas_and_a_worker_agree_on_the_version(cluster):
    status = cluster.settled()
    assert len(status.versions) > 1
    assert cluster.ask_both("/setup", PROJECT.setup()) == [{"model_version": status.model_version}] * 2
    first, second = cluster.ask_both("/predict", PROJECT.predict("I was glad."))
    assert first == second
    pinned = BackendClient(cluster.urls[1]).pin(PROJECT.uid, 0).model_version
    assert cluster.ask_both("/setup", PROJECT.setup()) == [{"model_version": pinned}] * 2
    BackendClient(cluster.urls[0]).pin(PROJECT.uid, None)


@pytest.mark.parametrize(("outage", "number"), [("killed", 60), ("silent", 61)])
def test_while_redis_is_away_predictions_continue_and_webhooks_are_refused(cluster, outage, number):
    before = cluster.settled()
    setups = cluster.ask_both("/setup", PROJECT.setup())
    cluster.redis.send_signal(signal.SIGKILL if outage == "killed" else signal.SIGSTOP)
    assert cluster.ask_both("/setup", PROJECT.setup()) == setups
    for answer in cluster.ask_both("/predict", PROJECT.predict("I was glad.")):
        assert answer["model_version"] == before.model_version
        assert answer["results"][0]["result"][0]["value"]["choices"] == ["class 2"]
    assert cluster.send(number) == 503
    assert cluster.clients[0].get("/health").status_code == 200
    assert "emolabel_store_up 0" in cluster.clients[0].get("/metrics").text
    if outage == "killed":
        cluster.start_redis()
    else:
        cluster.redis.send_signal(signal.SIGCONT)
    assert cluster.send(number) == 201
    assert cluster.settled().annotations == before.annotations + 1


def test_an_annotation_made_while_redis_is_away_is_caught_up(gateway, tmp_path, redis_server):
    project = gateway.create_project(f"Outage {secrets.token_hex(3)}", PROJECT.label_config)
    gateway.import_tasks(project.id, [{"data": {"text": text}} for text, _ in SENTENCES[:2]])
    first, second = (task["id"] for task in gateway.tasks(project.id, annotations=False))
    answer = {"result": PROJECT.annotated(0, *SENTENCES[0])["annotation"]["result"]}

    with ExitStack() as stack:
        cluster = Cluster(stack, tmp_path, redis_server)
        gateway.request("POST", f"/api/tasks/{first}/annotations/", json=answer)
        attach_backend(gateway, project.id, cluster.urls[0])
        wait_for(lambda: cluster.settled().annotations == 1)
        cluster.redis.kill()
        gateway.request("POST", f"/api/tasks/{second}/annotations/", json=answer)
        wait_for(lambda: 'route="/webhook",status="503"' in cluster.clients[0].get("/metrics").text)
        time.sleep(1)  # The worker looks four times a second, and has to see the outage.
        cluster.start_redis()
        wait_for(lambda: cluster.settled().annotations == 2)
