import json

import httpx
import pytest

from benchmarks.simulated_project import CODES, SimulatedProject, coded_sentences, plain_config
from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import HOST, free_port, running_backend
from emolabel_backend.studies.client import BackendClient

PROJECT = SimulatedProject(plain_config(CODES), id=12)
SENTENCES = coded_sentences(200)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with running_backend(tmp_path_factory.mktemp("backend")) as server:
        teach(server.url, range(40))
        yield server.url


def teach(url, numbers):
    with httpx.Client(base_url=url) as client:
        for number in numbers:
            client.post("/webhook", json=PROJECT.annotated(number, *SENTENCES[number])).raise_for_status()
    wait_for(lambda: not BackendClient(url).models()[0].pending)


def served_version(url):
    return httpx.post(f"{url}/predict", json=PROJECT.predict("Hello"), timeout=60).json()["model_version"]


def test_it_lists_the_models_and_one_models_history(emolabel, url):
    assert served_version(url) in emolabel("model", "--backend", url).out
    assert "served" in emolabel("model", 12, "--backend", url).out
    assert json.loads(emolabel("model", "Project 12", "--backend", url, "--json").out)["projects"] == [12]


def test_a_rollback_holds_through_more_learning_until_it_is_unpinned(emolabel, url):
    earlier, newest = (version.name for version in BackendClient(url).models()[0].versions[-2:])
    assert "is pinned" in emolabel("model", 12, "--rollback", "--backend", url).out
    teach(url, range(40, 200))
    assert served_version(url) == earlier
    emolabel("model", 12, "--pin", 0, "--backend", url)
    assert served_version(url).endswith("v0")
    assert "none to go back to" in emolabel("model", 12, "--rollback", "--backend", url).err
    emolabel("model", 12, "--unpin", "--backend", url)
    assert served_version(url) == BackendClient(url).models()[0].versions[-1].name != newest


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["7"], "no project or study '7'"),
        (["12", "--pin", "99"], "no version 99"),
        (["12", "--pin", "0", "--unpin"], "only one of"),
        (["--rollback"], "Name the project"),
    ],
)
def test_a_mistake_gives_its_cause(emolabel, url, arguments, cause):
    outcome = emolabel("model", *arguments, "--backend", url)
    assert (outcome.code, cause in outcome.err) == (1, True)


def test_a_backend_that_is_down_is_named(emolabel):
    assert "start it with emolabel serve" in emolabel("model", "--backend", f"http://{HOST}:{free_port()}").err
