from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from emolabel_models import measure_effects, render_report

CASE = pd.read_csv(Path(__file__).with_name("practice-not-shortlists.csv"))
LABELS = np.array(["anger", "fear", "joy", "neutral"], dtype=object)
DESIGNS = {
    "blind first": lambda step, person, draw: step >= 60 + 10 * person,
    "blind last": lambda step, person, draw: step < 90,
    "uneven orders": lambda step, person, draw: (step >= 90) == (person > 0),
    "ever fewer blind": lambda step, person, draw: draw < 0.2 + step / 260,
}


def learners(seed, design, saving=0.0):
    """Four people who get faster, and agree more with the model, by practice alone."""
    random = np.random.default_rng(seed)
    person, step = np.divmod(np.arange(4 * 180), 180)
    shown = DESIGNS[design](step, person, random.random(len(step)))
    first = random.choice(LABELS, 180)[step]
    seconds = random.lognormal(np.log([8, 10, 14, 20])[person], 0.3) * (step + 3.0) ** -0.3
    return pd.DataFrame(
        {
            "item": step,
            "annotator": person,
            "label": np.where(random.random(len(step)) < 0.2 + step / 300, first, random.choice(LABELS, len(step))),
            "setup": np.where(shown, "default", "no-pre"),
            "suggested": first,
            "lead_time": seconds * np.where(shown, 1 - saving, 1),
            "created_at": pd.Timestamp("2026-03-02") + pd.to_timedelta(step, "min"),
        }
    ).sample(frac=1, random_state=seed)


@pytest.mark.parametrize(
    "votes",
    [CASE, CASE.drop(columns="created_at"), learners(0, "blind first"), learners(0, "blind last")],
    ids=["case", "undated", "blind first", "blind last"],
)
def test_setups_that_followed_one_another_show_no_effect(votes):
    effects, page = measure_effects(votes), render_report(votes)
    assert effects.time_saved[["saved", "low", "high", "saved_on_means"]].isna().all(axis=None)
    assert effects.time_saved_by_annotator.empty
    assert effects.anchoring["anchoring"].isna().all()
    for text in (repr(effects), page):
        assert "practice could explain" in text
        assert "cut the time" not in text
    assert "<h3>Time saved" not in page
    assert "<h3>Seconds a text" not in page


@pytest.mark.parametrize("design", ["uneven orders", "ever fewer blind"])
@pytest.mark.parametrize("saving", [0, 0.2])
def test_practice_is_taken_out_where_the_setups_are_mixed(design, saving):
    results = [measure_effects(learners(seed, design, saving)) for seed in range(15)]
    times = pd.concat(result.time_saved for result in results)
    sways = pd.concat(result.anchoring.head(1) for result in results)
    for table, column, truth in ((times, "saved", saving), (sways, "anchoring", 0)):
        assert table[column].mean() == pytest.approx(truth, abs=0.03)
        assert ((table["low"] <= truth) & (truth <= table["high"])).mean() > 0.85


def test_one_total_for_each_setup_is_described_and_credited_to_nothing():
    totals = CASE.groupby(["annotator", "setup"], as_index=False)["lead_time"].sum().assign(item=range(6), label="joy")
    for text in (repr(measure_effects(totals)), render_report(totals)):
        assert "cannot tell the shortlist from practice" in text
        assert "cut the time" not in text
