import numpy as np
import pandas as pd
import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models import read_annotations, read_votes

INTENSITIES = pd.DataFrame(
    {
        "item": [1, 1, 2, 2, 3, 3],
        "annotator": ["a", "b"] * 3,
        "intensity_Wut": [2, 1, 0, 0, None, 3],
        "intensity_joy": [1, 0, 0, 0, None, 0],
    }
)
RATINGS = INTENSITIES.rename(columns={"intensity_Wut": "rating_valence", "intensity_joy": "rating_irony"})


def test_intensities_are_also_the_set_of_emotions_above_zero():
    votes = read_votes(INTENSITIES)
    assert (votes.kind, votes.levels.names, votes.own_columns) == ("intensities", ("Wut", "joy"), [])
    assert [votes.answers.names[code] for code in votes.answer] == ["Wut|joy", "Wut", "neutral", "neutral", "Wut"]
    assert votes.spelt("answer").tolist() == ["Wut=2|joy=1", "Wut=1", "neutral", "neutral", "Wut=3"]
    assert votes.tally.set_aside == {"empty answer": 1}


@pytest.mark.parametrize("table", [INTENSITIES, RATINGS, RATINGS.drop(columns="annotator"), RATINGS.iloc[:, :3]])
def test_the_long_table_reads_back_from_a_csv(table, tmp_path):
    table = table.assign(setup=["", "", "", "", "", "adjudication"])
    read_annotations(table).to_csv(tmp_path / "long.csv", index=False)
    before, after = read_votes(table), read_votes(tmp_path / "long.csv")
    assert (after.kind, after.anonymous, len(after)) == (before.kind, "annotator" not in table, 4)
    np.testing.assert_array_equal(after.levels.given, before.levels.given)
    np.testing.assert_array_equal(after.levels.decision[0], [np.nan, np.nan, 3])


@pytest.mark.parametrize(
    "seeds",
    [
        {1: "Wut=2|joy=1", 2: "neutral"},
        {1: "joy: 1, wut: 2", 2: "joy=0"},
        {1: {"Wut": 2, "joy": 1}, 2: {}},
        pd.DataFrame({"item": [1, 2, 3], "wut": [2, 0, None], "intensity_joy": [1, 0, None]}),
    ],
)
def test_seeds_with_levels(seeds):
    assert read_votes(INTENSITIES, seeds=seeds).spelt("seed").tolist() == ["Wut=2|joy=1", "neutral", ""]


def test_a_seed_without_levels_says_which_emotions_are_above_zero():
    votes = read_votes(INTENSITIES.assign(seed=["joy", "joy", "", "", "", ""]))
    np.testing.assert_array_equal(votes.levels.seed[:, 0], [0, np.nan])
    assert votes.spelt("seed")[0] == "joy"


def test_a_random_seed_is_no_rating():
    for table in (RATINGS, RATINGS.iloc[:, :3]):
        assert read_votes(table.assign(seed=[42, 42, 42, 42, None, None])).own_columns == ["data_seed"]


def test_seeds_for_several_emotions_may_have_a_column_for_each():
    table = pd.DataFrame({"item": [1, 2], "annotator": "a", "label": ["fear|joy", "joy"]})
    seeds = pd.DataFrame({"item": [1, 2], "fear": [1, 0], "joy": [1, 0]})
    assert read_votes(table, seeds=seeds).spelt("seed").tolist() == ["fear|joy", "neutral"]


@pytest.mark.parametrize(
    ("table", "seeds", "message"),
    [
        (RATINGS.assign(rating_irony="high"), None, "'high' under rating_irony is no rating"),
        (RATINGS.assign(rating_irony=np.inf), None, "'inf' under rating_irony is no rating"),
        (INTENSITIES.assign(intensity_joy=-1), None, "Start the levels at 0"),
        (RATINGS, {1: "joy"}, "Write it as in valence=2"),
        (INTENSITIES, {1: "fear=2"}, "is no answer on Wut"),
        (RATINGS, pd.DataFrame({"item": [1, 1], "valence": [1, 2]}), "two different labels"),
    ],
)
def test_faulty_levels_are_named(table, seeds, message):
    with pytest.raises(EmoLabelError, match=message):
        read_votes(table, seeds=seeds)
