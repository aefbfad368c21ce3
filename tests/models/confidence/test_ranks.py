import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.crowds import Crowd
from emolabel_models import rank_annotators

ROWS = ["seed A ecstasy", "seed B trust", "seed C grief", "X C anger", "X A rage", "X B neutral"]
EXAMPLE = pd.DataFrame([row.split() for row in ROWS], columns=["item", "annotator", "label"])
SEEDS = {"seed": "ecstasy"}
HONEST = Crowd(items=600, annotators=20, labels=7, accuracy=(0.6, 0.9))


def ranked(table, **options):
    return rank_annotators(table, **options).annotators.set_index("annotator")


def test_the_papers_rule():
    ranks = rank_annotators(EXAMPLE, seeds=SEEDS, scheme="plutchik-wheel", rule="sentimentator")
    confidences = [1, 0.645869, 0.167014, 0.167014, 0.972164, 0.470918]
    assert ranks.annotations["confidence"].tolist() == pytest.approx(confidences, abs=1e-6)
    assert ranks.annotators["score"].tolist() == pytest.approx([0.986082, 0.558393, 0.167014], abs=1e-6)


def test_the_papers_rule_follows_the_clock_and_never_raises_a_score():
    timed = EXAMPLE.assign(created_at=[f"2024-01-0{day}" for day in range(1, 7)])[::-1]
    assert ranked(timed, seeds=SEEDS, rule="sentimentator")["score"]["B"] == pytest.approx(0.558393, abs=1e-6)
    assert rank_annotators(HONEST.sample(0).votes, rule="sentimentator").annotations["score_change"].max() <= 1e-12


@given(st.permutations(range(6)))
def test_the_trust_rule_in_any_order(order):
    ranks = rank_annotators(EXAMPLE.iloc[order], seeds=SEEDS)
    confidences = np.array([1, 0.645869, 0, 0.711302, 0.724132, 0.608261])
    assert ranks.annotations["confidence"].tolist() == pytest.approx(confidences[order], abs=1e-6)
    assert ranks.annotators["score"].tolist() == pytest.approx([0.731169, 0.410276, 0.277175], abs=1e-6)
    assert ranks.annotators[["annotator", "rank"]].to_numpy().tolist() == [["A", 1], ["B", 2], ["C", 3]]


def test_someone_with_no_evidence_is_unrated():
    last = ranked(pd.concat([EXAMPLE, EXAMPLE.head(1).assign(item="alone", annotator="D")])).iloc[-1]
    assert (last.name, pd.isna(last["score"]), last["rank"], last["flagged"]) == ("D", True, pd.NA, False)
    assert "unrated" in last["reason"]


def test_scores_follow_accuracy_and_their_intervals_cover_it():
    covered = []
    for seed in range(10):
        votes, _, accuracy = Crowd(items=400, annotators=20, labels=7).sample(seed)
        people = ranked(votes)
        truth = ((accuracy - 1 / 7) / (1 - 1 / 7))[people.index]
        assert people["score"].corr(truth, method="spearman") > 0.8
        assert not people["flagged"].any()
        covered += list(truth.between(people["low"], people["high"]))
    assert 0.92 <= np.mean(covered) < 1


@pytest.mark.parametrize(
    ("kind", "reason"),
    [("random", "little more than chance"), ("neutral", "chooses neutral 100%"), ("colluding", "seeds")],
)
def test_spammers_sink_and_are_flagged_with_the_reason(kind, reason):
    votes, truth, accuracy = HONEST.sample(1)
    random, spammers = np.random.default_rng(1), accuracy.index[:6]
    agreed = pd.Series(random.permutation(truth), truth.index)[votes["item"]].to_numpy()
    spam = {"random": random.permutation(votes["label"]), "neutral": "neutral", "colluding": agreed}[kind]
    people = ranked(votes.assign(label=votes["label"].mask(votes["annotator"].isin(spammers), spam)), seeds=truth[:100])
    assert set(people.index[-6:]) == set(people.index[people["flagged"]]) == set(spammers)
    assert people["reason"][spammers].str.contains(reason).all()


def test_a_common_answer_is_no_sign_of_spamming_on_a_skewed_task():
    assert not ranked(Crowd(labels=2, skew=3.5, annotators=10, accuracy=(0.97, 1)).sample(0).votes)["flagged"].any()


def test_someone_too_fast_to_read_is_flagged():
    votes = HONEST.sample(0).votes
    people = ranked(votes.assign(lead_time=np.where(votes["annotator"] == "person3", 0.4, 5)))
    assert people["reason"][people["flagged"]].to_dict() == {"person3": "takes 0.4 s a text, too little to read it"}


@pytest.mark.parametrize("model_accuracy", [0.5, 0.8, 0.95])
@pytest.mark.parametrize("copiers", [1, 3])
def test_taking_the_first_suggestion_does_not_pay(model_accuracy, copiers):
    votes, truth, accuracy = Crowd(items=200, annotators=6, labels=7, votes_per_item=4, accuracy=(0.55, 0.85)).sample(2)
    random = np.random.default_rng(2)
    first = truth.where(random.random(len(truth)) < model_accuracy, random.permutation(truth))[votes["item"]].to_numpy()
    copying = votes["annotator"].isin(accuracy.index[:copiers]) | (random.random(len(votes)) < 0.15)
    people = ranked(votes.assign(label=votes["label"].mask(copying, first), suggested=first + "|neutral"))
    assert set(people.index[-copiers:]) == set(people.index[people["flagged"]]) == set(accuracy.index[:copiers])
    assert "takes the first suggestion 100%" in people["reason"].iloc[-1]


def test_a_perfect_annotator_is_not_taken_for_a_copier():
    votes, truth, _ = HONEST.sample(3)
    random = np.random.default_rng(3)
    first = truth.where(random.random(len(truth)) < 0.85, random.permutation(truth))[votes["item"]].to_numpy()
    labels = votes["label"].mask(votes["annotator"] == "person0", truth[votes["item"]].to_numpy())
    assert ranked(votes.assign(label=labels, shown=first)).index[0] == "person0"


def test_two_people_with_no_seeds_cannot_be_told_apart():
    honest, truth, _ = Crowd(items=200, annotators=2, votes_per_item=2, skew=1, accuracy=(0.8, 0.8)).sample(0)
    random = np.random.default_rng(0).choice(truth.unique(), len(honest))
    votes = honest.assign(label=honest["label"].mask(honest["annotator"] == "person1", random))
    alone, seeded = ranked(votes), ranked(votes, seeds=truth[:40])
    assert ranked(honest)["rank"].tolist() == [1, 1]
    assert alone["rank"].isna().all()
    assert not alone["flagged"].any()
    assert seeded["flagged"].to_dict() == {"person0": False, "person1": True}
