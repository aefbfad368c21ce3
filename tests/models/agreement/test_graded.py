from itertools import combinations, product
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from statsmodels.stats import inter_rater

from benchmarks.crowds import Panel
from emolabel_models import measure_agreement

HERE = Path(__file__).parent
ORDINAL, INTERVAL = "krippendorff_alpha_ordinal", "krippendorff_alpha_interval"
GRIDS = arrays(
    np.int64, st.tuples(st.integers(2, 4), st.integers(3, 12)), elements=st.integers(-1, 4), fill=st.nothing()
)


def long(grid, column="rating_valence"):
    """From a row for each rater, in which -1 is a gap."""
    person, item = np.nonzero(grid >= 0)
    return pd.DataFrame({"item": item, "annotator": person, column: grid[person, item]})


def test_intensities_have_three_alphas_for_each_emotion():
    table = pd.read_csv(HERE / "intensities-column-per-emotion.csv")
    table = table.rename(columns={name: f"intensity_{name}" for name in ("anger", "fear", "joy", "sadness")})
    found = measure_agreement(table).to_dict()
    alphas = {
        emotion: pytest.approx([each[key]["value"] for key in (ORDINAL, INTERVAL, "krippendorff_alpha")], abs=6e-5)
        for emotion, each in found["by_emotion"].items()
    }
    assert alphas == {
        "anger": [0.8809, 0.9232, 0.8357],
        "fear": [0.7189, 0.6798, 0.6406],
        "joy": [1, 1, 1],
        "sadness": [0.4704, 0.8392, 0.2812],
    }
    assert (found["answer"], found["headline"]) == ("intensities", ORDINAL)
    assert found[ORDINAL]["low"] < found[ORDINAL]["value"] < found[ORDINAL]["high"]


def test_anonymous_ratings_have_alphas_and_no_pairs():
    table = pd.read_csv(HERE / "ratings-without-names.csv").set_axis(
        ["item", "rating_V", "rating_A", "rating_D"], axis=1
    )
    found = measure_agreement(table)
    assert found.by_emotion["alpha"].round(4).tolist() == [0.9051, 0.9154, 0.6849]
    assert (found.headline[0], len(found.pairs), found.to_dict()["annotators"]) == ("Interval alpha", 0, None)


@given(GRIDS, st.sampled_from(["rating_valence", "label"]))
def test_alphas_and_weighted_kappa_match_the_references(grid, column):
    shared = grid[:, (grid >= 0).sum(axis=0) > 1]
    assume(len(np.unique(shared[shared >= 0])) > 1)
    found = measure_agreement(long(grid, column))
    for level, key in (("nominal", "krippendorff_alpha"), ("ordinal", ORDINAL), ("interval", INTERVAL)):
        expected = krippendorff.alpha(np.where(grid < 0, np.nan, grid), level_of_measurement=level)
        assert getattr(found, key).value == pytest.approx(expected, abs=1e-9)
    for one, other, kappa in found.pairs.dropna(subset="weighted_kappa")[
        ["annotator_1", "annotator_2", "weighted_kappa"]
    ].to_numpy():
        both, table = grid[[int(one), int(other)]], np.zeros((5, 5))
        np.add.at(table, tuple(both[:, (both >= 0).all(axis=0)]), 1)
        with np.errstate(all="ignore"):
            assert kappa == pytest.approx(inter_rater.cohens_kappa(table, wt="quadratic").kappa, abs=1e-9)


def test_split_half_reliability_is_that_of_every_split_together():
    grid = np.array([[0, 1, 3, 2], [0, 2, 3, 1], [1, 1, 2, 3], [0, 3, 3, 2]])
    halves = np.array([np.isin(range(4), half) / 2 for half in combinations(range(4), 2)])
    splits = [np.array(split).T for split in product(halves, repeat=4)]
    (variance, covariance), _ = np.mean([np.cov((grid * s).sum(0), (grid * (0.5 - s)).sum(0)) for s in splits], axis=0)
    r = covariance / variance
    assert measure_agreement(long(grid)).split_half_reliability.value == pytest.approx(2 * r / (1 + r))


def test_a_scales_unit_does_not_weigh_it():
    table = Panel(items=40, kind="ratings").sample(0)[0]
    stretched = table.assign(rating_anger=100 * table["rating_anger"] - 7)
    for key in (ORDINAL, INTERVAL, "split_half_reliability"):
        assert getattr(measure_agreement(stretched), key).value == pytest.approx(
            getattr(measure_agreement(table), key).value
        )


def test_weighted_kappa_against_gold():
    votes, truth = Panel(items=60).sample(0)
    perfect = truth.add_prefix("intensity_").reset_index().assign(annotator="exact")
    table = measure_agreement(pd.concat([votes, perfect]), gold=truth.reset_index()).against_gold.set_index("annotator")
    assert table.loc["exact", ["accuracy", "weighted_kappa"]].tolist() == [1, 1]
    assert table["weighted_kappa"].drop("exact").between(0.3, 0.99).all()
