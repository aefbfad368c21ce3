"""Tasks, read by the question of their labelling config."""

import numpy as np
import pytest

from emolabel_config.question import Question
from emolabel_config.schemes import scheme_from_labels
from emolabel_models.votes.layouts.task_export import task_table

SCHEME = scheme_from_labels(["anger", "fear", "neutral"])
REPEATER = """<View><Repeater on="$turns" indexFlag="{{idx}}"><Text name="turn_{{idx}}" value="$turns[{{idx}}].text"/>
<Choices name="emotion_{{idx}}" toName="turn_{{idx}}"><Choice value="anger"/><Choice value="joy"/></Choices>
</Repeater></View>"""


def task(data, *answers):
    results = [[{"from_name": name, "value": {"choices": each}} for name, each in own.items()] for own in answers]
    return {"id": 7, "data": data, "annotations": [{"completed_by": 1, "result": result} for result in results]}


def test_no_emotion_among_several_is_neutral():
    tasks = [task({"text": "Hm"}, {"emotion": ["fear", "anger"]}, {"no_emotion": ["neutral"]}, {})]
    table = task_table(tasks, Question.for_scheme(SCHEME, kind="several"))
    assert table["label"].tolist() == ["fear|anger", "neutral", ""]
    assert not table.attrs


def test_intensities_have_a_column_for_each_emotion():
    tasks = [task({"text": "Hm", "rating_shop": 5}, {"fear": ["2"]}, {"no_emotion": ["neutral"]}, {})]
    table = task_table(tasks, Question.for_scheme(SCHEME, kind="intensities"))
    np.testing.assert_equal(table[["intensity_anger", "intensity_fear"]].to_numpy(), [[0, 2], [0, 0], [np.nan] * 2])
    assert "label" not in table
    assert table["data_rating_shop"].tolist() == ["5"] * 3


@pytest.mark.parametrize(("tasks", "rows"), [([], []), ([task({"text": "Hm"}, {"arousal": ["3"]})], [[np.nan, 3]])])
def test_ratings_always_have_every_scale(tasks, rows):
    levels = task_table(tasks, Question.for_scheme(kind="ratings")).filter(like="rating_")
    assert levels.dtypes.to_dict() == {"rating_valence": np.float64, "rating_arousal": np.float64}
    np.testing.assert_equal(levels.to_numpy().tolist(), rows)


def test_each_answered_turn_is_an_item():
    data = {"turns": [{"text": "Go away"}, {"text": "Hm"}, {"text": "Hurray"}]}
    table = task_table([task(data, {"emotion_0": ["anger"], "emotion_2": ["joy"]}, {})], Question.parse(REPEATER))
    assert table[["item", "turn", "text", "label"]].to_numpy().tolist() == [
        ["7#0", 0, "Go away", "anger"],
        ["7#2", 2, "Hurray", "joy"],
        ["7", -1, "", ""],
    ]
