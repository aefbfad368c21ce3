from collections import Counter

import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.keys import item_key


def test_rounds_come_first_with_three_sentences_a_label(make_plan, seed_rows):
    labels = {item_key(row["text"]): row["label"] for row in seed_rows(70)}
    plan, notes = make_plan(training_rounds=3, training_texts=seed_rows(70))
    own = plan.in_working_order()[:4]
    assert [batch.reported_setup for batch in own] == ["training-1", "training-2", "training-3", "default"]
    for batch in plan.stage("training"):
        assert list(Counter(labels[key] for key in batch.items).values()) == [3] * 7
    assert len(plan.items("training")) == 63
    assert notes == []


def test_gold_texts_used_in_training_leave_the_study_and_seeds_are_never_used(make_plan):
    seeds = [{"text": f"Sentence {n}", "label": "joy"} for n in range(14)]
    plan, notes = make_plan(texts=49, training_rounds=1, seeds=seeds)
    assert len(plan.items("work")) == 28
    assert not plan.items("training") & (plan.items("work") | {item_key(row["text"]) for row in seeds})
    assert "21 of the texts are used for training" in notes[0]


def test_a_round_and_a_person_can_be_added(make_plan, seed_rows):
    first, _ = make_plan(training_rounds=1, training_texts=seed_rows(40))
    plan, notes = make_plan(earlier=first, people=4, training_rounds=2, training_texts=seed_rows(40))
    assert [len(batch.items) for batch in plan.in_working_order()[-3:-1]] == [21, 19]
    assert notes == ["Training round 2 has fewer than three sentences of surprise, neutral."]


def test_training_needs_labelled_sentences(make_plan):
    with pytest.raises(EmoLabelError, match="training_texts"):
        make_plan(texts=[{"text": "Hi"}], training_rounds=1)
