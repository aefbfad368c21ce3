import json
from pathlib import Path

import pytest

from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import free_port, running_backend
from emolabel_backend.label_studio.backends import attached_backends, backend_webhook, stored_params

TEAM_CONFIG = """<View><Text name="body" value="$review"/>
  <Choices name="topic" toName="body"><Choice value="billing"/><Choice value="delivery"/></Choices>
  <Choices name="tone" toName="body">
    <Choice value="Happy" alias="h"/><Choice value="ANGRY" alias="a"/><Choice value="no emotion" alias="n"/>
  </Choices></View>"""
PASSWORD = {"BASIC_AUTH_USER": "team", "BASIC_AUTH_PASS": "a long password"}


@pytest.fixture
def project(gateway):
    made = gateway.create_project("Reviews", TEAM_CONFIG)
    gateway.import_tasks(made.id, [{"data": {"review": "I am furious, this is an outrage!"}}])
    return made


def faults(outcome):
    return {check["name"]: check["detail"] for check in json.loads(outcome.out)["checks"] if not check["ok"]}


def test_connect_attaches_once_checks_a_prediction_and_changes_nothing_else(emolabel, gateway, project, backend_url):
    assert (
        "connect" in faults(emolabel("doctor", "--backend", backend_url, "--project", project.id, "--json"))["Project"]
    )
    assert emolabel("connect", project.id, "--backend", backend_url).code == 0
    [entry] = json.loads(emolabel("connect", project.id, "--backend", backend_url, "--json").out)["prediction"][
        "result"
    ]
    assert (entry["from_name"], entry["value"]) == ("tone", {"choices": ["a"]})
    assert len(attached_backends(gateway, project.id)) == 1
    assert gateway.project(project.id).label_config == project.label_config
    assert gateway.counts(project.id).predictions == 0
    assert emolabel("doctor", "--backend", backend_url, "--project", project.id).code == 0


def test_connect_says_when_the_project_hides_predictions(emolabel, gateway, project, backend_url):
    gateway.update_project(project.id, show_collab_predictions=False)
    assert "Settings > Annotation" in emolabel("connect", project.id, "--backend", backend_url).err
    assert not gateway.project(project.id).show_collab_predictions


def test_the_password_reaches_the_backend_and_its_webhook(emolabel, gateway, project, tmp_path, monkeypatch):
    with running_backend(tmp_path / "backend", settings=PASSWORD) as backend:
        assert "BASIC_AUTH_USER" in emolabel("connect", project.id, "--backend", backend.url).err
        for name, value in PASSWORD.items():
            monkeypatch.setenv(name, value)
        assert emolabel("connect", project.id, "--backend", backend.url).code == 0
        assert emolabel("doctor", "--backend", backend.url, "--project", project.id).code == 0
        webhook = backend_webhook(gateway, project.id, backend.url)
        gateway.request("PATCH", f"/api/webhooks/{webhook['id']}/", json={"headers": {}})
        assert (
            "lacks the backend's password" in emolabel("doctor", "--backend", backend.url, "--project", project.id).out
        )


def test_a_backend_that_is_not_running_is_named(emolabel, gateway, project):
    url = f"http://127.0.0.1:{free_port()}"
    assert "emolabel serve" in emolabel("connect", project.id, "--backend", url).err
    assert list(faults(emolabel("doctor", "--backend", url, "--json"))) == ["Backend"]
    assert attached_backends(gateway, project.id) == []


def test_doctor_tells_a_wrong_address_from_a_wrong_token(emolabel, label_studio, backend_url, monkeypatch):
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "0" * 40)
    assert list(faults(emolabel("doctor", "--backend", backend_url, "--json"))) == ["Token"]
    monkeypatch.setenv("LABEL_STUDIO_URL", backend_url)
    assert list(faults(emolabel("doctor", "--backend", backend_url, "--json"))) == ["Label Studio"]


def test_connect_keeps_earlier_choices_and_follows_the_backend_to_a_new_address(
    emolabel, gateway, project, backend_url
):
    link = gateway.labelling_url(project.id)
    assert "names an emotion" in emolabel("connect", link, "--backend", backend_url, "--question", "topic").err
    moved = backend_url.replace("127.0.0.1", "localhost")
    assert "predicts `topic`" in emolabel("connect", link, "--backend", moved, "--model", "pre-we").out
    assert stored_params(attached_backends(gateway, project.id)) == {"question": "topic", "model": "pre-we"}
    webhooks = gateway.request("GET", "/api/webhooks/", params={"project": project.id})
    assert [webhook["url"] for webhook in webhooks] == [f"{moved}/webhook"]


