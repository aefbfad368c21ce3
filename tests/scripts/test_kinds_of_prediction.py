"""`suggest`, `train` and `evaluate` for several emotions and intensities."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from emolabel_config.schemes import get_scheme
from emolabel_models import evaluate, suggest, train
from emolabel_models.rankers import RankerSpec, ranker_identity
from emolabel_models.rankers.labelled import read_labelled

LABELLED = Path(__file__).parents[1] / "fixtures" / "labelled.csv"
ROWS = pd.read_csv(LABELLED)
EMOTIONS = ["anger", "fear", "joy", "sadness"]
LEVELS = pd.get_dummies(ROWS["label"])[EMOTIONS].mul(2 + ROWS.index % 2, axis=0)
LEVELS["sadness"] += ROWS["label"] == "fear"
RATED = ROWS[["text"]].join(LEVELS)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RATED.to_csv("rated.csv", index=False)
    Path("texts.csv").write_text('text\nI am terrified and alone.\n""\nThe meeting is at ten on Tuesday.\n')


@pytest.mark.parametrize(("answer", "word", "highest"), [("several", "probability", 1), ("intensities", "expected", 3)])
@pytest.mark.parametrize("labels", [[], ["--train", "rated.csv"]], ids=["no-labels", "labels"])
def test_each_emotion_gets_a_column(emolabel, answer, word, highest, labels):
    assert emolabel("suggest", "texts.csv", "--answer", answer, *labels, "-o", "out.csv").code == 0
    scores = pd.read_csv("out.csv", skip_blank_lines=False).filter(like=word).rename(columns=lambda x: x.split("_")[1])
    emotions = EMOTIONS if labels else list(get_scheme("ekman").emotions)
    assert list(scores) == emotions + ["neutral"] * (answer == "several")
    afraid, blank, plain = (scores.loc[row, emotions] for row in range(3))
    assert blank.isna().all()
    assert highest >= afraid["fear"] == afraid.max() > highest / 4 > plain["fear"] >= 0


def test_a_saved_model_keeps_its_kind_and_levels(emolabel):
    (RATED.set_index("text") * 2).to_csv("rated.csv")
    emolabel("train", "rated.csv", "--answer", "intensities", "--levels", "0-6", "-o", "model")
    afraid, *_ = json.loads(emolabel("suggest", "texts.csv", "--model", "model", "--coverage", 0.8, "--json").out)
    assert afraid["suggestion_1"] == "fear"
    assert 2 < afraid["expected_fear"] <= 6
    assert "for the answer intensities" in emolabel("suggest", "texts.csv", "--model", "model", "--answer", "one").err


@pytest.mark.parametrize("answer", ["several", "intensities"])
def test_what_consensus_writes_trains_the_same_model(emolabel, answer):
    ticked = (LEVELS > 0).dot(LEVELS.columns + "|").str.rstrip("|").replace("", "neutral")
    votes = RATED if answer == "intensities" else ROWS.assign(label=ticked)
    votes = votes.rename(columns={name: f"intensity_{name}" for name in EMOTIONS})
    pd.concat(votes.assign(annotator=name, item=ROWS.index) for name in "ab").to_csv("votes.csv", index=False)
    assert emolabel("consensus", "votes.csv", "-o", "agreed.csv").code == 0
    options = {"answer": answer, "scheme": EMOTIONS, "model": "naive-bayes"}
    models = [train(RATED, **options), *(train("agreed.csv", label_column=each, **options) for each in (None, "label"))]
    assert len(set(map(ranker_identity, models))) == 1


@pytest.mark.parametrize(
    ("content", "answer", "expected"),
    [
        ("text,Wut,Freude\na,2,0\nb,0,0\nc,,\nd,1,", "intensities", ["anger=2", "neutral", None, "anger=1|joy=nan"]),
        ("text,anger,joy\na,x,\nb,,\nc,X,x", "several", ["anger", "neutral", "anger|joy"]),
        ("text,anger,joy,neutral\na,x,,\nb,,,\nc,,,x", "several", ["anger", None, "neutral"]),
        ("text,anger,joy\na,0.8,0.2\nb,TRUE,3", "several", ["anger", "anger|joy"]),
        ("text,anger,joy,fear,category\na,0,1,1,news\nb,0,0,1,blog", "several", ["joy", "neutral"]),
        ("text,anger,joy\na,1,0\nb,0,0", "one", ["anger", None]),
    ],
)
def test_a_column_for_each_emotion_as_people_write_it(content, answer, expected):
    Path("rows.csv").write_text(content)
    assert read_labelled("rows.csv", ["anger", "joy"], spec=RankerSpec(answer=answer)).labels == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rated.csv", "--answer", "ratings"], "Ratings have no prediction"),
        (["rated.csv", "--answer", "many"], "no kind of answer named"),
        (["rated.csv", "--levels", "0-4"], "Add --answer intensities"),
        (["rated.csv", "--answer", "intensities", "--levels", "1-4"], "lowest level is 0"),
        (["rated.csv", "--answer", "intensities", "--levels", "no,mild,strong"], "the highest level is 2"),
        (["rated.csv", "--labels", "joy,fear"], "labels outside"),
        (["rated.csv", "--answer", "several", "--labels", "a,b"], "labels outside"),
        ([LABELLED, "--answer", "intensities"], "with no intensity"),
        (["from-1.csv", "--answer", "intensities"], "Write 0 where an emotion is absent"),
        (["words.csv", "--answer", "several"], "'very' under joy"),
    ],
)
def test_mistakes_get_one_line(emolabel, arguments, message):
    Path("from-1.csv").write_text("text,joy,fear\na,1,2\nb,3,1\n")
    Path("words.csv").write_text("text,joy,fear\na,very,0\n")
    outcome = emolabel("train", *arguments, "-o", "model")
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert message in outcome.err


@pytest.mark.parametrize("scheme", [None, EMOTIONS], ids=["neutral", "no-neutral"])
def test_the_figures_are_those_of_the_suggested_columns(scheme):
    learned, tested = RATED[::2], RATED[1::2]
    options = {"train": learned, "scheme": scheme, "model": "naive-bayes"}
    expected, likely = (suggest(tested, answer=answer, **options) for answer in ("intensities", "several"))
    options["models"] = options.pop("model")
    levels, ticks = (evaluate(tested, answer=answer, **options) for answer in ("intensities", "several"))
    assert levels.texts == ticks.texts == len(tested)
    pearson = np.mean([expected[f"expected_{name}"].corr(tested[name]) for name in EMOTIONS])
    assert levels.summary["pearson"].tolist() == pytest.approx([pearson, 0], abs=1e-3)
    ticked = likely[[f"probability_{name}" for name in EMOTIONS]] >= 0.5
    assert ticks.summary["macro_f1"][0] == pytest.approx(f1_score(tested[EMOTIONS] > 0, ticked, average="macro"))
    listed = likely.filter(like="suggestion_")
    missed = np.mean([listed[tested[name] > 0].ne(name).all(axis=1).mean() for name in EMOTIONS])
    assert ticks.summary["emotion_misses"].tolist() == pytest.approx([missed, 0.5])


def test_intensities_are_printed_and_plotted(emolabel):
    out = emolabel("evaluate", "rated.csv", "--answer", "intensities", "--model", "naive-bayes", "-o", "results").out
    assert all(part in out for part in ("by emotion", "Pearson", "emotion misses", "56 texts"))
    assert {path.stem for path in Path("results").glob("*.png")} == {"by_label", "misses", "learning_curve"}


def test_no_plot_replaces_an_input(emolabel):
    Path("results").mkdir()
    Path("results/misses.png").symlink_to("../rated.csv")
    assert "also an input" in emolabel("evaluate", "rated.csv", "-o", "results").err
    assert len(pd.read_csv("rated.csv")) == len(RATED)
