"""The guests' door."""

import json
from contextlib import closing

import httpx
import pandas as pd
import pytest

from benchmarks.simulated_guest import SimulatedGuest
from benchmarks.waiting import wait_for
from emolabel_backend.studies.client import BackendClient
from emolabel_backend.studies.deals import close_study
from emolabel_backend.studies.guests.tables import Tables

from .conftest import Person

PROLIFIC = "?PROLIFIC_PID=5f3a9c&STUDY_ID=77&SESSION_ID=s3cret"


def rightly(text):
    return {Person.truth(text): 1}


def wrongly(text):
    return {"fear" if Person.truth(text) == "joy" else "joy": 1}


def work(guest, count=1000, choose=rightly):
    for _ in range(count):
        if guest.reach_a_text():
            guest.answer(choose)
        else:
            break
    return guest


@pytest.fixture
def arrive():
    """Open a link in a browser that has no cookies."""
    with httpx.HTTPTransport() as transport:

        def open_link(url):
            guest = SimulatedGuest(httpx.Client(transport=transport))
            guest.response = guest.open(url)
            return guest

        yield open_link


@pytest.fixture
def create(study, dealer_url):
    def create_with(guests, people=(), texts=12, **settings):
        study.write(people, texts=study.rows(texts), backend=dealer_url, guests=guests, **settings)
        return study.run("create")

    return create_with


def test_a_worker_goes_from_the_link_to_the_code(study, create, arrive, gateway):
    guests = {"places": 2, "answers": 8, "consent": "Mind <b>this</b>.", "code": "C1PAY"}
    created = create(guests, seeds=study.rows(4, 50), training_texts=study.rows(7, 70), seeds_per_person=2, blind=0.5)
    guest = arrive(created["join_url"] + PROLIFIC)
    assert "Mind <b>this</b>." in guest.page.text()
    guest.press()
    assert "First come 7 texts" in guest.page.text()

    work(guest, 1, wrongly)
    assert guest.state["feedback"]["words"].startswith("We expected: ")
    work(guest, 6 + 1)
    task = guest.state["tasks"][0]
    guest.answer(wrongly)
    guest.send("answer", item=task["item"], answer=rightly(task["text"]), seconds=1)  # As after a lost reply.
    for _ in range(2):
        guest.send("undo", item=task["item"])
    assert (guest.state["tasks"][0], guest.state["done"]) == (task, 1)
    work(guest, 1)
    work(guest, 1, lambda text: None)
    assert "C1PAY" not in guest.open(guest.address).text
    assert {*guest.state["tasks"][0]} == {"item", "text", "context", "shortlist"}
    assert len(guest.state["tasks"]) == 2
    assert work(guest).code == "C1PAY"
    assert guest.page.css_first("a").attributes["href"] == "https://app.prolific.com/submissions/complete?cc=C1PAY"

    (project,) = created["projects"]
    wait_for(lambda: gateway.annotation_count(project["id"]) >= 7 + 8)
    table = study.pull()
    assert dict(zip(table["text"], table["label"], strict=True)) == {
        text: next(iter(answer)) for text, answer in guest.answers.items() if answer
    }
    assert {*table["annotator"]} == {"5f3a9c"}
    assert {*table["flag"], *table["lead_time"]} == {"", 5}
    assert ((table["shown"] == "") == (table["setup"] == "no-pre")).all()
    assert (table["suggested"] != "").all()
    assert (table["task_id"] > 0).all()
    assert not {"guest", "receipt", "round"} & {*table}
    assert (study.pull("--training")["setup"] == "training-1").sum() == 7
    stored = json.dumps(list(gateway.tasks(project["id"])))
    assert (stored.count('"receipt"'), stored.count("seed"), stored.count("gold")) == (7 + 8, 0, 0)

    status = study.run("status", "-o", pay := study.path.with_name("pay.csv"))
    assert [(each["annotator"], each["done"], each["skipped"]) for each in status["annotators"]] == [("5f3a9c", 7, 1)]
    (row,) = pd.read_csv(pay).to_dict("records")
    assert {"id": "5f3a9c", "answers": 7, "seed_accuracy": 1, "recommendation": "approve"}.items() <= row.items()
    study.run("status", "-o", pay.with_suffix(".txt"))
    assert pay.with_suffix(".txt").read_text() == "5f3a9c\n"


