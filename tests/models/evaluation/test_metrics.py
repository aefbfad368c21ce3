import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from emolabel_models.evaluation.metrics import Scoring, wilson_interval

SENTIMENTATORS_TABLE_4 = np.array(
    [
        [62, 3, 10, 3, 5, 1, 3, 5],
        [9, 43, 6, 1, 5, 1, 5, 14],
        [25, 6, 29, 5, 9, 3, 3, 7],
        [11, 8, 6, 20, 2, 6, 5, 12],
        [2, 4, 5, 1, 77, 2, 3, 5],
        [7, 2, 8, 5, 12, 30, 2, 6],
        [5, 4, 10, 4, 13, 1, 25, 4],
        [5, 3, 5, 3, 16, 3, 2, 45],
    ]
)


def test_sentimentators_confusion_matrix_scores_as_published():
    # As printed, the trust row has 82 of the 83 test texts in the paper's Table 2. Its 0.5069 is 331 of 653.
    counts = SENTIMENTATORS_TABLE_4.copy()
    counts[-1, 0] += 1
    gold, first = np.divmod(np.repeat(np.arange(64), counts.ravel()), 8)
    scoring = Scoring(tuple("abcdefgh"), (first[:, None] + np.arange(8)) % 8, gold)
    assert (scoring.confusion() == counts).all()
    assert round(scoring.by_label(1).loc["micro average", "f1"], 4) == 0.5069


def test_a_listed_gold_label_counts_as_right_and_a_miss_as_the_first_label():
    scoring = Scoring(("a", "b", "c"), np.array([[0, 1, 2]] * 3), np.array([0, 1, 2]))
    table = scoring.by_label(2)
    assert table["precision"].tolist() == pytest.approx([0.5, 1, 0, 0.5, 2 / 3])
    assert table["recall"].tolist() == pytest.approx([1, 1, 0, 2 / 3, 2 / 3])
    assert [scoring.misses(length) for length in (1, 2, 3)] == [2, 1, 0]


@given(st.lists(st.tuples(st.permutations(range(4)), st.integers(0, 3)), min_size=1, max_size=30))
def test_top_1_figures_are_scikit_learns_and_the_full_list_is_perfect(rows):
    orders, gold = map(np.array, zip(*rows, strict=True))
    scoring = Scoring(tuple("abcd"), orders, gold)
    expected = f1_score(gold, orders[:, 0], labels=np.unique(gold), average="macro")
    assert scoring.macro_f1() == pytest.approx(expected)
    assert scoring.macro_f1(4) == 1


@given(st.lists(st.tuples(st.permutations(range(4)), st.integers(0, 3)), min_size=1), st.integers(1, 3), st.booleans())
def test_both_kinds_of_misses_follow_their_definitions(rows, length, counts_neutral):
    rows = [*rows, ([0, 1, 2, 3], 0)]
    scoring = Scoring(tuple("abcn"), *map(np.array, zip(*rows, strict=True)), 3, counts_neutral)
    missed = [(gold, gold not in [each for each in order if each != 3][:length]) for order, gold in rows if gold != 3]
    shares = [np.mean([miss for gold, miss in missed if gold == emotion]) for emotion in dict(missed)]
    assert scoring.emotion_misses(length).share == pytest.approx(np.mean(shares))
    as_in_the_paper = sum(gold not in order[:length] for order, gold in rows)
    assert scoring.misses(length) == (as_in_the_paper if counts_neutral else sum(miss for _, miss in missed))


@given(st.integers(0, 50), st.integers(0, 50))
def test_the_interval_is_scipys(hits, others):
    total = hits + others + 1
    expected = binomtest(hits, total).proportion_ci(method="wilson")
    assert wilson_interval(hits / total, total) == pytest.approx(tuple(expected), abs=1e-9)
