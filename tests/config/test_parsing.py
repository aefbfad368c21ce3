import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question

TEXT = '<Text name="body" value="$review"/>'


def choices(name, *labels, attributes='toName="body"'):
    options = "".join(f'<Choice value="{label}"/>' for label in labels)
    return f'<Choices name="{name}" {attributes}>{options}</Choices>'


def config(*tags):
    return f"<View>{''.join(tags)}</View>"


SEVERAL = config(
    TEXT,
    choices("topic", "billing", "delivery"),
    choices("sentiment", "Positive", "Negative", "Neutral"),
    choices("q3", "Happy", "Angry", "No emotion"),
)


def test_the_control_about_emotion_is_found_among_several():
    question = Question.parse(SEVERAL)
    assert (question.control, question.text_tag, question.text_field) == ("q3", "body", "review")
    assert Question.parse(SEVERAL, "topic").scheme.names == ("billing", "delivery")


def test_aliases_are_what_is_stored_and_hints_describe():
    options = '<Choice value="Happy" alias="1"/><Choice value="Meh" alias="2" hint="Not bothered."/>'
    question = Question.parse(config(TEXT, f'<Choices name="q" toName="body">{options}</Choices>'))
    assert (question.stored_value("Happy"), question.label_of("2"), question.label_of("3")) == (
        "1",
        "Meh",
        None,
    )
    assert question.scheme.labels[1].description == "Not bothered."


@pytest.mark.parametrize(
    ("tag", "data", "text"),
    [
        (TEXT, {"review": "Hello"}, "Hello"),
        (TEXT, {"$undefined$": "Hello"}, "Hello"),
        (TEXT, {"review": "  "}, None),
        (TEXT, {"review": 7}, None),
        (TEXT, {"other": "Hello"}, None),
        (TEXT, None, None),
        ('<Text name="body" value="$undefined$"/>', {"$undefined$": "Hello"}, "Hello"),
        (
            '<Text name="body" value="$title: $posts[1].body"/>',
            {"title": "A", "posts": [0, {"body": "b"}]},
            "A b",
        ),
        ('<HyperText name="body" value="$page"/>', {"page": "Tom<br>&amp; I"}, "Tom & I"),
        (
            '<Paragraphs name="body" value="$chat" textKey="t"/>',
            {"chat": [{"t": "Hi"}, {"t": "Go"}]},
            "Hi Go",
        ),
    ],
)
def test_the_text_is_read_as_the_tag_reads_it(tag, data, text):
    assert Question.parse(config(tag, choices("q", "joy", "fear"))).text_of(data) == text


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("<View>", "not valid XML"),
        ('<!DOCTYPE v [<!ENTITY a "b">]><View/>', "not valid XML"),
        (config(TEXT), "no <Choices>"),
        (config(TEXT, choices("q", "joy")), "at least two"),
        (config('<Image name="body" value="$url"/>', choices("q", "joy", "fear")), "must name a <Text>"),
        (config('<Text name="body" value="fixed"/>', choices("q", "joy", "fear")), "field of the task"),
        (config(TEXT, choices("q", "a", "b", attributes='toName="body" perRegion="true"')), "regions"),
        (config(TEXT, choices("q", "a", "b"), choices("r", "c", "d")), "extra params"),
    ],
)
def test_an_unusable_config_says_what_is_missing(xml, cause):
    with pytest.raises(EmoLabelError, match=cause):
        Question.parse(xml)
