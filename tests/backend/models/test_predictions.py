from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.simulated_project import CODES, SimulatedProject, plain_config, task
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme, scheme_from_labels
from emolabel_models.rankers import RANKER_NAMES, make_ranker, rank_texts, save_ranker

HAPPY, AFRAID = "I am so happy today!", "I am terrified of the dark."
EMOTIONS = dict(zip(CODES, ["anger", "joy", "fear", "sadness", "surprise", "disgust"], strict=True))

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters(exclude_categories=())),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "data", "id"]), inner),
    max_leaves=6,
)


def test_the_shortlist_is_the_offline_one(served, ekman):
    offline = rank_texts(make_ranker(), [HAPPY, AFRAID])
    assert served.shortlists(ekman, HAPPY, AFRAID) == [list(ranking.shortlist) for ranking in offline]
    assert [ranking.labels[0] for ranking in offline] == ["joy", "fear"]


def test_under_one_version_a_text_has_one_shortlist_alone_or_in_bulk(served, ekman, sentences):
    texts, shown = [text for text, _ in sentences[:200]], {}
    for _ in range(2):
        version = served.version(ekman)
        shown[version] = served.shortlists(ekman, *texts)
        assert shown[version] == [served.shortlists(ekman, text)[0] for text in texts]
        assert served.version(ekman) == version
        served.review()
    unfitted, adapted = (
        [list(ranking.shortlist) for ranking in rank_texts(make_ranker().fit(corpus), texts)] for corpus in ([], texts)
    )
    assert list(shown.values()) == [unfitted, adapted]


def test_imported_tasks_make_a_new_version_at_once_and_few_more(served, ekman, sentences):
    for first in range(0, 900, 60):
        tasks = [task(number, sentences[number][0]) for number in range(first, first + 60)]
        served.deliver(ekman.event("TASKS_CREATED", tasks=tasks))
        served.review()
    assert [version.texts for version in served.status(ekman).versions] == [0, 60, 120, 240, 480]


def test_a_config_with_five_slots_is_scored_on_five(served, sentences):
    rates = []
    for slots in (3, 5):
        project = SimulatedProject(Question.for_scheme(get_scheme("ekman"), slots).render(), id=slots)
        served.version(project, {"model": "pre-we"})
        labels = get_scheme("ekman").names
        served.label(project, [(text, labels[number % 7]) for number, (text, _) in enumerate(sentences[:200])])
        served.review()
        rates.append(served.status(project).trial.hit_rate)
    assert rates[1] > rates[0] + 0.15


def test_predictions_carry_the_version_of_setup(served, ekman):
    answer = served.post("/predict", ekman.predict(HAPPY, ""))
    assert {each["model_version"] for each in answer["results"]} == {served.version(ekman)}


def test_a_teams_own_config_gets_its_aliases_and_the_whole_ranking(served):
    project = SimulatedProject("""<View><Text name="body" value="$message"/>
        <Choices name="topic" toName="body"><Choice value="Billing"/><Choice value="Delivery"/></Choices>
        <Choices name="q2" toName="body"><Choice value="😢 Sad" alias="s"/><Choice value="Happy" alias="h"/></Choices>
    </View>""")
    request = project.predict() | {"tasks": [{"id": 1, "data": {"$undefined$": HAPPY}}]}
    [[entry]] = [each["result"] for each in served.post("/predict", request)["results"]]
    assert (entry["from_name"], entry["to_name"], entry["value"]) == ("q2", "body", {"choices": ["h"]})
    assert [ranked["label"] for ranked in entry["meta"]["ranking"]] == ["h", "s"]


def test_projects_keep_their_own_labels(served, ekman):
    other = SimulatedProject(plain_config(["Scared", "Cheerful"]), id=2)
    served.version(ekman), served.version(other)
    without_config = {"project": other.uid, "tasks": other.predict(AFRAID)["tasks"]}
    assert served.post("/predict", without_config)["results"][0]["result"][0]["value"] == {"choices": ["Scared"]}
    assert served.shortlists(ekman, AFRAID)[0][0] == "fear"


def test_odd_texts_do_not_spoil_their_batch(served, ekman):
    shortlists = served.shortlists(ekman, "", None, 42, [HAPPY], HAPPY * 100_000, "So happy \ud83d", HAPPY)
    assert [shown[:1] for shown in shortlists] == [[], [], [], [], ["joy"], ["joy"], ["joy"]]


@given(st.lists(st.fixed_dictionaries({}, optional={"data": json_values, "id": json_values}), max_size=4))
def test_any_tasks_get_one_prediction_each(served, ekman, tasks):
    assert len(served.post("/predict", ekman.predict() | {"tasks": tasks})["results"]) == len(tasks)


