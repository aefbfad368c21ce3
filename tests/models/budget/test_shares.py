from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from benchmarks.promises import WORLDS, World, share_trials
from emolabel_config.errors import EmoLabelError
from emolabel_models import choose_next, estimate_shares
from emolabel_models.budget.prediction_powered import estimate_share

PPI = """
import numpy as np
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
result = []
for truth, sampled, others in given:
    arrays = [np.array(each, float) for each in (truth, sampled, others)]
    result.append(np.ravel([ppi_mean_pointestimate(*arrays), *ppi_mean_ci(*arrays, alpha=0.05)]).tolist())
"""


@pytest.fixture
def sample(tickets, answer):
    return answer(choose_next(None, tickets, count=300, random=True).items)


def test_large_samples_give_what_ppi_python_does(oracle):
    chances, truth = World(clarity=1.5, boldness=2, texts=100_000).draw(np.random.default_rng(0))
    drawn, groups = np.arange(3000), np.zeros(100_000, int)
    cases = [(chances[:, label].round(3), truth[drawn, label]) for label in range(3)]
    theirs = oracle(PPI, [[said.tolist(), guess[:3000].tolist(), guess[3000:].tolist()] for guess, said in cases])
    ours = [estimate_share(guess, groups, drawn, said)[:, 0] for guess, said in cases]
    assert np.array(ours) == pytest.approx(np.array(theirs), abs=0.0006)


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_intervals_cover_for_rare_labels_and_small_groups(world):
    trials = share_trials(replace(world, texts=5000), 300, 150, (0.8, 0.17, 0.03))
    assert trials["covers"].mean() >= 0.945
    assert min(trials.groupby(part)["covers"].mean().min() for part in ("label", "group")) >= 0.93
    assert trials.query("group == 0")["width"].sum() < 0.9 * trials.query("group == 0")["wilson"].sum()


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans()), min_size=2, max_size=60), st.integers(1, 60))
def test_no_model_makes_an_interval_wider_than_the_samples_alone(texts, count):
    guess, truth = (np.array(each) for each in zip(*texts, strict=True))
    drawn = np.arange(min(count, len(texts)))
    share, low, high = estimate_share(guess, np.zeros(len(texts), int), drawn, truth[drawn])[:, 0]
    assert 0 <= low <= share + 1e-12 <= high + 2e-12 <= 1 + 2e-12
    assert high - low <= np.ptp(proportion_confint(truth[drawn].sum(), len(drawn), method="beta"))
    if len(drawn) == len(texts):
        assert (low, high) == pytest.approx((truth.mean(), truth.mean()))


def test_a_biased_column_is_corrected(tickets, sample):
    biased = tickets.assign(llm=tickets["truth"].mask((tickets["truth"] == "fear") & (tickets.index % 2 == 0), "joy"))
    found = estimate_shares(biased, sample, model="column:llm").table.set_index("label")
    assert tickets["truth"].value_counts(normalize=True)[found.index].between(found["low"], found["high"]).all()
    assert found.loc["fear", "low"] > 0.25
    assert found["share"].sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "form",
    [
        *("%d/%m/%Y %H:%M", "%Y-%m-%dT%H:%M:%S+09:00", "%b %d, %Y", "%m/%d/%y %I:%M %p", None),
        *("%Y%m%d", "%d/%b/%y %I:%M %p", "%d. %B %Y", "%Y年%m月%d日", "%m/%d/%Y %I:%M %p EST"),
    ],
)
def test_dates_go_by_month_however_they_are_written(form, tickets, sample):
    days = pd.Series(pd.to_datetime(["2026-01-31 23:30", "2026-02-01 00:10", "2025-12-15 12:00"] * 320))
    found = estimate_shares(
        tickets.assign(opened=days.dt.strftime(form) if form else days), sample, by="Opened", model="column:llm"
    )
    assert found.table.groupby("opened", sort=False)["texts"].first().to_dict() == dict.fromkeys(
        ["2025-12", "2026-01", "2026-02"], 320
    )
    assert found.table["opened"].is_monotonic_increasing
    assert "2026-02" in found.plot()._repr_html_()


def test_a_sampled_column_with_other_words_is_named_as_the_cause(tickets, sample):
    assert estimate_shares(tickets, sample.assign(sampled="WAHR"), model="column:llm").table["sampled"].max() == 300
    with pytest.raises(EmoLabelError, match="sampled column has kyllä"):
        estimate_shares(tickets, sample.assign(sampled="kyllä"))


def test_a_text_that_came_back_with_its_guarding_apostrophe_counts_once(tickets, sample):
    tickets, sample = tickets.assign(text="@shop " + tickets["text"]), sample.assign(text="'@shop " + sample["text"])
    assert set(estimate_shares(tickets, sample, model="column:llm").table["texts"]) == {len(tickets)}


def test_groups_as_people_type_them(tickets, sample):
    teams = pd.Series(["App", "app ", "NA", ""] * 240)
    teams[(~tickets["ticket_id"].astype(str).isin(sample["item"])).idxmax()] = "<tv>"
    found = estimate_shares(tickets.assign(team=teams), sample, by="team", model="column:llm")
    assert {name.lower() for name in found.table["team"]} == {"<tv>", "app", "na", "(blank)"}
    assert found.table.loc[0, ["share", "low", "high"]].tolist() == pytest.approx([np.nan, 0, 1], nan_ok=True)
    assert "no share, for <tv>" in str(found)


def test_a_stray_word_among_dates_is_named(tickets, sample):
    days = ["unknown", *pd.date_range("2026-01-01", periods=959).strftime("%d-%b-%y").str.upper()]
    with pytest.raises(EmoLabelError, match="Among its dates, opened has unknown"):
        estimate_shares(tickets.assign(opened=days), sample, by="opened")


def test_dates_that_can_be_read_two_ways_are_refused(tickets, sample):
    with pytest.raises(EmoLabelError, match="could begin with the day or with the month"):
        estimate_shares(tickets.assign(opened="01/02/2026"), sample, by="opened")
