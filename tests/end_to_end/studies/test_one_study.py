"""A live study has one state, whoever asks, and outlives its backend."""

import re
import shutil
from pathlib import Path

import httpx

from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import free_port, running_backend
from emolabel_backend.label_studio.backends import backend_webhook
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_backend.studies.client import BackendClient
from emolabel_backend.studies.study import Study
from emolabel_config.stored_configs import is_outdated

OLD_CONFIG = Path(__file__).parents[2] / "config/configs-0.2.0/shortlist.xml"


def words(html):
    return " ".join(re.sub(r"(?s)<(style|svg).*?</\1>|<[^>]*>", " ", html).split())


def page(url):
    return words(httpx.get(url, timeout=120).raise_for_status().text)


def test_status_the_pages_and_the_model_agree(study, people, gateway, tmp_path):
    careful, sloppy, leaver, judge = people
    rows = study.rows(12)
    hard = rows[0]["text"]
    with running_backend(tmp_path / "state") as backend:
        study.write(people[:3], texts=rows, labels_per_text=3, blind=0, backend=backend.url)
        created = study.run("create")
        first, second, third = created["projects"]
        careful.label(first)
        sloppy.label(second, choose=lambda text: "joy" if text == hard or "(5)" in text else sloppy.truth(text))
        for task in gateway.tasks(third["id"]):
            author = {rows[1]["text"]: judge} | {row["text"]: leaver for row in rows[6:10]}
            if person := author.get(text := task["data"]["text"]):
                answer = {"result": person.answer(person.truth(text))}
                person.gateway.request("POST", f"/api/tasks/{task['id']}/annotations/", json=answer)
        study.run("redeal", "--from", leaver.email)
        (decisions,) = study.run("adjudicate", "--by", judge.email)["projects"]
        judge.label(decisions, choose=lambda text: "fear" if text == hard else judge.truth(text))

        status = study.run("status")
        wait_for(lambda: not BackendClient(backend.url).models()[0].pending)
        manager = page(created["manager_page"])
        scores = {each["annotator"]: each["score"] for each in status["annotators"]}
        shown = re.findall(
            r"(\S+@example.com) (?:[^@]*? )?[A-Z]\w+ [A-Z]\w+, level . (\d+|unrated) ", manager.split("Annotators")[1]
        )
        in_order = [*sorted((careful.email, sloppy.email), key=scores.get, reverse=True), leaver.email]
        assert shown == [
            (name, "unrated" if scores[name] is None else str(round(100 * scores[name]))) for name in in_order
        ]
        assert "left the study" in manager
        assert f"by {judge.email} (wrong account" in manager

        board = page(created["pages"][careful.email])
        assert f"Score {round(100 * scores[careful.email])} " in board
        assert "of 2 Level" in board

        offline = tmp_path / "report.html"
        assert study.emolabel("report", study.path, "-o", offline).code == 0
        live = page(created["manager_page"] + "/report")
        assert re.findall(r"\d\.\d+", live) == re.findall(r"\d\.\d+", words(offline.read_text()))
        assert "row-" in page(created["manager_page"] + "/earned-seeds.csv")

        learned = Study(SqliteStore(tmp_path / "state"), status["model"]["group"])
        labels = learned.training_labels().consensus
        assert learned.question.scheme.names[labels.targets[labels.texts.index(hard)]] == "fear"


def test_create_restores_a_backend_that_lost_its_state(study, people, gateway, tmp_path):
    port, person = free_port(), people[0]
    with running_backend(tmp_path / "state", port) as backend:
        study.write([person], texts=study.rows(8), blind=0.5, backend=backend.url)
        created = study.run("create")
        (project,) = created["projects"]
        person.label(project, 4)
        before = study.pull()
    assert study.pull().equals(before)
    assert "did not answer" in study.pulled["notes"][0]

    shutil.rmtree(tmp_path / "state")
    with running_backend(tmp_path / "state", port) as backend:
        assert not any(each["result"] for each in person.next_task(project)["predictions"])
        assert "Run emolabel create" in study.run("status")["notes"][0]
        assert study.run("create")["pages"] == created["pages"]
        assert study.pull().equals(before)
        wait_for(lambda: "4 of 8" in page(created["manager_page"]))
        person.label(project, 4)
        table = study.pull()
        assert ((table["shown"] != "") == (table["setup"] == "default")).all()
        assert (table["shown"] != "").sum() == 4

        shutil.rmtree(study.path.with_name(f"{study.settings['name']}.emolabel"))
        assert study.pull().equals(table)


