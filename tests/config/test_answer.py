import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.answer import Answer, join_labels, split_labels

LABELS = ("joy", "Fear", "love | hate", "a|b|c", "so, so", "|")


def test_order_does_not_count_but_levels_do():
    assert len({Answer(["joy", "fear"]), Answer({"fear": 1, "joy": 1}), Answer({"fear": 2, "joy": 1})}) == 2
    assert Answer("joy") == {"joy": 1}


def test_an_answer_cannot_be_changed():
    levels = {"joy": 1}
    answer = Answer(levels)
    levels["fear"] = 2
    assert answer == {"joy": 1}
    with pytest.raises(TypeError):
        answer["fear"] = 1


def test_no_emotion_is_an_answer_and_a_blank_is_none():
    assert Answer.parse(" ", LABELS) is None
    assert Answer.parse(str(Answer()), LABELS) == Answer()
    assert Answer.parse("neutral", ["joy", "Neutral"]) == {"Neutral": 1}
    assert [Answer(labels).is_neutral for labels in ([], ["No emotion"], ["neutral", "joy"])] == [True, True, False]


@given(st.lists(st.sampled_from(LABELS), unique=True))
def test_labels_come_back_whole_and_in_order(labels):
    assert split_labels(join_labels(labels), LABELS) == tuple(labels)
    assert Answer.parse(str(Answer(labels)), LABELS) == Answer(labels)
