from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from emolabel_models import find_consensus, rank_annotators, render_report

HERE = Path(__file__).parent
LABELS = np.array(["neutral", "anger", "disgust", "fear", "joy", "sadness", "surprise"], dtype=object)


def team(seed, items=200, neutral=1 / 7, **sizes):
    """Votes and the truth, for so many people of each kind."""
    random, shares = np.random.default_rng(seed), [neutral, *[(1 - neutral) / 6] * 6]
    truth, early, columns = random.choice(LABELS, items, p=shares), np.arange(items) < items // 2, {}
    for kind, size in sizes.items():
        for number in range(size):
            careful = np.where(random.random(items) < 0.8, truth, random.choice(LABELS, items, p=shares))
            clicks = random.choice(LABELS, items)
            columns[f"{kind}-{number}"] = {
                "careful": careful,
                "random": clicks,
                "constant": np.full(items, "neutral"),
                "nearly_constant": np.where(random.random(items) < 0.95, "neutral", clicks),
                "tired": np.where(early, careful, clicks),
                "bored": np.where(early, careful, "neutral"),
            }[kind]
    return pd.DataFrame(columns).reset_index(names="item").melt("item", var_name="annotator", value_name="label"), truth


def test_a_constant_pair_is_last_and_the_careful_person_decides():
    votes = pd.read_csv(HERE / "two-always-neutral.csv")
    result = find_consensus(votes, min_score=0.5)
    people = result.ranks.annotators
    assert people["annotator"].tolist() == ["careful", "constant-1", "constant-2"]
    assert people["flagged"].tolist() == [False, True, True]
    assert people["score"].isna().tolist() == [True, False, False]
    for items in (result.items, find_consensus(votes).items):
        assert items["label"].tolist() == votes.query("annotator == 'careful'")["label"].tolist()


@pytest.mark.parametrize("neutral", [1 / 7, 0.5])
@pytest.mark.parametrize("careful", [1, 2])
@pytest.mark.parametrize("kind", ["constant", "nearly_constant"])
def test_constant_clickers_never_outrank_the_careful(kind, careful, neutral):
    for seed in range(3):
        votes, truth = team(seed, neutral=neutral, careful=careful, **{kind: 4})
        result = find_consensus(votes)
        assert result.ranks.annotators["flagged"].tolist() == [False] * careful + [True] * 4
        assert all(name.startswith(kind) for name in result.ranks.flagged)
        assert (result.items["label"] == truth).mean() > 0.75


@pytest.mark.parametrize("neutral", [1 / 7, 0.9])
@pytest.mark.parametrize("items", [60, 400])
def test_an_honest_team_is_ranked_and_unflagged(items, neutral):
    for seed in range(5):
        people = rank_annotators(team(seed, items, neutral, careful=4)[0]).annotators
        assert people["score"].notna().all()
        assert not people["flagged"].any()


def test_a_team_at_chance_is_not_ranked():
    for votes in (HERE / "mostly-random.csv", *(team(seed, careful=1, random=5)[0] for seed in range(5))):
        result = find_consensus(votes)
        assert result.ranks.annotators[["score", "rank"]].isna().all(axis=None)
        assert "Nobody can be ranked without seeds" in repr(result)
        assert result.new_seeds.empty
    assert "Nobody can be ranked without seeds" in render_report(HERE / "mostly-random.csv")


def test_seeds_or_a_second_careful_person_rank_a_team_of_random_clickers():
    votes, truth = team(0, careful=1, random=5)
    for ranks in (
        rank_annotators(votes, seeds=dict(enumerate(truth[:40]))),
        rank_annotators(team(0, careful=2, random=5)[0]),
    ):
        assert sorted(ranks.flagged) == [f"random-{number}" for number in range(5)]


def test_the_point_of_giving_up_follows_the_clock():
    people = rank_annotators(pd.read_csv(HERE / "gives-up-halfway.csv").sample(frac=1, random_state=0)).annotators
    [[name, reason]] = people[people["flagged"]][["annotator", "reason"]].to_numpy()
    assert name == "tired"
    assert "fell off at about item 41," in reason


@pytest.mark.parametrize("kind", ["tired", "bored"])
@pytest.mark.parametrize(("careful", "quitters"), [(2, 1), (4, 1), (3, 2)])
def test_whoever_gives_up_halfway_is_flagged(kind, careful, quitters):
    for seed in range(3):
        ranks = rank_annotators(team(seed, careful=careful, **{kind: quitters})[0])
        assert sorted(ranks.flagged) == [f"{kind}-{number}" for number in range(quitters)]
        assert [decline.sound for decline in ranks.declines] == pytest.approx([100] * quitters, abs=15)


def test_items_that_get_harder_for_everyone_are_no_decline():
    assert not rank_annotators(team(0, tired=4)[0]).flagged


@pytest.mark.parametrize("sizes", [{"constant": 2}, {"tired": 1}, {"random": 2}])
@pytest.mark.parametrize("options", [{}, {"min_score": 0.5, "method": "trust"}])
def test_consensus_has_the_same_ranks_as_rank(sizes, options):
    votes, _ = team(0, careful=3, **sizes)
    found, ranks = find_consensus(votes, **options).ranks, rank_annotators(votes)
    pd.testing.assert_frame_equal(found.annotators, ranks.annotators, check_exact=True)
    pd.testing.assert_frame_equal(found.annotations, ranks.annotations, check_exact=True)