def test_connect_hands_over_earlier_annotations_which_can_be_forgotten(emolabel, gateway, project, backend_url):
    answer = {"from_name": "tone", "to_name": "body", "type": "choices", "value": {"choices": ["h"]}}
    gateway.import_tasks(project.id, [{"data": {"review": "Lovely"}, "annotations": [{"result": [answer]}]}] * 3)
    assert "3 annotations" in emolabel("connect", project.id, "--backend", backend_url).out
    status = ("model", project.id, "--backend", backend_url)
    wait_for(lambda: json.loads(emolabel(*status, "--json").out)["annotations"] == 3)
    wait_for(lambda: emolabel(*status, "--forget").code == 0)
    assert "knows no project" in emolabel(*status).err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--backend", "localhost:9090"], "no web address"),
        (["--model", "nope"], 'no ranker "nope"'),
    ],
)
def test_a_mistyped_option_is_named(emolabel, project, backend_url, options, cause):
    assert cause in emolabel("connect", project.id, "--backend", backend_url, *options).err


def test_a_config_that_shows_a_missing_field_is_a_fault(emolabel, gateway, project, backend_url):
    gateway.update_project(project.id, label_config=TEAM_CONFIG.replace("$review", "$text"))
    found = faults(emolabel("doctor", "--backend", backend_url, "--project", project.id, "--json"))
    assert "shows $text" in found["Project"]


def test_a_host_without_a_dot_is_explained_before_anything_is_stored(emolabel, gateway, project, backend_url):
    dotless = backend_url.replace("127.0.0.1", "2130706433")  # The same address, as one number.
    assert "emolabel.localhost" in emolabel("connect", project.id, "--backend", dotless).err
    assert attached_backends(gateway, project.id) == []
    assert "with a dot" in faults(emolabel("doctor", "--backend", dotless, "--json"))["Backend's address"]


@pytest.mark.parametrize("chosen", [["ANNOTATION_CREATED", "ANNOTATION_UPDATED"], []], ids=["customised", "cleared"])
def test_a_webhook_keeps_its_actions_and_goes_on_sending(emolabel, gateway, project, backend_url, chosen):
    connect = ("connect", project.id, "--backend", backend_url)
    doctor = ("doctor", "--backend", backend_url, "--project", project.id, "--json")
    assert emolabel(*connect).code == 0
    webhook = backend_webhook(gateway, project.id, backend_url)
    gateway.client.webhooks.update(webhook["id"], send_for_all_actions=False, actions=chosen, headers={"X-Team": "a"})
    assert list(faults(emolabel(*doctor))) == ([] if chosen else ["Project"])

    assert emolabel(*connect).code == emolabel(*doctor).code == 0
    webhook = backend_webhook(gateway, project.id, backend_url)
    assert (webhook["headers"], webhook["send_for_all_actions"]) == ({"X-Team": "a"}, False)
    assert not chosen or sorted(webhook["actions"]) == chosen
    answer = {"from_name": "tone", "to_name": "body", "type": "choices", "value": {"choices": ["h"]}}
    gateway.client.annotations.create(gateway.first_tasks(project.id, 1)[0]["id"], result=[answer])
    wait_for(lambda: json.loads(emolabel("model", project.id, "--backend", backend_url, "--json").out)["annotations"])


def test_only_untouched_tasks_are_deleted_and_a_project_can_be(gateway, project):
    gateway.import_tasks(project.id, [{"data": {"review": text}} for text in ("labelled", "skipped", "not chosen")])
    ids = [task["id"] for task in gateway.tasks(project.id)]
    gateway.client.annotations.create(ids[1], result=[])
    gateway.client.annotations.create(ids[2], result=[], was_cancelled=True)
    gateway.delete_untouched_tasks(project.id, ids[:3])
    assert [task["id"] for task in gateway.tasks(project.id)] == ids[1:]
    assert gateway.annotation_count(project.id) == 2
    gateway.delete_project(project.id)
    assert project.id not in [each.id for each in gateway.projects()]


def test_doctor_names_an_outdated_config_and_the_step_that_renews_it(emolabel, gateway, backend_url):
    config = (Path(__file__).parents[1] / "config/configs-0.2.0/shortlist.xml").read_text()
    own = gateway.create_project("Old screen", config)
    study = gateway.create_project("Old study", config, description="[emolabel a b c]")
    doctor = ("doctor", "--backend", backend_url)
    overview = emolabel(*doctor)
    assert overview.code == 0 and f"Project {own.id} has an outdated config" in overview.out
    assert "`emolabel create`" in faults(emolabel(*doctor, "--project", study.id, "--json"))["Screen"]
    assert f"config --project {own.id} --save`" in faults(emolabel(*doctor, "--project", own.id, "--json"))["Screen"]
    gateway.update_project(own.id, label_config=emolabel("config", "--project", own.id).out)
    assert "Screen" not in faults(emolabel(*doctor, "--project", own.id, "--json"))
