import pandas as pd
import pytest

import emolabel_models as emo

WORK = pd.DataFrame(
    {
        "item": [*range(8)] * 3,
        "annotator": sorted("ABC" * 8),
        "label": [*"aabbaabb", *"aabbaaba", *"aabbabbb"],
        "setup": "no-pre",
    }
)
ROUND = pd.DataFrame({"item": [8, 9] * 3, "annotator": sorted("ABD" * 2), "label": [*"abbaab"], "setup": "training-1"})
BOTH = pd.concat([ROUND, WORK])


@pytest.mark.parametrize("analyse", [emo.measure_agreement, emo.rank_annotators, emo.find_consensus])
def test_every_analysis_sets_training_rounds_aside_and_counts_them(analyse):
    among, without = analyse(BOTH), analyse(WORK)
    assert among.tally.set_aside == {"from training rounds": 6}
    assert among.findings() == without.findings()
    for title, table in without.tables().items():
        pd.testing.assert_frame_equal(among.tables()[title], table)


@pytest.mark.parametrize("coefficient", [emo.krippendorff_alpha, emo.fleiss_kappa])
def test_a_single_figure_does_too(coefficient):
    assert coefficient(BOTH) == coefficient(WORK)


def test_nobody_is_asked_for_more_on_a_training_text():
    assert emo.choose_next(BOTH).items.equals(emo.choose_next(WORK).items)


def test_a_model_whose_name_starts_so_is_no_round():
    assert not emo.find_consensus(BOTH.replace({"training-1": "training-set-model"})).tally.set_aside


def test_the_rounds_can_be_taken_from_the_table_and_analysed_alone():
    table = emo.read_annotations(BOTH)
    assert emo.krippendorff_alpha(table[table["setup"] == "training-1"]).n == 2
