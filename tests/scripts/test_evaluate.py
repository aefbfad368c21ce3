import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from emolabel_config.schemes import get_scheme, scheme_from_labels
from emolabel_models.encoders.bundle import TrainingTexts
from emolabel_models.evaluation.comparison import evaluate

LABELLED = Path(__file__).parents[1] / "fixtures" / "labelled.csv"
ROWS = pd.read_csv(LABELLED)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_cross_validation_tests_every_text_and_always_shows_frequencies(emolabel):
    outcome = emolabel("evaluate", LABELLED, "--model", "default", "--model", "pre-we-vsm", "--json")
    result = json.loads(outcome.out)
    default, _, frequencies = result["summary"]
    assert (result["texts"], frequencies["model"]) == (56, "frequencies")
    assert default["low"] <= default["misses"] < default["high"] < frequencies["low"]
    assert [row["labels"] for row in result["learning_curve"] if row["model"] == "default"] == [0, 10, 30, 44]
    assert sum(row["texts"] for row in result["confusion"]) == 3 * 56


def test_tables_are_printed_and_written_with_their_plots(emolabel):
    odd = r"$\nothing$"
    ROWS.query("label in ['joy', 'fear']").replace({"joy": odd}).to_csv("rows.csv", index=False)
    options = ["--labels", f"{odd},fear", "--model", "naive-bayes", "--coverage", 0.8]
    out = emolabel("evaluate", "rows.csv", *options, "-o", "results").out
    assert all(part in out for part in ("macro average", "Emotion misses", "Learning curve", "coverage", odd))
    for name in ("by_label", "misses", "confusion", "learning_curve"):
        assert set(pd.read_csv(f"results/{name}.csv")["model"]) == {"naive-bayes", "frequencies"}
        assert Path(f"results/{name}.png").read_bytes().startswith(b"\x89PNG")


def test_copies_of_a_text_never_teach_the_answer():
    rows = pd.DataFrame({"text": [f"word{row}" for row in range(40)] * 3, "label": ["a", "b"] * 60})
    result = evaluate(rows, "naive-bayes", scheme=scheme_from_labels(["a", "b"]))
    assert result.summary["accuracy"].max() == 0.5


def test_training_rows_that_repeat_a_test_text_are_set_aside():
    result = evaluate(ROWS[35:], "naive-bayes", train=ROWS[:42])
    assert result.method == "trained on 35 others"
    assert result.set_aside == {"training rows that repeat a test text": 7}


def test_a_saved_model_is_tested_only_on_texts_that_it_has_not_learned(emolabel):
    ROWS[:35].to_csv("first.csv", index=False)
    emolabel("train", "first.csv", "--model", "naive-bayes", "-o", "model")
    assert "Set aside: 35 (learned by a saved model)" in emolabel("evaluate", LABELLED, "--model", "model").out
    assert "trained on all of these texts" in emolabel("evaluate", "first.csv", "--model", "model").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "naive-bayes", "--tune"], "no tune option for naive-bayes"),
        (["-o", "results.csv"], "Name a folder"),
        (["--text-column", "txet"], "no txet column"),
        (["--train", LABELLED], "Every training text is also a test text"),
        (["--scheme", "plutchik", "--labels", "a,b"], "not both"),
        (["--labels", "joy,fear"], "labels outside the custom scheme"),
    ],
)
def test_mistakes(emolabel, arguments, message):
    outcome = emolabel("evaluate", LABELLED, *arguments)
    assert outcome.code == 1
    assert message in outcome.err


def test_a_saved_model_may_have_its_labels_in_another_order(emolabel):
    ROWS[:35].to_csv("first.csv", index=False)
    backwards = ",".join(reversed(get_scheme("ekman").names))
    emolabel("train", "first.csv", "--labels", backwards, "-o", "model")
    own, ekman = (evaluate(ROWS, "model", scheme=scheme).summary["accuracy"][0] for scheme in (None, "ekman"))
    assert own == ekman > 0.7


def test_a_text_with_several_labels_is_tested_for_each():
    rows = ROWS.assign(label=ROWS["label"].replace({"fear": "fear|surprise"}))
    result = evaluate(rows, "frequencies")
    assert (result.texts, result.method.endswith("once for each of its labels")) == (64, True)


@pytest.mark.parametrize("arguments", [["results/summary.csv"], [LABELLED, "--train", "results/summary.csv"]])
def test_no_table_replaces_an_input(emolabel, arguments):
    Path("results").mkdir()
    ROWS[:20].to_csv("results/summary.csv", index=False)
    assert emolabel("evaluate", *arguments, "-o", "results").code == 1
    assert len(pd.read_csv("results/summary.csv")) == 20


def test_a_large_scheme_gets_a_list_in_place_of_the_matrix(emolabel):
    out = emolabel("evaluate", LABELLED, "--scheme", "goemotions", "--model", "frequencies").out
    assert "frequencies: the commonest confusions" in out


def test_texts_that_the_default_cannot_read_are_counted(emolabel, offline):
    Path("german.csv").write_text("text,label\nIch bin heute wirklich sehr traurig und ganz allein.,sadness\n")
    assert "1 of 1 texts do not look like English" in emolabel("evaluate", "german.csv", "--train", LABELLED).err


def test_a_notebook_shows_the_tables_and_a_list_serves_as_the_scheme():
    result = evaluate(ROWS, "naive-bayes", scheme=sorted(set(ROWS["label"])))
    assert "<p>56 texts, 5-fold cross-validation" in result._repr_html_()
    assert result._repr_html_().count("<table") == len(result.tables())


def test_texts_that_the_encoder_was_trained_on_are_pointed_out(monkeypatch):
    assert evaluate(ROWS).pretrained == {}
    monkeypatch.setattr(TrainingTexts, "include", lambda _, texts: np.ones(len(texts), dtype=bool))
    assert "The figures of default are too good: 100%" in repr(evaluate(ROWS))
