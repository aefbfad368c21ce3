"""`label-studio-ml start backend`, on the 1.0.9 release in an environment of its own."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.simulated_project import SimulatedProject, plain_config
from benchmarks.waiting import wait_for
from emolabel_backend.addresses import HttpClient
from emolabel_backend.demo.servers import HOST, free_port
from emolabel_backend.studies.client import BackendClient

ROOT = Path(__file__).parents[3]
PROGRAMS = ROOT / ".plugin-host" / "bin"
TEXTS = ("I am so happy today!", "", "/etc/hostname", "I am terrified.")


@contextmanager
def plugin(folder, *options, **settings):
    assert PROGRAMS.is_dir(), "Run `make test`, which builds .plugin-host."
    # label-studio-ml runs whichever `python` comes first.
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"} | settings
    command = [PROGRAMS / "label-studio-ml", "start", "backend", "--root-dir", ROOT, *options]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True, **output) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    port = free_port()
    options = f"-p {port} --basic-auth-user user --basic-auth-pass password --log-level WARNING --check".split()
    with (
        plugin(tmp_path_factory.mktemp("plugin"), *options) as process,
        HttpClient(f"http://{HOST}:{port}", auth=("user", "password"), timeout=60) as client,
    ):
        assert any("EmoLabel is ready" in line for line in process.stdout)
        yield client


def test_it_serves_the_same_predictions_for_several_projects(client, served, ekman):
    for project in (ekman, SimulatedProject(plain_config(["Glad", "Scared"]), id=2)):
        request = project.predict(*TEXTS)
        assert client.post("/predict", json=request).json() == served.post("/predict", request)
        assert client.post("/setup", json=project.setup()).json()["model_version"] == served.version(project)


def test_it_learns_and_shows_its_pages(client, coded, sentences, monkeypatch):
    project = SimulatedProject(coded.label_config, id=3)
    for number, pair in enumerate(sentences[:40], start=1):
        assert client.post("/webhook", json=project.annotated(number, *pair)).status_code == 201
    monkeypatch.setenv("BASIC_AUTH_USER", "user")
    monkeypatch.setenv("BASIC_AUTH_PASS", "password")
    wait_for(lambda: any(len(status.versions) > 1 for status in BackendClient(str(client.base_url)).models()))
    [prediction] = client.post("/predict", json=project.predict(TEXTS[0])).json()["results"]
    assert not prediction["model_version"].endswith("v0")
    assert "history" in client.get(f"/manager/{project.uid}/model").text


def test_it_keeps_the_password_and_gives_the_cause_of_a_fault(client, ekman):
    assert client.get("/health", auth=None).status_code == 200
    assert client.post("/predict", json=ekman.predict(*TEXTS), auth=None).status_code == 401
    response = client.post("/predict", json=SimulatedProject("<View/>").predict(*TEXTS))
    assert (response.status_code, "no <Choices>" in response.json()["error"]) == (400, True)


@pytest.mark.parametrize("params", [None, 5, {"tasks": 1}])
def test_it_counts_predictions_whatever_their_params(client, ekman, params):
    def counted():
        return float(re.search(r"^emolabel_predictions_total (.*)", client.get("/metrics").text, re.MULTILINE)[1])

    before = counted()
    response = client.post("/predict", json=ekman.predict(*TEXTS) | {"params": params})
    assert len(response.json()["results"]) == counted() - before == len(TEXTS)


def test_debugging_logs_requests_and_no_text(tmp_path, ekman):
    password = {"BASIC_AUTH_USER": "user", "BASIC_AUTH_PASS": "password"}
    with plugin(tmp_path, "-p", "0", "--debug", "--model-dir", "kept", **password) as process:
        url = next(line for line in process.stdout if "EmoLabel is ready" in line).split()[-1].rstrip(".")
        with HttpClient(url, timeout=60) as client:
            client.post("/predict", json=ekman.predict(*TEXTS), auth=("user", "password"))
            assert process.stdout.readline().endswith("DEBUG POST /predict: 200\n")
            assert client.get("/metrics").status_code == 401
    assert (tmp_path / "kept" / "state.sqlite3").exists()


def test_off_loopback_it_refuses_to_start_without_a_password(tmp_path):
    with plugin(tmp_path, "--host", "0.0.0.0") as process:
        assert "BASIC_AUTH_USER and BASIC_AUTH_PASS" in process.stdout.read()
