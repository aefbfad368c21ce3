"""The verdict on simulated studies: with a known effect, with a known absence of one, and with too little data."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from benchmarks.crowds import Crowd, Panel
from emolabel_models import measure_agreement, measure_effects, read_votes
from emolabel_models.report.analyses import Analyses
from emolabel_models.report.headline import headline
from emolabel_models.report.publication import methods_paragraph
from emolabel_models.report.steps import next_steps
from emolabel_models.report.verdict import verdict_of

LABELS = np.array(["anger", "fear", "joy", "sadness"], dtype=object)


def study(seed=0, items=300, accuracy=0.9, pulls=(0,), saving=0.0):
    """A Latin square. People read right with chance `accuracy`, which makes alpha its square, and otherwise guess.

    Under each shortlist they take its first label with chance `pull`, or shun it where that is negative.
    """
    random, size = np.random.default_rng(seed), len(pulls) + 1
    item, person = np.divmod(np.arange(size * items), size)
    truth, guess = random.integers(4, size=(2, items))
    first, setup = np.where(random.random(items) < 0.5, truth, guess)[item], (item + person) % size
    label = np.where(random.random(len(item)) < accuracy, truth[item], random.integers(4, size=len(item)))
    pull, draw = np.array([0, *pulls])[setup], random.random(len(item))
    label = np.where(draw < pull, first, np.where((draw < -pull) & (label == first), (first + 1) % 4, label))
    return pd.DataFrame(
        {
            "item": item,
            "annotator": [f"person{each}" for each in person],
            "label": LABELS[label],
            "text": [f"Text {each}." for each in item],
            "setup": np.array(["no-pre", "a", "b"])[setup],
            "shown": np.where(setup > 0, LABELS[first], ""),
            "lead_time": random.lognormal(2, 0.3, len(item)) * np.where(setup > 0, 1 - saving, 1),
        }
    )


def told(table, **options):
    analyses = Analyses.of(read_votes(table, **options))
    return verdict_of(analyses) | {
        "Headline": analyses.headline.sentence,
        "Next": " ".join(next_steps(analyses)),
        "Methods": methods_paragraph(analyses),
    }


@pytest.mark.parametrize(
    ("alpha", "items", "usual", "wrong"),
    [
        (0.9, 400, "good", ["weak"]),
        (0.74, 1000, "tentative", ["good", "weak"]),
        (0.5, 300, "weak", ["good", "tentative"]),
        (0.63, 25, "unknown", ["good", "tentative"]),
        (1, 3, "unknown", ["good", "tentative", "weak"]),
    ],
)
def test_the_headline_is_firm_only_where_it_is_right(alpha, items, usual, wrong):
    tables = (study(seed, items, alpha**0.5)[["item", "annotator", "label"]] for seed in range(20))
    tones = Counter(headline(measure_agreement(table).krippendorff_alpha).tone for table in tables)
    assert tones[usual] >= 16 and sum(tones[tone] for tone in wrong) <= 1


@pytest.mark.parametrize(
    ("items", "pull", "saving", "sway", "time"),
    [
        (400, 0.4, 0.25, "The suggestions swayed", "The a shortlist cut"),
        (400, -0.4, -0.25, "The suggestions put people off", "The a shortlist raised"),
        (3000, 0, 0, "The suggestions had no sway", "The a shortlist changed the time a text takes by less"),
        (24, 0.03, 0.01, "It is not clear", "It is not clear"),
        (3, 0.9, 0.6, "It is too early", "It is too early"),
    ],
    ids=["effect", "the opposite effect", "none", "too slight to see", "three items"],
)
def test_an_effect_its_absence_and_too_little_data_are_told_apart(items, pull, saving, sway, time):
    results = [measure_effects(study(seed, items, pulls=[pull], saving=saving)) for seed in range(10)]
    assert sum(result.anchoring_finding().startswith(sway) for result in results) >= 8
    assert sum(result.time_findings()[0].startswith(time) for result in results) >= 8


def test_setups_that_sway_in_opposite_ways_do_not_cancel_out():
    found = told(study(items=600, pulls=[0.25, -0.2]))
    assert re.search(
        r"under a swayed.*\(\+\d+\.\d points.* under b put people off.*\(-\d+\.\d points", found["Anchoring"]
    )
    assert "no sway" not in found["Anchoring"]
    assert "Showing them under a moved labels" in found["Next"]
    assert re.search(
        r"3 setups, varied within annotators.*time saved.*was \d+\.\d points \[.*under a; -", found["Methods"]
    )


def test_three_items_get_no_verdict_and_a_request_for_more():
    found = told(study(items=3, accuracy=0.3))
    assert found["Headline"] == "It is too early to judge agreement, on 3 items."
    assert found["Annotators"].startswith("Nobody's work can be judged yet") and "Weak spots" not in found
    assert found["Next"].startswith("Have about 100 items")


def test_training_rounds_are_left_out():
    work = study(items=60)
    practice = study(1, 30, accuracy=0).assign(setup="training-1", item=lambda table: table["item"] + 1000)
    without, among = told(work), told(pd.concat([practice, work]))
    assert "giving 120 annotations" in among["Methods"] and "with 60 annotations, were left out" in among["Methods"]
    # The practice that they gave still counts where time and anchoring allow for it.
    assert all(among[topic] == without[topic] for topic in ("Headline", "Agreement", "Annotators", "Data set"))


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ({"A": ["joy"] * 30, "B": ["joy"] * 30}, "because every answer is joy"),
        ({"A": ["joy"] * 30 + ["fear"], "B": ["joy"] * 30 + [None]}, "that have more than one, every answer is joy"),
        ({"item": [*range(30)] * 2, "annotator": sorted("AB" * 30), "rating_joy": 2}, "because every answer is 2"),
        ({"item": range(30), "annotator": [*"AB"] * 15, "label": [*"abc"] * 10}, "no item has more than one answer"),
    ],
)
def test_the_reason_for_having_no_alpha_is_the_true_one(table, reason):
    found = told(pd.DataFrame(table))
    assert reason in found["Agreement"] and found["Annotators"].startswith("Nobody's work can be judged")


@pytest.mark.parametrize("kind", ["one", "several", "intensities"])
def test_the_pair_that_is_mixed_up_is_named_with_examples(kind):
    table = study(accuracy=0.97, pulls=[0, 0])[["item", "annotator", "label", "text"]]
    swapped = np.random.default_rng(0).random(len(table)) < 0.3
    table["label"] = table["label"].mask(swapped, table["label"].replace({"fear": "sadness", "sadness": "fear"}))
    chosen = table.groupby("text")["label"].agg(set)
    if kind == "several":
        table["label"] += np.where(table["item"] % 3, "", "|surprise")
    if kind == "intensities":
        table = table.join(2 * pd.get_dummies(table.pop("label"), prefix="intensity", dtype=int))
    found = told(table)
    assert "between fear and sadness" in found["Weak spots"]
    assert found["Next"].startswith("Define better what tells fear from sadness.")
    assert [chosen[text] for text in re.findall("“(.*?)”", found["Next"])] == [{"fear", "sadness"}] * 2


def test_even_noise_blames_no_label_and_nobody():
    blames = r"mix-up|agree least|Define|Look at the work|below the usual"
    tables = (Crowd(items=200, annotators=5, labels=7, accuracy=(0.75, 0.75)).sample(seed).votes for seed in range(10))
    assert sum(bool(re.search(blames, str(told(table)))) for table in tables) <= 1


def test_the_scale_that_people_read_differently_is_named():
    table = Panel(kind="ratings").sample(0)[0]
    table["rating_fear"] = np.random.default_rng(0).permutation(table["rating_fear"])
    found = told(table)
    assert found["Weak spots"].startswith("People agree least on fear")
    assert found["Next"].startswith("Give an example of each level of fear")


@pytest.mark.parametrize(
    ("careless", "said"), [(1, "signs of careless work by 1 of 5"), (0.4, "below the usual score")]
)
def test_the_person_whose_work_to_look_at_is_named(careless, said):
    table = Crowd(items=300, annotators=5, labels=7, accuracy=(0.9, 0.9)).sample(0).votes
    random = np.random.default_rng(0)
    guesses = (table["annotator"] == "person3") & (random.random(len(table)) < careless)
    found = told(table.assign(label=table["label"].mask(guesses, random.permutation(table["label"]))))
    assert said in found["Annotators"] and found["Next"].startswith("Look at the work of person3")


def test_agreement_rests_on_the_random_sample_and_says_so():
    sample = study(items=100).assign(sampled=True, setup="no-pre", shown="")
    hard = study(1, accuracy=0.4).assign(sampled=False, setup="a", shown="joy", item=lambda table: table["item"] + 100)
    found, alpha = told(pd.concat([sample, hard])), measure_agreement(sample).krippendorff_alpha
    assert f"(alpha {alpha:.2f})" in found["Headline"] and "random sample of 200 votes" in found["Agreement"]
    assert re.search(rf"A random sample of 100 items.*rest on these alone.*alpha was {alpha:.3f}", found["Methods"])
    assert "cannot be measured" in found["Time"] and "cannot be measured" in found["Anchoring"]


def test_the_methods_count_the_labels_that_were_offered():
    assert re.search(r"one of 7 labels \(.*\), of which 4 were used", told(study(items=30), scheme="ekman")["Methods"])
    several = pd.DataFrame({"A": ["joy|fear", "neutral", "anger"], "B": ["joy", "neutral", "anger"]})
    assert "any number of 3 labels (anger, fear, joy), or none" in told(several)["Methods"]
