"""The backend learns from a real Label Studio: by webhook, and by catching up."""

import secrets
from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.simulated_project import CODES, EPOCH, SimulatedProject, coded_sentences
from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import free_port, running_backend
from emolabel_backend.label_studio.backends import attach_backend, backend_webhook
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_backend.studies.client import BackendClient
from emolabel_backend.studies.study import Study
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme, scheme_from_labels

CONFIG = Question.for_scheme(scheme_from_labels(CODES)).render()
SENTENCES = coded_sentences(200)
PASSWORD = {"BASIC_AUTH_USER": "user", "BASIC_AUTH_PASS": "password"}


def result(label):
    return [{"from_name": "emotion", "to_name": "text", "type": "choices", "value": {"choices": [label]}}]


def make_project(gateway, texts, config=CONFIG):
    project = gateway.create_project(f"Live {secrets.token_hex(3)}", config)
    gateway.import_tasks(project.id, [{"data": {"text": text, "item": f"item-{n}"}} for n, text in enumerate(texts)])
    return project, [task["id"] for task in gateway.tasks(project.id, annotations=False)]


def annotate(gateway, task_id, label):
    return gateway.request("POST", f"/api/tasks/{task_id}/annotations/", json={"result": result(label)})["id"]


def settled_status(url, project, annotations):
    def settled():
        statuses = (status for status in BackendClient(url).models() if project.id in status.projects)
        return next((each for each in statuses if each.annotations == annotations and not each.pending), None)

    return wait_for(settled)


def test_the_model_improves_as_accounts_label(label_studio, gateway, tmp_path, monkeypatch):
    for name, value in PASSWORD.items():
        monkeypatch.setenv(name, value)
    accounts = [label_studio.sign_up(f"{secrets.token_hex(4)}@example.com") for _ in range(2)]
    annotators = [Gateway(label_studio.url, account.token) for account in accounts]
    project, task_ids = make_project(gateway, [text for text, _ in SENTENCES[:60]])

    def first_suggestions_right():
        selected = {"selectedItems": {"all": False, "included": task_ids[40:]}}
        action = {"id": "retrieve_tasks_predictions", "project": project.id}
        gateway.request("POST", "/api/dm/actions/", params=action, json=selected)
        predictions = sorted(
            gateway.request("GET", "/api/predictions/", params={"project": project.id}), key=lambda each: each["id"]
        )
        firsts = {each["task"]: each["result"][0]["value"]["choices"][0] for each in predictions}
        return sum(
            firsts[task_id] == label for task_id, (_, label) in zip(task_ids[40:], SENTENCES[40:60], strict=True)
        )

    with running_backend(tmp_path / "state", settings=PASSWORD) as backend:
        attach_backend(gateway, project.id, backend.url)
        before = first_suggestions_right()
        for number in range(40):
            annotate(annotators[number % 2], task_ids[number], SENTENCES[number][1])
        settled_status(backend.url, project, annotations=40)
        assert first_suggestions_right() >= max(14, before + 5)
    assert not any(secret in backend.log.read_text() for secret in ("password", SENTENCES[0][0]))