def test_coming_back_resumes_and_an_id_alone_reads_nothing(study, create, arrive):
    link = create({"places": 2, "answers": 3})["join_url"]
    worker, typed = work(arrive(link + PROLIFIC), 1), work(arrive(link + "?workerId=A1B2"), 1)
    assert "no free place" in arrive(link).page.text()

    own_page = worker.address
    assert worker.open(link + "?PROLIFIC_PID=5f3a9c").url == own_page
    assert arrive(link + PROLIFIC).press().url == own_page
    for query in ("?PROLIFIC_PID=5f3a9c", "?PROLIFIC_PID=5f3a9c&SESSION_ID=guess"):
        assert arrive(link + query).press().status_code == 403

    second = arrive(link + "?workerId=a1b2")
    second.press()
    assert second.address != typed.address
    assert (second.state["done"], second.state["undo"]) == (1, None)
    second.send("undo", item=typed.state["undo"])
    assert second.state["done"] == 1
    assert second.request("GET", f"{second.address}/standing").text == ""
    assert work(second).code
    third = arrive(link + "?workerId=A1B2")
    assert second.code not in third.press().text
    assert second.code in typed.open(typed.address).text
    assert study.pull()["annotator"].value_counts().to_dict() == {"A1B2": 3, "5f3a9c": 1}


def test_places_and_tasks_come_back(study, create, arrive):
    guests = {"places": 1, "answers": 6, "idle_minutes": 0.03, "code": "C1PAY"}
    link = create(guests, texts=6, training_texts=study.rows(5, 70))["join_url"]
    careless = work(arrive(link + PROLIFIC), choose=wrongly)
    assert "your part ends here" in careless.page.text()
    assert careless.code
    assert "C1PAY" not in careless.page.html

    volunteer = arrive(link)
    form = {"secret": volunteer.page.css_first("input").attributes["value"]}
    assert arrive(link).open(link, **form).url == volunteer.open(link, **form).url  # A double click.
    work(volunteer, 5 + 2)
    wait_for(lambda: "I agree" in arrive(link).page.text())
    study.write(guests=guests | {"idle_minutes": 30})
    study.create()
    assert len(work(arrive(link + "?workerId=A2")).answers) == 4
    volunteer.open(volunteer.address)
    assert "no free place" in volunteer.press().text

    assert study.pull()["item"].is_unique
    found = {each["state"]: (each["answers"], each["recommendation"]) for each in study.run("status")["guests"]}
    assert found == {"finished": (4, "approve"), "left": (2, "review"), "screened out": (0, "review")}


def test_mechanical_turk_previews_and_takes_the_assignment(study, create, arrive):
    link = create({"places": 1, "answers": 1})["join_url"]
    preview = arrive(link + "?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE&hitId=3H")
    assert "https://*.mturk.com" in preview.response.headers["Content-Security-Policy"].partition("frame-ancestors")[2]
    assert not preview.page.css("form")
    accepted = link + "?assignmentId=3A&hitId=3H&workerId=AW&turkSubmitTo="
    assert arrive(accepted + "https://example.org").response.status_code == 403

    form = work(arrive(accepted + "https://workersandbox.mturk.com/")).page.css_first("form")
    assert form.attributes["action"] == "https://workersandbox.mturk.com/mturk/externalSubmit"
    assert form.css_first("[name=assignmentId]").attributes["value"] == "3A"


