"""An adaptive study on a real Label Studio, dealt by a real backend."""

from collections import Counter

import pytest
from playwright.sync_api import expect

import emolabel_models
from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import free_port, running_backend
from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_models.studies.queues import AHEAD

from ..screens.annotators import Hand, option
from .test_one_study import page


@pytest.fixture(scope="module")
def token(label_studio):
    return {"LABEL_STUDIO_URL": label_studio.url, "LABEL_STUDIO_API_KEY": label_studio.token}


def label_one(person, project, choose=None):
    """The task that was labelled, or None if the stream has none."""
    try:
        return person.label(project, 1, choose)[0]
    except LabelStudioError as error:
        if error.status != 404:
            raise
        return None


def label(person, project, count, choose=None):
    """A script is quicker than any person, so it may have to wait for the backend."""
    return [wait_for(lambda: label_one(person, project, choose), 60) for _ in range(count)]


def has_shortlist(task):
    return any(prediction["result"] for prediction in task["predictions"])


def test_kills_and_a_drop_out_lose_and_double_nothing(study, people, gateway, token, texts_in, tmp_path):
    port, (ann, ben) = free_port(), people[:2]
    with running_backend(tmp_path / "state", port, token) as backend:
        settings = {"design": "adaptive", "budget": 80, "sample": 0.3, "backend": backend.url}
        study.write([ann, ben], texts=study.rows(400), seeds=study.rows(3, 900), **settings)
        first, second = projects = study.create()
        assert [project["tasks"] for project in projects] == [AHEAD] * 2
        label(ben, second, 3, lambda text: None)
        shown = label(ann, first, 12)
        wait_for(lambda: gateway.counts(first["id"]).tasks > AHEAD, 60, pause=0.01)
        backend.process.kill()
    label(ben, second, 10)  # No webhook of these arrives.
    with running_backend(tmp_path / "state", port, token):
        # Ben has stopped, and nobody has said so. He keeps only the three tasks that may be within his reach.
        shown += label(ann, first, 80 - 10 - 3 - 12)
        study.run("redeal", "--from", ben.email)
        shown += label(ann, first, 3)
        assert label_one(ann, first) is None
        status, table = study.run("status"), study.pull()
        assert "The budget is spent" in study.emolabel("status", study.path).out

    assert len(table) == 80
    assert any("labels only some of its texts" in note for note in study.pulled["notes"])
    assert [len(set(texts_in(each))) for each in projects] == [len(texts_in(each)) for each in projects] == [70, 13]
    own, sampled = table[table["annotator"] == ann.email], table[table["sampled"]]
    aided = dict(zip(own["text"], own["setup"] == "default", strict=True))
    assert {task["data"]["text"]: has_shortlist(task) for task in shown} == aided
    assert set(sampled["setup"]) == {"no-pre"}
    assert 12 <= len(sampled) <= 26
    assert status["left"] == 0
    expected = {"budget": 80, "spent": 80, "sampled": len(sampled), "texts": 400, "state": "spent"}
    assert status["spending"].items() >= expected.items()
    assert status["spending"]["labelled"] == table["item"][table["seed"] == ""].nunique()


def test_a_small_study_asks_again_where_people_differ_and_stops_by_itself(study, people, dealer_url):
    ann, ben, cy = people[:3]
    study.write([ann, ben], texts=study.rows(6), design="adaptive", budget=4, sample=0.5, backend=dealer_url)
    study.write(training_rounds=1, training_texts=study.rows(2, 50))
    for person, training in zip((ann, ben), study.create()[::2], strict=True):
        person.label(training)
    assert study.run("status")["spending"]["spent"] == 0
    assert "asks again by itself" in study.emolabel("redeal", study.path, "--disputed").err

    study.write([ann, ben, cy], texts=study.rows(14), budget=100)
    created = study.run("create")
    projects = [project for project in created["projects"] if project["stage"] == "work"]
    own_views = {ann: "anger", ben: "fear", cy: "joy"}

    def work_until_it_stops():
        for person, project in zip(own_views, projects, strict=True):
            while label_one(person, project, lambda text, p=person: own_views[p] if "(5)" in text else p.truth(text)):
                pass
        status = study.run("status")
        return status if status["spending"]["state"] != "running" else None

    status, table = wait_for(work_until_it_stops, 90, pause=0.5), study.pull()
    answers = Counter(table["item"])
    assert (len(answers), answers["row-5"]) == (14, 3)
    assert min(answers.values()) < 3
    assert (status["spending"]["state"], status["spending"]["settled"], status["left"]) == ("exhausted", 13, 0)
    assert status["agreement"]["value"] == emolabel_models.krippendorff_alpha(table[table["sampled"]]).value

    decision = next(each for each in study.run("adjudicate", "--by", ann.email)["projects"] if each["added"])
    assert [task["data"]["text"][-4:] for task in ann.label(decision)] == ["(5)."]
    wait_for(lambda: study.run("status")["spending"]["state"] == "settled", 60, pause=0.5)
    wait_for(lambda: "Settled 14 " in page(created["manager_page"]), 60, pause=0.5)


def test_the_stream_does_not_run_dry_under_a_mouse(study, people, gateway, dealer_url, page_for):
    person = people[0]
    study.write([person], texts=study.rows(300), design="adaptive", budget=200, setups=["no-pre"], backend=dealer_url)
    (project,) = study.create()
    person.label(project, 24)
    editor, seen = page_for(person.account), []
    editor.goto(project["url"])
    hand, text = Hand(editor, "mouse"), editor.locator(".lsf-richtext__container").first
    for _ in range(AHEAD - 24 + 3):
        expect(text).to_contain_text(").")
        expect(text).not_to_have_text(seen[-1] if seen else "")
        seen.append(text.inner_text())
        expect(option(editor, person.truth(seen[-1]))).to_be_visible()
        hand.choose(person.truth(seen[-1]))
        hand.press("Submit")
    table = study.pull()
    assert len(table) == table["text"].nunique() == AHEAD + 3
    assert (table["label"] == table["gold"]).all()


@pytest.mark.parametrize(("key", "said"), [(None, "has no Label Studio token"), ("0" * 40, "did not accept the token")])
def test_a_backend_that_cannot_deal_is_refused_before_anything_is_made(
    study, people, gateway, token, tmp_path, key, said
):
    with running_backend(tmp_path / "state", settings=key and token | {"LABEL_STUDIO_API_KEY": key}) as backend:
        study.write(people[:1], texts=study.rows(9), design="adaptive", budget=5, backend=backend.url)
        assert said in study.emolabel("create", study.path).err
    assert not list(gateway.projects(study.settings["name"]))