def test_it_catches_up_after_an_outage_on_request_and_periodically(label_studio, gateway, tmp_path):
    project, task_ids = make_project(gateway, [text for text, _ in SENTENCES[:6]])
    token = {"LABEL_STUDIO_URL": label_studio.url, "LABEL_STUDIO_API_KEY": label_studio.token}
    folder, port = tmp_path / "state", free_port()
    simulated = SimulatedProject(CONFIG, project.id, project.created_at)

    def stored_labels(uid=simulated.uid):
        votes = Study(SqliteStore(folder), uid).votes
        return dict(zip(map(task_ids.index, votes["task_id"]), votes["label"], strict=True))

    with running_backend(folder, port, token) as backend:
        attached = attach_backend(gateway, project.id, backend.url)
        annotations = [annotate(gateway, task_id, CODES[0]) for task_id in task_ids[:3]]
        settled_status(backend.url, project, annotations=3)
    gateway.request("PATCH", f"/api/annotations/{annotations[0]}/", json={"result": result(CODES[1])})
    gateway.request("DELETE", f"/api/annotations/{annotations[1]}/")
    gateway.request("DELETE", f"/api/tasks/{task_ids[2]}/")
    annotate(gateway, task_ids[3], CODES[2])
    expected = {0: CODES[1], 3: CODES[2]}

    with running_backend(folder, port, token) as backend:
        wait_for(lambda: stored_labels() == expected)
        webhook = backend_webhook(gateway, project.id, backend.url)
        gateway.request("PATCH", f"/api/webhooks/{webhook['id']}/", json={"is_active": False})
        annotate(gateway, task_ids[4], CODES[3])
        gateway.client.ml.train(attached["id"])
        wait_for(lambda: stored_labels() == expected | {4: CODES[3]})

    with running_backend(folder, port, token | {"EMOLABEL_CATCH_UP_SECONDS": "2"}) as backend:
        namesake = replace(simulated, created_at=EPOCH)
        httpx.post(f"{backend.url}/setup", json=namesake.setup()).raise_for_status()
        wait_for(
            lambda: any(
                "not a project of" in note for each in BackendClient(backend.url).models() for note in each.notes
            )
        )
        annotate(gateway, task_ids[5], CODES[4])
        wait_for(lambda: stored_labels() == expected | {4: CODES[3], 5: CODES[4]})
        assert stored_labels(namesake.uid) == {}

        gateway.request("DELETE", f"/api/projects/{project.id}/tasks/")  # "Delete all tasks" sends no webhook.
        texts = [text.encode() for text, _ in SENTENCES[:6]]
        wait_for(lambda: not any(text in file.read_bytes() for file in folder.glob("state.*") for text in texts))
    assert label_studio.token not in backend.log.read_text()


@pytest.fixture
def one_person_study(label_studio, gateway, tmp_path):
    """A backend, and a project of three tasks with a panel, of which the second is blind."""
    scheme = get_scheme("ekman")
    study = {"key": "k", "name": "Pilot", "label_config": Question.for_scheme(scheme).render(), "annotators": ["ann"]}
    with running_backend(tmp_path / "state") as backend:
        panel = backend.url + httpx.post(f"{backend.url}/api/studies", json=study).json()["links"]["ann"]["panel"]
        project, _ = make_project(
            gateway, ["Hooray!", "Hooray!", "Oh no."], Question.for_scheme(scheme).render(panel_url=panel)
        )
        member = {"id": project.id, "created_at": project.created_at.isoformat(), "annotator": "ann"}
        study["projects"] = [member | {"tasks": 3, "blind": ["item-1"]}]
        httpx.post(f"{backend.url}/api/studies", json=study).raise_for_status()
        attach_backend(gateway, project.id, backend.url)
        yield backend, project


def test_the_panel_follows_the_work_and_labelling_outlasts_the_backend(
    one_person_study, label_studio, gateway, page_for
):
    backend, project = one_person_study
    page = page_for(label_studio)
    options = page.locator(".emo-pick .lsf-choice:visible")

    def answer():
        page.locator(".emo-pick .lsf-choice:has(input[name=joy])").click()
        page.get_by_role("button", name="submit").first.click()

    with page.expect_response(lambda response: response.url.endswith("item=item-0")) as first:
        page.goto(gateway.labelling_url(project.id))
    assert "0 of 3" in first.value.text()
    expect(options).to_have_count(4, timeout=60_000)
    with page.expect_response(lambda response: response.url.endswith("item=item-1")) as second:
        answer()
    assert "1 of 3" in second.value.text()
    expect(options).to_have_count(7, timeout=60_000)
    page.wait_for_function("document.querySelector('.emo-panel img').naturalWidth === 260")
    backend.process.kill()
    answer()
    expect(page.locator(".emo-text")).to_contain_text("Oh no.", timeout=60_000)
    answer()
    wait_for(lambda: gateway.counts(project.id).annotations == 3, pause=0.5)
