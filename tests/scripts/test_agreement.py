import json
from pathlib import Path

import pytest

EXPORTS = Path(__file__).parents[1] / "models/votes/exports"


@pytest.mark.parametrize("name", ["plain-choices.json", "plain-choices.min.json", "plain-choices.csv"])
def test_each_export_gives_krippendorffs_figures(emolabel, name):
    result = json.loads(emolabel("agreement", EXPORTS / name, "--json").out)
    alpha = result["krippendorff_alpha"]
    assert alpha["low"] < alpha["value"] == pytest.approx(0.743421, abs=1e-6)
    assert result["fleiss_kappa"]["value"] == pytest.approx(0.76117, abs=1e-5)
    assert (len(result["pairs"]), result["rows"]["used"]) == (6, 41)


def test_the_table_has_the_wording_the_account_and_gold(emolabel, tmp_path):
    (tmp_path / "gold.csv").write_text("item;label\n43501;anger\n43502;disgust\n")
    out = emolabel("agreement", EXPORTS / "plain-choices.json", "--gold", tmp_path / "gold.csv").out
    assert all(part in out for part in ("0.743", "substantial", "Against gold", "44 rows read: 41 votes"))


def test_reading_options_reach_the_reader(emolabel, tmp_path):
    (tmp_path / "votes.csv").write_text("line,who,said\n1,A,rage\n1,B,fear\n2,A,joy\n2,B,trust\n")
    failed = emolabel("agreement", tmp_path / "votes.csv")
    assert (failed.code, failed.out) == (1, "")
    assert failed.err.startswith("error: votes.csv has no annotator column (found: line, who, said)")
    options = ("--item", "line", "--annotator", "who", "--label", "said", "--collapse", "polarity", "--json")
    assert json.loads(emolabel("agreement", tmp_path / "votes.csv", *options).out)["krippendorff_alpha"]["value"] == 1
