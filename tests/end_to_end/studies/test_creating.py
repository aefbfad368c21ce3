"""`create` finishes the job and duplicates nothing, whatever happened to the run before."""

import shutil
import subprocess
import sys
import time

import pytest

from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_backend.studies import imports
from emolabel_backend.studies.record import LEDGERS


class Killed(BaseException):
    pass


@pytest.fixture
def check_complete(study, gateway, texts_in):
    def check(projects, tasks):
        assert [each.id for each in gateway.projects(study.settings["name"])] == sorted(p["id"] for p in projects)
        for project in projects:
            texts = texts_in(project)
            assert len(texts) == len(set(texts)) == tasks

    return check


@pytest.fixture
def fail_once(monkeypatch):
    """Make a call to the gateway raise, after Label Studio has served it or before."""

    def arrange(method, error, *, served=True, at=2):
        real, calls = getattr(Gateway, method), []

        def failing(*arguments, **options):
            calls.append(arguments)
            answer = real(*arguments, **options) if served or len(calls) != at else None
            if len(calls) == at:
                raise error
            return answer

        monkeypatch.setattr(Gateway, method, failing)
        return calls

    monkeypatch.setattr(imports, "TASKS_AN_IMPORT", 4)
    return arrange


def start_create(study):
    return subprocess.Popen([sys.executable, "-m", "emolabel_scripts", "create", study.path])


def test_a_real_kill_during_an_import_then_two_runs_at_once(study, people, check_complete):
    study.write(people[:2], texts=study.rows(800))
    folder = SqliteStore(study.path.with_name(f"{study.settings['name']}.emolabel"))
    first = start_create(study)
    while b"give_up_at" not in b"".join(folder.read(LEDGERS.name).values()):
        assert first.poll() is None
        time.sleep(0.02)
    time.sleep(0.2)
    first.kill()
    first.wait()
    assert [run.wait() for run in [start_create(study), start_create(study)]] == [0, 0]
    check_complete(study.create(), 800)


def test_a_live_study_killed_before_its_backend_knew_the_projects(
    study, people, fail_once, check_complete, backend_url
):
    study.write(people[:2], texts=study.rows(3), backend=backend_url)
    fail_once("create_project", Killed())
    with pytest.raises(Killed):
        study.create()
    check_complete(study.create(), 3)


@pytest.mark.parametrize("method", ["create_project", "import_tasks"])
@pytest.mark.parametrize("error", [Killed(), LabelStudioError("Bad gateway", 502)])
def test_an_answer_that_never_comes(study, people, fail_once, check_complete, method, error):
    study.write(people[:2], texts=study.rows(10), setups=["no-pre"])
    fail_once(method, error)
    if isinstance(error, Killed):
        with pytest.raises(Killed):
            study.create()
    check_complete(study.create(), 10)


def test_doubles_that_arrive_late_are_removed_and_a_labelled_one_is_kept(study, people, gateway, check_complete):
    study.write(people[:1], texts=study.rows(3), setups=["no-pre"])
    (project,) = study.create()
    made = gateway.project(project["id"])
    gateway.create_project(made.title, made.label_config, description=made.description)
    gateway.import_tasks(made.id, [{"data": task["data"]} for task in gateway.tasks(made.id)])
    last = list(gateway.tasks(made.id))[-1]
    people[0].gateway.request("POST", f"/api/tasks/{last['id']}/annotations/", json={"result": people[0].answer("joy")})
    check_complete(study.create(), 3)
    assert study.pull()["task_id"].tolist() == [last["id"]]


def test_a_study_grows_and_what_would_spoil_it_is_refused(study, people, gateway, texts_in):
    study.write(people[:2], texts=study.rows(6), setups=["no-pre"], labels_per_text=2)
    first = study.create()
    labelled = people[0].label(first[0], 2)
    study.write(people[:3], texts=study.rows(9))
    grown = study.create()
    assert [each["id"] for each in grown[:2]] == [each["id"] for each in first]
    assert sorted(text for project in grown for text in texts_in(project)) == sorted(
        row["text"] for row in study.rows(9) * 2
    )

    edited = [
        {**row, "text": row["text"] + "!" * (row["text"] == labelled[0]["data"]["text"])} for row in study.rows(9)
    ]
    study.write(texts=edited)
    assert "changed or lost 1 text that people have labelled" in study.emolabel("create", study.path).err
    assert len(study.pull()) == 2
    study.write(texts=study.rows(9), setups=["default"])
    assert "setups: it was [no-pre]" in study.emolabel("create", study.path).err
    assert gateway.annotation_count(first[0]["id"]) == 2


def test_a_lost_record(study, people):
    study.write(people[:2], texts=study.rows(4), setups=["no-pre"])
    projects = study.create()
    record = study.path.with_name(f"{study.settings['name']}.emolabel")
    shutil.rmtree(record)
    assert "Run emolabel create" in study.emolabel("status", study.path).err
    assert study.create() == projects
    shutil.rmtree(record)
    study.write(texts=study.rows(5))
    assert "already has a study named" in study.emolabel("create", study.path).err


def test_deleted_projects(study, people, gateway, texts_in):
    study.write(people[:2], texts=study.rows(4), setups=["no-pre"])
    worked, idle = study.create()
    people[0].label(worked, 2)
    before = study.pull()
    for project in (worked, idle):
        gateway.request("DELETE", f"/api/projects/{project['id']}/")
    assert study.pull().equals(before)
    assert "come from the last pull" in study.pulled["notes"][0]
    _, remade = study.create()
    assert len(texts_in(remade)) == 4
    assert study.pull().equals(before)


def test_links_are_printed_in_working_order_and_projects_carry_guidelines(study, people, gateway):
    study.write(people[:2], texts=study.rows(28), setups=["no-pre"], training_rounds=1)
    printed = study.emolabel("create", study.path).out
    projects = study.create()
    assert [each["setup"] for each in projects] == ["training-1", "no-pre"] * 2
    places = [printed.index(each["url"]) for each in projects]
    assert places == sorted(places)
    assert "surprise" in gateway.request("GET", f"/api/projects/{projects[0]['id']}/")["expert_instruction"]
