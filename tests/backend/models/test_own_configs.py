"""Teams' own tags, and every kind of answer: what the backend suggests, and what it learns."""

from dataclasses import replace

import pytest

from benchmarks.simulated_project import CODES, SimulatedProject
from emolabel_config.question import Question, Ranking
from emolabel_config.schemes import scheme_from_labels

HAPPY, AFRAID = "I am so happy today!", "I am terrified of the dark."
TURN_CONFIGS = {
    "repeater": """<View><Repeater on="$turns"><Text name="t_{{idx}}" value="$turns[{{idx}}].text"/>
        <Choices name="e_{{idx}}" toName="t_{{idx}}">OPTIONS</Choices></Repeater></View>""",
    "paragraphs": """<View><Paragraphs name="t" value="$turns"/>
        <ParagraphLabels name="e" toName="t">LABELS</ParagraphLabels></View>""",
}


def with_options(config, labels):
    options = "".join(f'<Choice value="{label}"/>' for label in labels)
    return SimulatedProject(config.replace("OPTIONS", options).replace("LABELS", options.replace("Choice", "Label")))


def suggested(served, project, data):
    (prediction,) = served.post("/predict", project.predict() | {"tasks": [{"id": 1, "data": data}]})["results"]
    answers = Question.parse(project.label_config).decode_turns(prediction["result"])
    return {turn: set(response.labels) for turn, response in answers.items()}


def dialogue(*texts):
    return {"turns": [{"author": "A", "text": text} for text in texts]}


@pytest.mark.parametrize("control", ['Choices choice="multiple"', "Taxonomy"])
def test_several_emotions_are_ticked_where_several_can_be(served, control):
    config = f'<View><Text name="t" value="$text"/><{control} name="e" toName="t">OPTIONS</{control.split()[0]}></View>'
    project = with_options(config, ["anger", "disgust", "fear", "joy", "sadness", "surprise"])
    assert suggested(served, project, {"text": HAPPY}) == {0: {"joy"}}
    mixed = suggested(served, project, {"text": "Wow, what a wonderful surprise, I am so happy!"})
    assert mixed == {0: {"joy", "surprise"}}


@pytest.mark.parametrize("config", TURN_CONFIGS.values(), ids=TURN_CONFIGS)
def test_each_turn_gets_its_own_suggestion(served, config):
    project = with_options(config, ["joy", "fear", "anger"])
    assert suggested(served, project, dialogue(HAPPY, " ", AFRAID)) == {0: {"joy"}, 2: {"fear"}}


@pytest.mark.parametrize("config", TURN_CONFIGS.values(), ids=TURN_CONFIGS)
def test_each_turn_is_learned_and_an_edit_replaces_them_all(served, config, sentences):
    project = with_options(config, CODES)
    question = Question.parse(project.label_config)

    def deliver(number, pairs, edit=0):
        texts, event = [text for text, _ in pairs], project.annotated(number, "", CODES[0], edit=edit)
        rankings = [label and Ranking((label,), (1,), 1) for _, label in pairs]
        result = question.task_prediction(texts, rankings, "")["result"]
        event["annotation"]["result"] = [entry | {"meta": {}} for entry in result]
        event["task"]["data"] = dialogue(*texts)
        served.deliver(event)

    for number in range(30):
        deliver(number, sentences[3 * number :][:3])
    served.review()
    assert served.status(project).annotations == 90
    deliver(0, [sentences[0], (sentences[1][0], None), (sentences[2][0], None)], edit=1)
    served.review()
    assert served.status(project).annotations == 88
    texts, labels = zip(*sentences[-40:], strict=True)
    found = suggested(served, project, dialogue(*texts))
    assert sum(labels[turn] in found[turn] for turn in found) > 30


@pytest.mark.parametrize("kind", ["several", "intensities"])
def test_the_likely_emotions_come_first_once_they_are_learned(served, coded, sentences, kind):
    project = replace(coded, label_config=Question.for_scheme(scheme_from_labels(CODES), kind=kind).render())
    for number, (text, label) in enumerate(sentences[:120]):
        event = project.annotated(number, text, label)
        (entry,) = event["annotation"]["result"]
        if number % 10 == 0:
            event["task"]["data"]["text"] = f"The train leaves from platform {number}."
            entry |= {"from_name": "no_emotion", "value": {"choices": ["neutral"]}}
        elif kind == "intensities":
            rows = ({"from_name": name, "value": {"choices": ["3" if name == label else "0"]}} for name in CODES)
            event["annotation"]["result"] = [entry | row for row in rows]
        served.deliver(event)
    served.review()
    assert (served.status(project).annotations, served.status(project).notes) == (120, [])
    assert served.accuracy(project, sentences[-100:]) > 0.8


def test_ratings_get_no_suggestion_and_the_manager_is_told(served, coded):
    project = replace(coded, label_config=Question.for_scheme(kind="ratings").render())
    served.version(project)
    assert served.shortlists(project, HAPPY) == [[]]
    assert "Ratings get no suggestions" in served.status(project).notes[0]