def test_a_page_says_why_it_may_be_stale(study, people, gateway, label_studio, tmp_path):
    settings = {
        "LABEL_STUDIO_URL": label_studio.url,
        "LABEL_STUDIO_API_KEY": "0" * 40,
        "EMOLABEL_CATCH_UP_SECONDS": "1",
    }
    with running_backend(tmp_path / "state", settings=settings) as backend:
        study.write(people[:1], texts=study.rows(2), backend=backend.url)
        created = study.run("create")
        webhook = backend_webhook(gateway, created["projects"][0]["id"], backend.url)
        gateway.request("PATCH", f"/api/webhooks/{webhook['id']}/", json={"is_active": False})
        wait_for(lambda: re.search("Last heard .* UTC.* did not accept the token", page(created["manager_page"])))
        assert "check for missed answers failed" in page(created["pages"][people[0].email])


def test_what_is_changed_by_hand_in_label_studio(study, people, gateway):
    person = people[0]
    study.write([person], texts=study.rows(3), setups=["no-pre"])
    (project,) = study.create()
    config = gateway.project(project["id"]).label_config
    edited = config.replace('name="emotion"', 'name="feeling"').replace(
        "<Choice ", '<Choice value="pride"/><Choice ', 1
    )
    gateway.update_project(project["id"], label_config=edited)
    gateway.import_tasks(project["id"], [{"data": {"text": "By hand"}}])
    for task, label in zip(gateway.tasks(project["id"]), ("joy", "pride", "fear", "anger"), strict=True):
        result = [person.answer(label)[0] | {"from_name": "feeling"}]
        person.gateway.request("POST", f"/api/tasks/{task['id']}/annotations/", json={"result": result})
    table = study.pull()
    assert table["item"].tolist() == ["row-0", "row-1", "row-2", str(task["id"])]
    assert sorted(table["label"]) == ["anger", "fear", "joy", "pride"]
    notes = " ".join(study.run("status")["notes"])
    assert "emotion was renamed feeling" in notes
    assert "offers pride" in notes


def test_a_mistyped_adjudicator_is_corrected_and_a_skipped_dispute_handed_on(study, people, texts_in):
    study.write(people[:2], texts=study.rows(2), setups=["no-pre"], labels_per_text=2)
    for person, project, label in zip(people, study.create(), ("joy", "fear"), strict=False):
        person.label(project, choose=lambda text, label=label: label)
    mistyped = study.run("adjudicate", "--by", "typo@exmaple.com")
    assert "No account has the address typo@exmaple.com" in mistyped["notes"][-1]
    wrong, right = study.run("adjudicate", "--by", people[2].email)["projects"]
    assert (texts_in(wrong), len(texts_in(right))) == ([], 2)
    people[2].label(right, 1)
    (skipped,) = people[2].label(right, 1, lambda text: None)
    last = study.run("adjudicate", "--by", people[3].email)["projects"][-1]
    assert texts_in(last) == [skipped["data"]["text"]]


def test_a_text_that_nobody_could_take_goes_to_the_next_person_added(study, people, texts_in):
    rows = study.rows(3)
    study.write(people[:2], texts=rows, setups=["no-pre"], labels_per_text=2)
    first, second = study.create()
    people[0].label(first)
    people[1].label(second, choose=lambda text: None if text == rows[1]["text"] else people[1].truth(text))
    assert not any(each["added"] for each in study.run("redeal", "--short")["projects"])
    study.write(people[:3])
    assert texts_in(study.create()[2]) == [rows[1]["text"]]


def test_create_repairs_a_screen_whose_submit_ignores_the_mouse(study, people, gateway):
    study.write(people[:1], texts=study.rows(1), scheme=["joy", "fear", "anger", "sadness"])
    (project,) = study.create()
    gateway.update_project(project["id"], label_config=OLD_CONFIG.read_text())
    assert is_outdated(gateway.project(project["id"]).label_config)
    study.create()
    assert not is_outdated(gateway.project(project["id"]).label_config)
