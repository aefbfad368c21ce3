import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.crowds import CROWDS, Crowd
from emolabel_config.errors import EmoLabelError
from emolabel_models import find_consensus, project_labels

TABLE = pd.DataFrame(
    {
        "id": ["a", "b", "c", "d"],
        "text": ["Yes!", "Oh no", "Hm", "Well"],
        "line": [11, 12, 13, 14],
        "Ana": ["joy", "fear", "joy", "joy"],
        "Bo": ["joy", "fear", "fear", "joy"],
        "Cy": ["joy", "fear", None, "fear"],
    }
)


def right(items, truth):
    return items["label"].to_numpy() == truth[items["item"]].to_numpy()


def plain_rivals(votes, truth):
    """The accuracy of a majority vote with ties shared, and of textbook Dawid-Skene."""
    (item, items), (person, _), (label, labels) = (pd.factorize(votes[column]) for column in votes)
    true = labels.get_indexer(truth[items])
    counts = pd.crosstab(item, label).to_numpy()
    top = counts == counts.max(axis=1, keepdims=True)
    beliefs = counts / counts.sum(axis=1, keepdims=True)
    for _ in range(40):
        tables = np.full((person.max() + 1, len(labels), len(labels)), 1e-10)
        np.add.at(tables, (person, label), beliefs[item])
        scores = np.tile(np.log(beliefs.mean(axis=0)), (len(items), 1))
        np.add.at(scores, item, np.log(tables / tables.sum(axis=1, keepdims=True))[person, label])
        beliefs = np.exp(scores - scores.max(axis=1, keepdims=True))
        beliefs /= beliefs.sum(axis=1, keepdims=True)
    return (top[np.arange(len(true)), true] / top.sum(axis=1)).mean(), (beliefs.argmax(axis=1) == true).mean()


@pytest.mark.parametrize("name", CROWDS)
def test_consensus_keeps_up_with_majority_vote_and_dawid_skene(name):
    votes, truth, _ = CROWDS[name].sample(0)
    assert right(find_consensus(votes).items, truth).mean() >= max(plain_rivals(votes, truth)) - 0.025


def test_seeds_defeat_colluders_with_nearly_half_the_votes():
    votes, truth, accuracy = Crowd(labels=7, accuracy=(0.6, 0.9)).sample(1)
    agreed = pd.Series(np.random.default_rng(1).permutation(truth), truth.index)[votes["item"]].to_numpy()
    colluding = votes["annotator"].isin(accuracy.index[:18])
    items = find_consensus(votes.assign(label=votes["label"].mask(colluding, agreed)), seeds=truth[:80]).items
    assert right(items, truth).mean() > 0.8


def test_a_lone_vote_for_a_rare_label_stands():
    votes, truth, _ = Crowd(items=3000, annotators=10, labels=7, skew=1, accuracy=(0.4, 0.6)).sample(0)
    items = find_consensus(votes[~votes["item"].duplicated() | votes["item"].isin(truth.index[:1000])]).items
    assert items.query("votes == 1")["agreeing"].all()


def test_columns():
    items = find_consensus(TABLE).items.set_index("item")
    assert items.loc["d", ["text", "label", "votes", "agreeing", "counts", "line"]].tolist() == [
        "Well",
        "joy",
        3,
        2,
        "joy: 2, fear: 1",
        14,
    ]
    assert items["tie"].tolist() == [False, False, True, False]
    assert items["disputed"]["c"] and not items["disputed"]["a"]


def test_a_users_column_is_renamed_on_a_clash_and_dropped_where_it_is_about_votes():
    table = pd.DataFrame(
        {"item": 1, "annotator": ["Ana", "Bo"], "label": "joy", "votes": "7", "device": ["pc", "phone"]}
    )
    items = find_consensus(table).items
    assert (items["votes"].item(), items["data_votes"].item(), "device" in items) == (2, "7", False)


