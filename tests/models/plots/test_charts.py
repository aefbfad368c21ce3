import re
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_models.plots import Bars, Heatmap, Intervals, Lines, Plot, figure
from emolabel_models.plots.axis import Axis
from emolabel_models.plots.wheel import wheel_of

MARKUP = '<script>$\\x{"&'


def every_kind(names):
    table = pd.DataFrame({"name": names, "value": [-0.215, np.nan, 0.7], "low": [-1.4, None, 0.6], "high": 0.9})
    grid = pd.DataFrame(np.eye(3), names, names)
    return Plot(
        [
            Intervals(names[0], table, name="name", value="value", heading=names[1], note=names[2]),
            Bars("Bars", grid),
            Bars("Stacked", grid, stacked=True),
            Heatmap("Heat", grid.mask(grid == 0)),
            Lines("Lines", table, x="name", y="value", series="name", across=names[0], marks={names[0]: 2}),
            *wheel_of(pd.Series({"joy": 5, "rage": 3, names[0]: 1})),
        ]
    )


@given(
    st.lists(st.floats(-1e6, 1e6).map(lambda value: round(value, 4)), min_size=1), st.sampled_from([",", ".1%", ".2f"])
)
def test_an_axis_holds_every_value_between_a_few_different_ticks(values, form):
    axis = Axis.covering(0, values, form=form)
    assert all(0 <= place <= 100 for place in axis.percent(values))
    assert 1 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 7


@given(st.lists(st.integers(0, 10**8), min_size=1))
def test_an_axis_of_times_holds_every_time(seconds):
    axis, places = Axis.along(pd.Series(pd.Timestamp("2026-03-02 09:17", tz="UTC") + pd.to_timedelta(seconds, "s")))
    assert all(0 <= place <= 100 for place in axis.percent([*places, *axis.ticks]))
    assert 1 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 5


def test_names_stay_text_in_every_format(tmp_path):
    plot = every_kind([f"{MARKUP}{place}$" for place in range(3)])
    assert not re.search(r"<script|\bnan\b|None", plot._repr_html_())
    for suffix, start in {".png": b"\x89PNG", ".pdf": b"%PDF", ".html": b"<!doctype"}.items():
        (plot if suffix != ".pdf" else plot["Heat"]).save(path := tmp_path / f"plot{suffix}")
        assert path.read_bytes().startswith(start)
    with pytest.raises(ValueError, match=r"End its name in \.png"):
        plot.save(tmp_path / "votes.csv")


@pytest.mark.filterwarnings("error")  # matplotlib warns of each character that it draws as a box.
def test_chinese_is_drawn_in_an_installed_font(tmp_path):
    every_kind(["喜悦", "愤怒", "悲伤"]).save(tmp_path / "plot.png")


def test_a_missing_font_is_named_once(tmp_path, monkeypatch):
    monkeypatch.setattr(figure, "_installed_fonts", list)
    with warnings.catch_warnings(record=True) as caught:
        every_kind(["喜悦", "愤怒", "悲伤"])["Heat"].save(tmp_path / "plot.png")
    assert ["Install a font" in str(warning.message) for warning in caught] == [True]
