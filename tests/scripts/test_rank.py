import json
from pathlib import Path

import pandas as pd
import pytest

EXPORTS = Path(__file__).parents[1] / "models/votes/exports"


@pytest.mark.parametrize(("rule", "best"), [("trust", 0.731169), ("sentimentator", 0.986082)])
def test_scores_and_confidences_are_written(emolabel, tmp_path, monkeypatch, rule, best):
    monkeypatch.chdir(tmp_path)
    Path("votes.csv").write_text(
        "item,annotator,label\ns,A,ecstasy\ns,B,trust\ns,C,grief\nX,C,anger\nX,A,rage\nX,B,neutral\n"
    )
    Path("seeds.csv").write_text("item,label\ns,ecstasy\n")
    options = ("--seeds", "seeds.csv", "--rule", rule, "--scheme", "plutchik-wheel", "--annotations", "each.csv")
    assert emolabel("rank", "votes.csv", "-o", "out.csv", *options).code == 0
    first = pd.read_csv("out.csv").iloc[0]
    assert first[["annotator", "score", "rank", "seed_accuracy"]].tolist() == ["A", pytest.approx(best, abs=1e-6), 1, 1]
    assert pd.read_csv("each.csv")["confidence"][1] == pytest.approx(0.645869, abs=1e-6)


def test_json(emolabel):
    people = json.loads(emolabel("rank", EXPORTS / "plain-choices.json", "--json").out)["annotators"]
    assert (people[-1]["annotator"], people[-1]["rank"], people[-1]["seed_accuracy"]) == ("4", 4, None)
