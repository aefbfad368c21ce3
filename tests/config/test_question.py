from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question, Ranking
from emolabel_config.schemes import BUILT_IN_LABELS, get_scheme, scheme_from_labels

EKMAN = get_scheme("ekman")
WORDINGS = st.text("abc <>&\"'{}[]\\/😢é", min_size=1).map(str.strip).filter(bool)
LABELS = st.lists(WORDINGS, min_size=2, max_size=40, unique_by=label_key)


def ranking(scheme, length):
    return Ranking(scheme.names[::-1], tuple(1 / (2 + place) for place in range(len(scheme.names))), length)


@pytest.mark.parametrize("name", BUILT_IN_LABELS)
def test_a_built_config_parses_back_to_its_scheme(name):
    asked = Question.for_scheme(get_scheme(name))
    question = Question.parse(asked.render(context=True, votes=True, panel_url="http://b/p"))
    assert question == asked
    assert (question.control, question.text_field, question.scheme) == ("emotion", "text", get_scheme(name))
    assert question.slots == question.scheme.shortlist_size


@given(LABELS)
def test_any_labels_stay_text_and_each_has_a_key_of_its_own(labels):
    xml = Question.for_scheme(scheme_from_labels(labels)).render()
    assert list(Question.parse(xml).scheme.names) == labels
    keys = [choice.get("hotkey") for choice in fromstring(xml).find(".//Choices[@name='emotion']")]
    assert len({*keys, "0"}) == len(labels) + 1
    assert not set(fromstring(xml).findtext("Style")) & set('<>&"😢')


@given(LABELS, st.data())
def test_what_a_prediction_shows_is_what_the_annotation_records(labels, data):
    scheme = scheme_from_labels(labels)
    shown = ranking(scheme, data.draw(st.integers(0, scheme.shortlist_size)))
    question = Question.for_scheme(scheme)
    assert question.decode(question.prediction(shown, "v1")["result"]) == (None, shown.shortlist, False)


def test_a_plain_config_gets_the_top_label_and_the_whole_ranking():
    question = Question.parse(Question.for_scheme(EKMAN, 0).render())
    [entry] = question.prediction(ranking(EKMAN, 3), "v1")["result"]
    assert (entry["from_name"], entry["value"], entry["score"]) == ("emotion", {"choices": ["neutral"]}, 0.5)
    assert [ranked["label"] for ranked in entry["meta"]["ranking"]] == list(EKMAN.names[::-1])
    assert question.decode([entry]) == ({"neutral": 1}, ("neutral",), False)


def test_a_shortlist_too_long_for_the_screen_becomes_the_full_list():
    assert Question.for_scheme(EKMAN).prediction(ranking(EKMAN, 4), "v1")["result"] == []


def test_a_label_that_label_studio_would_fill_in_is_refused():
    with pytest.raises(EmoLabelError, match=r"\$text"):
        Question.for_scheme(scheme_from_labels(["joy", "$text"]))


def test_guidelines_ask_for_the_emotion_in_the_text_and_escape_labels():
    html = Question.for_scheme(scheme_from_labels(["joy", "<script>"])).guidelines()
    assert "the text expresses" in html
    assert "<script>" not in html


def test_the_config_command_prints_a_config(emolabel):
    question = Question.parse(emolabel("config", "--labels", "Happy, Sad,Bored", "--top", 2).out)
    assert (question.scheme.names, question.slots) == (("Happy", "Sad", "Bored"), 2)
    assert "no scheme named" in emolabel("config", "--scheme", "eckman").err


def test_aliases_are_decoded_to_labels_and_a_removed_label_is_kept():
    options = '<Choice value="Happy" alias="h"/><Choice value="Sad" alias="s"/>'
    question = Question.parse(
        f'<View><Text name="t" value="$a"/><Choices name="q" toName="t">{options}</Choices></View>'
    )
    assert question.decode([{"from_name": "q", "value": {"choices": ["s", "gone"]}}]).answer == {"Sad": 1, "gone": 1}
    assert Question.parse(question.with_slots(2).render()) == question.with_slots(2)
