import numpy as np
import pandas as pd
import pytest

from benchmarks.crowds import Panel
from emolabel_config.errors import EmoLabelError
from emolabel_models import find_consensus, rank_annotators

KINDS = pytest.mark.parametrize("kind", ["intensities", "ratings"])


def joined_by(votes, **people):
    """The votes, and those of more people, each given as a level for every item and emotion."""
    prefix = votes.columns[-1].partition("_")[0] + "_"
    more = [levels.add_prefix(prefix).reset_index().assign(annotator=name) for name, levels in people.items()]
    return pd.concat([votes, *more], ignore_index=True)


@KINDS
def test_scores_follow_distance_and_forgive_a_steady_offset(kind):
    votes, truth = Panel(kind=kind).sample(0)
    random = np.random.default_rng(0)
    near = (truth + random.choice([-1, 0, 1], truth.shape, p=[0.1, 0.8, 0.1])).clip(0, 3)
    far = truth.where(near == truth, (truth + 2) % 4)
    table = joined_by(
        votes,
        exact=truth,
        high=truth + 1,
        near=near,
        far=far,
        dice=0 * truth + random.integers(0, 4, truth.shape),
        idle=0 * truth,
    )
    ranks = rank_annotators(table)
    people = ranks.annotators.set_index("annotator")
    assert sorted(ranks.flagged) == ["dice", "idle"]
    assert people["score"]["high"] == pytest.approx(people["score"]["exact"], abs=0.02)
    assert people["offset"]["high"] - people["offset"]["exact"] == pytest.approx(1, abs=0.02)
    assert people["score"]["exact"] > people["score"]["near"] > people["score"]["far"] > people["score"]["dice"]
    for name, own in votes.groupby("annotator"):
        correlation = np.corrcoef(own.to_numpy()[:, 2:].astype(int).ravel(), truth.loc[own["item"]].to_numpy().ravel())
        assert people["score"][name] == pytest.approx(correlation[0, 1], abs=0.03)


@KINDS
def test_the_consensus_beats_the_rounded_mean(kind):
    votes, truth = Panel(kind=kind, votes_per_item=3).sample(1)
    table = joined_by(votes, dice=0 * truth + np.random.default_rng(0).integers(0, 4, truth.shape))
    items = find_consensus(table).items.set_index("item")
    means = table.drop(columns="annotator").groupby("item").mean().loc[truth.index].to_numpy()
    np.testing.assert_allclose(items[truth.columns + "_mean"], means, atol=1e-4)
    assert (items[truth.columns] != truth).mean(axis=None) < 0.5 * (means.round() != truth).mean(axis=None)


def test_the_data_set_has_columns_for_each_emotion_and_obeys_seeds_and_adjudicators():
    table = pd.DataFrame(
        {
            "item": [1, 1, 1, 2, 2, 2, 3, 3, 3, 3],
            "annotator": [*"abcabcabc", "judge"],
            "intensity_anger": [2, 2, 2, 0, 0, 0, 3, 0, 0, 1],
            "intensity_fear": [1, 0, 0, 0, 0, 0, 0, 0, 3, 2],
            "setup": [""] * 9 + ["adjudication"],
        }
    )
    items = find_consensus(table, seeds={2: "fear=1"}).items
    assert items["label"].tolist() == ["anger=2", "fear=1", "anger=1|fear=2"]
    assert items["decided_by"].tolist() == ["votes", "seed", "adjudication"]
    assert items.loc[0, ["anger", "fear", "fear_mean", "fear_share"]].tolist() == [2, 0, 0.3333, 0.3333]
    assert items["counts"][:2].tolist() == ["anger: 2 2 2, fear: 1 0 0", "neutral"]
    assert find_consensus(table[:9]).items["disputed"].tolist() == [False, False, True]


def test_several_emotions_get_a_column_each():
    table = pd.DataFrame(
        {name: ["fear|joy", "neutral", last] for name, last in zip("ABC", ["joy", "joy", "fear"], strict=True)}
    )
    items = find_consensus(table).items
    assert items[["fear", "joy"]].to_numpy().tolist() == [[1, 1], [0, 0], [0, 1]]
    assert items["joy_share"].tolist() == [1, 0, 0.6667]


@KINDS
def test_seeds_outweigh_a_majority_that_copies_one_wrong_sheet(kind):
    votes, truth = Panel(items=100, annotators=2, votes_per_item=2, kind=kind).sample(0)
    wrong = truth.sample(frac=1, random_state=0).set_axis(truth.index)
    found = find_consensus(joined_by(votes, x=wrong, y=wrong, z=wrong), seeds=truth[:20].reset_index())
    assert sorted(found.ranks.flagged) == ["x", "y", "z"]
    assert (found.items[truth.columns].to_numpy() == truth).mean(axis=None) > 0.75


def test_a_team_that_rates_at_random_is_not_ranked():
    votes = Panel().sample(0)[0]
    votes.iloc[:, 2:] = np.random.default_rng(0).integers(0, 4, (len(votes), 6))
    assert "no more than chance" in rank_annotators(votes).caveat


def test_anonymous_ratings_have_a_consensus_and_no_ranks():
    table = pd.DataFrame({"item": [1, 1, 1, 2, 2], "rating_V": [7, 8, 9, 1, 1], "rating_A": [2, 2, 2, 5, None]})
    assert find_consensus(table).items["label"].tolist() == ["V=8|A=2", "V=1|A=5"]
    with pytest.raises(EmoLabelError, match="needs names"):
        rank_annotators(table)
