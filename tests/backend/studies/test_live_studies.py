from dataclasses import replace
from types import SimpleNamespace

import pytest

from emolabel_backend.jobs import review
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme
from emolabel_models.studies.keys import item_key

HAPPY = "I am so happy today!"


@pytest.fixture
def team(coded):
    return {"ann@example.com": replace(coded, id=1), "bo@example.com": replace(coded, id=2)}


def test_a_studys_projects_share_one_model(served, team, coded, sentences):
    ann, bo = team.values()
    outsider = replace(coded, id=3)
    first = served.register(team)["model_version"]
    assert served.version(ann) == served.version(bo) == first
    served.label(ann, sentences[:100])
    served.review()
    assert served.version(bo) == served.version(ann) != first
    assert served.accuracy(bo, sentences[-50:]) > 0.8
    assert served.version(outsider) == first


def test_blind_items_get_nothing_and_the_backend_remembers_what_they_missed(served, ekman):
    group = served.register({"ann": ekman}, blind={"item-2"})["manager_page"].split("/")[-1]
    shown, blind = served.post("/predict", ekman.predict(HAPPY, HAPPY))["results"]
    assert blind == {"model_version": shown["model_version"], "score": 0.0, "result": []}
    shortlist = [entry["value"]["choices"][0] for entry in shown["result"]]
    assert served.client.get(f"/api/studies/{group}/withheld").json == {"ann": {"item-2": shortlist}}
    served.deliver(ekman.annotated(2, HAPPY, "joy"))
    votes = served.study(group).votes
    assert votes[["setup", "shown", "suggested"]].to_numpy().tolist() == [["no-pre", "", "|".join(shortlist)]]


def test_a_frozen_study_repeats_its_imported_predictions_and_never_learns(served, team, sentences):
    ann = team["ann@example.com"]
    version = served.register(team, frozen=True)["model_version"]
    served.label(ann, sentences[:60])
    served.deliver(ann.event("START_TRAINING"))
    served.review()
    request = ann.predict(HAPPY, HAPPY)
    request["tasks"][0]["predictions"] = [{"result": [{"from_name": "rank1"}], "score": 0.5}]
    assert [each["result"] for each in served.post("/predict", request)["results"]] == [[{"from_name": "rank1"}], []]
    assert served.version(ann) == version
    assert served.status(ann).annotations == 60


def test_registering_again_keeps_the_links_and_the_projects(served, team):
    first = served.register(team)
    assert served.register(team, projects=[]) == first
    assert served.status(team["bo@example.com"]).projects == [1, 2]


def test_a_study_learns_from_its_training_file_at_once(served, team, sentences):
    served.register(team, examples=sentences[:100])
    served.review()
    assert served.accuracy(team["ann@example.com"], sentences[-50:]) > 0.8


def test_a_study_that_is_made_afresh_starts_from_nothing(served, team, coded, sentences):
    first = served.register(team)["model_version"]
    served.label(team["ann@example.com"], sentences[:60])
    served.review()
    assert served.register(team)["model_version"] != first
    assert served.register({"ann@example.com": replace(coded, id=9)})["model_version"] == first


@pytest.mark.parametrize("fault", [{"seeds": {"item-1": "glee"}}, {"model": "glee"}])
def test_a_wrong_registration_is_refused_whole(served, coded, fault):
    study = {"key": "k", "name": "n", "label_config": coded.label_config, "annotators": []} | fault
    assert '"glee"' in served.post("/api/studies", study, 400)["error"]
    assert served.client.get("/api/models").json == []


def test_a_backend_that_does_not_know_a_study_gives_its_tasks_no_shortlist(served, ekman):
    request = ekman.predict(HAPPY)
    assert served.post("/predict", request)["results"][0]["result"]
    request["tasks"][0]["data"]["item"] = item_key(HAPPY)
    assert served.post("/predict", request)["results"][0]["result"] == []
    with_panel = replace(
        ekman, label_config=Question.for_scheme(get_scheme("ekman")).render(panel_url="http://a.b/panel/study-1/2")
    )
    assert served.version(with_panel) != served.version(ekman)
    assert served.shortlists(with_panel, HAPPY) == [[]]


def test_the_mean_cost_of_an_annotation_does_not_grow(served, ekman, monkeypatch):
    """Counted in votes read, for annotations that come ten a second."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(review, "time", SimpleNamespace(monotonic=lambda: clock.now))
    served.register({"ann": ekman}, frozen=True)
    events = [ekman.annotated(number, f"Text {number}", "joy") for number in range(4100)]
    bulk = {part: [event[part] for event in events[:4000]] for part in ("annotation", "task")}
    served.deliver(ekman.event("ANNOTATIONS_CREATED", **bulk))
    served.review()
    job, reviews = review.ReviewJob(served.backend), 0
    for event in events[4000:]:
        served.deliver(event)
        clock.now += 0.1
        for name in job.due():
            job.run(name)
            reviews += 1
    assert 0 < reviews * 4000 / 100 <= 400
    clock.now += 2
    assert job.due()
