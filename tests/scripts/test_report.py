from pathlib import Path

EXPORTS = Path(__file__).parents[1] / "models/votes/exports"


def test_the_page_is_written(emolabel, tmp_path):
    assert (
        emolabel(
            "report", EXPORTS / "plain-choices.json", "-o", tmp_path / "a.html", "--pseudonyms", "--title", "Pilot"
        ).code
        == 0
    )
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("<h1>Pilot</h1>", "0.743", "Annotator 4", "Set aside: skipped"))


def test_a_table_is_never_replaced_by_the_page(emolabel, tmp_path):
    failed = emolabel("report", EXPORTS / "plain-choices.json", "-o", tmp_path / "votes.csv")
    assert (failed.code, ".html" in failed.err, list(tmp_path.iterdir())) == (1, True, [])
