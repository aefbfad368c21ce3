from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

from emolabel_config.schemes import get_scheme
from emolabel_models import fleiss_kappa, krippendorff_alpha, measure_agreement

KRIPPENDORFF = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]


def long(grid, names=None):
    """From a row for each annotator, in which -1 is a gap."""
    person, item = np.nonzero(grid >= 0)
    labels = grid[person, item] if names is None else np.array(names)[grid[person, item]]
    return pd.DataFrame({"item": item, "annotator": person, "label": labels})


def grids(gaps, labels=4):
    shapes = st.tuples(st.integers(2, 5), st.integers(3, 15))
    return arrays(np.int64, shapes, elements=st.integers(-gaps, labels - 1), fill=st.nothing())


def has_alpha(grid):
    shared = grid[:, (grid >= 0).sum(axis=0) > 1]
    return len(np.unique(shared[shared >= 0])) > 1


def reference_alpha(grid, level="nominal", **options):
    return krippendorff.alpha(np.where(grid < 0, np.nan, grid), level_of_measurement=level, **options)


def test_krippendorffs_example():
    table = long(np.array([[int(cell.replace(".", "-1")) for cell in row] for row in KRIPPENDORFF]))
    result = measure_agreement(table)
    assert result.krippendorff_alpha.value == pytest.approx(0.743421, abs=1e-6)
    assert result.raw_agreement.value == pytest.approx(0.81818, abs=1e-5)
    assert result.gwet_ac1.value == pytest.approx(0.77544, abs=1e-5)
    assert result.fleiss_kappa.value == pytest.approx(0.76117, abs=1e-5)
    assert (result.krippendorff_alpha.n, result.krippendorff_alpha.wording) == (11, "substantial")
    assert (krippendorff_alpha(table), fleiss_kappa(table)) == (result.krippendorff_alpha, result.fleiss_kappa)


@given(grids(gaps=True))
def test_alpha_overall_and_by_label_equals_the_krippendorff_packages(grid):
    assume(has_alpha(grid))
    result = measure_agreement(long(grid))
    assert result.krippendorff_alpha.value == pytest.approx(reference_alpha(grid))
    for label, estimates in result.emotions.items():
        binary = np.where(grid < 0, -1, grid == int(label))
        expected = pytest.approx(reference_alpha(binary)) if has_alpha(binary) else None
        assert estimates["krippendorff_alpha"].value == expected


@given(grids(gaps=True, labels=33))
def test_alpha_by_wheel_distance_equals_the_krippendorff_packages(grid):
    assume(has_alpha(grid))
    wheel = get_scheme("plutchik-wheel")
    expected = reference_alpha(grid, lambda *_, **__: wheel.distances(), value_domain=np.arange(33))
    result = measure_agreement(long(grid, wheel.names), scheme=wheel)
    assert result.krippendorff_alpha_wheel.value == pytest.approx(expected)


@given(grids(gaps=False))
def test_fleiss_kappa_equals_statsmodels(grid):
    assume(has_alpha(grid))
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(grid.T)[0])
    assert fleiss_kappa(long(grid)).value == pytest.approx(expected)


@given(grids(gaps=True))
def test_cohens_kappa_for_each_pair_equals_scikit_learns(grid):
    assume(has_alpha(grid))
    pairs = measure_agreement(long(grid)).pairs.set_index(["annotator_1", "annotator_2"])["kappa"].dropna()
    shared = {(a, b): grid[[a, b]][:, (grid[[a, b]] >= 0).all(axis=0)] for a, b in combinations(range(len(grid)), 2)}
    expected = {pair: cohen_kappa_score(*both) for pair, both in shared.items() if len(np.unique(both)) > 1}
    assert pairs.to_dict() == pytest.approx(expected)


@given(grids(gaps=True), st.randoms())
def test_order_changes_nothing_and_an_interval_holds_its_value(grid, random):
    assume(has_alpha(grid))
    table = long(grid)
    overall = measure_agreement(table).overall
    pd.testing.assert_frame_equal(
        overall, measure_agreement(table.sample(frac=1, random_state=random.randrange(99))).overall
    )
    overall = overall.dropna(subset="low")
    assert overall.eval("low <= value + 1e-12 and value <= high + 1e-12 and high <= 1").all()


@pytest.mark.parametrize(("grid", "reason"), [([[0, 0], [0, 0]], "one label"), ([[0, -1], [-1, 1]], "no item has two")])
def test_an_undefined_coefficient_has_a_reason(grid, reason):
    result = measure_agreement(long(np.array(grid))).to_dict()
    for name in ("krippendorff_alpha", "fleiss_kappa", "gwet_ac1"):
        assert result[name]["value"] is None
        assert reason in result[name]["reason"]


def test_several_labels_get_alpha_by_emotion_and_by_set_distance():
    sets = ["joy", "fear", "fear|joy"]
    grid = np.array([[0, 1, 2, 2, 0], [0, 1, 0, 2, 1]])
    result = measure_agreement(long(grid, sets))
    for name, partial in (("jaccard", 1 / 2), ("masi", 2 / 3)):
        distances = np.array([[0, 1, partial], [1, 0, partial], [partial, partial, 0]])
        expected = reference_alpha(grid, lambda *_, distances=distances, **__: distances)
        assert getattr(result, f"krippendorff_alpha_{name}").value == pytest.approx(expected)
    assert result.emotions["joy"]["krippendorff_alpha"].value == pytest.approx(reference_alpha((grid != 1) * 1))


def test_each_setup_is_measured_on_its_own_votes():
    grid = np.array([[0, 1, 0, 1], [0, 1, 1, 0]])
    table = long(grid).assign(setup=lambda table: np.where(table["item"] < 2, "default", "No-Pre"))
    assert measure_agreement(table).by_setup.set_index("setup")["raw_agreement"].to_dict() == {
        "default": 1,
        "no-pre": 0,
    }


def test_each_annotator_against_gold():
    grid, gold = np.array([[0, 1, 0, 1, 2], [0, 1, 1, 0, 0]]), [0, 1, 0, 0]
    table = measure_agreement(long(grid), gold=dict(enumerate(gold))).against_gold
    assert table["accuracy"].tolist() == [0.75, 0.75]
    assert table["kappa"].tolist() == pytest.approx([cohen_kappa_score(row[:4], gold) for row in grid])


def test_a_crowd_on_one_item_is_paired_only_up_to_the_stated_limit():
    table = pd.DataFrame({"item": 1, "annotator": range(20_000), "label": ["joy", "fear"] * 10_000})
    result = measure_agreement(table, pairs=10)
    assert len(result.pairs) == 45
    assert "10 annotators with most votes" in repr(result)
    assert result.raw_agreement.value == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ({"A": ["joy", "joy", "fear"], "B": ["joy", "joy", None]}, "that have more than one, every answer is joy"),
        ({"item": [1, 2] * 2, "annotator": [*"AABB"], "rating_joy": 2}, "every answer is 2, and with one answer"),
        ({"item": [1, 2] * 2, "annotator": [*"AABB"], "intensity_joy": [1, 2, 1, 3]}, "compared are all alike"),
    ],
)
def test_the_reason_is_true_where_other_labels_or_levels_were_used(table, reason):
    assert reason in measure_agreement(pd.DataFrame(table)).krippendorff_alpha.reason
    assert reason in krippendorff_alpha(pd.DataFrame(table)).reason