def test_a_large_batch_keeps_its_order(served, ekman):
    assert [shown[0] for shown in served.shortlists(ekman, *[HAPPY, AFRAID, AFRAID] * 200)] == [
        "joy",
        "fear",
        "fear",
    ] * 200


def test_a_config_with_no_control_says_what_is_missing(served):
    project = SimulatedProject('<View><Text name="text" value="$text"/></View>')
    assert "no <Choices>" in served.post("/setup", project.setup(), 400)["error"]
    assert "no <Choices>" in served.post("/predict", project.predict(HAPPY), 400)["error"]


def test_the_version_changes_only_where_stored_predictions_would_not_fit(start, ekman):
    scheme, version = get_scheme("ekman"), start().version(ekman)
    with_panel = replace(ekman, label_config=Question.for_scheme(scheme).render(panel_url="http://localhost/panel"))
    assert start().version(with_panel) == version
    assert start().version(replace(ekman, label_config=plain_config(scheme.names))) != version
    assert start(model="pre-we").version(ekman) != version


@pytest.mark.parametrize("name", [name for name in RANKER_NAMES if name != "large"])
def test_every_ranker_serves_a_prediction(start, ekman, sentences, name):
    served = start(model=name)
    assert len(served.shortlists(ekman, HAPPY)[0]) == 3
    served.label(ekman, [(text, EMOTIONS[code]) for text, code in sentences[:40]])
    served.review()
    [group] = served.backend.directory.current().groups.values()
    assert served.backend.directory.ranker(group.recipe, group.served).name == name
    assert served.version(ekman).startswith(name)
    assert len(served.shortlists(ekman, HAPPY)[0]) == 3


def test_the_default_stands_in_for_a_ranker_without_labels_and_says_so(start, ekman):
    served = start(model="naive-bayes")
    served.version(ekman)
    assert served.shortlists(ekman, HAPPY)[0][0] == "joy"
    assert "default ranker stands in" in served.status(ekman).notes[0]


@pytest.mark.parametrize("params", [{"model": "pre-we"}, '{"model": "Pre-WE"}'])
def test_extra_params_choose_one_projects_ranker(served, ekman, params):
    version, other = served.version(ekman, params), replace(ekman, id=2)
    assert version.startswith("pre-we-")
    assert served.post("/predict", ekman.predict(HAPPY))["model_version"] == version
    assert served.version(other).startswith("default-")
    assert served.version(ekman, "").startswith("default-")


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"model": "best"}, 'no ranker "best"'),
        ({"encoder": "someone/model"}, "encoder"),
        ({"coverage": 95}, "between 0 and 1"),
        ({"question": "mood"}, "named 'mood'"),
        ("model=pre-we", "as JSON"),
    ],
)
def test_wrong_extra_params_give_the_cause(served, ekman, params, cause):
    assert cause in served.post("/setup", ekman.setup(params), 400)["error"]


@pytest.fixture
def trained_folder(tmp_path, sentences):
    texts, labels = zip(*sentences[:100], strict=True)
    save_ranker(make_ranker("default", scheme_from_labels(CODES)).fit(texts, labels), tmp_path / "model")
    return str(tmp_path / "model")


def test_a_request_cannot_name_a_folder(served, coded, trained_folder):
    assert "no ranker" in served.post("/setup", coded.setup({"model": trained_folder}), 400)["error"]


def test_a_trained_folder_is_served_as_it_is(start, coded, ekman, sentences, trained_folder):
    served = start(model=trained_folder)
    version = served.version(coded)
    served.label(coded, sentences[100:160])
    served.review()
    assert served.accuracy(coded, sentences[-50:]) > 0.8
    assert served.version(coded) == version
    assert "was trained for the labels class 1" in served.post("/setup", ekman.setup(), 400)["error"]


def test_coverage_sets_the_length_once_there_are_labels(start, sentences):
    project = SimulatedProject(Question.for_scheme(scheme_from_labels(CODES), 5).render())
    served = start(coverage=0.9)
    served.version(project)
    assert len(served.shortlists(project, HAPPY)[0]) == 3
    assert "fixed length" in served.status(project).notes[0]
    served.label(project, sentences[:200])
    served.review()
    texts, labels = zip(*sentences[-300:], strict=True)
    shortlists = served.shortlists(project, *texts)
    assert sum(label in shown for shown, label in zip(shortlists, labels, strict=True)) >= 0.85 * 300
    assert sum(map(len, shortlists)) < 2 * 300
    assert served.status(project).notes == []


def test_coverage_also_reaches_a_ranker_that_learns_nothing(start, ekman, sentences):
    served = start(model="pre-we", coverage=0.8)
    served.label(ekman, [(text, EMOTIONS[code]) for text, code in sentences[:60]])
    served.review()
    assert (served.status(ekman).notes, served.version(ekman)[-2:]) == ([], "v1")
