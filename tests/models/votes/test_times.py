import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_models import read_annotations
from emolabel_models.votes.times import read_seconds


def latest(*moments):
    table = pd.DataFrame({"item": 1, "annotator": "Ana", "label": list("abc")[: len(moments)], "created_at": moments})
    return read_annotations(table)["label"].item()


@pytest.mark.parametrize(
    "moments",
    [
        ("2024-02-01T10:00:00Z", "2024-02-01T11:30:00+02:00"),
        ("2024-10-01 09:00", "2024-09-30"),
        ("01/02/2024 10:00", "13/01/2024 10:00"),
        ("2/1/2024 9:00 AM", "1/13/2024 9:00 PM"),
        ("01.02.2024 10:00", "01.02.2024 9:00"),
        ("1 Feb 2024", "January 13, 2024"),
        ("45323,5", "9999,9"),
        ("1706781600", "999999999"),
        ("2024-02-01", ""),
        ("01/02/2024", "02/01/2024", "13/01/2024"),
        ("02/01/2024", "01/02/2024", "01/13/2024"),
        ("01/02/2024 10:00:30", "02/01/2024", "13/01/2024 10:00"),
        ("2024-02-01", "13/01/2024"),
        ("Wed Mar 06 10:11:12 PST 2024", "Tue Mar 05 11:11:12 PST 2024"),
        (pd.Timestamp("2024-02-01"), pd.Timestamp("2024-01-02")),
    ],
)
def test_the_later_moment_wins_however_it_is_spelt(moments):
    assert latest(*moments) == "a"


@pytest.mark.parametrize(
    ("moments", "cause"),
    [
        (("01/02/2024", "02/01/2024"), "day or the month"),
        (("13/02/2024", "02/13/2024"), "mixes day-first and month-first"),
        (("2024-01-01", "soon"), "'soon'"),
    ],
)
def test_dates_that_cannot_be_ordered_are_refused_by_name(moments, cause):
    with pytest.raises(EmoLabelError, match=cause):
        latest(*moments)


def test_an_edit_makes_an_old_answer_the_latest():
    table = pd.DataFrame(
        {"item": 1, "annotator": "Ana", "label": ["a", "b"], "created_at": ["2024-01-01", "2024-01-02"]}
    )
    assert read_annotations(table.assign(updated_at=["2024-01-03", ""]))["label"].item() == "a"


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["3,632", "7,85"], [3.632, 7.85]),
        (["1,200", "7.85"], [1200, 7.85]),
        (["1.200,5", "2.000"], [1200.5, 2000]),
        (["1 200,5", "500 ms"], [1200.5, 0.5]),
        (["00:01:03.5", "0 days 00:00:02"], [63.5, 2]),
        (["75:30", "1:05,5", "2 mins", "1 day, 0:00:01", "3 secs"], [4530, 65.5, 120, 86401, 3]),
        ([10**400, 2], [np.nan, 2]),
        (["NA", "0", "-1", None], [np.nan] * 4),
    ],
)
def test_durations(cells, seconds):
    np.testing.assert_allclose(read_seconds(pd.Series(cells, dtype=object)), seconds)


@pytest.mark.parametrize(("cells", "cause"), [(["1,200", "5"], "1,200.*decimals or thousands"), (["quick"], "'quick'")])
def test_unclear_durations_are_refused_by_name(cells, cause):
    with pytest.raises(EmoLabelError, match=f"lead_time has {cause}"):
        read_seconds(pd.Series(cells, name="lead_time"))


@given(st.lists(st.integers(1, 10**7), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_convention_of_marks_gives_the_same_seconds(hundredths, marks):
    cells = [f"{value / 100:,.2f}".translate(str.maketrans(",.", marks)) for value in hundredths]
    np.testing.assert_allclose(read_seconds(pd.Series(cells)), np.array(hundredths) / 100)
