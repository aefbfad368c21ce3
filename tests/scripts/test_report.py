from pathlib import Path

import pandas as pd

EXPORTS = Path(__file__).parents[1] / "models/votes/exports"


def test_the_page_is_written(emolabel, tmp_path):
    assert (
        emolabel(
            "report", EXPORTS / "plain-choices.json", "-o", tmp_path / "a.html", "--pseudonyms", "--title", "Pilot"
        ).code
        == 0
    )
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("<h1>Pilot</h1>", "0.743", "Set aside: skipped"))
    key = pd.read_csv(tmp_path / "pseudonym-key.csv", dtype=str)
    assert len(key) == 4 and all(f"<bdi>{pseudonym}</bdi>" in page for pseudonym in key["pseudonym"])


def test_the_key_is_never_written_over_the_votes(emolabel, tmp_path):
    (votes := tmp_path / "votes.csv").write_text(content := "item,annotator,label\n1,Ana,joy\n1,Bo,fear\n")
    failed = emolabel("report", votes, "-o", tmp_path / "a.html", "--pseudonyms", "--key", votes)
    assert (failed.code, votes.read_text(), list(tmp_path.iterdir())) == (1, content, [votes])


def test_a_table_is_never_replaced_by_the_page(emolabel, tmp_path):
    failed = emolabel("report", EXPORTS / "plain-choices.json", "-o", tmp_path / "votes.csv")
    assert (failed.code, ".html" in failed.err, list(tmp_path.iterdir())) == (1, True, [])