def test_private_links_revoking_and_closing(study, create, arrive, people):
    created = create({"places": 2, "private_links": True}, people[:1], labels_per_text=2)
    (link,), join = created["private_links"].values(), created["join_url"]
    assert len(created["projects"]) == 1
    named, guest, other = (work(arrive(url), 2) for url in (link, join + PROLIFIC, join))

    study.run("revoke", people[0].email, "5f3a9c", "--join-link")
    assert [arrive(url).response.status_code for url in (link, guest.address, join)] == [404] * 3
    renewed = study.run("create")
    assert arrive(renewed["join_url"] + PROLIFIC).press().status_code == 403
    named = work(arrive(renewed["private_links"][people[0].email]), 1)
    assert named.state["done"] == 3

    close_study(study.path)
    assert "has ended" in arrive(renewed["join_url"]).page.text()
    work(named, 1)
    assert work(other).code
    counts = study.pull()["annotator"].value_counts()
    assert (counts[people[0].email], counts["5f3a9c"], counts.sum()) == (3, 2, 7)


def test_label_studio_is_the_record(study, create, arrive, gateway, people, dealer_url):
    created = create({"places": 1, "answers": 6})
    project, guest = created["projects"][0]["id"], work(arrive(created["join_url"] + PROLIFIC), 5)
    with closing(BackendClient(dealer_url)) as store:
        wait_for(lambda: not store.count(Tables(store, created["manager_page"].rpartition("/")[2]).outbox.name))
    edited, deleted, added_to, twin, *_ = gateway.tasks(project)
    own, disgust = people[0].gateway, {"result": Person.answer("disgust")}
    own.request("PATCH", f"/api/annotations/{edited['annotations'][0]['id']}/", json=disgust)
    gateway.delete_tasks(project, [deleted["id"]])
    own.request("POST", f"/api/tasks/{added_to['id']}/annotations/", json=disgust)
    gateway.import_tasks(project, [{"data": twin["data"], "annotations": [disgust]}])  # As if it had come late.

    work(guest)
    expected = sorted(guest.answers.keys() - {deleted["data"]["text"]})
    wait_for(lambda: sorted(task["data"]["text"] for task in gateway.tasks(project)) == expected, 60)
    table = study.pull()
    assert sorted(table["text"][table["annotator"] == "5f3a9c"]) == expected
    assert {*table[table["flag"] != ""][["text", "annotator", "label", "flag"]].itertuples(index=False)} == {
        (edited["data"]["text"], "5f3a9c", "disgust", f"overwritten by {people[0].email}"),
        (added_to["data"]["text"], people[0].email, "disgust", "wrong account: meant for guests"),
    }


def test_bad_requests_store_nothing(study, create, arrive):
    link = create({"places": 2})["join_url"]
    for query in ("?PROLIFIC_PID={{%PROLIFIC_PID%}}", "?workerId=ann@example.com", "?workerId==1%2B1"):
        assert arrive(link + query).response.status_code == 403
    guest, other = arrive(link), arrive(link)
    assert guest.reach_a_text()
    assert other.reach_a_text()
    base = guest.address.rpartition("/")[0]
    for url in (
        link[:-1],
        link + "é",
        f"{base}/{other.address.rpartition('/')[2]}",
        guest.address.replace("study-", "x"),
    ):
        assert arrive(url).response.status_code == 404

    def post(**changes):
        body = {"item": guest.state["tasks"][0]["item"], "answer": {"joy": 1}, "seconds": 1} | changes
        return guest.http.post(f"{guest.address}/answer", json=body).status_code

    assert [post(answer={"pride": 1}), post(answer={}), post(seconds=-1), post(item="x" * 40_000)] == [400] * 3 + [413]
    assert post(item=guest.state["tasks"][1]["item"]) == 200
    assert 429 in (post(item="") for _ in range(250))
    assert other.request("GET", other.address).status_code == 200
    assert study.run("status")["done"] == 0
