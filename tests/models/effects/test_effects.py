import numpy as np
import pandas as pd
import pytest
from statsmodels.stats import inter_rater

from benchmarks.crowds import Panel
from emolabel_models import measure_effects

LABELS = np.array(["anger", "fear", "joy", "neutral"], dtype=object)


def study(seed, saving=0.0, pull=0.0, design="latin-square", items=180):
    """Three people of very different speeds. With chance `pull` they take the suggestion that they are shown."""
    random = np.random.default_rng(seed)
    item, person = np.divmod(np.arange(3 * items), 3)
    if design == "one label each":
        item = np.arange(3 * items)
    truth, other = random.choice(LABELS, (2, item.max() + 1))
    first = np.where(random.random(len(truth)) < 0.6, truth, other)[item]
    shown = (item + person) % 3 > 0 if design == "latin-square" else random.random(len(item)) > 0.2
    own = np.where(random.random(len(item)) < 0.7, truth[item], random.choice(LABELS, len(item)))
    seconds = random.lognormal(np.log([3, 6, 20])[person], 0.5) * np.where(shown, 1 - saving, 1)
    return pd.DataFrame(
        {
            "item": item,
            "annotator": person,
            "label": np.where(shown & (random.random(len(item)) < pull), first, own),
            "setup": np.where(shown, "default", "no-pre"),
            "suggested": np.where(shown | (design != "latin-square"), first + "|neutral", ""),
            "lead_time": np.where(random.random(len(item)) < 0.03, 4000, seconds),
            "gold": truth[item],
        }
    )


def test_the_papers_times():
    table = pd.DataFrame(
        {"item": range(6), "annotator": [1, 2, 3] * 2, "label": "joy", "setup": ["pre-ml"] * 3 + ["no-pre"] * 3}
    )
    effects = measure_effects(table.assign(lead_time=[121, 249, 267, 211, 228, 349]))
    assert effects.time_saved_by_annotator["saved"].round(3).tolist() == [0.427, -0.092, 0.235]
    assert effects.time_saved["saved_on_means"].round(3).item() == 0.192
    assert effects.total_seconds.loc[1].to_dict() == {"pre-ml": 121, "no-pre": 211}
    assert effects.time_saved["low"].item() < 0 < effects.time_saved["high"].item()


@pytest.mark.parametrize("design", ["latin-square", "blind", "one label each"])
@pytest.mark.parametrize(("saving", "pull"), [(0, 0), (0.25, 0.5)])
def test_a_planted_effect_and_none_are_recovered(design, saving, pull):
    # Unprompted, a person and the model meet by being right together or by chance.
    anchoring = pull * (1 - (0.7 * 0.6 + (1 - 0.7 * 0.6) / 4))
    results = [measure_effects(study(seed, saving, pull, design)) for seed in range(30)]
    times = pd.concat(result.time_saved for result in results)
    sways = pd.concat(result.anchoring.head(1) for result in results)
    for table, column, truth in ((times, "saved", saving), (sways, "anchoring", anchoring)):
        assert table[column].mean() == pytest.approx(truth, abs=0.025)
        assert ((table["low"] <= truth) & (truth <= table["high"])).mean() >= 0.86
        assert (table["low"] > 0).mean() >= 0.75 if truth else (table["low"] > 0).mean() <= 0.1


def test_each_models_anchoring_is_judged_against_its_own_suggestion():
    rows = [
        (item, person, label, setup, first)
        for item in range(20)
        for person, label, setup, first in [
            ("A", "joy", "good", "joy"),
            ("B", "fear", "bad", "fear"),
            ("C", "joy", "no-pre", ""),
        ]
    ]
    anchoring = measure_effects(pd.DataFrame(rows, columns=["item", "annotator", "label", "setup", "shown"])).anchoring
    assert anchoring.set_index("setup")["anchoring"].to_dict() == {"all": 0.5, "bad": 1, "good": 0}


@pytest.mark.parametrize("record", ["flag", "list", "suggested alone"])
def test_a_table_with_no_setups_is_split_by_what_was_shown(record):
    table = study(0, saving=0.25, pull=0.5)
    shown = {"flag": table["setup"] == "default", "list": table["suggested"]}.get(record)
    bare = table.drop(columns="setup").assign(**({} if shown is None else {"shown": shown}))
    named, found = measure_effects(table), measure_effects(bare)
    assert found.time_saved["saved"].item() == named.time_saved["saved"].item()
    assert found.anchoring["anchoring"][0] == named.anchoring["anchoring"][0]


def test_idle_tabs_and_missing_times_move_nothing_and_are_counted():
    table = pd.DataFrame({"item": range(7), "annotator": "Ana", "label": "joy", "setup": "no-pre"})
    effects = measure_effects(table.assign(lead_time=[4, 5, 6, 900, None, "", 0]))
    assert (effects.median_seconds.iloc[0, 0], effects.total_seconds.iloc[0, 0]) == (5, 15)
    assert "3 votes with no lead time" in repr(effects)
    assert "1 vote from idle tabs" in repr(effects)


def test_kappa_is_fleiss_between_the_annotator_and_gold():
    table = study(0)
    cell = table.query("annotator == 1 and setup == 'no-pre'")[["label", "gold"]]
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(cell.to_numpy(dtype=str))[0])
    kappa = measure_effects(table).kappa
    assert (kappa.shape, kappa.loc[1, "no-pre"]) == ((3, 2), pytest.approx(expected))


def test_where_the_answer_was_leaves_training_rounds_out():
    table = pd.DataFrame(
        {"item": range(6), "annotator": "Ana", "label": ["joy", "joy", "fear", "anger", "fear", "joy"]}
    )
    table = table.assign(suggested="joy|fear", setup=["default"] * 4 + ["no-pre", "training-1"])
    assert measure_effects(table).positions.to_numpy().tolist() == [
        ["default", 4, 0.5, 0.25, 0.25],
        ["not shown", 1, 0, 1, 0],
    ]


def test_what_cannot_be_measured_says_why():
    result = measure_effects(study(0)[["item", "annotator", "label"]]).to_dict()
    assert (result["time_saved"], result["anchoring"]["value"]) == ({}, None)
    assert "no vote was cast with a suggestion" in result["anchoring"]["reason"]


def test_a_neutral_answer_is_not_under_other():
    table = pd.DataFrame({"item": range(4), "annotator": "a", "label": ["joy", "fear", "neutral", "anger"]})
    positions = measure_effects(table.assign(shown="joy|fear")).positions
    assert positions[["first", "lower_on_list", "other"]].to_numpy().tolist() == [[0.25, 0.5, 0.25]]


def test_intensities_have_weighted_kappas_times_and_anchoring():
    votes, truth = Panel(items=200).sample(0)
    random = np.random.default_rng(0)
    shown = random.random(len(votes)) < 0.5
    table = votes.assign(
        setup=np.where(shown, "default", "no-pre"),
        suggested="fear|joy",
        intensity_fear=votes["intensity_fear"].mask(shown & (votes["intensity_fear"] == 0), 1),
        lead_time=random.lognormal(2, 0.1, len(votes)) * np.where(shown, 0.8, 1),
    )
    found = measure_effects(table, gold=truth.reset_index())
    assert found.time_saved["saved"].item() == pytest.approx(0.2, abs=0.02)
    assert found.anchoring["anchoring"][0] == pytest.approx((votes["intensity_fear"] == 0).mean(), abs=0.06)
    assert found.kappa_title == "Weighted kappa against gold"
    assert found.kappa["no-pre"].mean() > found.kappa["default"].mean() > 0.6
