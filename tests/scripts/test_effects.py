import json
from pathlib import Path

import pytest

EXPORTS = Path(__file__).parents[1] / "models/votes/exports"


def test_a_real_shortlist_export(emolabel):
    result = json.loads(emolabel("effects", EXPORTS / "shortlist.json", "--json").out)
    assert result["positions"]["shortlist"] == pytest.approx(
        {"n": 6, "first": 3 / 6, "lower_on_list": 2 / 6, "other": 1 / 6}
    )
    assert result["median_seconds"]["2"] == {"shortlist": 1.452}
    assert "Anchoring cannot be measured" in emolabel("effects", EXPORTS / "shortlist.json").out
