from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.promises import WORLDS, World, label_trials
from emolabel_config.errors import EmoLabelError
from emolabel_models import choose_next, estimate_shares, label_texts, train
from emolabel_models.budget.corpus import Sample
from emolabel_models.budget.error_control import accept


@pytest.fixture
def sample(tickets, answer):
    return answer(choose_next(None, tickets, count=300, random=True).items)


@pytest.mark.parametrize("world", [*WORLDS.values(), World(clarity=2.2, boldness=3)])
def test_the_promise_holds_in_simulation(world):
    trials = label_trials(replace(world, texts=4000), 500, 100)
    assert (trials["error"] > 0.05).mean() <= 0.05
    assert (trials["worst"] > 0.15).mean() <= 0.05


def test_a_good_model_labels_most_texts():
    assert label_trials(World(texts=4000), 500, 20)["labelled"].mean() > 0.8


def test_easy_texts_that_people_took_do_not_vouch_for_the_hard_rest():
    truth = np.eye(2, dtype=bool)[np.arange(10_000) % 2]
    given = truth ^ (np.arange(10_000) < 200)[:, None]  # 2% of all, and 20% of the first thousand.
    drawn = np.random.default_rng(0).choice(10_000, 800, replace=False)
    easy = np.setdiff1d(np.arange(1000, 10_000), drawn)
    sample, others, nobody = (Sample(each, truth[each]) for each in (drawn, easy, easy[:0]))
    assert accept(0.01 + 0.98 * given, given, sample, nobody, 0.05).texts.all()
    assert not accept(0.01 + 0.98 * given, given, sample, others, 0.05).texts.any()


def test_a_good_average_does_not_hide_a_bad_label():
    truth = np.array(["calm"] * 47 + ["frustrated"] * 3)[np.arange(10_000) % 50]
    # Half of the frustrated texts are taken for calm, with certainty: 3% of all.
    said = np.where(np.arange(10_000) // 50 % 2, truth, "calm")
    given, truth = (each[:, None] == ["calm", "frustrated"] for each in (said, truth))
    drawn = np.random.default_rng(0).choice(10_000, 2000, replace=False)
    found = accept(given * 1.0, given, Sample(drawn, truth[drawn]), Sample(drawn[:0], truth[:0]), 0.05)
    assert (found.texts & truth[:, 1] & given[:, 0]).sum() <= 0.1 * truth[:, 1].sum()
    assert found.held_back_by.tolist() == [False, True]


def test_every_row_is_written_and_peoples_labels_stand(tickets, sample):
    sample.loc[0, "label"] = contrary = "joy" if sample.loc[0, "label"] != "joy" else "fear"
    table = pd.concat([tickets, pd.DataFrame({"text": [" "], "ticket_id": 1})]).rename(columns={"llm": "label"})
    found = label_texts(table, sample)
    texts = found.texts.set_index("ticket_id")
    assert list(found.texts) == [
        "text",
        "truth",
        "data_label",
        "ticket_id",
        "opened",
        "label",
        "confidence",
        "decided_by",
    ]
    assert texts.loc[int(sample.loc[0, "item"]), ["label", "decided_by"]].tolist() == [contrary, "people"]
    assert texts.loc[1, ["label", "decided_by"]].tolist() == ["", ""]
    by_model = texts[texts["decided_by"] == "model"]
    assert found.counts["people"] == 300
    assert len(by_model) > 500
    assert (by_model["label"] == by_model["truth"]).mean() >= 0.95
    assert found.by_label.set_index("label")["model"].to_dict() == by_model["label"].value_counts().to_dict()


def test_several_labels(tickets, sample):
    both = {"anger": "anger|fear", "joy": "neutral"}
    found = label_texts(tickets, sample.replace({"label": both}), max_error=0.1).texts
    by_model = found[found["decided_by"] == "model"]
    assert len(by_model) > 300
    assert (by_model["label"] == by_model["truth"].replace(both)).mean() >= 0.9


def test_too_small_a_sample_labels_nothing_and_says_why(tickets, sample):
    found = label_texts(tickets, sample.head(40), model="column:llm")
    assert found.counts == {"people": 40, "model": 0, "left_over": 920}
    assert "at least 59 sampled texts" in str(found)


def test_chosen_votes_never_calibrate(tickets, sample, answer):
    useless = tickets.assign(llm=np.random.default_rng(0).permutation(tickets["truth"]))
    agreeing = useless["ticket_id"][useless["llm"] == useless["truth"]].astype(str)
    chosen = answer(agreeing[~agreeing.isin(sample["item"][:100])].to_frame("item")).assign(sampled=False)
    found = label_texts(useless, pd.concat([sample[:100], chosen]), model="column:llm", max_error=0.3)
    assert (found.sampled, found.counts["model"]) == (100, 0)


def test_a_sampled_item_that_its_annotator_answers_again_stays_in_the_sample(tickets, sample):
    again = pd.concat([sample, sample.head(5).assign(sampled=False)])
    assert label_texts(tickets, again, model="column:llm").sampled == 300


@pytest.mark.parametrize("function", [label_texts, estimate_shares])
def test_without_a_sample_both_refuse(function, tickets, sample):
    unmarked = sample.drop(columns="sampled")
    with pytest.raises(EmoLabelError, match=r"No vote is marked as sampled.*random="):
        function(tickets, unmarked)
    assert "300" in str(function(tickets, unmarked, random=True, model="column:llm"))
    with pytest.raises(EmoLabelError, match="these are ratings"):
        function(tickets, unmarked.drop(columns="label").assign(rating_valence=np.arange(300) % 5), random=True)


def test_a_saved_model_that_learned_the_sample_is_refused(tickets, sample):
    train(sample[["text", "label"]], "seen", model="naive-bayes", scheme=["anger", "fear", "joy"])
    with pytest.raises(EmoLabelError, match="trained on 300 of the sampled texts"):
        label_texts(tickets, sample, model="seen")
    train(tickets[:200], "other", model="naive-bayes", label_column="truth", scheme=["joy", "anger", "fear"])
    assert label_texts(tickets, sample, model="other").counts["model"] > 300


def test_the_models_column_is_no_annotator(tickets):
    with pytest.raises(EmoLabelError, match="llm is the model, and was read as an annotator"):
        label_texts(tickets, tickets[["text", "llm"]].assign(Ana=tickets["truth"]), random=True, model="column:llm")


def test_ids_that_are_equal_by_chance_yield_to_the_text(tickets, sample):
    renumbered = sample.assign(item=range(100, 400))
    found = label_texts(tickets, renumbered, model="column:llm").texts.query("decided_by == 'people'")
    assert set(found["text"]) == set(sample["text"])
    assert (found["label"] == found["truth"]).all()
