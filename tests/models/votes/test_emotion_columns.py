from pathlib import Path

import pandas as pd
import pytest

import emolabel_models as emo
from emolabel_config.errors import EmoLabelError

TICKS = Path(__file__).with_name("exports") / "ticks-with-none.csv"


def table(*rows, columns=("fear", "joy")):
    return pd.DataFrame(rows, columns=columns).assign(item=1, annotator=[f"r{n}" for n in range(len(rows))])


def labels(frame, **options):
    return emo.read_annotations(frame, **options)["label"].tolist()


@pytest.mark.parametrize("scheme", [None, "ekman", ["anger", "fear", "joy", "sadness"]])
def test_a_row_of_zeros_counts_as_a_vote_for_no_emotion(scheme):
    votes = emo.read_votes(TICKS, scheme=scheme)
    found = emo.measure_agreement(votes).to_dict()["by_emotion"]
    alphas = [found[name]["krippendorff_alpha"]["value"] for name in ("anger", "fear", "joy", "sadness")]
    assert alphas == pytest.approx([0.8357, 0.6406, 1, 0.2812], abs=1e-4)
    assert emo.find_consensus(votes).items.set_index("item")["label"][["5", "8"]].tolist() == ["neutral"] * 2


def test_an_empty_row_is_no_emotion_only_where_nothing_else_could_say_so():
    assert labels(table(("x", ""), ("", ""), ("NA", "NA"))) == ["fear", "neutral"]
    assert labels(table((1, 0), (None, None))) == ["fear"]
    assert labels(table(("x", ""), ("", "x"), ("", ""), columns=["joy", "None"])) == ["joy", "None"]
    assert labels(table((1, 0), (0, 0)).assign(example_very_unclear=[False, True])) == ["fear"]


def test_no_emotion_takes_the_name_that_the_file_or_the_scheme_has_for_it():
    assert labels(table((0, 1), (0, 0), columns=["joy", "No emotion"])) == ["No emotion"] * 2
    assert labels(table((0, 0)), scheme=["fear", "joy", "none"]) == ["none"]


def test_the_columns_can_be_named():
    assert labels(table((1, 1), (0, 0), columns=["Angst", "Wut"]), label="Angst,Wut") == ["Angst|Wut", "neutral"]


def test_a_table_that_two_layouts_claim_is_refused_until_the_user_says_which():
    both = table((1, 0), (0, 1)).assign(emotion="anger")
    with pytest.raises(EmoLabelError, match="a label column or a table with a column for each emotion"):
        labels(both)
    assert labels(both, label="emotion") == ["anger"] * 2
    assert labels(both, label="fear,joy") == ["fear", "joy"]
    assert labels(both.assign(fear=1, joy=0)) == ["anger"] * 2


def test_a_cell_that_is_no_mark_is_named():
    with pytest.raises(EmoLabelError, match="'maybe' under joy"):
        labels(table((1, 0), (0, 1), (1, "maybe")))


def test_a_stray_bar_makes_no_label_of_its_own():
    votes = pd.DataFrame({"item": 1, "annotator": ["a", "b", "c"], "label": ["anger|", "anger", "| anger"]})
    assert set(emo.read_annotations(votes)["label"]) == {"anger"}