def test_a_decision_beats_a_seed_which_beats_the_votes():
    votes = TABLE.melt(["id", "text", "line"], var_name="annotator", value_name="label")
    decision = pd.DataFrame([{"id": "a", "annotator": "Ana", "label": "anger", "setup": "adjudication"}])
    items = find_consensus(pd.concat([votes, decision]), seeds={"a": "fear", "b": "joy"}).items.head(2)
    assert items[["label", "decided_by", "confidence", "votes"]].to_numpy().tolist() == [
        ["anger", "adjudication", 1, 3],
        ["joy", "seed", 1, 3],
    ]


def test_filters_say_what_they_left_out():
    votes, truth, _ = Crowd(items=500, votes_per_item=3).sample(0)
    everything, sure = find_consensus(votes), find_consensus(votes, min_confidence=0.9)
    assert right(sure.items, truth).mean() > right(everything.items, truth).mean() + 0.05
    assert len(sure.items) + sum(sure.left_out.values()) == 500
    people = everything.ranks.annotators
    strict = find_consensus(votes, min_score=0.6)
    assert strict.items["votes"].sum() == people["votes"][people["score"] >= 0.6].sum()
    assert len(strict.items) + strict.left_out["items with no other votes"] == 500
    with pytest.raises(EmoLabelError, match="Lower min_score="):
        find_consensus(votes, min_score=1)
    with pytest.raises(EmoLabelError, match="between 0 and 1"):
        find_consensus(votes, min_confidence=80)


def test_confidence_is_a_probability_only_with_seeds_even_where_they_get_more_votes():
    votes, truth, _ = Crowd(items=3000, votes_per_item=9, unclear=0.6, accuracy=(0.6, 0.9)).sample(0)
    votes = votes[votes["item"].isin(truth.index[:400]) | (votes.groupby("item").cumcount() < 3)]
    plain, seeded = find_consensus(votes), find_consensus(votes, seeds=truth[:400])
    assert (plain.calibrated, seeded.calibrated) == (False, True)
    assert "not a probability" in repr(plain)
    items = seeded.items.query("decided_by == 'votes'")
    for half in (items["confidence"] > 0.85, items["confidence"] <= 0.85):
        assert items["confidence"][half].mean() == pytest.approx(right(items, truth)[half].mean(), abs=0.05)


def test_new_seeds_are_nearly_always_right_and_can_be_given_back():
    votes, truth, _ = Crowd(items=500, accuracy=(0.6, 0.95), spammers=0.2).sample(0)
    earned = find_consensus(votes, seeds=truth[:20]).new_seeds
    assert len(earned) > 100
    assert right(earned, truth).mean() > 0.98
    assert not earned["item"].isin(truth.index[:20]).any()
    assert (find_consensus(votes, seeds=earned).items["decided_by"] == "seed").sum() == len(earned)


def test_several_labels_are_decided_one_by_one():
    agreed = [["joy"] * 3, ["fear"] * 3, ["anger"] * 3] * 4
    table = pd.DataFrame([*agreed, ["joy|fear", "fear|anger", "anger|joy"]], columns=["Ana", "Bo", "Cy"])
    assert find_consensus(table).items["label"].tolist()[-2:] == ["anger", "anger|fear|joy"]


@given(
    st.lists(
        st.tuples(st.integers(0, 6), st.sampled_from("ABCD"), st.sampled_from(["joy", "fear", "anger"])),
        min_size=1,
        unique_by=lambda row: row[:2],
    )
)
def test_any_table_gives_each_item_one_label_and_keeps_unanimous_ones(rows):
    items = find_consensus(pd.DataFrame(rows, columns=["item", "annotator", "label"])).items
    assert sorted(items["item"]) == sorted({row[0] for row in rows})
    assert items["confidence"].between(0, 1).all()
    unanimous = items[~items["counts"].str.contains(",")]
    assert (unanimous["agreeing"] == unanimous["votes"]).all()


