import csv
import json
from pathlib import Path

import pandas as pd
import pytest

from emolabel_models.rankers.suggest import suggest

LABELLED = Path(__file__).parents[1] / "fixtures" / "labelled.csv"
ROWS = [
    ["id", "text", "note"],
    ["007", "  I am so happy today!  ", "NA"],
    ["8", "", "no text here"],
    ["9", 'I am scared,\n"really" scared.', "1.50"],
    ["9", "  I am so happy today!  ", ""],
]


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("texts.csv").open("w", newline="") as file:
        csv.writer(file).writerows(ROWS)


def written():
    with Path("out.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_every_row_and_cell_is_kept_and_a_blank_text_gets_blanks(emolabel):
    assert emolabel("suggest", "texts.csv", "-o", "out.csv").code == 0
    header, *rows = written()
    assert [row[:3] for row in (header, *rows)] == ROWS
    assert header[3:6] == ["suggestion_1", "suggestion_2", "suggestion_3"]
    assert header[6:] == ["score_1", "score_2", "score_3", "probability_neutral"]
    assert [row[3] for row in rows] == ["joy", "", "fear", "joy"]
    assert rows[1][3:] == [""] * 7
    assert 1 >= float(rows[0][6]) >= float(rows[0][7]) >= float(rows[0][8])


def test_a_blank_cell_in_a_single_column_keeps_its_row(emolabel):
    Path("texts.csv").write_text('text\nI love it!\n""\nI am so scared.\n')
    emolabel("suggest", "texts.csv", "--top", 1, "-o", "out.csv")
    assert [row[1] for row in written()[1:]] == ["joy", "", "fear"]


def test_a_file_with_no_rows_still_gets_its_columns(emolabel):
    Path("texts.csv").write_text("id,text\n")
    emolabel("suggest", "texts.csv", "--top", 1, "-o", "out.csv")
    assert written() == [["id", "text", "suggestion_1", "score_1", "probability_neutral"]]


def test_one_text_prints_its_ranking_in_the_users_wording(emolabel):
    out = emolabel("suggest", "--text", "I am so sad.", "--labels", "Happy,😢 Sad,ANGRY").out
    assert out.index("😢 Sad") < min(out.index("Happy"), out.index("ANGRY"))


def test_neutral_is_outside_the_count_unless_every_label_is_asked_for(emolabel):
    plain = ["--text", "The meeting is at ten on Tuesday.", "--labels", "joy,fear,factual", "--neutral", "factual"]
    (short,), (whole,) = (json.loads(emolabel("suggest", *plain, "--top", top, "--json").out) for top in (2, 3))
    assert {short["suggestion_1"], short["suggestion_2"]} == {"joy", "fear"}
    scores = {whole[f"suggestion_{place}"]: whole[f"score_{place}"] for place in (1, 2, 3)}
    assert scores["factual"] == short["probability_factual"]


def test_a_context_column_is_read_beside_the_text():
    frame = pd.DataFrame({"text": "Me too.", "Context": ["I am so scared.", "I am so happy!", None]})
    afraid, glad, alone = suggest(frame, answer="several")["probability_fear"]
    assert afraid > alone > glad


def test_training_and_coverage_in_one_go(emolabel):
    outcome = emolabel(
        "suggest", "texts.csv", "--train", LABELLED, "--model", "naive-bayes", "--coverage", 0.9, "--json"
    )
    happy, blank, *_ = json.loads(outcome.out)
    assert happy["suggestion_1"] == "joy"
    assert blank["suggestion_1"] is blank["score_1"] is None


def test_another_language_gets_no_suggestions_and_a_note(emolabel, offline):
    outcome = emolabel("suggest", "--text", "Ich bin heute wirklich sehr traurig, weil mein Hund gestorben ist.")
    assert (outcome.code, outcome.out) == (0, "")
    assert "EMOLABEL_ENCODER" in outcome.err


def test_a_frame_keeps_its_index_and_is_not_changed():
    frame = pd.DataFrame({"Tweet": ["I love it!", None]}, index=["b", "b"])
    suggested = suggest(frame, top=1)
    assert suggested.index.tolist() == ["b", "b"]
    assert suggested["suggestion_1"].isna().tolist() == [False, True]
    assert frame.columns.tolist() == ["Tweet"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either a file of texts or --text"),
        (["--text", " "], "blank"),
        (["missing.csv"], "Cannot read missing.csv"),
        (["texts.csv", "-o", "texts.csv"], "also an input"),
        (["texts.csv", "--model", "pre-ml"], "needs labelled texts"),
        (["texts.csv", "--model", "best"], "neither a ranker"),
        (["texts.csv", "--top", 0], "at least 1 label"),
        (["texts.csv", "--coverage", 0.95], "at least 19 labelled texts"),
        (["texts.csv", "--coverage", 0.95, "--top", 2], "not both"),
        (["texts.csv", "--text-column", "body"], "no body column"),
    ],
)
def test_mistakes_get_one_line(emolabel, arguments, message):
    outcome = emolabel("suggest", *arguments)
    assert outcome.code == 1
    assert message in outcome.err
    assert outcome.err.count("\n") == 1


def test_the_users_own_score_column_is_never_overwritten(emolabel):
    Path("texts.csv").write_text("text,score_1\nHello,5\n")
    assert "already have a score_1 column" in emolabel("suggest", "texts.csv", "-o", "out.csv").err
