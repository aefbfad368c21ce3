import numpy as np
import pandas as pd
import pytest

import emolabel_models
from benchmarks.crowds import Crowd, Panel

ANALYSES = ("measure_agreement", "rank_annotators", "find_consensus", "measure_effects")


def with_numbers_for_ids(votes):
    random = np.random.default_rng(0)
    return votes.assign(
        item=pd.factorize(votes["item"])[0],
        annotator=pd.factorize(votes["annotator"])[0],
        setup=random.choice(["default", "no-pre"], len(votes)),
        suggested="joy|fear",
        lead_time=random.lognormal(1.5, 0.4, len(votes)),
    )


@pytest.mark.parametrize("kind", ["one", "several", "intensities", "ratings"])
def test_each_result_draws_what_the_report_draws(kind):
    votes = Crowd(items=60, annotators=6, labels=7, votes_per_item=4, accuracy=(0.7, 0.9)).sample(0).votes
    if kind == "several":
        votes["label"] += np.where(votes.index % 3, "", "|fear")
    votes = with_numbers_for_ids(votes if kind in ("one", "several") else Panel(items=60, kind=kind).sample(0)[0])
    page = emolabel_models.render_report(votes)
    plots = [getattr(emolabel_models, analysis)(votes).plot() for analysis in ANALYSES]
    assert all(plot.charts and all(chart.html() in page for chart in plot) for plot in plots)
    assert sum(len(plot.charts) for plot in plots) == page.count("<figure")


@pytest.mark.filterwarnings("error")  # matplotlib warns of each character that it draws as a box.
def test_an_evaluation_is_drawn_with_its_chinese_labels(tmp_path):
    rows = pd.DataFrame({"text": [f"word{row % 2} {row}" for row in range(40)], "label": ["喜悦", "愤怒"] * 20})
    result = emolabel_models.evaluate(rows, "naive-bayes", scheme=["喜悦", "愤怒"])
    confusions = result.plot()["Confusions of naive-bayes"]
    assert confusions.charts[0].table.to_numpy().tolist() == [[1, 0], [0, 1]]
    confusions.save(tmp_path / "confusions.png")
    assert "愤怒" in result.plot()._repr_html_()
