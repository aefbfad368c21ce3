"""Predictions for tags that EmoLabel's own screens do not use."""

import json

import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question, Ranking
from emolabel_config.stored_configs import with_shortlist

TEXT = '<Text name="t" value="$text"/>'
OPTIONS = '<Choice value="joy"/><Choice value="anger" alias="a"/><Choice value="neutral"/>'
LABELS = OPTIONS.replace("Choice", "Label")
TREE = f'<Taxonomy name="q" toName="t"><Choice value="all" alias="1">{OPTIONS}</Choice></Taxonomy>'
CHAT = '<Paragraphs name="t" value="$turns"/>'
REPEATED = f"""<Repeater on="$turns" indexFlag="#"><Text name="t#" value="$turns[#].text"/>
  <Choices name="q#" toName="t#">{OPTIONS}</Choices></Repeater>"""
BY_TURN = {
    "repeater": REPEATED,
    "labels": f'{CHAT}<ParagraphLabels name="q" toName="t">{LABELS}</ParagraphLabels>',
    "regions": f"""{CHAT}<ParagraphLabels name="m" toName="t"><Label value="turn"/></ParagraphLabels>
      <Choices name="q" toName="t" perRegion="true">{OPTIONS}</Choices>""",
}
TURNS = [{"text": "Yay 😀"}, {"text": " "}, None, {"text": "Grr"}]


def parsed(tags):
    return Question.parse(f"<View>{tags}</View>")


def ranked(**scores):
    return Ranking(tuple(scores), tuple(scores.values()), 1)


@pytest.mark.parametrize(
    ("scores", "ticked"),
    [
        ({"joy": 0.9, "neutral": 0.7, "anger": 0.6}, ("joy", "anger")),
        ({"joy": 0.25, "anger": 0.2, "neutral": 0.2}, ("joy",)),
        ({"neutral": 0.9, "anger": 0.6, "joy": 0.1}, ("neutral",)),
    ],
)
def test_a_multiple_choice_gets_each_likely_emotion(scores, ticked):
    question = parsed(f'{TEXT}<Choices name="q" toName="t" choice="multiple">{OPTIONS}</Choices>')
    response = question.decode(question.prediction(ranked(**scores), "v1")["result"])
    assert (question.kind, response.labels, response.shown) == ("several", ticked, ticked)


@pytest.mark.parametrize(
    ("control", "kind", "value"),
    [
        (TREE, "several", {"taxonomy": [["1", "a"], ["1", "joy"]]}),
        (TREE.replace('name="q"', 'name="q" maxUsages="1"'), "one", {"taxonomy": [["1", "a"]]}),
        (
            TREE.replace("Taxonomy", "Choices").replace('"q"', '"q" allowNested="true"'),
            "one",
            {"choices": [["1", "a"]]},
        ),
    ],
)
def test_a_tree_gets_the_paths_to_its_leaves(control, kind, value):
    question = parsed(TEXT + control)
    [entry] = question.prediction(ranked(anger=0.9, joy=0.6, neutral=0), "v1")["result"]
    assert (question.kind, question.scheme.names, entry["value"]) == (kind, ("joy", "anger", "neutral"), value)
    assert question.decode([entry]).labels[0] == "anger"


@pytest.mark.parametrize("tags", BY_TURN.values(), ids=BY_TURN)
def test_each_turn_gets_a_prediction(tags):
    question = parsed(tags)
    texts = question.texts_of({"turns": TURNS})
    assert (texts, question.text_field, question.texts_of({"turns": 3})) == (["Yay 😀", None, None, "Grr"], "turns", [])
    rankings = [ranked(joy=0.8, anger=0.2), None, None, ranked(anger=0.6, joy=0.4)]
    prediction = question.task_prediction(texts, rankings, "v1")
    decoded = question.decode_turns(prediction["result"])
    assert {turn: response.labels for turn, response in decoded.items()} == {0: ("joy",), 3: ("anger",)}
    assert prediction["score"] == 0.7
    assert question.prediction(rankings[0], "v1")["result"] == []


def test_a_region_over_several_turns_answers_each():
    def region(start, end, label):
        return {"from_name": "q", "value": {"start": start, "end": end, "startOffset": 0, "paragraphlabels": [label]}}

    decoded = parsed(BY_TURN["labels"]).decode_turns([region("0", "1", "joy"), region("1", "1", "a")])
    assert [response.labels for response in decoded.values()] == [("joy",), ("joy", "anger")]


@pytest.mark.parametrize(
    ("tag", "body", "text"),
    [
        ("Text", "At last!", "At last!"),
        ("HyperText", "Tom<br>&amp; I", "Tom & I"),
        ("Paragraphs", json.dumps(TURNS[::3]), "Yay 😀 Grr"),
        ("Paragraphs", "no JSON", None),
        ("Text", None, None),
    ],
)
def test_a_text_behind_a_url_is_what_the_caller_fetches(tag, body, text):
    question = parsed(f'<{tag} name="t" value="$u" valueType="url"/><Choices name="q" toName="t">{OPTIONS}</Choices>')
    data = {"u": "/data/upload/1/a.txt"}
    assert (question.source.is_url, question.text_of(data)) == (True, None)
    assert question.text_of(data, {"/data/upload/1/a.txt": body}.__getitem__) == text


def test_a_control_that_was_chosen_before_trees_were_read_is_still_chosen():
    tree = '<Taxonomy name="area" toName="t"><Choice value="a"/><Choice value="b"/></Taxonomy>'
    assert parsed(TEXT + tree + tree.replace("Taxonomy", "Choices").replace("area", "q")).control == "q"


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        (f'{TEXT}<Rating name="anger" toName="t"/>', "nothing for other tags"),
        (f'{TEXT}<Taxonomy name="q" toName="t" apiUrl="/tree.json"/>', "written in the config"),
        (TEXT + TREE.replace('"q"', '"q" labeling="true"'), "spans"),
        (f'<Repeater on="$chats">{REPEATED}</Repeater>', "one list of turns"),
        (REPEATED.replace("$turns[#].text", "$text"), "a text for each turn"),
        (
            TEXT
            + "".join(
                f'<Choices name="{n}" toName="t"><Choice value="0"/><Choice value="1"/></Choices>'
                for n in ("joy", "fear")
            ),
            "--answer intensities",
        ),
    ],
)
def test_a_config_that_cannot_be_answered_says_why(tags, cause):
    with pytest.raises(EmoLabelError, match=cause):
        parsed(tags)


@pytest.mark.parametrize("tags", [TEXT + TREE, *BY_TURN.values()])
def test_a_shortlist_is_refused_where_it_cannot_be_shown(tags):
    with pytest.raises(EmoLabelError, match="pre-selects"):
        with_shortlist(f"<View>{tags}</View>")