def test_a_label_is_one_that_somebody_gave_even_if_both_voters_are_known_to_confuse_it():
    truth = ["anger", "fear", "joy"] * 40
    answers = dict.fromkeys(("Ana", "Bo", "Cy"), truth)
    answers |= {
        name: [slip if label == "fear" else label for label in truth] for name, slip in (("Di", "anger"), ("Ed", "joy"))
    }
    table = pd.concat([pd.DataFrame(answers), pd.DataFrame({"Di": ["anger"], "Ed": ["joy"]})], ignore_index=True)
    last = find_consensus(table).items.iloc[-1]
    assert last["agreeing"] == 1 and last["confidence"] <= 0.5


@pytest.mark.parametrize(("column", "ids"), [("item", ["b", "z", "b"]), ("line", [12.0, 99, 12])])
def test_labels_are_projected_onto_translations(column, ids):
    translations = pd.DataFrame({column: ids, "text": ["Voi ei", "Mitä", "Oh non"], "label": "old"})
    table = project_labels(find_consensus(TABLE), translations, by=None if column == "item" else column)
    assert table[["text", "label", "source_text", "data_label"]].fillna("").to_numpy().tolist() == [
        ["Voi ei", "fear", "Oh no", "old"],
        ["Mitä", "", "", "old"],
        ["Oh non", "fear", "Oh no", "old"],
    ]


def test_translations_that_share_no_id_are_refused():
    with pytest.raises(EmoLabelError, match="by="):
        project_labels(find_consensus(TABLE), pd.DataFrame({"id": [1], "text": ["Oui"]}))


def test_agreeing_on_the_only_answer_earns_nothing():
    result = find_consensus(pd.DataFrame({"Ana": ["joy"] * 30, "Bo": ["joy"] * 30}))
    assert result.ranks.annotators["score"].isna().all()
    assert result.new_seeds.empty


def test_items_that_rest_on_a_spammer_alone_are_pointed_out():
    votes, truth, _ = Crowd(items=200, annotators=4, votes_per_item=4, accuracy=(0.9, 0.9)).sample(0)
    random = np.random.default_rng(0).choice(truth.unique(), len(votes))
    spamming = votes["annotator"] == "person0"
    votes = votes.assign(label=votes["label"].mask(spamming, random))[spamming | ~votes["item"].isin(truth.index[:7])]
    assert "person0. Only they labelled 7 items" in " ".join(find_consensus(votes).findings())


def test_a_disputed_item_never_earns_a_place_among_the_seeds():
    votes, _, accuracy = Crowd(items=600, annotators=6, votes_per_item=6, labels=7, accuracy=(0.9, 0.95)).sample(0)
    clicks = np.random.default_rng(0).permutation(votes["label"])
    votes["label"] = votes["label"].mask(votes["annotator"].isin(accuracy.index[3:]), clicks)
    items = find_consensus(votes).items
    assert (items["disputed"] & (items["confidence"] > 0.95)).any()
    assert items["earned_seed"].any()
    assert not (items["disputed"] & items["earned_seed"]).any()


@pytest.mark.parametrize("with_several", [1, 300])
def test_votes_with_several_labels_leave_confidence_calibrated(with_several):
    votes, truth, _ = Crowd(items=500, votes_per_item=3, labels=7).sample(0)
    votes.loc[votes.sample(with_several, random_state=0).index, "label"] = "fear|joy"
    result = find_consensus(votes, seeds=truth[:150])
    items = result.items.query("decided_by == 'votes'")
    assert result.calibrated
    assert items["confidence"].mean() == pytest.approx(right(items, truth).mean(), abs=0.06)


@given(
    st.lists(
        st.lists(
            st.sampled_from(["neutral", "sadness", "joy", "joy|sadness", "neutral|sadness"]), min_size=3, max_size=3
        ),
        min_size=1,
    ),
    st.sampled_from([0, 200]),
)
def test_no_emotion_never_stands_beside_an_emotion(rows, plain):
    table = pd.DataFrame([*rows, *[["joy"] * 3, ["neutral"] * 3] * plain], columns=["Ana", "Bo", "Cy"])
    votes = table.reset_index(names="item").melt("item", var_name="annotator", value_name="label")
    assert set(find_consensus(votes).items["label"]) <= {"neutral", "sadness", "joy", "joy|sadness"}
