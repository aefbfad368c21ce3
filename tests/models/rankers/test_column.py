import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated_project import CODES, coded_sentences
from emolabel_config.errors import EmoLabelError
from emolabel_models import evaluate, suggest, train


@pytest.fixture
def table():
    rows = pd.DataFrame(coded_sentences(120), columns=["text", "label"])
    return rows.assign(llm=rows["label"].mask(rows.index % 4 == 0, CODES[0]), noise=np.resize(CODES, 120))


def firsts(cells, model="column:llm", **options):
    found = suggest(pd.DataFrame({"text": "It came on Tuesday.", "LLM": cells}), model=model, **options)
    return found["suggestion_1"].fillna("").tolist()


@pytest.mark.parametrize("model", ["column:llm", "default+column:llm"])
def test_the_column_is_read_as_a_machine_writes_it(model):
    assert firsts(["fear", "Joy.", "**angry**", "['sadness']", "disgust=2|joy=0"], model) == [
        "fear",
        "joy",
        "anger",
        "sadness",
        "disgust",
    ]


def test_a_cell_that_says_nothing_gives_no_shortlist():
    assert firsts(["", "N/A", "I cannot tell"]) == [""] * 3


def test_labels_calibrate_it_and_a_saved_model_remembers_its_column(tmp_path):
    labelled = pd.DataFrame({"text": [f"Text {n}" for n in range(200)], "llm": ["joy", "upset"] * 100})
    labelled["label"] = ["joy", "anger"] * 40 + ["surprise", "anger"] * 60
    train(labelled, tmp_path, model="column:llm")
    found = suggest(labelled.head(2), model=tmp_path)
    assert found["suggestion_1"].tolist() == ["surprise", "anger"]
    assert found["score_1"].tolist() == pytest.approx([0.6, 0.97], abs=0.03)


@pytest.mark.parametrize("model", ["column:llm", "default+column:llm"])
def test_several_labels_in_a_cell(model):
    found = suggest(pd.DataFrame({"text": ["It came."], "llm": ["fear, joy"]}), model=model, answer="several")
    assert set(found.loc[0, ["suggestion_1", "suggestion_2"]]) == {"fear", "joy"}


def test_evaluate_compares_columns_and_a_useless_one_does_ours_no_harm(table):
    found = evaluate(
        table[:60], ["column:llm", "column:noise", "default+column:noise"], train=table[60:], scheme=CODES, top=1
    )
    misses = found.summary.set_index("model")["misses"]
    assert misses["default+column:noise"] < misses["column:llm"] < 0.3 < 0.6 < misses["column:noise"]


def test_the_column_is_never_the_right_answer(table):
    with pytest.raises(EmoLabelError, match="no label column"):
        evaluate(table, "column:label", scheme=CODES)
    with pytest.raises(EmoLabelError, match="cannot be both"):
        evaluate(table, "column:llm", scheme=CODES, label_column="LLM")
    with pytest.raises(EmoLabelError, match="no gpt column"):
        suggest(table, model="column:gpt")
